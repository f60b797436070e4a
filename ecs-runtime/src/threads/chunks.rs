//! Splits one loop over threads, when the work that is waiting pays for them.

use std::any::Any;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

use becalm_profiling::{Scope, now_ns};

use super::{Crew, WAKE_PAYS_NS, Work};
use crate::system::SystemName;

/// The work that pays for sharing with helpers who are already up.
const WARM_PAYS_NS: f32 = 15_000.0;
/// The least work in a chunk, against the cost of claiming it, setting it up and profiling it.
const CHUNK_NS: f32 = 10_000.0;
/// A shorter time says little, on a browser's coarse clock.
const MEASURABLE_NS: i64 = 10_000;
/// A loop that does not pay is timed as it goes once in so many calls.
const CALLS_A_TIMING: u32 = 16;

/// What one loop has cost lately.
#[derive(Default)]
pub(crate) struct Pace {
    /// The bits of an `f32`.
    ns_per_item: AtomicU32,
    calls: AtomicU32,
}

impl Pace {
    fn get(&self) -> f32 {
        f32::from_bits(self.ns_per_item.load(Relaxed))
    }

    fn measure(&self, ns: i64, items: usize) -> f32 {
        let ns_per_item = ns as f32 / items as f32;
        self.ns_per_item.store(ns_per_item.to_bits(), Relaxed);
        ns_per_item
    }

    fn is_timing_due(&self) -> bool {
        let calls = self.calls.load(Relaxed);
        self.calls.store(calls.wrapping_add(1), Relaxed);
        calls.is_multiple_of(CALLS_A_TIMING)
    }
}

/// The threads that one run of a system may use.
#[derive(Clone, Copy)]
pub(crate) struct Sharing<'w>(pub Option<&'w Crew>);

impl Sharing<'_> {
    pub const ALONE: Self = Self(None);

    /// Calls `work` on ranges that cover `0..len` once. Each starts at a multiple of `grain`.
    pub fn split(self, len: usize, grain: usize, pace: &Pace, work: &(dyn Fn(Range<usize>) + Sync)) {
        let Some((crew, name)) = self.0.filter(|_| len > grain).zip(SystemName::current()) else {
            return if len > 0 {
                work(0..len)
            };
        };
        let pays = if crew.is_eager {
            0.0
        } else if crew.is_warm() {
            WARM_PAYS_NS
        } else {
            WAKE_PAYS_NS
        };
        let (mut ns_per_item, mut done) = (pace.get(), 0);
        let expected = ns_per_item * len as f32;
        if expected < pays && !pace.is_timing_due() {
            // One that is near to paying is still timed, but whole: many loops have a cost for each chunk.
            let began = (expected >= pays / 4.0).then(now_ns);
            work(0..len);
            if let Some(began) = began {
                pace.measure(now_ns() - began, len);
            }
            return;
        }
        if expected < pays {
            // Work alone in growing batches, until the clock shows that the rest is worth sharing.
            let began = now_ns();
            loop {
                let end = (done * 8).max((len / 64).max(1).next_multiple_of(grain)).min(len);
                work(done..end);
                done = end;
                let spent = now_ns() - began;
                ns_per_item = pace.measure(spent, done);
                if done == len {
                    return;
                } else if spent >= MEASURABLE_NS && ns_per_item * (len - done) as f32 >= pays {
                    break;
                }
            }
        }
        let least = if crew.is_eager { 1 } else { (CHUNK_NS / ns_per_item) as usize };
        let chunks = Chunks {
            next: AtomicUsize::new(done),
            len,
            grain,
            least: least.clamp(1, len),
            threads: crew.threads,
            work,
            name,
            panic: Mutex::new(None),
        };
        let helpers = (ns_per_item * (len - done) as f32 / WARM_PAYS_NS) as usize;
        crew.share(&chunks, helpers.min((len - done - 1) / grain), || {
            let began = now_ns();
            if let items @ 1.. = chunks.drain() {
                pace.measure(now_ns() - began, items);
            }
        });
        if let Ok(Some(payload)) = chunks.panic.into_inner() {
            resume_unwind(payload);
        }
    }
}

struct Chunks<'a> {
    next: AtomicUsize,
    len: usize,
    grain: usize,
    least: usize,
    threads: usize,
    work: &'a (dyn Fn(Range<usize>) + Sync),
    name: &'static SystemName,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

impl Chunks<'_> {
    /// Chunks shrink as the work runs out, so that there are few of them and threads still end together.
    fn claim(&self) -> Option<Range<usize>> {
        let end = |start: usize| {
            let size = ((self.len - start) / (2 * self.threads)).max(self.least);
            (start + size.next_multiple_of(self.grain)).min(self.len)
        };
        let start =
            self.next.try_update(Relaxed, Relaxed, |start| (start < self.len).then(|| end(start))).ok()?;
        Some(start..end(start))
    }

    /// Works until no chunk is left, and returns how many items that was.
    fn drain(&self) -> usize {
        let _current = self.name.make_current();
        let (mut items, mut scope) = (0, Scope::default());
        while let Some(chunk) = self.claim() {
            scope.switch_to(&self.name.chunk_scope);
            items += chunk.len();
            if let Err(payload) = catch_unwind(AssertUnwindSafe(|| (self.work)(chunk)))
                && let Ok(mut first) = self.panic.lock()
            {
                self.next.store(self.len, Relaxed);
                first.get_or_insert(payload);
            }
        }
        items
    }
}

impl Work for Chunks<'_> {
    fn help(&self) -> bool {
        self.drain() > 0
    }
}
