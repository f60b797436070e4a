//! Which entities a query takes.

use std::marker::PhantomData;

use hecs::Archetype;

use crate::world::{Component, Type};

/// The second parameter of a `Query`: a filter, or a tuple of filters that must all pass.
pub trait QueryFilter {
    #[doc(hidden)]
    fn describe(shape: &mut Shape);
}

/// Takes the entities that have a `T`, without borrowing it.
pub struct With<T>(PhantomData<T>);

/// Takes the entities that have no `T`.
pub struct Without<T>(PhantomData<T>);

/// Takes the entities that gained a `T` since this system last ran. The others cost nothing.
pub struct Added<T>(PhantomData<T>);

/// Takes the entities whose `T` was inserted or borrowed mutably since this system last ran, whether or not
/// its value differs. The others cost nothing.
pub struct Changed<T>(PhantomData<T>);

/// Takes every entity, and says that finding the query's components split between a parent and a child is
/// no mistake, so that debug builds do not warn of it.
pub struct MaybeSplit;

impl<T: Component> QueryFilter for With<T> {
    fn describe(shape: &mut Shape) {
        shape.with.push(Type::of::<T>());
    }
}

impl<T: Component> QueryFilter for Without<T> {
    fn describe(shape: &mut Shape) {
        shape.without.push(Type::of::<T>());
    }
}

impl<T: Component> QueryFilter for Added<T> {
    fn describe(shape: &mut Shape) {
        shape.watch(Type::of::<T>(), true);
    }
}

impl<T: Component> QueryFilter for Changed<T> {
    fn describe(shape: &mut Shape) {
        shape.watch(Type::of::<T>(), false);
    }
}

impl QueryFilter for MaybeSplit {
    fn describe(shape: &mut Shape) {
        shape.maybe_split = true;
    }
}

macro_rules! tuple {
    ($(($F:ident $value:ident))*) => {
        impl<$($F: QueryFilter),*> QueryFilter for ($($F,)*) {
            fn describe(_shape: &mut Shape) {
                $($F::describe(_shape);)*
            }
        }
    };
}
tuple!();
for_tuples!(tuple);

/// A query as plain data, so that most of its code is compiled once.
#[derive(Clone, Default)]
pub struct Shape {
    pub(crate) reads: Vec<Type>,
    pub(crate) writes: Vec<Type>,
    pub(crate) with: Vec<Type>,
    pub(crate) without: Vec<Type>,
    /// The components that must have been touched, and whether only being added counts.
    pub(crate) watched: Vec<(Type, bool)>,
    pub(crate) maybe_split: bool,
}

impl Shape {
    #[inline(never)]
    pub(super) fn borrow(&mut self, component: Type, mutably: bool) {
        if mutably { &mut self.writes } else { &mut self.reads }.push(component);
        self.with.push(component);
    }

    fn watch(&mut self, component: Type, only_added: bool) {
        self.watched.push((component, only_added));
        self.with.push(component);
    }

    pub(super) fn admits(&self, archetype: &Archetype) -> bool {
        let has = |component: &Type| archetype.has_dynamic(component.id);
        self.with.iter().all(has) && !self.without.iter().any(has)
    }

    /// A component that this query alone borrows twice, at least once mutably.
    pub(crate) fn borrowed_twice(&self) -> Option<Type> {
        let borrows = |component| self.reads.iter().chain(&self.writes).filter(|&c| c == component).count();
        self.writes.iter().find(|component| borrows(*component) > 1).copied()
    }

    /// A component that both queries could reach on one entity, at least one mutably.
    pub(crate) fn clash(&self, other: &Self) -> Option<Type> {
        let excludes = |a: &Self, b: &Self| a.without.iter().any(|component| b.with.contains(component));
        let written = |a: &Self, b: &Self| {
            a.writes.iter().find(|&c| b.reads.contains(c) || b.writes.contains(c)).copied()
        };
        let disjoint = excludes(self, other) || excludes(other, self);
        written(self, other).or(written(other, self)).filter(|_| !disjoint)
    }
}
