//! The systems that turn a world into a [`Frame`].
//!
//! Each recomputes only what was touched, and compares the result with what the frame holds. [`plugin`] adds them in
//! this order, with those of [`animation`] between them:
//!
//! | system | does |
//! |---|---|
//! | [`track_instances()`] | gives each renderer whose model has loaded a slot in [`Instances`] |
//! | [`transforms()`] | carries transforms down the hierarchy, into [`WorldTransforms`] |
//! | [`visibility()`] | fits the camera's and the lights' views, and finds what each holds |
//! | [`piece_upload()`] | writes the changed rows of what is seen |
//! | [`dirty_aggregation()`] | lists the draws, and raises the frame's version if the picture differs |
//!
//! All are [lazy](IntoSystems::lazy), so a still scene runs none of them. Those that the rules can depend on also run
//! with the fixed steps, and so may run several times before `dirty_aggregation` ends their frame.
//!
//! [`Awake`] says why a frame was drawn, and [`audit_frame`] builds a second frame to check it against.

// Which models there are.
mod changes;
mod instances;
mod kinds;
mod sets;
mod track_instances;
// Where they are.
mod transforms;
mod world_transforms;
// Who sees them.
mod cascades;
mod lights;
mod lookout;
mod stage;
mod visibility;
mod volume;
// What goes into the frame.
mod dirty_aggregation;
mod draw_list;
mod globals;
mod library;
mod overlay;
mod piece_upload;
// Why, and whether it is right.
mod audit;
mod awake;
mod blame;

pub use audit::audit_frame;
pub use awake::{Awake, Cause};
use becalm_ecs::prelude::*;
pub use dirty_aggregation::dirty_aggregation;
pub use instances::{Instances, Slot};
pub use overlay::Overlay;
pub(crate) use overlay::{Maker, Run};
pub use piece_upload::piece_upload;
pub use track_instances::track_instances;
pub(crate) use transforms::local_matrix;
pub use transforms::{transforms, world_transform};
use visibility::Views;
pub use visibility::visibility;
pub use world_transforms::WorldTransforms;

use crate::frame::Frame;
use crate::{animation, asset, effects, model, scene};

/// Adds everything that turns a world into a [`Frame`]. Add it before any fixed system.
pub fn plugin(app: &mut impl Setup) {
    app.init_resource::<Instances>().init_resource::<WorldTransforms>().init_resource::<Views>();
    app.init_resource::<Overlay>().init_resource::<Frame>();
    app.init_resource::<blame::Findings>().init_resource::<Awake>();
    app.add_plugin(asset::plugin).add_plugin(model::plugin);
    app.add_plugin(scene::plugin).add_plugin(animation::plugin);
    app.add_fixed_system(transforms::note_step_start.passive().lazy());
    let systems = (
        crate::shader::follow_shader_files,
        track_instances.around_steps(),
        animation::animation_clock.around_steps(),
        animation::attachments.before_steps_that_read_it(),
        transforms.before_steps_that_read_it(),
        animation::pose_bounds.around_steps(),
        visibility,
        animation::pose_sampling,
        animation::skinning,
        piece_upload,
        dirty_aggregation,
        blame::blame,
    );
    app.add_system(systems.chain().lazy().in_phase(Phase::Picture));
    app.add_plugin(effects::plugin);
}
