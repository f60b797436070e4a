//! Borrows a rayon pool's workers for the length of a frame.
//!
//! The frame's thread stays outside the pool and never waits for a worker that has not begun, so a pool that
//! is busy with something long only makes a frame less parallel. Nobody here calls `join`, so nobody who is
//! helping a frame steals other work.

use std::mem::DropGuard;
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize, Ordering::*};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use becalm_profiling::now_ns;

/// How long a thread with nothing to do spins before it sleeps: a few times the cost of waking it.
const SPIN_NS: i64 = 100_000;

/// Work that several threads can take pieces of.
pub(crate) trait Work: Sync {
    /// Does what is there to do, and says whether there was any. It must not unwind.
    fn help(&self) -> bool;
}

/// Where one piece of work is on offer, on a cache line of its own.
#[derive(Default)]
#[repr(align(128))]
struct Stall {
    is_taken: AtomicBool,
    /// A `&dyn Work` on the stack of the thread that offers it, or null.
    work: AtomicPtr<()>,
    visitors: AtomicUsize,
}

/// What the frame's thread and its helpers share.
pub(crate) struct Crew {
    /// `None` for rayon's global pool.
    pub pool: Option<Arc<rayon::ThreadPool>>,
    this: std::sync::Weak<Self>,
    /// Including the frame's.
    pub threads: usize,
    /// Shares all work, however cheap.
    pub is_eager: bool,
    stalls: Box<[Stall]>,
    /// The most helpers that any work of this frame has asked for.
    wanted: AtomicUsize,
    /// Those asked of the pool that have not left, whether or not they have begun.
    helpers: AtomicUsize,
    /// Rises whenever a waiting thread may have something to do.
    news: AtomicUsize,
    sleepers: AtomicUsize,
    bed: Mutex<()>,
    bell: Condvar,
    pub calls: AtomicUsize,
}

impl Crew {
    pub fn new(pool: Option<Arc<rayon::ThreadPool>>, threads: usize, is_eager: bool) -> Arc<Self> {
        Arc::new_cyclic(|this| Self {
            pool,
            this: this.clone(),
            threads,
            is_eager,
            // One for the graph of systems, and one for the chunks of each thread's system.
            stalls: (0..=threads).map(|_| Stall::default()).collect(),
            wanted: AtomicUsize::new(0),
            helpers: AtomicUsize::new(0),
            news: AtomicUsize::new(0),
            sleepers: AtomicUsize::new(0),
            bed: Mutex::new(()),
            bell: Condvar::new(),
            calls: AtomicUsize::new(0),
        })
    }

    /// Whether some helper is up and would start at once.
    pub fn is_warm(&self) -> bool {
        self.wanted.load(Relaxed) > 0 && self.sleepers.load(Relaxed) < self.helpers.load(Relaxed)
    }

    /// Lets helpers, of whom it has use for `helpers`, take pieces of `work` while this thread runs `own_part`.
    /// Returns when all have left it.
    pub fn share(&self, work: &dyn Work, helpers: usize, own_part: impl FnOnce()) {
        let Some(stall) = self.stalls.iter().find(|stall| !stall.is_taken.swap(true, Acquire)) else {
            return own_part();
        };
        // Withdraws the work and waits for its visitors, even when unwinding.
        let _offer = DropGuard::new(stall, |stall| {
            stall.work.store(std::ptr::null_mut(), SeqCst);
            self.work_until(|| stall.visitors.load(SeqCst) == 0, || false);
            stall.is_taken.store(false, Release);
        });
        stall.work.store(std::ptr::from_ref(&work).cast_mut().cast(), SeqCst);
        let most = self.threads - 1;
        if self.wanted.fetch_max(if self.is_eager { most } else { helpers.clamp(1, most) }, SeqCst) == 0 {
            self.calls.fetch_add(1, Relaxed);
        }
        self.recruit();
        self.announce();
        own_part();
    }

    /// Counts one more helper, if one is wanted.
    fn enlist(&self) -> bool {
        let wanted = self.wanted.load(SeqCst);
        self.helpers.try_update(SeqCst, SeqCst, |helpers| (helpers < wanted).then_some(helpers + 1)).is_ok()
    }

    /// Asks the pool for one worker, if one is wanted. Each asks for two more, so the frame's thread pays for
    /// waking only the first. These are a frame's only allocations.
    fn recruit(&self) {
        if self.enlist() {
            let crew = self.this.upgrade().expect("it is borrowed");
            let serve = move || crew.serve();
            match &self.pool {
                Some(pool) => pool.spawn(serve),
                None => rayon::spawn(serve),
            }
        }
    }

    /// Sends the helpers back to the pool.
    pub fn end_frame(&self) {
        if self.wanted.load(Relaxed) > 0 {
            self.wanted.store(0, SeqCst);
            self.announce();
        }
    }

    fn serve(&self) {
        self.recruit();
        self.recruit();
        loop {
            self.work_until(|| self.wanted.load(SeqCst) == 0, || self.visit_stalls(None));
            self.helpers.fetch_sub(1, SeqCst);
            // The next frame may have counted this helper just as it was leaving.
            if !self.enlist() {
                return;
            }
        }
    }

    /// Helps with whatever is on offer, other than `except`. True if there was anything to do.
    pub fn visit_stalls(&self, except: Option<&dyn Work>) -> bool {
        let mut helped = false;
        for stall in self.stalls.iter().filter(|stall| !stall.work.load(SeqCst).is_null()) {
            stall.visitors.fetch_add(1, SeqCst);
            // SAFETY: this load follows the count, and whoever withdraws the work then waits for that count.
            if let Some(&work) = unsafe { stall.work.load(SeqCst).cast::<&dyn Work>().as_ref() }
                && !except.is_some_and(|except| std::ptr::addr_eq(except, work))
            {
                helped |= work.help();
            }
            if stall.visitors.fetch_sub(1, SeqCst) == 1 && stall.work.load(SeqCst).is_null() {
                self.announce();
            }
        }
        helped
    }

    /// Calls `work` until `is_done`, resting whenever it finds nothing. Whatever changes the answer of either
    /// must be followed by [`Self::announce`].
    pub fn work_until(&self, is_done: impl Fn() -> bool, mut work: impl FnMut() -> bool) {
        loop {
            let news = self.news.load(SeqCst);
            if is_done() {
                return;
            }
            if !work() {
                self.rest(news);
            }
        }
    }

    fn rest(&self, old_news: usize) {
        let began = now_ns();
        while now_ns() - began < SPIN_NS {
            for _ in 0..32 {
                if self.news.load(Relaxed) != old_news {
                    return;
                }
                std::hint::spin_loop();
            }
            // On a crowded machine, the thread that has work may be waiting for this core.
            std::thread::yield_now();
        }
        let bed = self.bed.lock().unwrap_or_else(PoisonError::into_inner);
        self.sleepers.fetch_add(1, SeqCst);
        drop(self.bell.wait_while(bed, |()| self.news.load(SeqCst) == old_news));
        self.sleepers.fetch_sub(1, SeqCst);
    }

    /// Makes resting threads look again.
    pub fn announce(&self) {
        self.news.fetch_add(1, SeqCst);
        if self.sleepers.load(SeqCst) > 0 {
            drop(self.bed.lock());
            self.bell.notify_all();
        }
    }
}
