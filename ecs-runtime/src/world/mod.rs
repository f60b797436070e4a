//! Entities, components and resources, and direct access to them.

mod bundle;
mod fields;
mod hierarchy;
mod locate;
mod resources;
mod stirs;
mod store;
mod touch;

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::Display;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub use bundle::Bundle;
use bundle::Parts;
pub use hecs::Component;
use hecs::{Entity, TypeIdMap};
pub(crate) use hierarchy::protection;
pub use hierarchy::{Active, Children, Descendants, Hierarchy, Inactive, Name, Parent};
pub(crate) use resources::{History, Slot};
pub(crate) use stirs::{Sleeper, Stirs};
pub(crate) use store::{Store, Type};
pub(crate) use touch::{Author, Touch, TouchLog, TouchSet, Watcher};

use crate::error::Error;
use crate::events::EventTypes;
use crate::{Jobs, Time};

/// All of a game's state. It stays on the frame's thread, because it may hold values that are not `Send`.
pub struct World {
    /// Tells it from every other world.
    pub(crate) identity: u64,
    pub(crate) store: Store,
    pub(crate) resources: resources::Resources,
    pub(crate) event_types: EventTypes,
    pub(crate) registry: fields::Registry,
    /// What each type of [`World::query`] keeps between calls.
    pub(crate) queries: TypeIdMap<Box<dyn Any>>,
    pub(crate) jobs: Jobs,
    pub(crate) deliveries: crossbeam_channel::Receiver<crate::jobs::Delivery>,
    /// Who has been warned about each topic.
    warned: RefCell<HashMap<String, Vec<Author>>>,
}

impl Default for World {
    fn default() -> Self {
        Self::new()
    }
}

impl World {
    /// A world with no entities, and [`Time`] as its one resource.
    pub fn new() -> Self {
        static WORLDS: AtomicU64 = AtomicU64::new(0);
        let (jobs, deliveries) = Jobs::new();
        let mut world = Self {
            identity: WORLDS.fetch_add(1, Relaxed),
            store: Store::default(),
            resources: Default::default(),
            event_types: Default::default(),
            registry: Default::default(),
            queries: Default::default(),
            jobs,
            deliveries,
            warned: Default::default(),
        };
        world.insert_resource(Time::default());
        world
    }

    /// Makes an entity.
    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        bundle.hand_over(|parts| self.spawn_parts(parts))
    }

    fn spawn_parts(&mut self, parts: Parts) -> Entity {
        let types = parts.types();
        let entity = self.store.spawn(parts);
        types.for_each(|ty| self.follow_up(entity, ty));
        entity
    }

    /// Makes an entity as the last child of `parent`.
    pub fn spawn_child(&mut self, parent: Entity, bundle: impl Bundle) -> Result<Entity, Error> {
        self.store.check(parent)?;
        let child = self.spawn(bundle);
        self.set_parent(child, parent).map(|()| child)
    }

    /// Removes an entity and everything below it.
    pub fn despawn(&mut self, entity: Entity) -> Result<(), Error> {
        self.store.despawn(entity)
    }

    /// Adds components, replacing those of the same types.
    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) -> Result<(), Error> {
        self.store.check(entity).map(|()| bundle.hand_over(|parts| self.insert_parts(entity, parts)))
    }

    fn insert_parts(&mut self, entity: Entity, parts: Parts) {
        let types = parts.types();
        if types.clone().any(|ty| ty == Type::of::<Name>()) {
            self.store.unindex_name(entity);
        }
        self.store.insert_parts(entity, parts);
        types.for_each(|ty| self.follow_up(entity, ty));
    }

    /// Keeps what depends on a new component up to date.
    fn follow_up(&mut self, entity: Entity, ty: Type) {
        if ty == Type::of::<Name>() {
            self.store.index_name(entity);
        } else if ty == Type::of::<Active>() {
            self.store.inherit_activity(entity);
        } else if cfg!(debug_assertions) && ty.full_name.starts_with('(') {
            let problem = format_args!("`{}` inside a bundle is one component: flatten it", ty.name());
            self.warn_once(ty.full_name, &problem);
        }
    }

    /// Takes a component off an entity.
    pub fn remove<T: Component>(&mut self, entity: Entity) -> Result<T, Error> {
        if TypeId::of::<T>() == TypeId::of::<Name>() {
            self.store.unindex_name(entity);
        } else {
            check_unprotected(Type::of::<T>())?;
        }
        self.store.remove(entity).ok_or_else(|| self.store.missing(entity, Type::of::<T>()))
    }

    /// An entity's component. The error names the descendants that have one.
    pub fn get<T: Component>(&self, entity: Entity) -> Result<&T, Error> {
        self.try_get(entity).ok_or_else(|| self.store.missing(entity, Type::of::<T>()))
    }

    /// An entity's component, where it may well lack one: a miss costs nothing.
    pub fn try_get<T: Component>(&self, entity: Entity) -> Option<&T> {
        // SAFETY: components are written only while the world is borrowed mutably.
        unsafe { self.store.get(entity) }
    }

    /// An entity's component, which counts as touched.
    pub fn get_mut<T: Component>(&mut self, entity: Entity) -> Result<&mut T, Error> {
        check_unprotected(Type::of::<T>())?;
        self.get::<T>(entity)?;
        Ok(self.store.get_mut(entity).expect("it was just found"))
    }

    /// Whether the entity exists and has a `T`.
    pub fn has<T: Component>(&self, entity: Entity) -> bool {
        self.store.has(entity, TypeId::of::<T>())
    }

    /// Whether the entity exists.
    pub fn contains(&self, entity: Entity) -> bool {
        self.hierarchy().contains(entity)
    }

    /// How many entities there are.
    pub fn entity_count(&self) -> usize {
        self.store.len()
    }

    /// Makes `child` the last child of `parent`, or a root with `None`. A cycle is refused.
    pub fn set_parent(&mut self, child: Entity, parent: impl Into<Option<Entity>>) -> Result<(), Error> {
        self.store.set_parent(child, parent.into())
    }

    /// Switches an entity on or off, and with it the descendants that are not off themselves.
    pub fn set_active(&mut self, entity: Entity, active: bool) -> Result<(), Error> {
        if self.try_get(entity) == Some(&Active(active)) {
            Ok(())
        } else {
            self.insert(entity, (Active(active),))
        }
    }

    /// Names and family.
    pub fn hierarchy(&self) -> Hierarchy<'_> {
        Hierarchy(&self.store)
    }

    /// See [`Hierarchy::find`].
    pub fn find(&self, name: &str) -> Option<Entity> {
        self.store.find(name)
    }

    /// See [`Hierarchy::find_under`].
    pub fn find_under(&self, entity: Entity, name: &str) -> Option<Entity> {
        self.store.find_under(entity, name)
    }

    /// See [`Hierarchy::descendants`].
    pub fn descendants(&self, entity: Entity) -> Descendants<'_> {
        self.store.descendants(entity)
    }

    /// Adds or replaces the resource of this type. Systems reach one that is not `Send + Sync` as `NonSend`.
    pub fn insert_resource<T: 'static>(&mut self, value: T) {
        self.resources.insert(value, &self.store);
    }

    /// The resource of this type, which is made by `Default` if there is none. It does not count as touched.
    pub fn init_resource<T: Default + 'static>(&mut self) -> &T {
        if self.try_resource::<T>().is_none() {
            self.insert_resource(T::default());
        }
        self.resource()
    }

    /// Takes a resource out.
    pub fn remove_resource<T: 'static>(&mut self) -> Option<T> {
        self.resources.remove(&self.store)
    }

    /// A resource that may be absent.
    pub fn try_resource<T: 'static>(&self) -> Option<&T> {
        self.resources.get()
    }

    /// A resource that may be absent, and counts as touched.
    pub fn try_resource_mut<T: 'static>(&mut self) -> Option<&mut T> {
        self.resources.get_mut(Some(&self.store))
    }

    /// A resource.
    ///
    /// # Panics
    /// If there is none.
    #[track_caller]
    pub fn resource<T: 'static>(&self) -> &T {
        let Some(value) = self.try_resource() else { no_resource(Type::of::<T>()) };
        value
    }

    /// A resource, which counts as touched.
    ///
    /// # Panics
    /// If there is none.
    #[track_caller]
    pub fn resource_mut<T: 'static>(&mut self) -> &mut T {
        let Some(value) = self.try_resource_mut() else { no_resource(Type::of::<T>()) };
        value
    }

    /// Background work, and how the host runs it.
    pub fn jobs(&self) -> &Jobs {
        &self.jobs
    }

    /// Warns, unless the system that is changing the world was already warned on this topic.
    pub(crate) fn warn_once(&self, topic: &str, problem: &dyn Display) {
        let (mut warned, author) = (self.warned.borrow_mut(), self.store.author);
        if !warned.get(topic).is_some_and(|authors| authors.contains(&author)) {
            warned.entry(topic.to_owned()).or_default().push(author);
            tracing::warn!("in `{}`: {problem}", self.store.log.name(author));
        }
    }
}

#[inline]
fn check_unprotected(ty: Type) -> Result<(), Error> {
    protection(ty.id).map_or(Ok(()), |fix| Err(Error::Protected { component: ty.name(), fix }))
}

#[cold]
#[track_caller]
fn no_resource(ty: Type) -> ! {
    panic!("{}", Error::NoResource(ty.name()))
}
