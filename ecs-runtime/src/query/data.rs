//! What a query yields for each entity.

use std::ptr::NonNull;

use hecs::{Archetype, Entity, Fetch};

use super::Shape;
use crate::world::{Component, Type};

/// The first parameter of a `Query`: `&T`, `&mut T`, `Entity`, an `Option` of one, or a tuple of them.
///
/// # Safety
/// `describe` must declare every component that the items reach.
#[diagnostic::on_unimplemented(
    note = "a query yields `&T`, `&mut T`, `Option<..>`, `Entity` or tuples of them"
)]
pub unsafe trait QueryData {
    /// What mutable iteration yields.
    type Item<'a>;
    /// What shared iteration yields: the same with `&T` for `&mut T`.
    type Shared<'a>;
    #[doc(hidden)]
    type Columns: Clone + 'static;

    #[doc(hidden)]
    fn describe(shape: &mut Shape);
    #[doc(hidden)]
    fn columns(source: Source) -> Option<Self::Columns>;
    /// The row must exist, the layout must be as it was at `columns`, and the borrows must be allowed.
    #[doc(hidden)]
    unsafe fn item<'a>(columns: &Self::Columns, row: usize) -> Self::Item<'a>;
    #[doc(hidden)]
    unsafe fn shared<'a>(columns: &Self::Columns, row: usize) -> Self::Shared<'a>;
}

/// Where columns come from.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub(super) archetype: &'a Archetype,
    pub(super) entities_by_id: &'a [Entity],
}

type HecsColumn<Q> = <Q as hecs::Query>::Fetch;

fn column<Q: hecs::Query>(source: Source) -> Option<HecsColumn<Q>> {
    Q::Fetch::prepare(source.archetype).map(|state| Q::Fetch::execute(source.archetype, state))
}

// SAFETY: it declares the one component that it reads.
unsafe impl<T: Component> QueryData for &T {
    type Item<'a> = &'a T;
    type Shared<'a> = &'a T;
    type Columns = HecsColumn<&'static T>;

    fn describe(shape: &mut Shape) {
        shape.borrow(Type::of::<T>(), false);
    }

    fn columns(source: Source) -> Option<Self::Columns> {
        column::<&T>(source)
    }

    #[inline]
    unsafe fn item<'a>(column: &Self::Columns, row: usize) -> &'a T {
        // SAFETY: the caller's promise. A component's fetch ignores the entities.
        unsafe { <&T as hecs::Query>::get(&[], column, row) }
    }

    #[inline]
    unsafe fn shared<'a>(column: &Self::Columns, row: usize) -> &'a T {
        // SAFETY: the caller's promise.
        unsafe { Self::item(column, row) }
    }
}

// SAFETY: it declares the one component that it writes.
unsafe impl<T: Component> QueryData for &mut T {
    type Item<'a> = &'a mut T;
    type Shared<'a> = &'a T;
    type Columns = (HecsColumn<&'static mut T>, HecsColumn<&'static T>);

    fn describe(shape: &mut Shape) {
        shape.borrow(Type::of::<T>(), true);
    }

    fn columns(source: Source) -> Option<Self::Columns> {
        column::<&mut T>(source).zip(column::<&T>(source))
    }

    #[inline]
    unsafe fn item<'a>(columns: &Self::Columns, row: usize) -> &'a mut T {
        // SAFETY: the caller's promise. A component's fetch ignores the entities.
        unsafe { <&mut T as hecs::Query>::get(&[], &columns.0, row) }
    }

    #[inline]
    unsafe fn shared<'a>(columns: &Self::Columns, row: usize) -> &'a T {
        // SAFETY: the caller's promise.
        unsafe { <&T>::item(&columns.1, row) }
    }
}

// SAFETY: it reaches no component.
unsafe impl QueryData for Entity {
    type Item<'a> = Entity;
    type Shared<'a> = Entity;
    type Columns = (NonNull<u32>, NonNull<Entity>);

    fn describe(_: &mut Shape) {}

    fn columns(source: Source) -> Option<Self::Columns> {
        Some((NonNull::from(source.archetype.ids()).cast(), NonNull::from(source.entities_by_id).cast()))
    }

    #[inline]
    unsafe fn item<'a>((ids, entities): &Self::Columns, row: usize) -> Self::Item<'a> {
        // SAFETY: the row exists, and the store lists the entity of every id that has a row.
        unsafe { entities.add(ids.add(row).read() as usize).read() }
    }

    #[inline]
    unsafe fn shared<'a>(columns: &Self::Columns, row: usize) -> Self::Shared<'a> {
        // SAFETY: the caller's promise.
        unsafe { Self::item(columns, row) }
    }
}

// SAFETY: it declares what `Q` does.
unsafe impl<Q: QueryData> QueryData for Option<Q> {
    type Item<'a> = Option<Q::Item<'a>>;
    type Shared<'a> = Option<Q::Shared<'a>>;
    type Columns = Option<Q::Columns>;

    fn describe(shape: &mut Shape) {
        let required = shape.with.len();
        Q::describe(shape);
        shape.with.truncate(required);
    }

    fn columns(source: Source) -> Option<Self::Columns> {
        Some(Q::columns(source))
    }

    #[inline]
    unsafe fn item<'a>(columns: &Self::Columns, row: usize) -> Self::Item<'a> {
        // SAFETY: the caller's promise.
        columns.as_ref().map(|columns| unsafe { Q::item(columns, row) })
    }

    #[inline]
    unsafe fn shared<'a>(columns: &Self::Columns, row: usize) -> Self::Shared<'a> {
        // SAFETY: the caller's promise.
        columns.as_ref().map(|columns| unsafe { Q::shared(columns, row) })
    }
}

macro_rules! tuple {
    ($(($Q:ident $columns:ident))*) => {
        // SAFETY: it declares what each member does.
        #[allow(unused, clippy::unused_unit, reason = "the empty tuple")]
        unsafe impl<$($Q: QueryData),*> QueryData for ($($Q,)*) {
            type Item<'a> = ($($Q::Item<'a>,)*);
            type Shared<'a> = ($($Q::Shared<'a>,)*);
            type Columns = ($($Q::Columns,)*);

            fn describe(shape: &mut Shape) {
                $($Q::describe(shape);)*
            }

            fn columns(source: Source) -> Option<Self::Columns> {
                Some(($($Q::columns(source)?,)*))
            }

            #[inline]
            unsafe fn item<'a>(($($columns,)*): &Self::Columns, row: usize) -> Self::Item<'a> {
                // SAFETY: the caller's promise.
                unsafe { ($($Q::item($columns, row),)*) }
            }

            #[inline]
            unsafe fn shared<'a>(($($columns,)*): &Self::Columns, row: usize) -> Self::Shared<'a> {
                // SAFETY: the caller's promise.
                unsafe { ($($Q::shared($columns, row),)*) }
            }
        }
    };
}
tuple!();
for_tuples!(tuple);
