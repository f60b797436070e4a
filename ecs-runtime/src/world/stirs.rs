//! What lets lazy systems sleep: a count of the touches that any of them could notice.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// After a stir, a lazy system runs in so many more frames, for what later systems hand back to it.
const SETTLING_FRAMES: u64 = 2;

/// One count serves every lazy system, so that each also sees what the others make of a touch.
#[derive(Default)]
pub(crate) struct Stirs {
    count: AtomicU64,
    frame: u64,
    /// Whether a lazy system was left out of this frame.
    has_slept: AtomicBool,
}

impl Stirs {
    #[inline]
    pub fn stir(&self) {
        self.count.fetch_add(1, Relaxed);
    }

    /// As [`Self::stir`], without the cost of an atomic.
    #[inline]
    pub fn stir_alone(&mut self) {
        *self.count.get_mut() += 1;
    }

    /// Says whether a lazy system slept through the frame.
    pub fn end_frame(&mut self) -> bool {
        self.frame += 1;
        std::mem::take(self.has_slept.get_mut())
    }
}

/// What one lazy system has seen of the stirs.
#[derive(Default)]
pub(crate) struct Sleeper {
    seen: Option<u64>,
    last_frame: u64,
}

impl Sleeper {
    /// Whether the system may be left out, now that it is due.
    #[inline]
    pub fn sleeps(&mut self, stirs: &Stirs) -> bool {
        let count = stirs.count.load(Relaxed);
        if self.seen.replace(count) != Some(count) {
            self.last_frame = stirs.frame + SETTLING_FRAMES;
        }
        let sleeps = stirs.frame > self.last_frame;
        if sleeps {
            stirs.has_slept.store(true, Relaxed);
        }
        sleeps
    }
}
