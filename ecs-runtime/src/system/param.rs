//! What a system's parameter is, and how parameters combine.

use std::ops::{Deref, DerefMut};

use super::Init;
use crate::threads::Sharing;
use crate::world::{Author, Type, World};

/// Something that a system can take as a parameter. [`system_param!`](crate::system_param) makes more.
///
/// # Safety
/// `init` must declare all that the item and `finish` reach.
#[diagnostic::on_unimplemented(
    note = "a system takes `Query`, `Res`, `ResMut`, `Local`, `Commands`, `EventReader` and the like, or \
            `&mut World` alone"
)]
pub unsafe trait Param {
    #[doc(hidden)]
    type State: Send + 'static;
    /// The parameter for one run.
    type Item<'w>;

    #[doc(hidden)]
    fn init(init: &mut Init) -> Self::State;

    /// The world must be that of `init`, and nothing may conflict with what was declared until `finish`.
    #[doc(hidden)]
    unsafe fn fetch<'w>(state: &'w mut Self::State, run: &'w Run) -> Result<Self::Item<'w>, MissingResource>;

    /// Follows each run, even one that panicked, once all its parameters are gone.
    #[doc(hidden)]
    #[inline]
    unsafe fn finish(_state: &mut Self::State, _run: &Run) {}

    /// Applies deferred changes.
    #[doc(hidden)]
    fn apply(_state: &mut Self::State, _world: &mut World) {}
}

/// One run of one system.
pub struct Run<'w> {
    pub(crate) world: &'w World,
    pub(crate) author: Author,
    pub(crate) sharing: Sharing<'w>,
    /// Returns once every earlier system that can spawn has ended. `None` where they all have.
    pub(crate) await_spawners: Option<&'w dyn Fn()>,
}

/// A resource was gone when a system was about to run.
pub struct MissingResource(pub(crate) fn() -> Type);

macro_rules! tuple {
    ($(($P:ident $state:ident))*) => {
        // SAFETY: each member declares its own access.
        #[allow(unused, clippy::unused_unit, reason = "the empty tuple")]
        unsafe impl<$($P: Param),*> Param for ($($P,)*) {
            type State = ($($P::State,)*);
            type Item<'w> = ($($P::Item<'w>,)*);

            fn init(init: &mut Init) -> Self::State {
                ($($P::init(init),)*)
            }

            #[inline]
            unsafe fn fetch<'w>(
                ($($state,)*): &'w mut Self::State,
                run: &'w Run,
            ) -> Result<Self::Item<'w>, MissingResource> {
                // SAFETY: the caller's promise.
                Ok(unsafe { ($($P::fetch($state, run)?,)*) })
            }

            #[inline]
            unsafe fn finish(($($state,)*): &mut Self::State, run: &Run) {
                // SAFETY: the caller's promise.
                unsafe { $($P::finish($state, run);)* }
            }

            fn apply(($($state,)*): &mut Self::State, world: &mut World) {
                $($P::apply($state, world);)*
            }
        }
    };
}
tuple!();
for_tuples!(tuple);

/// Defines a struct of up to 16 parameters that is itself a parameter.
///
/// It has one lifetime, and references inside its queries are written `&'static`.
///
/// ```
/// # use becalm_ecs::prelude::*;
/// struct Health(u32);
///
/// system_param! {
///     /// Everything that healing needs.
///     pub struct Clinic<'w> {
///         patients: Query<'w, &'static mut Health>,
///         time: Res<'w, Time>,
///     }
/// }
///
/// fn heal(mut clinic: Clinic) {
///     for health in &mut clinic.patients {
///         health.0 += clinic.time.frame() as u32;
///     }
/// }
/// # Blueprint::new().add_system(heal).build().unwrap();
/// ```
#[macro_export]
macro_rules! system_param {
    (
        $(#[$meta:meta])*
        $vis:vis struct $name:ident<$w:lifetime> {
            $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $ty:ty),* $(,)?
        }
    ) => {
        $(#[$meta])*
        $vis struct $name<$w> {
            $($(#[$field_meta])* $field_vis $field: $ty,)*
        }

        const _: () = {
            type Fields<$w> = ($($ty,)*);

            /// Keeps the fields' types private.
            pub struct FieldStates(<Fields<'static> as $crate::Param>::State);

            // SAFETY: every call is passed on to the fields, which declare their own access.
            unsafe impl $crate::Param for $name<'_> {
                type State = FieldStates;
                type Item<$w> = $name<$w>;

                fn init(init: &mut $crate::Init) -> FieldStates {
                    FieldStates(<Fields<'static> as $crate::Param>::init(init))
                }

                #[inline]
                unsafe fn fetch<$w>(
                    state: &$w mut FieldStates,
                    run: &$w $crate::Run,
                ) -> ::core::result::Result<$name<$w>, $crate::MissingResource> {
                    // SAFETY: the caller's promise.
                    let ($($field,)*) = unsafe { <Fields<'static> as $crate::Param>::fetch(&mut state.0, run)? };
                    ::core::result::Result::Ok($name { $($field),* })
                }

                #[inline]
                unsafe fn finish(state: &mut FieldStates, run: &$crate::Run) {
                    // SAFETY: the caller's promise.
                    unsafe { <Fields<'static> as $crate::Param>::finish(&mut state.0, run) }
                }

                fn apply(state: &mut FieldStates, world: &mut $crate::World) {
                    <Fields<'static> as $crate::Param>::apply(&mut state.0, world)
                }
            }
        };
    };
}

/// A system parameter: a value of the system's own, which starts as `Default` and lasts between runs.
pub struct Local<'w, T>(&'w mut T);

impl<T> Deref for Local<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0
    }
}

impl<T> DerefMut for Local<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0
    }
}

// SAFETY: it reaches nothing in the world.
unsafe impl<T: Default + Send + 'static> Param for Local<'_, T> {
    type State = T;
    type Item<'w> = Local<'w, T>;

    fn init(_: &mut Init) -> T {
        T::default()
    }

    #[inline]
    unsafe fn fetch<'w>(state: &'w mut T, _: &'w Run) -> Result<Local<'w, T>, MissingResource> {
        Ok(Local(state))
    }
}
