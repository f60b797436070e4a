//! Entities and their components: hecs, with every change logged.

use std::any::{TypeId, type_name};

use hecs::{Archetype, Entity};

use super::hierarchy::NameIndex;
use super::touch::{Author, Kind, TouchLog};
use super::{Bundle, Component, Name, Parts};
use crate::error::{Error, short_name};

/// A type, with a name for messages.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Type {
    pub id: TypeId,
    pub full_name: &'static str,
}

impl Type {
    pub fn of<T: 'static>() -> Self {
        Self { id: TypeId::of::<T>(), full_name: type_name::<T>() }
    }

    pub fn name(&self) -> String {
        short_name(self.full_name)
    }
}

impl PartialEq for Type {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

/// The part of the world that threads share.
#[derive(Default)]
pub(crate) struct Store {
    hecs: hecs::World,
    /// The latest entity of each id.
    entities: Vec<Entity>,
    /// Rises whenever rows may have moved or a watcher has come, so that queries know to look again.
    pub layout: u64,
    pub log: TouchLog,
    pub names: NameIndex,
    /// Who is changing the world through `&mut`.
    pub author: Author,
}

impl Store {
    pub fn archetypes(&self) -> impl ExactSizeIterator<Item = &Archetype> {
        self.hecs.archetypes()
    }

    #[inline]
    pub fn entities_by_id(&self) -> &[Entity] {
        &self.entities
    }

    /// The entities of one archetype, in row order.
    pub fn entities_in<'a>(&'a self, archetype: &'a Archetype) -> impl Iterator<Item = Entity> {
        archetype.ids().iter().map(|&id| self.entities[id as usize])
    }

    pub fn len(&self) -> usize {
        self.hecs.len() as usize
    }

    /// The entity's archetype and row.
    #[inline]
    pub fn locate(&self, entity: Entity) -> Option<(&Archetype, u32)> {
        let (archetype, row) = self.hecs.query_one::<super::locate::Locate>(entity).get().ok()?;
        // SAFETY: the archetype belongs to `self.hecs`, which is borrowed for as long as the result.
        // A reserved entity has no row yet.
        (row != u32::MAX).then(|| (unsafe { &*archetype }, row))
    }

    /// The archetype's place in [`Self::archetypes`], which hecs keeps in one slice.
    #[inline]
    pub fn index_of(&self, archetype: &Archetype) -> usize {
        let first = self.hecs.archetypes().next().map_or(0, |first| std::ptr::from_ref(first).addr());
        (std::ptr::from_ref(archetype).addr() - first) / size_of::<Archetype>()
    }

    pub fn has(&self, entity: Entity, component: TypeId) -> bool {
        self.locate(entity).is_some_and(|(archetype, _)| archetype.has_dynamic(component))
    }

    /// # Safety
    /// Nothing may write the entity's `T` while the result lives.
    #[inline]
    pub unsafe fn get<T: Component>(&self, entity: Entity) -> Option<&T> {
        // SAFETY: the caller's promise.
        unsafe { self.hecs.get_unchecked::<&T>(entity).ok() }
    }

    /// Borrows a component with no touch, for bookkeeping that changes nothing a reader can see.
    pub fn get_unlogged<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        self.hecs.query_one_mut::<&mut T>(entity).ok()
    }

    pub fn get_mut<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        let component = self.hecs.query_one_mut::<&mut T>(entity).ok()?;
        self.log.record(TypeId::of::<T>(), entity, Kind::Written, self.author);
        Some(component)
    }

    /// An id for an entity that comes to exist at the next change of layout.
    pub fn reserve(&self) -> Entity {
        self.hecs.reserve_entity()
    }

    /// Precedes every change of layout, and gives the reserved entities their rows.
    pub fn begin_change(&mut self) {
        self.layout += 1;
        let known = self.bare_ids().len();
        self.hecs.flush();
        for row in known..self.bare_ids().len() {
            // SAFETY: the id has a row, so its entity is alive.
            let entity = unsafe { self.hecs.find_entity_from_id(self.bare_ids()[row]) };
            self.remember(entity);
        }
    }

    /// The entities with no components, among which hecs puts the reserved ones.
    fn bare_ids(&self) -> &[u32] {
        self.hecs.archetypes().next().map_or(&[], Archetype::ids)
    }

    fn remember(&mut self, entity: Entity) {
        let id = entity.id() as usize;
        if id >= self.entities.len() {
            self.entities.resize(id + 1, Entity::DANGLING);
        }
        self.entities[id] = entity;
    }

    pub fn spawn(&mut self, parts: Parts) -> Entity {
        self.begin_change();
        let types = parts.types();
        let entity = self.hecs.spawn(parts);
        self.remember(entity);
        types.for_each(|ty| self.log.record(ty.id, entity, Kind::Added, self.author));
        entity
    }

    /// The entity must be alive.
    pub fn insert(&mut self, entity: Entity, component: impl Component) {
        (component,).hand_over(|parts| self.insert_parts(entity, parts));
    }

    /// The entity must be alive.
    pub fn insert_parts(&mut self, entity: Entity, parts: Parts) {
        self.begin_change();
        for ty in parts.types() {
            let kind = if self.has(entity, ty.id) { Kind::Written } else { Kind::Added };
            self.log.record(ty.id, entity, kind, self.author);
        }
        self.hecs.insert(entity, parts).expect("the caller checked the entity");
    }

    pub fn remove<T: Component>(&mut self, entity: Entity) -> Option<T> {
        self.begin_change();
        let component = self.hecs.remove_one::<T>(entity).ok()?;
        self.log.record(TypeId::of::<T>(), entity, Kind::Removed, self.author);
        Some(component)
    }

    /// Despawns one entity, whatever its family.
    pub fn despawn_alone(&mut self, entity: Entity) {
        self.begin_change();
        self.unindex_name(entity);
        if let Ok(components) = self.hecs.entity(entity) {
            for ty in components.component_types() {
                self.log.record(ty, entity, Kind::Removed, self.author);
            }
            self.hecs.despawn(entity).expect("it was just found");
        }
    }

    pub fn check(&self, entity: Entity) -> Result<(), Error> {
        self.locate(entity).map(drop).ok_or(Error::NoEntity(entity))
    }

    /// How messages refer to an entity.
    pub fn describe(&self, entity: Entity) -> String {
        match self.name(entity) {
            Some(name) => format!("`{name}` ({entity:?})"),
            None => format!("entity {entity:?}"),
        }
    }

    /// The error for a component that an entity lacks, which points at the descendants that have it.
    #[cold]
    pub fn missing(&self, entity: Entity, component: Type) -> Error {
        const LISTED: usize = 4;
        if let Err(gone) = self.check(entity) {
            return gone;
        }
        let holders: Vec<_> = self.descendants(entity).filter(|&e| self.has(e, component.id)).collect();
        let hint = holders.first().map_or(String::new(), |&first| {
            let listed: Vec<_> = holders.iter().take(LISTED).map(|&e| self.describe(e)).collect();
            let more = match holders.len().saturating_sub(LISTED) {
                0 => String::new(),
                more => format!(" and {more} more"),
            };
            let call = match self.name(first).map(Name::as_str) {
                Some(name) if self.find_under(entity, name) == Some(first) => {
                    format!("find_under(entity, {name:?})")
                }
                _ => "descendants(entity)".to_owned(),
            };
            format!(
                ", but it is on these descendants: {}{more}. Reach one with `{call}` of `Hierarchy` or `World`",
                listed.join(", ")
            )
        });
        Error::NoComponent { entity: self.describe(entity), component: component.name(), hint }
    }
}
