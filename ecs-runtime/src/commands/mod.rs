//! Changes that wait until no system is running.

mod queue;

use hecs::Entity;
use queue::Queue;
use serde::Serialize;

use crate::error::Error;
use crate::system::{Init, MissingResource, Param, Run};
use crate::world::{Bundle, Component, Store, World};

/// A system parameter that queues changes to the world.
///
/// They apply in system order, at the end of the phase or before the next exclusive system. One that can no
/// longer be done, such as an insert on a despawned entity, warns once for each system and kind of command.
pub struct Commands<'w> {
    queue: &'w mut Queue,
    store: &'w Store,
    await_spawners: Option<&'w dyn Fn()>,
}

impl Commands<'_> {
    /// Queues a new entity, whose id can be used at once in other commands.
    ///
    /// Ids must not depend on timing, so a run's first spawn waits for earlier systems that take `Commands`.
    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.await_spawners.take().inspect(|wait| wait());
        let entity = self.store.reserve();
        self.attempt("spawn", move |world| world.insert(entity, bundle));
        entity
    }

    /// Queues a new entity as the last child of `parent`. If the parent is gone by then, so is the child.
    pub fn spawn_child(&mut self, parent: Entity, bundle: impl Bundle) -> Entity {
        let child = self.spawn(bundle);
        self.attempt("spawn_child", move |world| {
            world.set_parent(child, parent).or_else(|error| world.despawn(child).and(Err(error)))
        });
        child
    }

    /// Queues [`World::insert`].
    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.attempt("insert", move |world| world.insert(entity, bundle));
    }

    /// Queues [`World::remove`]. A component that is already gone is no mistake, unless a descendant has one.
    pub fn remove<T: Component>(&mut self, entity: Entity) {
        self.attempt("remove", move |world| {
            let is_there =
                world.has::<T>(entity) || world.descendants(entity).any(|below| world.has::<T>(below));
            if is_there { world.remove::<T>(entity).map(drop) } else { Ok(()) }
        });
    }

    /// Queues [`World::despawn`]. An entity that is already gone is no mistake.
    pub fn despawn(&mut self, entity: Entity) {
        self.run(move |world| drop(world.despawn(entity)));
    }

    /// Queues [`World::set_parent`].
    pub fn set_parent(&mut self, child: Entity, parent: impl Into<Option<Entity>>) {
        let parent = parent.into();
        self.attempt("set_parent", move |world| world.set_parent(child, parent));
    }

    /// Queues [`World::set_active`].
    pub fn set_active(&mut self, entity: Entity, active: bool) {
        self.attempt("set_active", move |world| world.set_active(entity, active));
    }

    /// Queues [`World::set_field`].
    pub fn set_field(&mut self, entity: Entity, component: &str, field: &str, value: impl Serialize) {
        let (component, field, value) = (component.to_owned(), field.to_owned(), serde_json::to_value(value));
        // It gives its own warning.
        self.run(move |world| drop(world.set_field_value(entity, &component, &field, value)));
    }

    /// Queues [`World::insert_resource`].
    pub fn insert_resource<T: Send + 'static>(&mut self, value: T) {
        self.run(move |world| world.insert_resource(value));
    }

    /// Queues [`World::remove_resource`].
    pub fn remove_resource<T: 'static>(&mut self) {
        self.run(|world| drop(world.remove_resource::<T>()));
    }

    /// Queues any change.
    pub fn run(&mut self, change: impl FnOnce(&mut World) + Send + 'static) {
        self.queue.push(change);
    }

    fn attempt(
        &mut self,
        call: &'static str,
        change: impl FnOnce(&mut World) -> Result<(), Error> + Send + 'static,
    ) {
        self.run(move |world| {
            if let Err(error) = change(world) {
                world.warn_once(call, &format_args!("the command `{call}` was dropped: {error}"));
            }
        });
    }
}

// SAFETY: it only reserves ids, which hecs allows from any thread.
unsafe impl Param for Commands<'_> {
    type State = Queue;
    type Item<'w> = Commands<'w>;

    fn init(init: &mut Init) -> Queue {
        init.access.has_commands = true;
        Queue::default()
    }

    #[inline]
    unsafe fn fetch<'w>(queue: &'w mut Queue, run: &'w Run) -> Result<Commands<'w>, MissingResource> {
        Ok(Commands { queue, store: &run.world.store, await_spawners: run.await_spawners })
    }

    fn apply(queue: &mut Queue, world: &mut World) {
        if !queue.is_empty() {
            world.store.begin_change();
            queue.drain(Some(world));
        }
    }
}
