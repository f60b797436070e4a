//! Counts what a test allocates.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicIsize, AtomicUsize, Ordering::SeqCst};

thread_local! {
    static JOINED: Cell<Option<&'static Tally>> = const { Cell::new(None) };
}

/// The system's allocator, keeping each [`Tally`]. A test binary makes it its `#[global_allocator]`.
pub struct Metered;

/// What some threads have allocated. Other tests run beside them, and are not counted.
#[derive(Default)]
pub struct Tally {
    allocations: AtomicUsize,
    bytes: AtomicIsize,
}

impl Tally {
    /// A new one that this thread has joined.
    ///
    /// # Panics
    /// If [`Metered`] is not the allocator, since every count would be 0.
    pub fn start() -> &'static Self {
        let tally: &Self = Box::leak(Box::default());
        tally.join();
        drop(std::hint::black_box(Box::new(0_u8)));
        assert!(tally.allocations.swap(0, SeqCst) > 0, "make `Metered` the global allocator");
        tally
    }

    /// Every thread of the process, from its start.
    pub fn process() -> &'static Self {
        static PROCESS: Tally = Tally { allocations: AtomicUsize::new(0), bytes: AtomicIsize::new(0) };
        &PROCESS
    }

    /// Counts this thread here from now on.
    pub fn join(&'static self) {
        JOINED.set(Some(self));
    }

    /// Whether this thread is counted here.
    pub fn is_joined(&self) -> bool {
        JOINED.get().is_some_and(|joined| std::ptr::eq(joined, self))
    }

    /// How often memory was allocated or resized.
    pub fn allocations(&self) -> usize {
        self.allocations.load(SeqCst)
    }

    /// How many more bytes were allocated than freed.
    pub fn bytes(&self) -> isize {
        self.bytes.load(SeqCst)
    }
}

fn count(allocations: usize, bytes: isize) {
    for tally in [Tally::process()].into_iter().chain(JOINED.get()) {
        tally.allocations.fetch_add(allocations, SeqCst);
        tally.bytes.fetch_add(bytes, SeqCst);
    }
}

// SAFETY: it only counts, and leaves the work to the system's allocator. Resizing goes through `alloc`.
unsafe impl GlobalAlloc for Metered {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(1, layout.size().cast_signed());
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(0, -layout.size().cast_signed());
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}
