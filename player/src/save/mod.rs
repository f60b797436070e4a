//! Typed, versioned saves, in the user's data folder or the browser's storage.
//!
//! The short way is a resource that saves itself:
//!
//! ```no_run
//! use becalm::prelude::*;
//!
//! #[derive(Default, serde::Serialize, serde::Deserialize)]
//! struct Progress {
//!     level: u32,
//! }
//!
//! impl Save for Progress {
//!     const NAME: &str = "progress";
//! }
//!
//! fn main() -> Result<()> {
//!     App::new("Demo").add_plugin(autosave::<Progress>).run()
//! }
//! ```
//!
//! [`Saves`] loads and stores on request.

mod format;
mod message;
mod saves;

use becalm_ecs::prelude::*;

pub use format::{OldSave, Save};
pub use message::{Command, Reply, SaveError};
pub use saves::Saves;

/// What gameplay names every day.
pub mod prelude {
    pub use super::{OldSave, Save, SaveError, Saves, autosave};
}

/// Adds [`Saves`]. Every `App` has it.
pub fn plugin(app: &mut impl Setup) {
    app.init_resource::<Saves>().add_system(save_errors.in_phase(Phase::Input).run_if(has_errors));
}

/// A plug-in that makes `T` a resource, loads it before the start-up systems added after it, and saves it
/// whenever its value changes. What another tab saves replaces it before gameplay runs.
pub fn autosave<T: Save + Default + Send + Sync + 'static>(app: &mut impl Setup) {
    let load = |mut saves: ResMut<Saves>, mut value: ResMut<T>| {
        if let Some(saved) = saves.load() {
            *value = saved;
        }
    };
    let reload = |mut saves: ResMut<Saves>, mut value: ResMut<T>| {
        if let Some(saved) = saves.reload() {
            *value = saved;
        }
    };
    let store = |mut saves: ResMut<Saves>, value: Res<T>| {
        if value.is_touched() {
            saves.store(&*value);
        }
    };
    app.init_resource::<T>()
        .add_startup_system(load.named(&format!("load {}", T::NAME)))
        .add_system(reload.named(&format!("reload {}", T::NAME)).in_phase(Phase::Input))
        .add_system(store.named(&format!("save {}", T::NAME)).in_phase(Phase::Picture));
}

fn has_errors(saves: Res<Saves>) -> bool {
    !saves.errors.is_empty()
}

fn save_errors(mut saves: ResMut<Saves>, mut events: EventWriter<SaveError>) {
    saves.errors.drain(..).for_each(|error| events.send(error));
}

/// Takes a host's reply, before a frame.
pub fn receive(world: &mut World, reply: Reply) {
    world.resource_mut::<Saves>().receive(reply);
}

/// Emits what the frame asked of the store.
pub fn drain(world: &mut World, emit: impl FnMut(Command)) {
    let saves = world.resource_mut::<Saves>();
    saves.commands.drain(..).for_each(emit);
    // Errors become events in the next frame, which a resting game would not run.
    if !saves.errors.is_empty() {
        world.resource::<Time>().wake_in_real(0.0);
    }
}
