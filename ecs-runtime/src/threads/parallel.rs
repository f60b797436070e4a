//! Parallel loops over a system's own data.

use std::ops::Range;
use std::panic::Location;
use std::sync::OnceLock;

use super::{Pace, Sharing};
use crate::system::{Init, MissingResource, Param, Run};

/// What each of a system's loops has cost, by where it is written. Those past the eighth share the last.
#[derive(Default)]
pub struct Paces([(OnceLock<&'static Location<'static>>, Pace); 8]);

/// A system parameter that splits loops over the frame's threads, when there is enough work to pay for them.
///
/// It allocates nothing. Where a loop is cut depends on timing, so the result must not.
#[derive(Clone, Copy)]
pub struct Parallel<'w> {
    sharing: Sharing<'w>,
    paces: Option<&'w Paces>,
}

struct SharedPointer<T>(*mut T);

// SAFETY: threads reach disjoint items through it, which is as if each were sent its own.
unsafe impl<T: Send> Sync for SharedPointer<T> {}

impl Parallel<'_> {
    /// Runs every loop on the caller's thread, for code that is also called outside a system.
    pub const INLINE: Self = Self { sharing: Sharing::ALONE, paces: None };

    /// Calls `work` on ranges that cover `0..len` once. Each starts at a multiple of `grain`.
    ///
    /// # Panics
    /// If `grain` is 0.
    #[track_caller]
    pub fn for_each_range(&self, len: usize, grain: usize, work: impl Fn(Range<usize>) + Sync) {
        self.split(Location::caller(), len, grain, &work);
    }

    /// Calls `work` on chunks that cover `items`, each with the index of its first: a multiple of `grain`.
    #[track_caller]
    pub fn for_each_chunk<T: Send>(
        &self,
        items: &mut [T],
        grain: usize,
        work: impl Fn(usize, &mut [T]) + Sync,
    ) {
        let base = SharedPointer(items.as_mut_ptr());
        let base = &base;
        self.for_each_range(items.len(), grain, |range| {
            // SAFETY: the ranges are disjoint parts of `items`, which is borrowed mutably until all are done.
            work(range.start, unsafe {
                std::slice::from_raw_parts_mut(base.0.add(range.start), range.len())
            });
        });
    }

    /// Calls `work` on each item.
    #[track_caller]
    pub fn for_each<T: Send>(&self, items: &mut [T], work: impl Fn(&mut T) + Sync) {
        self.for_each_chunk(items, 1, |_, chunk| {
            for item in chunk {
                work(item);
            }
        });
    }

    /// How many threads the frame has.
    pub fn threads(&self) -> usize {
        self.sharing.0.map_or(1, |crew| crew.threads)
    }

    fn split(&self, site: &'static Location, len: usize, grain: usize, work: &(dyn Fn(Range<usize>) + Sync)) {
        assert!(grain > 0, "the grain of a parallel loop must be at least 1");
        let unknown = Pace::default();
        let pace = self.paces.map_or(&unknown, |Paces([first @ .., last])| {
            &first.iter().find(|(known, _)| std::ptr::eq(*known.get_or_init(|| site), site)).unwrap_or(last).1
        });
        self.sharing.split(len, grain, pace, work);
    }
}

// SAFETY: it reaches nothing in the world.
unsafe impl Param for Parallel<'_> {
    type State = Paces;
    type Item<'w> = Parallel<'w>;

    fn init(_: &mut Init) -> Paces {
        Paces::default()
    }

    #[inline]
    unsafe fn fetch<'w>(paces: &'w mut Paces, run: &'w Run) -> Result<Parallel<'w>, MissingResource> {
        Ok(Parallel { sharing: run.sharing, paces: Some(paces) })
    }
}
