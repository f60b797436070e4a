//! Entities that ride on joints.

use std::collections::BTreeMap;

use becalm_ecs::prelude::*;

use super::key::KeySpace;
use super::warnings::Warnings;
use super::{Characters, NameOrIndex, PoseRate};
use crate::picture::{Instances, WorldTransforms, local_matrix};
use crate::scene::{Interpolated, Transform};

/// Makes an entity follow a joint or piece of the model on its **parent**, whether or not that is seen. Its own
/// [`Transform`] is then relative to the joint.
///
/// ```
/// # use becalm_ecs::prelude::*;
/// # use becalm_systems::prelude::*;
/// fn arm(commands: &mut Commands, knight: Entity, sword: Handle<Model>) {
///     commands.spawn_child(knight, (AttachedTo::joint("handslot.r"), ModelRenderer::new(sword)));
/// }
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AttachedTo {
    /// Any node's name, or a piece's index. An unknown one warns once, and lists the right ones.
    pub joint: NameOrIndex,
}

impl AttachedTo {
    /// Follows that joint.
    pub fn joint(joint: impl Into<NameOrIndex>) -> Self {
        Self { joint: joint.into() }
    }
}

/// What [`attachments`] keeps between frames.
#[derive(Default)]
pub struct Riders {
    all: BTreeMap<Entity, Rider>,
    /// The characters' revision and the beat when all were last placed.
    placed: (u64, f64),
    /// The riders whose joint has poses still to come.
    moving: Vec<Entity>,
    keys: KeySpace,
    warnings: Warnings,
}

/// What a rider's anchor was made from.
#[derive(Default)]
struct Rider {
    /// A rig's serial, and the joint in it.
    joint: (u64, Option<usize>),
    /// Its character's revision, and the game time of the pose.
    pose: Option<(u64, f64)>,
}

/// Places each entity that is [`AttachedTo`] a joint, from the joints above that one alone.
pub fn attachments(
    attached: Query<&AttachedTo>,
    touched: (Touched<AttachedTo>, Touched<Parent>),
    hierarchy: Hierarchy,
    (mut characters, instances): (ResMut<Characters>, Res<Instances>),
    (transforms, glides): (Query<&Transform>, Query<&Interpolated>),
    (time, rate): (Res<Time>, Res<PoseRate>),
    mut places: ResMut<WorldTransforms>,
    mut riders: Local<Riders>,
) {
    let Riders { all, placed, moving, keys, warnings } = &mut *riders;
    if attached.is_empty() && all.is_empty() {
        return;
    }
    // A piece in world space depends on this frame's transforms, which have not been carried down yet.
    characters.place_in_world(|slot| {
        let local = |entity| {
            local_matrix(transforms.find(entity), glides.find(entity), places.anchor(entity), time.overstep())
        };
        let entity = instances.entity(slot);
        hierarchy.ancestors(entity).fold(local(entity), |below, ancestor| local(ancestor) * below)
    });
    let (now, beat) = (characters.moment.now, characters.moment.beat);
    let mut is_due = !instances.added().is_empty() || !instances.removed().is_empty();
    for entity in touched.0.iter().chain(touched.1.iter()) {
        if attached.contains(entity) {
            all.insert(entity, Rider::default());
            is_due = true;
        } else if all.remove(&entity).is_some() {
            places.set_anchor(entity, None);
        }
    }
    is_due |= characters.revision != placed.0 || beat < placed.1 || beat > placed.1 && !moving.is_empty();
    *placed = (characters.revision, beat);

    if is_due {
        moving.clear();
        for (&entity, rider) in all {
            let Some(parent) = hierarchy.parent(entity) else {
                warnings.once(
                    hierarchy,
                    entity,
                    &"`AttachedTo` follows its parent's model, and there is no parent",
                );
                places.set_anchor(entity, None);
                continue;
            };
            let (Some(slot), Some(attached)) = (instances.slot_of(parent), attached.find(entity)) else {
                *rider = Rider::default();
                places.set_anchor(entity, None);
                continue;
            };
            let model = instances.model(slot);
            if rider.joint.0 != model.rig.serial {
                let joint = model.rig.find_joint(&attached.joint);
                let warn = |error: &_| {
                    warnings.once(hierarchy, entity, &format_args!("attaching to `{}`: {error}", model.name))
                };
                *rider = Rider { joint: (model.rig.serial, joint.inspect_err(warn).ok()), pose: None };
            }
            match (rider.joint.1, characters.get(slot)) {
                (Some(joint), Some(character)) => {
                    let (script, time) = (&character.script, character.script.pose_time(beat));
                    let holds = |(revision, then)| {
                        revision == character.revision && !script.moves_between(then, time)
                    };
                    if !rider.pose.replace((character.revision, time)).is_some_and(holds) {
                        places.set_anchor(entity, Some(character.joint(joint, beat, keys)));
                    }
                    if time < script.still_from {
                        moving.push(entity);
                    }
                }
                (joint, _) => places
                    .set_anchor(entity, joint.map(|joint| model.rig.skeleton.joints[joint].rest_in_model)),
            }
        }
    }

    // A rider that draws nothing itself may be a light or a camera, or carry something that does.
    let matters = |&entity: &Entity| {
        hierarchy.is_active(entity) && instances.slot_of(entity).is_none_or(|slot| instances.is_seen(slot))
    };
    if moving.iter().any(matters) {
        time.wake_at(rate.next_beat(now));
    }
}
