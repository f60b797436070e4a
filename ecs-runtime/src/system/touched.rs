//! The touch log as system parameters.

use std::marker::PhantomData;
use std::sync::Arc;

use hecs::Entity;

use super::{Init, MissingResource, Param, Run};
use crate::world::{Component, Touch, TouchLog, TouchSet, Type, Watcher};

/// A system parameter: the entities whose `T` was borrowed mutably, inserted, removed or despawned since this
/// system last ran. The system's own queries do not count, and on its first run every `T` does.
pub struct Touched<'w, T> {
    set: &'w TouchSet,
    log: &'w TouchLog,
    component: PhantomData<T>,
}

impl<'w, T> Touched<'w, T> {
    /// Each entity once, in the order that they were first touched. A despawned entity comes before one that
    /// took over its id, and one that came and went between two runs may be left out.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Entity> + Clone + use<'w, T> {
        self.set.touches().iter().map(|touch| touch.entity)
    }

    /// How many entities were touched.
    pub fn len(&self) -> usize {
        self.set.touches().len()
    }

    /// Whether none was.
    pub fn is_empty(&self) -> bool {
        self.set.touches().is_empty()
    }

    /// Whether this entity was.
    pub fn contains(&self, entity: Entity) -> bool {
        self.set.get(entity).is_some()
    }

    /// The systems that touched the entity's `T`: of more than three, the first two and the last.
    pub fn by(&self, entity: Entity) -> impl Iterator<Item = &'static str> + use<'w, T> {
        let log = self.log;
        self.set.get(entity).into_iter().flat_map(Touch::authors).map(move |author| log.name(author))
    }
}

/// A system parameter: the entities that lost their `T`, or were despawned with one, since this system last
/// ran, and have none now.
pub struct Removed<'w, T>(Touched<'w, T>);

impl<'w, T> Removed<'w, T> {
    /// Each entity once, in time proportional to all the touches of `T`.
    pub fn iter(&self) -> impl Iterator<Item = Entity> + use<'w, T> {
        self.0.set.touches().iter().filter(|touch| touch.removed).map(|touch| touch.entity)
    }
}

/// What a parameter that reads the touch log keeps between runs.
pub struct WatchState(Arc<Watcher>);

// SAFETY: watching declares the component as read, which keeps its writers away.
unsafe impl<T: Component> Param for Touched<'_, T> {
    type State = WatchState;
    type Item<'w> = Touched<'w, T>;

    fn init(init: &mut Init) -> WatchState {
        WatchState(init.watch(Type::of::<T>()))
    }

    #[inline]
    unsafe fn fetch<'w>(state: &'w mut WatchState, run: &'w Run) -> Result<Self::Item<'w>, MissingResource> {
        // SAFETY: the caller's promise.
        Ok(Touched { set: unsafe { state.0.set() }, log: &run.world.store.log, component: PhantomData })
    }
}

// SAFETY: as for `Touched`.
unsafe impl<T: Component> Param for Removed<'_, T> {
    type State = WatchState;
    type Item<'w> = Removed<'w, T>;

    fn init(init: &mut Init) -> WatchState {
        Touched::<T>::init(init)
    }

    #[inline]
    unsafe fn fetch<'w>(state: &'w mut WatchState, run: &'w Run) -> Result<Self::Item<'w>, MissingResource> {
        // SAFETY: the caller's promise.
        unsafe { Touched::<T>::fetch(state, run) }.map(Removed)
    }
}
