//! Keys, pointers and gestures.
//!
//! ```
//! use becalm::prelude::*;
//!
//! struct Player;
//!
//! fn walk(input: Res<Input>, time: Res<Time>, mut players: Query<&mut Transform, With<Player>>) {
//!     for transform in &mut players {
//!         transform.translation.x += input.axis(Key::A, Key::D) * 4.0 * time.delta();
//!     }
//! }
//! ```

mod event;
mod gestures;
mod key;
mod orbit;
mod state;

use becalm_ecs::prelude::*;

pub use event::{InputEvent, MouseButton, PointerAction, PointerId, PointerKind, PointerSample};
pub use gestures::{Drag, Pinch, Press, Stroke, Tap};
pub use key::Key;
pub use orbit::{OrbitCamera, orbit_camera};
pub use state::{Button, Input};

/// What gameplay names every day.
pub mod prelude {
    pub use super::{Input, InputEvent, Key, MouseButton, OrbitCamera, PointerAction, Tap};
}

pub(crate) fn plugin(app: &mut impl Setup) {
    app.init_resource::<Input>()
        .register::<OrbitCamera>()
        .add_system(input.lazy().in_phase(Phase::Input))
        .add_system((orbit_camera, orbit::lone_orbit_camera).lazy().in_phase(Phase::Picture));
}

/// The system that fills [`Input`], first in the input phase.
pub fn input(mut events: EventReader<InputEvent>, mut input: ResMut<Input>, mut taps: EventWriter<Tap>) {
    input.begin_frame();
    events.read().for_each(|event| input.apply(event));
    taps.extend(input.taps().iter().copied());
}
