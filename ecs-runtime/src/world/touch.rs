//! The touch log: who borrowed, inserted or removed what.
//!
//! Each reader owns a set, and a writer adds to the sets of the component's readers. So a component
//! that nobody watches costs nothing, and a reader that sleeps holds at most two entries for each id.

use std::any::TypeId;
use std::cell::UnsafeCell;
use std::collections::HashMap;
use std::sync::Arc;

use hecs::{Entity, TypeIdMap};

use super::{Stirs, Store};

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
    #[inline]
    fn new(entity: Entity, kind: Kind, author: Author) -> Self {
        let authors = [author, Author::NOBODY, Author::NOBODY];
        Self { entity, authors, added: kind == Kind::Added, removed: kind == Kind::Removed }
    }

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
    /// Likewise for the entity that had the id before that one.
    displaced: Vec<u32>,
}

impl TouchSet {
    #[inline]
    pub fn touches(&self) -> &[Touch] {
        &self.touches
    }

    /// Where the id's touch is, according to `places`, if that is not stale.
    #[inline]
    fn place(&self, places: &[u32], id: u32) -> Option<usize> {
        let place = *places.get(id as usize)? as usize;
        (self.touches.get(place)?.entity.id() == id).then_some(place)
    }

    #[inline]
    pub fn get(&self, entity: Entity) -> Option<&Touch> {
        let among =
            |places| Some(&self.touches[self.place(places, entity.id())?]).filter(|t| t.entity == entity);
        among(&self.places).or_else(|| among(&self.displaced))
    }

    fn record(&mut self, entity: Entity, kind: Kind, author: Author) {
        let (id, touch) = (entity.id(), Touch::new(entity, kind, author));
        if let Some(place) = self.place(&self.places, id) {
            if self.touches[place].entity == entity {
                return self.touches[place].merge(kind, author);
            }
            // Only the id's first entity can be one that the reader knew. Those between came and went.
            if self.place(&self.displaced, id).is_some_and(|first| first != place) {
                self.touches[place] = touch;
                return;
            }
            *grown_to(&mut self.displaced, id) = place as u32;
        }
        *grown_to(&mut self.places, id) = self.touches.len() as u32;
        self.touches.push(touch);
    }

    /// Records that the entities of some distinct ids were written.
    pub fn record_written(&mut self, ids: &[u32], entities_by_id: &[Entity], author: Author) {
        let entities = ids.iter().map(|&id| entities_by_id[id as usize]);
        if !self.touches.is_empty() && ids.iter().any(|&id| self.place(&self.places, id).is_some()) {
            return entities.for_each(|entity| self.record(entity, Kind::Written, author));
        }
        self.places.resize(entities_by_id.len(), u32::MAX);
        let places = self.places.as_mut_slice();
        self.touches.extend(entities.zip(self.touches.len() as u32..u32::MAX).map(|(entity, place)| {
            places[entity.id() as usize] = place;
            Touch::new(entity, Kind::Written, author)
        }));
    }
}

fn grown_to(places: &mut Vec<u32>, id: u32) -> &mut u32 {
    if id as usize >= places.len() {
        places.resize(id as usize + 1, u32::MAX);
    }
    &mut places[id as usize]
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
        unsafe { self.edit(|set| set.touches.clear()) }
    }
}

/// The watchers of every component, and the names of those who touch.
#[derive(Default)]
pub(crate) struct TouchLog {
    /// A component that a lazy system uses has an entry too, even an empty one.
    watchers: TypeIdMap<Vec<Arc<Watcher>>>,
    /// The name of each author but the default.
    names: Vec<&'static str>,
    authors: HashMap<&'static str, Author>,
    /// How many components have ever been added or removed.
    pub comings_and_goings: u64,
    pub stirs: Stirs,
}

impl TouchLog {
    pub fn watchers(&self, component: TypeId) -> &[Arc<Watcher>] {
        self.watchers.get(&component).map_or(&[], Vec::as_slice)
    }

    /// Whether anyone needs to know that the component was written.
    pub fn is_heeded(&self, component: TypeId) -> bool {
        self.watchers.contains_key(&component)
    }

    /// Makes writing the component wake the lazy systems.
    pub fn heed(&mut self, component: TypeId) {
        self.watchers.entry(component).or_default();
    }

    pub fn record(&mut self, component: TypeId, entity: Entity, kind: Kind, author: Author) {
        self.comings_and_goings += u64::from(kind != Kind::Written);
        let watchers = self.watchers.get(&component);
        if watchers.is_some() || kind != Kind::Written {
            self.stirs.stir_alone();
        }
        for watcher in watchers.into_iter().flatten() {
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
