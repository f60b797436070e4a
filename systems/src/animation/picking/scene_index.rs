//! Which instances a ray may hit.
//!
//! Those that stand still are in a tree, and those that have moved since it was built are *loose*, and tried one by
//! one. The tree is built again once trying them has cost as much as that would. A game that never picks pays nothing.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{PoisonError, RwLock};

use glam::Vec3A;

use super::tree::{Bounds, Probe, Tree};
use crate::picture::{Instances, Slot};

/// Putting an instance in the tree costs about as much as trying it this many times.
const TRIES_PER_BUILD: usize = 16;

/// The resource that speeds up [`Picker`](super::Picker). What it holds never changes an answer.
#[derive(Default)]
pub struct SceneIndex {
    /// `None` until enough picks have been made.
    index: RwLock<Option<Index>>,
    /// How many tries a fresh tree would have saved since this one was built.
    wasted: AtomicUsize,
}

#[derive(Default)]
struct Index {
    tree: Tree<Slot>,
    loose: Vec<Slot>,
    /// By slot, for a loose one: the frame in which it last moved.
    moved_in: Vec<Option<u64>>,
    frame: u64,
    /// How many moved in the last frame.
    restless: usize,
}

impl SceneIndex {
    /// Begins a frame, with the instances that moved in it.
    pub fn note_moves(&self, slots: impl Iterator<Item = Slot>) {
        self.edit(|index| (index.frame, index.restless) = (index.frame + 1, 0));
        self.loosen(slots);
    }

    /// Notes instances that came or got other bounds.
    pub fn loosen(&self, slots: impl Iterator<Item = Slot>) {
        self.edit(|index| slots.for_each(|slot| index.loosen(slot)));
    }

    fn edit(&self, edit: impl FnOnce(&mut Index)) {
        self.index.write().unwrap_or_else(PoisonError::into_inner).as_mut().map(edit);
    }

    /// Calls `visit` on every slot that `probe` may meet, and perhaps on some that are free.
    pub(super) fn visit(
        &self,
        instances: &Instances,
        probe: &mut Probe,
        visit: &mut dyn FnMut(Slot, &mut Probe),
    ) {
        // Building waits for no other pick, which may be the caller's own, inside its filter.
        if self.wasted.load(Relaxed) > TRIES_PER_BUILD * instances.len().max(64)
            && let Ok(mut index) = self.index.try_write()
        {
            *index = Some(Index::new(instances, index.take().unwrap_or_default()));
            self.wasted.store(0, Relaxed);
        }
        let guard = self.index.try_read();
        let Some(index) = guard.as_ref().ok().and_then(|index| index.as_ref()) else {
            self.wasted.fetch_add(instances.len(), Relaxed);
            return instances.slots().for_each(|slot| visit(slot, probe));
        };
        self.wasted.fetch_add(index.loose.len() - index.restless, Relaxed);
        index.tree.visit(*probe, &mut |slot| {
            if index.moved_in(slot).is_none() {
                visit(slot, probe);
            }
            probe.reach
        });
        index.loose.iter().for_each(|&slot| visit(slot, probe));
    }
}

impl Index {
    /// Leaves loose whatever moved in the last frame, as it will likely move again.
    fn new(instances: &Instances, old: Self) -> Self {
        becalm_profiling::scope!("index scene");
        let (mut index, mut still) =
            (Self { frame: old.frame, ..Self::default() }, Vec::with_capacity(instances.len()));
        for slot in instances.slots() {
            let sphere = instances.bounds(slot).transformed(&instances.world(slot));
            let bounds = Bounds {
                min: Vec3A::from(sphere.center - sphere.radius),
                max: Vec3A::from(sphere.center + sphere.radius),
            };
            if old.moved_in(slot) == Some(old.frame) || !(bounds.max - bounds.min).is_finite() {
                index.loosen(slot);
            } else {
                still.push((bounds, slot));
            }
        }
        Self { tree: Tree::new(still), ..index }
    }

    fn moved_in(&self, slot: Slot) -> Option<u64> {
        *self.moved_in.get(slot.index())?
    }

    fn loosen(&mut self, slot: Slot) {
        self.moved_in.resize(self.moved_in.len().max(slot.index() + 1), None);
        let before = self.moved_in[slot.index()].replace(self.frame);
        self.restless += usize::from(before != Some(self.frame));
        if before.is_none() {
            self.loose.push(slot);
        }
    }
}
