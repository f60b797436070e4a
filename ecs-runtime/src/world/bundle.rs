//! Components that travel together, with their types erased so that spawning is compiled once.

use std::any::TypeId;
use std::mem::ManuallyDrop;

use hecs::{Component, TypeInfo};

use super::Type;

/// Components that are spawned or inserted together: a flat tuple of up to 16, or `(one,)`.
#[diagnostic::on_unimplemented(note = "a bundle is a flat tuple of components: write one alone as `(one,)`")]
pub trait Bundle: Send + 'static {
    /// Gives the components to `take`, which must store them or leak them.
    #[doc(hidden)]
    fn hand_over<R>(self, take: impl FnOnce(Parts) -> R) -> R;
}

/// One component of a bundle.
pub(super) struct Part {
    pub ty: Type,
    info: TypeInfo,
    value: *mut u8,
}

impl Part {
    fn of<T: Component>(value: &mut T) -> Self {
        Self { ty: Type::of::<T>(), info: TypeInfo::of::<T>(), value: std::ptr::from_mut(value).cast() }
    }
}

/// A bundle's components, which this owns.
pub struct Parts<'a> {
    bundle: TypeId,
    list: &'a [Part],
}

impl<'a> Parts<'a> {
    pub(super) fn types(&self) -> impl Iterator<Item = Type> + Clone + use<'a> {
        self.list.iter().map(|part| part.ty)
    }
}

// SAFETY: the types are listed in hecs's order, and `put` gives each value, which nobody else drops, once.
unsafe impl hecs::DynamicBundle for Parts<'_> {
    fn key(&self) -> Option<TypeId> {
        Some(self.bundle)
    }

    // With a key, hecs asks for these two only when it first meets the bundle.
    fn with_ids<T>(&self, use_ids: impl FnOnce(&[TypeId]) -> T) -> T {
        use_ids(&self.type_info().iter().map(TypeInfo::id).collect::<Vec<_>>())
    }

    fn type_info(&self) -> Vec<TypeInfo> {
        let mut sorted: Vec<TypeInfo> = Vec::new();
        for part in self.list {
            match sorted.binary_search(&part.info) {
                Ok(_) => panic!("a bundle holds `{}` twice, and an entity has room for one", part.ty.name()),
                Err(place) => sorted.insert(place, part.info),
            }
        }
        sorted
    }

    unsafe fn put(self, mut store: impl FnMut(*mut u8, TypeInfo)) {
        self.list.iter().for_each(|part| store(part.value, part.info));
    }
}

macro_rules! tuple {
    ($(($T:ident $value:ident))*) => {
        impl<$($T: Component),*> Bundle for ($($T,)*) {
            fn hand_over<R>(self, take: impl FnOnce(Parts) -> R) -> R {
                let mut bundle = ManuallyDrop::new(self);
                let ($($value,)*) = &mut *bundle;
                take(Parts { bundle: TypeId::of::<Self>(), list: &[$(Part::of($value)),*] })
            }
        }
    };
}
tuple!();
for_tuples!(tuple);
