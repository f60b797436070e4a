//! Sounds from files or from code.
//!
//! ```
//! use becalm::prelude::*;
//!
//! struct Chime(Handle<Sound>);
//!
//! fn ring(mut hud: ResMut<Hud>, mut audio: ResMut<Audio>, chime: Res<Chime>) {
//!     hud.panel("Bell").show(|ui| {
//!         if ui.button("Ring").clicked() {
//!             audio.play(&chime.0).volume(0.5);
//!         }
//!     });
//! }
//! ```
//!
//! The device starts with the first sound that can be heard, and is suspended after five seconds without one.

mod message;
mod player;
mod sound;

use becalm_ecs::prelude::*;
use becalm_systems::asset::Assets;

pub use message::{AudioStatus, Command, Play, Reply, SoundId, Voice};
pub use player::{Audio, Playing};
pub use sound::Sound;

/// What gameplay names every day.
pub mod prelude {
    pub use super::{Audio, AudioStatus, Sound, Voice};
}

/// Adds [`Audio`]. Every `App` has it.
pub fn plugin(app: &mut impl Setup) {
    app.init_resource::<Assets>().init_resource::<Audio>();
}

/// Takes a host's reply, before a frame.
pub fn receive(world: &mut World, reply: Reply) {
    world.resource_mut::<Audio>().receive(reply);
}

/// Emits what the frame asked of the device.
#[inline(never)]
pub fn drain(world: &mut World, mut emit: impl FnMut(Command)) {
    let mut audio = std::mem::take(world.resource_mut::<Audio>());
    audio.commit(world.resource::<Assets>(), &mut emit);
    *world.resource_mut::<Audio>() = audio;
}
