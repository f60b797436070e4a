//! Every loaded model that an entity draws: where the picture systems and the animation systems meet.

use std::sync::Arc;

use becalm_ecs::Entity;
use glam::Affine3A;

use super::changes::{Changes, Reason};
use super::kinds::{KindId, Kinds};
use super::sets::{IdSet, Queue, VIEWS, ViewSet};
use crate::frame::{Look, Row};
use crate::model::Model;
use crate::sphere::Sphere;

/// An instance's place in [`Instances`]. Slots are small and dense, and reused from the frame after a removal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot(pub(super) u32);

impl Slot {
    /// For indexing arrays that run beside [`Instances`].
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The resource with one instance for each [`ModelRenderer`](crate::scene::ModelRenderer) whose model has loaded,
/// whether or not it is enabled, active or seen.
#[derive(Default)]
pub struct Instances {
    pub(super) kinds: Kinds,
    pub(super) bodies: Vec<Body>,
    pub(super) sights: Vec<Sight>,
    pub(super) outfits: Vec<Outfit>,
    /// What each view holds, by entity id: an order that does not depend on what came before.
    pub(super) members: [IdSet; VIEWS],
    /// Those whose visibility may have changed.
    pub(super) to_cull: Queue,
    /// Those whose rows may be out of date.
    pub(super) to_upload: Queue,
    pub(super) changes: Changes,
    /// Claims on kinds that end with this frame.
    pub(super) retired: Vec<KindId>,
    version: u64,
    sight_version: u64,
    by_entity: Vec<Option<Slot>>,
    free: Vec<Slot>,
    added: Vec<Slot>,
    removed: Vec<Slot>,
    /// How many of each of those came before the latest `track_instances`.
    earlier: (usize, usize),
    /// How many of `added` came before the latest `transforms`.
    confirmed: usize,
}

/// What decides whether an instance is seen.
#[derive(Clone, Debug)]
pub(super) struct Body {
    pub world: Affine3A,
    /// In model space.
    pub bounds: Sphere,
    pub entity: Entity,
    pub kind: KindId,
    /// Its world row, from when it is first seen.
    pub row: Option<u32>,
    /// Whether it is enabled and active.
    pub shown: bool,
    pub casts: bool,
    /// Whether the table holds its [`Outfit`].
    pub dressed: bool,
    /// Whether `world` is its entity's. That of one spawned in a fixed step is not, until the next `transforms`.
    pub is_placed: bool,
    /// Why it is queued for culling.
    pub reason: Reason,
}

/// How the views see an instance.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Sight {
    pub views: ViewSet,
    /// How coarse it may be in each of those views; see [`Kind::grade`](super::kinds::Kind::grade).
    pub grades: [u8; VIEWS],
    pub mirrored: bool,
}

/// What an instance's look row and part mask are made from.
#[derive(Clone, Debug, Default)]
pub(super) struct Outfit {
    /// With no row numbers in it.
    pub look: Look,
    pub pose: Option<u32>,
    pub morphs: Option<u32>,
    /// Empty until a part is hidden.
    pub mask: Vec<Row>,
    pub mask_row: Option<u32>,
}

impl Instances {
    /// How many instances there are.
    pub fn len(&self) -> usize {
        self.bodies.len() - self.free.len() - self.removed.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Rises when an instance comes, goes, moves, is shown or hidden, or gets other bounds.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Rises when [`is_seen`](Self::is_seen) changes for any instance.
    pub fn sight_version(&self) -> u64 {
        self.sight_version
    }

    /// More than any slot's index.
    pub fn capacity(&self) -> usize {
        self.bodies.len()
    }

    /// Every instance, in the order of entity ids.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.by_entity.iter().flatten().copied()
    }

    /// An entity's instance.
    #[inline]
    pub fn slot_of(&self, entity: Entity) -> Option<Slot> {
        self.slot_by_id(entity.id()).filter(|slot| self.entity(*slot) == entity)
    }

    /// The instances that are new this frame. Another model, or a reloaded one, makes a new instance.
    pub fn added(&self) -> &[Slot] {
        &self.added
    }

    /// The instances that went this frame. Their entity and model can be read until `piece_upload`.
    pub fn removed(&self) -> &[Slot] {
        &self.removed
    }

    /// Those that the latest `track_instances` added, and those that it removed.
    pub(crate) fn latest(&self) -> (&[Slot], &[Slot]) {
        (&self.added[self.earlier.0..], &self.removed[self.earlier.1..])
    }

    /// Whose it is.
    #[inline]
    pub fn entity(&self, slot: Slot) -> Entity {
        self.bodies[slot.index()].entity
    }

    /// What it draws.
    #[inline]
    pub fn model(&self, slot: Slot) -> &Arc<Model> {
        &self.kinds[self.bodies[slot.index()].kind].model
    }

    /// Where it is drawn, as of the last `transforms`.
    #[inline]
    pub fn world(&self, slot: Slot) -> Affine3A {
        self.bodies[slot.index()].world
    }

    /// Whether [`world`](Self::world) is known yet.
    #[inline]
    pub(crate) fn is_placed(&self, slot: Slot) -> bool {
        self.bodies[slot.index()].is_placed
    }

    /// What holds every vertex, in model space.
    #[inline]
    pub fn bounds(&self, slot: Slot) -> Sphere {
        self.bodies[slot.index()].bounds
    }

    /// Whether its renderer is enabled and its entity active.
    #[inline]
    pub fn is_shown(&self, slot: Slot) -> bool {
        self.bodies[slot.index()].shown
    }

    /// Whether it is shown, and in the camera or able to shadow what is, as of the last `visibility`.
    #[inline]
    pub fn is_seen(&self, slot: Slot) -> bool {
        !self.sights[slot.index()].views.is_empty()
    }

    /// Whether its renderer hides the part with this bit.
    pub fn hides_part(&self, slot: Slot, part: u32) -> bool {
        let words: &[u32] = bytemuck::cast_slice(&self.outfits[slot.index()].mask);
        words.get(part as usize / 32).is_some_and(|word| word >> (part % 32) & 1 == 1)
    }

    /// Replaces the rest pose's bounds, for the next `visibility`. An equal sphere costs nothing more.
    #[inline]
    pub fn set_bounds(&mut self, slot: Slot, bounds: Sphere) {
        if std::mem::replace(&mut self.bodies[slot.index()].bounds, bounds) != bounds {
            self.recull(slot, Reason::Pose);
        }
    }

    /// Points it at its own pose in the table, or with `None` at its model's rest pose.
    pub fn set_pose_rows(&mut self, slot: Slot, first: Option<u32>) {
        if std::mem::replace(&mut self.outfits[slot.index()].pose, first) != first {
            self.redress(slot, ViewSet::ALL, Reason::Pose);
        }
    }

    /// Points it at its own morph weights in the table, or with `None` at its model's.
    pub fn set_morph_rows(&mut self, slot: Slot, first: Option<u32>) {
        if std::mem::replace(&mut self.outfits[slot.index()].morphs, first) != first {
            self.redress(slot, ViewSet::ALL, Reason::Pose);
        }
    }

    /// Says that its pose or morph rows now differ, which redraws the views that hold it.
    #[inline]
    pub fn mark_posed(&mut self, slot: Slot) {
        self.redraw(slot, ViewSet::ALL, Reason::Pose);
    }

    /// Notes that an instance differs in those of `views` that hold it.
    #[inline]
    fn redraw(&mut self, slot: Slot, views: ViewSet, reason: Reason) {
        let bodies = &self.bodies;
        self.changes.redraw(self.sights[slot.index()].views & views, reason, || bodies[slot.index()].entity);
    }

    /// Notes that an instance's outfit changed, in a way that shows in `views`.
    pub(super) fn redress(&mut self, slot: Slot, views: ViewSet, reason: Reason) {
        self.bodies[slot.index()].dressed = false;
        self.to_upload.push(slot);
        self.redraw(slot, views, reason);
    }

    /// Notes that an instance's body changed.
    #[inline]
    pub(super) fn recull(&mut self, slot: Slot, reason: Reason) {
        self.version += 1;
        if self.to_cull.push(slot) {
            self.bodies[slot.index()].reason = reason;
        }
    }

    #[inline]
    pub(super) fn slot_by_id(&self, id: u32) -> Option<Slot> {
        *self.by_entity.get(id as usize)?
    }

    /// Adds an instance that is not yet shown. It takes over the caller's claim on `kind`.
    pub(super) fn add(
        &mut self,
        entity: Entity,
        kind: KindId,
        world: Option<Affine3A>,
        reason: Reason,
    ) -> Slot {
        let bounds = self.kinds[kind].model.rig.rest_sphere();
        let (row, shown, casts) = (None, false, false);
        let (is_placed, world) = (world.is_some(), world.unwrap_or_default());
        let body = Body { world, bounds, entity, kind, row, shown, casts, dressed: false, is_placed, reason };
        let slot = if let Some(slot) = self.free.pop() {
            self.bodies[slot.index()] = body;
            self.outfits[slot.index()] = Outfit::default();
            slot
        } else {
            self.bodies.push(body);
            self.sights.push(Sight::default());
            self.outfits.push(Outfit::default());
            Slot(self.bodies.len() as u32 - 1)
        };
        let id = entity.id() as usize;
        if self.by_entity.len() <= id {
            self.by_entity.resize(id + 1, None);
        }
        self.by_entity[id] = Some(slot);
        self.added.push(slot);
        self.recull(slot, reason);
        slot
    }

    pub(super) fn remove(&mut self, slot: Slot, reason: Reason) {
        let body = &mut self.bodies[slot.index()];
        body.shown = false;
        self.version += 1;
        self.by_entity[body.entity.id() as usize] = None;
        self.see(slot, Sight::default(), reason);
        self.removed.push(slot);
    }

    /// Moves an instance, for the next `visibility`.
    #[inline]
    pub(super) fn place(&mut self, slot: Slot, world: Affine3A) {
        self.bodies[slot.index()].world = world;
        self.recull(slot, Reason::Transform);
        self.redraw(slot, ViewSet::ALL, Reason::Transform);
        if self.is_seen(slot) {
            self.to_upload.push(slot);
        }
    }

    /// Takes what the views now see of an instance, and notes the lists that this alters.
    #[inline]
    pub(super) fn see(&mut self, slot: Slot, sight: Sight, reason: Reason) {
        let old = std::mem::replace(&mut self.sights[slot.index()], sight);
        if old == sight {
            return;
        }
        let body = &self.bodies[slot.index()];
        let mut altered = old.views ^ sight.views;
        for view in altered.iter() {
            self.members[view].toggle(body.entity.id());
        }
        for view in (old.views & sight.views).iter() {
            if old.grades[view] != sight.grades[view] || old.mirrored != sight.mirrored {
                altered |= ViewSet::of(view);
            }
        }
        self.changes.redraw(altered, reason, || body.entity);
        self.changes.relist |= altered;
        self.sight_version += u64::from(old.views.is_empty() != sight.views.is_empty());
        if old.views.is_empty() {
            self.to_upload.push(slot);
        }
    }

    /// Begins a run of `track_instances`.
    pub(super) fn begin_tracking(&mut self) {
        self.earlier = (self.added.len(), self.removed.len());
    }

    /// Notes that `transforms` has seen every new instance.
    pub(super) fn confirm_places(&mut self) {
        let fresh = &self.added[std::mem::replace(&mut self.confirmed, self.added.len())..];
        fresh.iter().for_each(|slot| self.bodies[slot.index()].is_placed = true);
    }

    /// Ends the frame for those that were added or removed.
    pub(super) fn settle(&mut self) {
        (self.earlier, self.confirmed) = ((0, 0), 0);
        self.added.clear();
        self.free.append(&mut self.removed);
    }
}
