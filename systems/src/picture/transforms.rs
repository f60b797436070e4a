//! Carries touched transforms down the hierarchy, a generation at a time.

use becalm_ecs::prelude::*;
use glam::Affine3A;

use super::{Instances, WorldTransforms};
use crate::scene::{Interpolated, Transform};

/// What [`transforms`] keeps between frames, so as not to allocate.
#[derive(Default)]
pub struct Generations {
    /// The entities that changed by themselves, with their depths, shallowest first.
    changed: Vec<(u32, Entity)>,
    current: Vec<Placement>,
    next: Vec<Placement>,
    warned: bool,
}

#[derive(Clone, Copy)]
struct Placement {
    world: Affine3A,
    entity: Entity,
    /// Whether it is between two fixed steps, and so moves next frame too.
    glides: bool,
}

impl Placement {
    fn new(entity: Entity) -> Self {
        Self { world: Affine3A::IDENTITY, entity, glides: false }
    }
}

/// The system that updates [`WorldTransforms`], in time proportional to what was touched and what it carries.
pub fn transforms(
    mut worlds: ResMut<WorldTransforms>,
    mut instances: ResMut<Instances>,
    locals: Query<(Option<&Transform>, Option<&Interpolated>)>,
    touched: Touched<Transform>,
    adopted: Touched<Parent>,
    hierarchy: Hierarchy,
    time: Res<Time>,
    parallel: Parallel,
    mut generations: Local<Generations>,
) {
    let (worlds, instances) = (&mut *worlds, &mut *instances);
    let Generations { changed, current, next, warned } = &mut *generations;
    worlds.begin_run(time.is_fixed_step());
    instances.confirm_places();
    changed.clear();

    for entity in adopted.iter().filter(|entity| locals.contains(*entity)) {
        let parent = hierarchy.parent(entity);
        worlds.enter(entity).parent = parent;
        if let Some(parent) = parent {
            worlds.enter(parent).is_parent = true;
        }
    }
    let mut restless = std::mem::take(&mut worlds.restless);
    for entity in touched.iter().chain(adopted.iter()).chain(restless.iter().copied()) {
        if !locals.contains(entity) {
            worlds.anchors.remove(&entity);
        } else if worlds.queue(entity) {
            changed.push((worlds.depth(entity), entity));
        }
    }
    for entity in restless.drain(..).filter(|entity| locals.contains(*entity)) {
        worlds.enter(entity).anchored = worlds.anchors.contains_key(&entity);
    }
    worlds.restless = restless;
    changed.sort_unstable_by_key(|(depth, _)| *depth);

    let overstep = time.overstep();
    let (mut waiting, mut depth) = (&changed[..], 0);
    while !waiting.is_empty() || !next.is_empty() {
        // Copied rather than swapped, so that each list has its full size after one frame.
        current.clear();
        depth = if next.is_empty() { waiting[0].0 } else { depth + 1 };
        current.append(next);
        let own = waiting.split_off(..waiting.partition_point(|(at, _)| *at == depth)).unwrap_or_default();
        current.extend(own.iter().map(|(_, entity)| Placement::new(*entity)));

        parallel.for_each(current, |placement| {
            let (transform, interpolated) = locals.find(placement.entity).unwrap_or_default();
            let link = &worlds.links[placement.entity.id() as usize];
            let anchor = link.anchored.then(|| worlds.anchors.get(&placement.entity).copied()).flatten();
            let local = local_matrix(transform, interpolated, anchor, overstep);
            placement.world = link.parent.map_or(local, |parent| worlds.worlds[parent.id() as usize] * local);
            placement.glides = glide_start(transform, interpolated).is_some();
        });

        for &Placement { world, entity, glides } in &*current {
            if glides {
                worlds.restless.push(entity);
            }
            let id = entity.id() as usize;
            if worlds.worlds[id] == world {
                continue;
            }
            if !world.is_finite() && !std::mem::replace(warned, true) {
                let name = hierarchy.describe(entity);
                tracing::warn!("the Transform of {name} is not a finite number, so it is not drawn");
            }
            worlds.worlds[id] = world;
            let parent = worlds.links[id].parent.map(|parent| &worlds.links[parent.id() as usize]);
            let carrier = parent.filter(|parent| parent.moved == worlds.run).and_then(|parent| parent.mover);
            worlds.links[id].mover = carrier.or(Some(entity));
            if std::mem::replace(&mut worlds.links[id].moved, worlds.run) <= worlds.runs_before {
                worlds.moved.push(entity);
            }
            if let Some(slot) = instances.slot_of(entity) {
                instances.place(slot, world);
            }
            if worlds.links[id].is_parent {
                let children = hierarchy.children(entity).filter(|child| worlds.queue(*child));
                next.extend(children.map(Placement::new));
            }
        }
    }
    if !worlds.restless.is_empty() {
        time.stir();
    }
}

impl WorldTransforms {
    /// Says whether an entity is not yet among those to place.
    #[inline]
    fn queue(&mut self, entity: Entity) -> bool {
        let run = self.run;
        std::mem::replace(&mut self.enter(entity).queued, run) != run
    }
}

#[inline]
fn glide_start<'a>(
    transform: Option<&Transform>,
    interpolated: Option<&'a Interpolated>,
) -> Option<&'a Transform> {
    interpolated?.previous.as_ref().filter(|previous| transform.is_some_and(|now| now != *previous))
}

/// An entity's matrix within its parent.
#[inline(always)]
pub(crate) fn local_matrix(
    transform: Option<&Transform>,
    interpolated: Option<&Interpolated>,
    anchor: Option<Affine3A>,
    overstep: f32,
) -> Affine3A {
    let now = transform.unwrap_or(&Transform::IDENTITY);
    let local =
        glide_start(transform, interpolated).map_or(*now, |start| start.lerp(now, overstep)).to_affine();
    anchor.map_or(local, |anchor| anchor * local)
}

/// Where an entity would be drawn now, worked out from the components of it and its ancestors.
pub fn world_transform(world: &World, entity: Entity) -> Affine3A {
    let lineage: Vec<_> = [entity].into_iter().chain(world.hierarchy().ancestors(entity)).collect();
    let overstep = world.resource::<Time>().overstep();
    let locals = lineage.into_iter().rev().map(|entity| {
        let anchor = crate::animation::anchor_from_scratch(world, entity);
        local_matrix(world.try_get(entity), world.try_get(entity), anchor, overstep)
    });
    locals.reduce(|parent, local| parent * local).unwrap_or_default()
}

/// The fixed system that notes, before a step, where each [`Interpolated`] entity starts it. One that nobody has
/// touched starts where it started the last.
pub(super) fn note_step_start(
    mut smoothed: Query<(&Transform, &mut Interpolated), MaybeSplit>,
    moved: Touched<Transform>,
    reset: Touched<Interpolated>,
) {
    let note = |(now, interpolated): (&Transform, &mut Interpolated)| interpolated.previous = Some(*now);
    if smoothed.len() <= moved.len() {
        smoothed.iter_mut().for_each(note);
    } else {
        for entity in moved.iter().chain(reset.iter()) {
            smoothed.find_mut(entity).into_iter().for_each(note);
        }
    }
}
