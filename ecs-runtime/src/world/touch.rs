//! The touch log: who borrowed, inserted or removed what.
//!
//! Each reader owns a set, and a writer adds to the sets of the component's readers. So a component
//! that nobody watches costs nothing, and a reader that sleeps holds at most two entries for each id.

use std::any::TypeId;
use std::cell::UnsafeCell;
use std::collections::HashMap;
use std::sync::Arc;

use hecs::{Entity, TypeIdMap};

use super::Store;

/// A system's name, as an index that is cheap to store. The default stands for code outside any system.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Author(u16);

impl Author {
    const NOBODY: Self = Self(u16::MAX);
}

/// What happened to a component.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Written,
    Added,
    Removed,
}

/// All that happened to one entity's component since a reader last ran.
#[derive(Clone, Copy)]
pub(crate) struct Touch {
    pub entity: Entity,
    authors: [Author; 3],
    /// The reader has not seen the component that is, or last was, there.
    pub added: bool,
    /// The component is not there now.
    pub removed: bool,
}

impl Touch {
    fn merge(&mut self, kind: Kind, author: Author) {
        self.added |= kind == Kind::Added;
        self.removed = kind == Kind::Removed;
        let free = self.authors.iter().position(|&a| a == author || a == Author::NOBODY);
        self.authors[free.unwrap_or(self.authors.len() - 1)] = author;
    }

    pub fn authors(&self) -> impl Iterator<Item = Author> + use<> {
        self.authors.into_iter().take_while(|&author| author != Author::NOBODY)
    }
}

/// A sparse set of touches, in the order that entities were first touched.
#[derive(Default)]
pub(crate) struct TouchSet {
    touches: Vec<Touch>,
    /// For each id, where its latest entity is in `touches`. Stale values are told by the entity there.
    places: Vec<u32>,
    /// For each id whose place has gone to a later entity, where the earlier one is.
    displaced: HashMap<u32, u32>,
}

impl TouchSet {
    #[inline]
    pub fn touches(&self) -> &[Touch] {
        &self.touches
    }

    #[inline]
    pub fn get(&self, entity: Entity) -> Option<&Touch> {
        let at = |place: &u32| self.touches.get(*place as usize).filter(|touch| touch.entity == entity);
        at(self.places.get(entity.id() as usize)?).or_else(|| at(self.displaced.get(&entity.id())?))
    }

    #[inline]
    pub fn record(&mut self, entity: Entity, kind: Kind, author: Author) {
        let id = entity.id() as usize;
        if id >= self.places.len() {
            self.places.resize(id + 1, u32::MAX);
        }
        let touch = Touch {
            entity,
            authors: [author, Author::NOBODY, Author::NOBODY],
            added: kind == Kind::Added,
            removed: kind == Kind::Removed,
        };
        let place = self.places[id];
        if let Some(known) = self.touches.get_mut(place as usize)
            && known.entity.id() == entity.id()
        {
            if known.entity == entity {
                return known.merge(kind, author);
            }
            // Only the id's first entity can be one that the reader knew. Those between came and went.
            if *self.displaced.entry(entity.id()).or_insert(place) != place {
                *known = touch;
                return;
            }
        }
        self.places[id] = self.touches.len() as u32;
        self.touches.push(touch);
    }

    fn clear(&mut self) {
        self.touches.clear();
        self.displaced.clear();
    }
}

/// One reader's touches of one component. It is guarded as the component is: its owner counts as a reader.
pub(crate) struct Watcher(UnsafeCell<TouchSet>);

// SAFETY: both accessors ask their caller for the exclusion that they need.
unsafe impl Sync for Watcher {}

impl Watcher {
    /// # Safety
    /// The caller is the owner, and no writer of the component finishes while the result lives.
    #[inline]
    pub unsafe fn set(&self) -> &TouchSet {
        // SAFETY: the caller's promise.
        unsafe { &*self.0.get() }
    }

    /// # Safety
    /// The caller is the owner or has write access to the component, and no result of `set` is alive.
    #[inline]
    pub unsafe fn edit(&self, edit: impl FnOnce(&mut TouchSet)) {
        // SAFETY: the caller's promise.
        edit(unsafe { &mut *self.0.get() });
    }

    /// # Safety
    /// As for [`Self::edit`].
    pub unsafe fn clear(&self) {
        // SAFETY: the caller's promise.
        unsafe { self.edit(TouchSet::clear) }
    }
}

/// The watchers of every component, and the names of those who touch.
#[derive(Default)]
pub(crate) struct TouchLog {
    watchers: TypeIdMap<Vec<Arc<Watcher>>>,
    /// The name of each author but the default.
    names: Vec<&'static str>,
    authors: HashMap<&'static str, Author>,
    /// How many components have ever been added or removed.
    pub comings_and_goings: u64,
}

impl TouchLog {
    pub fn watchers(&self, component: TypeId) -> &[Arc<Watcher>] {
        self.watchers.get(&component).map_or(&[], Vec::as_slice)
    }

    pub fn record(&mut self, component: TypeId, entity: Entity, kind: Kind, author: Author) {
        self.comings_and_goings += u64::from(kind != Kind::Written);
        for watcher in self.watchers(component) {
            // SAFETY: `&mut self` means that no system is running.
            unsafe { watcher.edit(|set| set.record(entity, kind, author)) }
        }
    }

    /// Stops feeding the watchers whose owners are gone.
    pub fn prune(&mut self) {
        for watchers in self.watchers.values_mut() {
            watchers.retain(|watcher| Arc::strong_count(watcher) > 1);
        }
    }

    pub fn author(&mut self, name: &'static str) -> Author {
        *self.authors.entry(name).or_insert_with(|| {
            self.names.push(name);
            let index = u16::try_from(self.names.len()).ok().filter(|&index| index != Author::NOBODY.0);
            Author(index.expect("a world runs at most 65,534 systems"))
        })
    }

    pub fn name(&self, author: Author) -> &'static str {
        author.0.checked_sub(1).map_or("the host", |index| self.names[usize::from(index)])
    }
}

impl Store {
    /// Starts watching a component. Whatever has it already counts as just added.
    pub fn watch(&mut self, component: TypeId) -> Arc<Watcher> {
        let mut set = TouchSet::default();
        for archetype in self.archetypes().filter(|archetype| archetype.has_dynamic(component)) {
            self.entities_in(archetype).for_each(|entity| set.record(entity, Kind::Added, self.author));
        }
        let watcher = Arc::new(Watcher(UnsafeCell::new(set)));
        self.log.watchers.entry(component).or_default().push(watcher.clone());
        self.layout += 1;
        watcher
    }
}
