//! A hecs query that borrows nothing and yields where an entity is stored.

use std::any::TypeId;

use hecs::{Access, Archetype, EntityMeta};

/// Yields an entity's archetype and row, which hecs knows and has no method for.
#[derive(Clone)]
pub(super) struct Locate(*const Archetype);

impl hecs::Query for Locate {
    type Item<'a> = (*const Archetype, u32);
    type Fetch = Self;

    #[inline]
    unsafe fn get<'a>(_: &[EntityMeta], fetch: &Self, row: usize) -> Self::Item<'a> {
        (fetch.0, row as u32)
    }
}

// SAFETY: it reaches no component, so it has no borrows to declare.
unsafe impl hecs::Fetch for Locate {
    type State = ();

    fn dangling() -> Self {
        Self(std::ptr::null())
    }

    fn access(_: &Archetype) -> Option<Access> {
        Some(Access::Iterate)
    }

    #[inline]
    fn prepare(_: &Archetype) -> Option<()> {
        Some(())
    }

    #[inline]
    fn execute(archetype: &Archetype, (): ()) -> Self {
        Self(archetype)
    }

    #[inline]
    fn borrow(_: &Archetype, (): ()) {}

    #[inline]
    fn release(_: &Archetype, (): ()) {}

    fn for_each_borrow(_: impl FnMut(TypeId, bool)) {}
}
