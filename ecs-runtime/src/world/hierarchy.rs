//! Parents, children, names and the active flag.

use std::any::TypeId;
use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::sync::Arc;

use hecs::Entity;

use super::{Component, Store};
use crate::error::Error;
use crate::system::{Init, MissingResource, Param, Run};

/// What an entity is called, in messages and by `find`. Insert another to rename it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Name(Arc<str>);

impl Name {
    /// Names need not be unique.
    pub fn new(name: impl AsRef<str>) -> Self {
        Self(name.as_ref().into())
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// On every entity that has a parent. `spawn_child` and `set_parent` keep it.
#[derive(Debug)]
pub struct Parent {
    entity: Entity,
    /// Where the child is among the parent's slots.
    slot: usize,
}

impl Parent {
    /// The parent.
    pub fn entity(&self) -> Entity {
        self.entity
    }
}

/// On every entity that has children. `spawn_child` and `set_parent` keep it.
#[derive(Debug)]
pub struct Children {
    /// A child that leaves is a hole until half are, so that leaving keeps the order and costs O(1).
    slots: Vec<Option<Entity>>,
    count: usize,
}

impl Children {
    /// The children, in the order that they came.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Entity> + '_ {
        self.slots.iter().flatten().copied()
    }

    /// How many there are: at least one.
    pub fn count(&self) -> usize {
        self.count
    }
}

/// An entity's own flag, which `set_active` sets. Without one, an entity is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Active(pub bool);

/// On every entity that is off, itself or through an ancestor. Leave those out with `Without<Inactive>`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Inactive;

/// The entities of each name.
pub(crate) type NameIndex = HashMap<Arc<str>, BTreeSet<Entity>>;

/// How to change a component that must not be borrowed mutably, or `None` for any other.
pub(crate) fn protection(component: TypeId) -> Option<&'static str> {
    let is_any = |types: &[TypeId]| types.contains(&component);
    if is_any(&[TypeId::of::<Name>()]) {
        Some("insert another `Name`")
    } else if is_any(&[TypeId::of::<Parent>(), TypeId::of::<Children>()]) {
        Some("call `set_parent`")
    } else {
        is_any(&[TypeId::of::<Active>(), TypeId::of::<Inactive>()]).then_some("call `set_active`")
    }
}

/// Everything below an entity, depth first, each parent before its children. Allocates nothing.
pub struct Descendants<'w> {
    store: &'w Store,
    root: Entity,
    next: Option<Entity>,
}

impl Iterator for Descendants<'_> {
    type Item = Entity;

    fn next(&mut self) -> Option<Entity> {
        let entity = self.next?;
        self.next = self.store.children(entity).next().or_else(|| self.store.skip(entity, self.root));
        Some(entity)
    }
}

impl Store {
    /// Reads one of the components that [`protection`] covers.
    fn protected<T: Component>(&self, entity: Entity) -> Option<&T> {
        debug_assert!(protection(TypeId::of::<T>()).is_some());
        // SAFETY: no query writes a protected component, so it changes only through `&mut self`.
        unsafe { self.get(entity) }
    }

    pub fn name(&self, entity: Entity) -> Option<&Name> {
        self.protected(entity)
    }

    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.protected(entity).map(Parent::entity)
    }

    pub fn ancestors(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::successors(self.parent(entity), |&entity| self.parent(entity))
    }

    pub fn children(&self, entity: Entity) -> impl DoubleEndedIterator<Item = Entity> {
        self.protected(entity).into_iter().flat_map(Children::iter)
    }

    pub fn descendants(&self, root: Entity) -> Descendants<'_> {
        Descendants { store: self, root, next: self.children(root).next() }
    }

    /// What follows `entity` and everything below it, in a depth-first walk of `root`.
    fn skip(&self, mut entity: Entity, root: Entity) -> Option<Entity> {
        while entity != root {
            let parent = self.protected::<Parent>(entity)?;
            let later = &self.protected::<Children>(parent.entity)?.slots[parent.slot + 1..];
            match later.iter().flatten().next() {
                Some(&sibling) => return Some(sibling),
                None => entity = parent.entity,
            }
        }
        None
    }

    pub fn find(&self, name: &str) -> Option<Entity> {
        self.names.get(name)?.first().copied()
    }

    pub fn find_under(&self, root: Entity, name: &str) -> Option<Entity> {
        self.descendants(root).find(|&entity| self.name(entity).is_some_and(|n| n.as_str() == name))
    }

    pub fn is_active(&self, entity: Entity) -> bool {
        self.locate(entity).is_some_and(|(archetype, _)| !archetype.has::<Inactive>())
    }

    pub fn index_name(&mut self, entity: Entity) {
        if let Some(Name(name)) = self.name(entity).cloned() {
            self.names.entry(name).or_default().insert(entity);
        }
    }

    pub fn unindex_name(&mut self, entity: Entity) {
        if let Some(Name(name)) = self.name(entity).cloned()
            && let Some(namesakes) = self.names.get_mut(&name)
            && namesakes.remove(&entity)
            && namesakes.is_empty()
        {
            self.names.remove(&name);
        }
    }

    pub fn set_parent(&mut self, child: Entity, parent: Option<Entity>) -> Result<(), Error> {
        self.check(child)?;
        if self.parent(child) == parent {
            return Ok(());
        }
        if let Some(parent) = parent {
            self.check(parent)?;
            let is_leaf = self.protected::<Children>(child).is_none();
            if parent == child || !is_leaf && self.ancestors(parent).any(|above| above == child) {
                return Err(Error::ParentCycle {
                    child: self.describe(child),
                    parent: self.describe(parent),
                });
            }
            self.leave_parent(child);
            if self.protected::<Children>(parent).is_none() {
                self.insert(parent, Children { slots: Vec::new(), count: 0 });
            }
            let children = self.get_mut::<Children>(parent).expect("it was just ensured");
            let slot = children.slots.len();
            children.slots.push(Some(child));
            children.count += 1;
            self.insert(child, Parent { entity: parent, slot });
        } else {
            self.leave_parent(child);
            self.remove::<Parent>(child);
        }
        self.inherit_activity(child);
        Ok(())
    }

    /// Takes `child` out of its parent's `Children`.
    fn leave_parent(&mut self, child: Entity) {
        let Some(&Parent { entity: parent, slot }) = self.protected(child) else { return };
        let children = self.get_mut::<Children>(parent).expect("a parent lists its children");
        children.slots[slot] = None;
        children.count -= 1;
        if children.count == 0 {
            self.remove::<Children>(parent);
        } else if children.count * 2 < children.slots.len() {
            let mut slots = std::mem::take(&mut children.slots);
            slots.retain(Option::is_some);
            for (slot, &sibling) in slots.iter().flatten().enumerate() {
                self.get_unlogged::<Parent>(sibling).expect("a child knows its parent").slot = slot;
            }
            self.get_unlogged::<Children>(parent).expect("it was just borrowed").slots = slots;
        }
    }

    /// Brings `Inactive` up to date at and below `root`, visiting only what changes.
    pub fn inherit_activity(&mut self, root: Entity) {
        let mut next = Some(root);
        while let Some(entity) = next {
            let active = self.protected(entity) != Some(&Active(false))
                && self.parent(entity).is_none_or(|parent| self.is_active(parent));
            let changes = active != self.is_active(entity);
            if changes && active {
                self.remove::<Inactive>(entity);
            } else if changes {
                self.insert(entity, Inactive);
            }
            next = self.children(entity).next().filter(|_| changes).or_else(|| self.skip(entity, root));
        }
    }

    pub fn despawn(&mut self, root: Entity) -> Result<(), Error> {
        self.check(root)?;
        self.leave_parent(root);
        // Children go before their parents, which the walk needs in order to find the next sibling.
        let first_leaf = |store: &Self, from| {
            std::iter::successors(Some(from), |&entity| store.children(entity).next()).last().unwrap_or(from)
        };
        let mut entity = first_leaf(self, root);
        while entity != root {
            let parent = self.parent(entity).expect("it is below the root");
            let next = self.skip(entity, parent).map_or(parent, |sibling| first_leaf(self, sibling));
            self.despawn_alone(entity);
            entity = next;
        }
        self.despawn_alone(root);
        Ok(())
    }
}

/// A system parameter that reads names and family. It conflicts with no other system.
#[derive(Clone, Copy)]
pub struct Hierarchy<'w>(pub(super) &'w Store);

impl<'w> Hierarchy<'w> {
    /// The entity's parent, if it has one.
    pub fn parent(self, entity: Entity) -> Option<Entity> {
        self.0.parent(entity)
    }

    /// The entity's parent, that one's parent, and so on.
    pub fn ancestors(self, entity: Entity) -> impl Iterator<Item = Entity> + 'w {
        self.0.ancestors(entity)
    }

    /// The entity's children, in the order that they came.
    pub fn children(self, entity: Entity) -> impl DoubleEndedIterator<Item = Entity> + 'w {
        self.0.children(entity)
    }

    /// Everything below the entity, each parent before its children.
    pub fn descendants(self, entity: Entity) -> Descendants<'w> {
        self.0.descendants(entity)
    }

    /// The entity of that name, or of several the one with the lowest id. One hash look-up.
    pub fn find(self, name: &str) -> Option<Entity> {
        self.0.find(name)
    }

    /// The first descendant of that name. Walks the subtree.
    pub fn find_under(self, entity: Entity, name: &str) -> Option<Entity> {
        self.0.find_under(entity, name)
    }

    /// The entity's name, if it has one.
    pub fn name(self, entity: Entity) -> Option<&'w str> {
        self.0.name(entity).map(Name::as_str)
    }

    /// Whether the entity exists.
    pub fn contains(self, entity: Entity) -> bool {
        self.0.locate(entity).is_some()
    }

    /// Whether the entity exists, and it and all its ancestors are on.
    pub fn is_active(self, entity: Entity) -> bool {
        self.0.is_active(entity)
    }

    /// The entity's name and id, for a message.
    pub fn describe(self, entity: Entity) -> String {
        self.0.describe(entity)
    }
}

// SAFETY: it reads only protected components, which no system that shares the world can write.
unsafe impl Param for Hierarchy<'_> {
    type State = ();
    type Item<'w> = Hierarchy<'w>;

    fn init(_: &mut Init) {}

    unsafe fn fetch<'w>(_: &'w mut (), run: &'w Run) -> Result<Hierarchy<'w>, MissingResource> {
        Ok(run.world.hierarchy())
    }
}
