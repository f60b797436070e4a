//! Poses made straight from the components, with nothing held over from an earlier frame.

use becalm_ecs::prelude::*;
use glam::Affine3A;

use super::animator::Script;
use super::key::KeySpace;
use super::overrides::Overrides;
use super::{Animator, AttachedTo, Characters, Pose, Rig};
use crate::asset::Assets;
use crate::frame::Row;
use crate::model::Model;
use crate::picture::world_transform;
use crate::scene::ModelRenderer;

/// The rows and morph weights that an entity drawing `model` should have in the table, or `None` if it is at rest.
///
/// Call it after the schedule has run. The numbers equal those that skinning wrote, if the entity was seen.
pub fn pose_from_scratch(world: &World, entity: Entity, model: &Model) -> Option<(Vec<Row>, Vec<f32>)> {
    let (script, overrides, time) = read(world, entity, &model.rig);
    let is_at_rest = script.voices.is_empty() && overrides.is_empty();
    (!is_at_rest)
        .then(|| Pose::new(&model.rig, &script, &overrides, time))
        .map(|pose| (pose.rows, pose.morph_weights))
}

/// The model-space transform of the joint that an entity is [`AttachedTo`], if it is.
pub fn anchor_from_scratch(world: &World, entity: Entity) -> Option<Affine3A> {
    let (attached, parent) = (world.try_get::<AttachedTo>(entity)?, world.hierarchy().parent(entity)?);
    let rig = &world.resource::<Assets>().get(&world.try_get::<ModelRenderer>(parent)?.model)?.rig;
    let joint = rig.find_joint(&attached.joint).ok()?;
    let (script, overrides, time) = read(world, parent, rig);
    Some(rig.joint(&KeySpace::default().key(rig, &script, time), &overrides, joint))
}

/// An entity's script and overrides, and the game time of its pose.
fn read(world: &World, entity: Entity, rig: &Rig) -> (Script, Overrides, f64) {
    let (mut script, mut overrides) = (Script::EMPTY, Overrides::default());
    let moment = world.resource::<Characters>().moment.at(world.resource(), world.resource());
    // Settling a copy shows any edit that the clock missed. The clock has given the warnings.
    let mut animator = world.try_get::<Animator>(entity).cloned();
    if let Some(animator) = &mut animator {
        animator.settle(rig, moment, &mut |_| {});
    }
    script.read(animator.as_ref(), rig);
    overrides.read(rig, world.try_get(entity), world.try_get(entity), &mut |_| {});
    if overrides.uses_world {
        overrides.place(world_transform(world, entity));
    }
    let time = script.pose_time(moment.beat);
    (script, overrides, time)
}
