//! Where every entity is in the world.

use std::collections::BTreeMap;

use becalm_ecs::prelude::*;
use glam::{Affine3A, Vec3};

/// The resource that holds each entity's place in the world, as of the last `transforms`: where it was last drawn.
/// If a fixed system reads it, it is also brought up to date as each step begins.
///
/// For a place that takes in this frame's edits, order a system after [`transforms`](super::transforms), or call
/// [`world_transform`](super::world_transform).
#[derive(Debug, Default)]
pub struct WorldTransforms {
    /// By entity id, as is `links`.
    pub(super) worlds: Vec<Affine3A>,
    pub(super) links: Vec<Link>,
    pub(super) anchors: BTreeMap<Entity, Affine3A>,
    /// Those that must be placed although no component of theirs was touched.
    pub(super) restless: Vec<Entity>,
    pub(super) moved: Vec<Entity>,
    /// How often `transforms` has run, and how often it had before this frame.
    pub(super) run: u64,
    pub(super) runs_before: u64,
    /// Whether it last ran for a fixed step, so that the frame goes on.
    is_mid_frame: bool,
}

/// An entity's place in the hierarchy. The stamps are values of [`WorldTransforms::run`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Link {
    pub entity: Option<Entity>,
    pub parent: Option<Entity>,
    /// Itself, or the highest ancestor that carried it along, when it last moved.
    pub mover: Option<Entity>,
    pub depth: u32,
    /// Whether it has ever had a child.
    pub is_parent: bool,
    pub anchored: bool,
    pub measured: u64,
    pub queued: u64,
    pub moved: u64,
}

impl WorldTransforms {
    /// An entity's matrix. One that has never had a transform or a parent is at the origin.
    #[inline]
    pub fn get(&self, entity: Entity) -> Affine3A {
        self.find(entity).unwrap_or(Affine3A::IDENTITY)
    }

    #[inline]
    pub(super) fn find(&self, entity: Entity) -> Option<Affine3A> {
        self.link(entity).map(|_| self.worlds[entity.id() as usize])
    }

    /// Where an entity's origin is.
    pub fn position(&self, entity: Entity) -> Vec3 {
        self.get(entity).translation.into()
    }

    /// The entities whose matrix changed in the frame of the last `transforms`.
    pub fn moved(&self) -> &[Entity] {
        &self.moved
    }

    /// Rises whenever `transforms` runs.
    pub(crate) fn runs(&self) -> u64 {
        self.run
    }

    /// Whether an entity is among those that [`moved`](Self::moved).
    pub fn has_moved(&self, entity: Entity) -> bool {
        !self.moved.is_empty() && self.link(entity).is_some_and(|link| link.moved > self.runs_before)
    }

    /// Begins a run of `transforms`.
    pub(super) fn begin_run(&mut self, is_for_step: bool) {
        if !std::mem::replace(&mut self.is_mid_frame, is_for_step) {
            self.moved.clear();
            self.runs_before = self.run;
        }
        self.run += 1;
    }

    /// The matrix between an entity and its parent, if there is one.
    pub(crate) fn anchor(&self, entity: Entity) -> Option<Affine3A> {
        self.anchors.get(&entity).copied()
    }

    /// Puts a matrix between an entity and its parent, as a joint does for what is attached to it.
    pub(crate) fn set_anchor(&mut self, entity: Entity, anchor: Option<Affine3A>) {
        let old = match anchor {
            Some(anchor) => self.anchors.insert(entity, anchor),
            None => self.anchors.remove(&entity),
        };
        if old != anchor {
            self.restless.push(entity);
        }
    }

    /// Whose own change moved an entity: its own, or an ancestor's.
    pub(super) fn mover(&self, entity: Entity) -> Entity {
        self.link(entity).and_then(|link| link.mover).unwrap_or(entity)
    }

    #[inline]
    pub(super) fn link(&self, entity: Entity) -> Option<&Link> {
        self.links.get(entity.id() as usize).filter(|link| link.entity == Some(entity))
    }

    /// A living entity's link, which replaces that of any earlier holder of its id.
    #[inline]
    pub(super) fn enter(&mut self, entity: Entity) -> &mut Link {
        let id = entity.id() as usize;
        if self.links.len() <= id {
            self.links.resize(id + 1, Link::default());
            self.worlds.resize(id + 1, Affine3A::IDENTITY);
        }
        if self.links[id].entity != Some(entity) {
            self.links[id] = Link { entity: Some(entity), ..Link::default() };
            self.worlds[id] = Affine3A::IDENTITY;
        }
        &mut self.links[id]
    }

    /// How many ancestors an entity has. Each link is followed once a run, however many ask.
    #[inline]
    pub(super) fn depth(&mut self, entity: Entity) -> u32 {
        let (mut top, mut steps) = (entity.id() as usize, 0);
        while let Some(parent) = self.links[top].parent.filter(|_| self.links[top].measured != self.run) {
            (top, steps) = (parent.id() as usize, steps + 1);
        }
        let depth = steps + self.links[top].parent.map_or(0, |_| self.links[top].depth);
        let mut at = entity.id() as usize;
        for step in 0..steps {
            let link = &mut self.links[at];
            (link.depth, link.measured) = (depth - step, self.run);
            at = link.parent.map_or(at, |parent| parent.id() as usize);
        }
        depth
    }
}
