//! Closures of any size in one reusable buffer, so that a command allocates nothing.

use std::mem::MaybeUninit;

use crate::world::World;

/// Moves a closure out of the buffer, and calls it if there is a world.
type Take = unsafe fn(*const MaybeUninit<u8>, Option<&mut World>);

/// The commands of one parameter, in order.
#[derive(Default)]
pub struct Queue {
    /// The closures, end to end and unaligned.
    bytes: Vec<MaybeUninit<u8>>,
    /// Where each one not yet taken starts.
    entries: std::collections::VecDeque<(usize, Take)>,
}

impl Queue {
    pub(super) fn push<F: FnOnce(&mut World) + Send + 'static>(&mut self, command: F) {
        let take: Take = |bytes, world| {
            // SAFETY: `drain` passes the bytes that were written below, once.
            let command = unsafe { bytes.cast::<F>().read_unaligned() };
            world.map(command);
        };
        let start = self.bytes.len();
        self.bytes.resize(start + size_of::<F>(), MaybeUninit::uninit());
        // SAFETY: room for an `F` was just made.
        unsafe { self.bytes.as_mut_ptr().add(start).cast::<F>().write_unaligned(command) };
        self.entries.push_back((start, take));
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Runs the commands on the world, or without one drops them. After a panic the rest stay queued.
    pub(super) fn drain(&mut self, mut world: Option<&mut World>) {
        while let Some((start, take)) = self.entries.pop_front() {
            // SAFETY: `push` paired this place with this function, and the entry is gone.
            unsafe { take(self.bytes.as_ptr().add(start), world.as_deref_mut()) }
        }
        self.bytes.clear();
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        self.drain(None);
    }
}
