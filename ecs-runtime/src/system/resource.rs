//! Resources as system parameters.

use std::ops::{Deref, DerefMut};

use super::{Init, MissingResource, Param, Run};
use crate::world::{History, Slot, TouchLog, Type};

/// What a resource parameter keeps between runs.
pub struct ResourceState {
    place: usize,
    /// How many touches the resource had when the system last ended.
    seen: u64,
    /// This run has borrowed the value mutably.
    written: bool,
    /// A lazy system writes its own books whenever it runs, which must not keep it awake.
    is_lazy: bool,
}

impl ResourceState {
    #[inline]
    fn slot<'w>(&self, run: &Run<'w>) -> &'w Slot {
        &run.world.resources.slots[self.place]
    }

    #[inline]
    fn finish(&mut self, run: &Run) {
        let slot = self.slot(run);
        if std::mem::take(&mut self.written) {
            slot.touch(run.author);
            if !self.is_lazy {
                slot.stir(&run.world.store.log.stirs);
            }
        }
        self.seen = slot.history.get().count;
    }
}

/// The touches of a resource that a system has not seen.
struct Unseen<'w> {
    history: History,
    seen: u64,
    log: &'w TouchLog,
}

/// A system parameter that reads a resource. As an `Option`, the resource may be absent.
pub struct Res<'w, T> {
    value: &'w T,
    unseen: Unseen<'w>,
}

/// A system parameter that writes a resource. Only using it mutably counts as a touch.
pub struct ResMut<'w, T> {
    value: &'w mut T,
    unseen: Unseen<'w>,
    written: &'w mut bool,
}

/// As [`Res`], for a resource that is not `Send + Sync`. The system runs on the frame's thread.
pub struct NonSend<'w, T> {
    value: &'w T,
    unseen: Unseen<'w>,
}

/// As [`ResMut`], for a resource that is not `Send + Sync`. The system runs on the frame's thread.
pub struct NonSendMut<'w, T> {
    value: &'w mut T,
    unseen: Unseen<'w>,
    written: &'w mut bool,
}

macro_rules! resource_param {
    ($Param:ident<T: $($Bound:ident +)* 'static>, on_frame_thread: $pinned:literal $(, $mut:tt $written:ident)?) => {
        impl<T> $Param<'_, T> {
            /// Whether the resource was inserted or borrowed mutably since this system last ran.
            #[inline]
            pub fn is_touched(&self) -> bool {
                self.unseen.history.count > self.unseen.seen
            }

            /// The systems behind the latest four of those touches.
            pub fn touched_by(&self) -> impl Iterator<Item = &'static str> {
                self.unseen.history.since(self.unseen.seen).map(|author| self.unseen.log.name(author))
            }
        }

        impl<T> Deref for $Param<'_, T> {
            type Target = T;

            #[inline]
            fn deref(&self) -> &T {
                self.value
            }
        }

        $(impl<T> DerefMut for $Param<'_, T> {
            #[inline]
            fn deref_mut(&$mut self) -> &mut T {
                *self.$written = true;
                self.value
            }
        })?

        impl<T: 'static> $Param<'_, T> {
            fn declare(init: &mut Init, required: bool) -> ResourceState {
                init.access.on_frame_thread |= $pinned;
                let writes = !stringify!($($mut)?).is_empty();
                let place = init.resource(Type::of::<T>(), writes, required);
                ResourceState { place, seen: 0, written: false, is_lazy: init.access.is_lazy }
            }
        }

        // SAFETY: it declares the resource, and keeps to the frame's thread unless that can be shared.
        unsafe impl<T: $($Bound +)* 'static> Param for Option<$Param<'_, T>> {
            type State = ResourceState;
            type Item<'w> = Option<$Param<'w, T>>;

            fn init(init: &mut Init) -> ResourceState {
                $Param::<T>::declare(init, false)
            }

            #[inline]
            unsafe fn fetch<'w>(state: &'w mut ResourceState, run: &'w Run) -> Result<Self::Item<'w>, MissingResource> {
                let slot = state.slot(run);
                let unseen = Unseen { history: slot.history.get(), seen: state.seen, log: &run.world.store.log };
                Ok(slot.pointer::<T>().map(|value| $Param {
                    // SAFETY: the slot is that of `T`, and the caller has the declared access.
                    value: unsafe { &$($mut)? *value },
                    unseen,
                    $($written: &mut state.written,)?
                }))
            }

            #[inline]
            unsafe fn finish(state: &mut ResourceState, run: &Run) {
                state.finish(run);
            }
        }

        // SAFETY: as for the `Option`.
        unsafe impl<T: $($Bound +)* 'static> Param for $Param<'_, T> {
            type State = ResourceState;
            type Item<'w> = $Param<'w, T>;

            fn init(init: &mut Init) -> ResourceState {
                Self::declare(init, true)
            }

            #[inline]
            unsafe fn fetch<'w>(state: &'w mut ResourceState, run: &'w Run) -> Result<Self::Item<'w>, MissingResource> {
                // SAFETY: the caller's promise.
                unsafe { Option::<Self>::fetch(state, run) }?.ok_or(MissingResource(Type::of::<T>))
            }

            #[inline]
            unsafe fn finish(state: &mut ResourceState, run: &Run) {
                state.finish(run);
            }
        }
    };
}

resource_param!(Res<T: Send + Sync + 'static>, on_frame_thread: false);
resource_param!(ResMut<T: Send + Sync + 'static>, on_frame_thread: false, mut written);
resource_param!(NonSend<T: 'static>, on_frame_thread: true);
resource_param!(NonSendMut<T: 'static>, on_frame_thread: true, mut written);
