//! The threads that a frame may use.

mod chunks;
mod crew;
mod parallel;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

pub(crate) use chunks::{Pace, Sharing};
pub(crate) use crew::{Crew, Work};
pub use parallel::Parallel;

/// The least work that is worth waking a pool for, which takes about 13 µs natively and 25 µs in wasm.
pub(crate) const WAKE_PAYS_NS: f32 = 80_000.0;

/// The threads that run frames: the caller's own, and workers that are woken only when that pays.
pub struct Threads(pub(crate) Option<Arc<Crew>>);

impl Threads {
    /// The caller's thread alone.
    pub fn single() -> Self {
        Self(None)
    }

    /// The caller's thread, and a new rayon pool of `count - 1` workers.
    ///
    /// Where threads cannot be started, it warns and makes do with one.
    pub fn new(count: usize) -> Self {
        if count <= 1 {
            return Self::single();
        }
        let builder = rayon::ThreadPoolBuilder::new().num_threads(count - 1);
        match builder.thread_name(|index| format!("becalm-pool-{}", index + 1)).build() {
            Ok(pool) => Self(Some(Crew::new(Some(Arc::new(pool)), count, false))),
            Err(error) => {
                tracing::warn!("running on one thread, because {count} could not be started: {error}");
                Self::single()
            }
        }
    }

    /// The caller's thread, and `count - 1` workers of rayon's global pool, which the caller must be outside.
    pub fn global(count: usize) -> Self {
        Self((count > 1).then(|| Crew::new(None, count, false)))
    }

    /// Makes them share all work, however cheap. That is slower, and is for testing that threads change nothing.
    pub fn eager(self) -> Self {
        Self(self.0.map(|crew| Crew::new(crew.pool.clone(), crew.threads, true)))
    }

    /// How many there are, the caller's included.
    pub fn count(&self) -> usize {
        self.0.as_ref().map_or(1, |crew| crew.threads)
    }

    /// In how many frames workers were woken.
    pub fn wakes(&self) -> usize {
        self.0.as_ref().map_or(0, |crew| crew.calls.load(Relaxed))
    }
}
