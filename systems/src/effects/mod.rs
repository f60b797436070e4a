//! Tweens, particles, gizmos and billboards.
//!
//! None of them costs anything once it is still, and each wakes a resting game when it is due to move.

mod billboard;
mod ease;
mod font;
mod gizmos;
mod glyphs;
mod particles;
mod sprites;
mod tween;

use becalm_ecs::prelude::*;
pub use gizmos::gizmo_lines;
pub use particles::emit_particles;
pub use prelude::*;
pub use sprites::sprites;
pub(crate) use sprites::sprites_from_scratch;
pub use tween::{Lerp, tweens};

use crate::picture::{dirty_aggregation, track_instances, visibility};

/// What gameplay names every day.
pub mod prelude {
    pub use super::billboard::{Bar, Billboard, Label};
    pub use super::ease::Ease;
    pub use super::font::LabelFont;
    pub use super::gizmos::Gizmos;
    pub use super::particles::Particles;
    pub use super::tween::{Tween, TweenFinished};
}

/// Seconds between looks at something that moves. While it is seen, its changes hold the display's rate.
const UNSEEN_STEP: f64 = 0.1;

/// Adds [`tweens`] at the start of the picture phase, and the rest before dirty aggregation.
pub fn plugin(app: &mut impl Setup) {
    app.init_resource::<Gizmos>()
        .init_resource::<sprites::Gathering>()
        .init_resource::<tween::Playing>()
        .add_system(
            tweens
                .run_if(|all: Query<&Tween>| !all.is_empty())
                .lazy()
                .around_steps()
                .in_phase(Phase::Picture)
                .before(track_instances),
        )
        .add_system(
            (emit_particles, sprites, gizmo_lines)
                .after(visibility)
                .before(dirty_aggregation)
                .lazy()
                .in_phase(Phase::Picture),
        );
}
