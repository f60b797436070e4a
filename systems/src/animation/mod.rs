//! The animator, joints and pieces, and the systems from clock to skinning.
//!
//! A pose is a pure function of a small *key*: clips, times, weights and overrides. So nothing depends on an earlier
//! pose, and a character that nobody sees needs none. The picture's plug-in runs these systems, in this order:
//!
//! | system | does |
//! |---|---|
//! | [`animation_clock()`] | carries out what was asked of each [`Animator`], sends events, and applies root motion |
//! | [`attachments()`] | places what is [`AttachedTo`] a joint |
//! | [`pose_bounds()`] | gives visibility a sphere that holds whatever a character may do |
//! | [`pose_sampling()`] | finds the seen characters whose key changed, and the moment to sample each at |
//! | [`skinning()`] | takes those keys through the kernels, into the transform table |

// What a model is compiled into.
mod rig;
// What gameplay asks.
mod animator;
mod error;
mod events;
mod name;
mod pieces;
mod root_motion;
// From that to a pose.
mod kernel;
mod key;
mod morph_weights;
mod overrides;
mod pose;
// The frame's systems.
mod animation_clock;
mod attachments;
mod characters;
mod pose_bounds;
mod pose_rate;
mod pose_sampling;
mod skinning;
mod warnings;
// What gameplay and tools read.
mod audit;
mod inspect;
mod joints;
mod picking;
mod vertices;

pub use animation_clock::{Clockwork, animation_clock};
pub use animator::{Animator, Layer, MAX_LAYER_CLIPS, Playing, Repeat};
pub use attachments::{AttachedTo, attachments};
pub use audit::{anchor_from_scratch, pose_from_scratch};
use becalm_ecs::prelude::*;
pub use characters::{Characters, PoseCounts};
pub use error::AnimationError;
pub use events::{ClipEvent, ClipFinished};
pub use inspect::{ClipSummary, Inspection, PoseSummary, SphereSummary, inspect};
pub use joints::Joints;
pub use name::NameOrIndex;
pub use picking::{Hit, Picker};
pub use pieces::{Morphs, Piece, Pieces, Space};
pub use pose::Pose;
pub use pose_bounds::pose_bounds;
pub use pose_rate::PoseRate;
pub use pose_sampling::pose_sampling;
pub use rig::{Clip, MorphSlot, Rig, RowSource};
pub use root_motion::RootMotion;
pub use skinning::skinning;
pub use vertices::skin_positions;

/// What gameplay names every day.
pub mod prelude {
    pub use super::{
        Animator, AttachedTo, ClipEvent, ClipFinished, Hit, Joints, Morphs, Picker, Pieces, PoseRate, Repeat,
        RootMotion, Space,
    };
}

/// Adds the resources that the systems need, and the fields that can be set by name.
pub fn plugin(app: &mut impl Setup) {
    app.init_resource::<Characters>().init_resource::<PoseRate>().init_resource::<picking::SceneIndex>();
    register_fields!(app, Animator { enabled, speed });
    app.register_field("paused", Animator::is_paused, |animator, paused| match paused {
        true => animator.pause(),
        false => animator.resume(),
    });
    app.register_field(
        "clip",
        |animator: &Animator| animator.current().map(|playing| playing.clip().clone()),
        |animator, clip| match clip {
            Some(clip) => _ = animator.play(clip),
            None => animator.stop(),
        },
    );
}
