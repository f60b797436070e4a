//! The values that a world holds one of.

use std::any::Any;
use std::cell::{Cell, UnsafeCell};

use hecs::TypeIdMap;

use super::{Author, Stirs, Store, Type};
use crate::time::Time;

/// How many of a resource's latest touches keep their author.
const REMEMBERED: u64 = 4;

/// How often a resource was borrowed mutably, and by whom lately.
#[derive(Clone, Copy, Default)]
pub(crate) struct History {
    pub count: u64,
    authors: [Author; REMEMBERED as usize],
}

impl History {
    /// The authors of the touches after the first `seen`, each once.
    pub fn since(self, seen: u64) -> impl Iterator<Item = Author> {
        let first = seen.max(self.count.saturating_sub(REMEMBERED));
        let author = move |touch: u64| self.authors[(touch % REMEMBERED) as usize];
        (first..self.count)
            .filter(move |&t| (first..t).all(|earlier| author(earlier) != author(t)))
            .map(author)
    }
}

/// The place of one type of resource, which may be empty.
#[derive(Default)]
pub(crate) struct Slot {
    value: Option<Box<UnsafeCell<dyn Any>>>,
    pub history: Cell<History>,
    /// Someone promised to insert it before it is needed.
    pub expected: bool,
    /// A lazy system uses it.
    pub stirs: bool,
}

impl Slot {
    pub fn is_filled(&self) -> bool {
        self.value.is_some()
    }

    /// The value, which is of the type that the slot was made for.
    #[inline]
    pub fn pointer<T>(&self) -> Option<*mut T> {
        self.value.as_ref().map(|value| value.get().cast())
    }

    #[inline]
    pub fn touch(&self, author: Author) {
        let mut history = self.history.get();
        history.authors[(history.count % REMEMBERED) as usize] = author;
        history.count += 1;
        self.history.set(history);
    }

    /// Wakes the lazy systems, if one of them uses it.
    #[inline]
    pub fn stir(&self, stirs: &Stirs) {
        if self.stirs {
            stirs.stir();
        }
    }

    /// Notes a change that was made through `&mut World`.
    fn touch_directly(&self, store: &Store) {
        self.touch(store.author);
        self.stir(&store.log.stirs);
    }
}

/// A slot for each type that was ever inserted or asked for.
#[derive(Default)]
pub(crate) struct Resources {
    pub slots: Vec<Slot>,
    places: TypeIdMap<usize>,
}

impl Resources {
    /// The type's index in `slots`, which never changes.
    pub fn place(&mut self, ty: Type) -> usize {
        *self.places.entry(ty.id).or_insert_with(|| {
            self.slots.push(Slot::default());
            self.slots.len() - 1
        })
    }

    fn slot<T: 'static>(&self) -> Option<&Slot> {
        self.places.get(&Type::of::<T>().id).map(|&place| &self.slots[place])
    }

    pub fn insert<T: 'static>(&mut self, value: T, store: &Store) {
        let place = self.place(Type::of::<T>());
        self.slots[place].value = Some(Box::new(UnsafeCell::new(value)));
        self.slots[place].touch_directly(store);
    }

    pub fn remove<T: 'static>(&mut self, store: &Store) -> Option<T> {
        let place = self.place(Type::of::<T>());
        let value = Box::into_raw(self.slots[place].value.take()?);
        self.slots[place].stir(&store.log.stirs);
        // SAFETY: `insert` made this box from an `UnsafeCell<T>`.
        Some(unsafe { Box::from_raw(value.cast::<UnsafeCell<T>>()) }.into_inner())
    }

    /// Not for use while systems run, which write through [`Slot::pointer`].
    pub fn get<T: 'static>(&self) -> Option<&T> {
        // SAFETY: the slot holds a `T`, and systems run only while the world is borrowed mutably.
        self.slot::<T>()?.pointer().map(|value| unsafe { &*value })
    }

    /// Logs a touch if it is given the store.
    pub fn get_mut<T: 'static>(&mut self, store: Option<&Store>) -> Option<&mut T> {
        let slot = self.slot::<T>()?;
        let value = slot.pointer()?;
        match store {
            // The host moves the clock in every frame, which is no reason to wake a lazy system.
            Some(store) if Type::of::<T>() == Type::of::<Time>() => slot.touch(store.author),
            Some(store) => slot.touch_directly(store),
            None => {}
        }
        // SAFETY: the slot holds a `T`, and `self` is borrowed mutably for as long as the result.
        Some(unsafe { &mut *value })
    }
}
