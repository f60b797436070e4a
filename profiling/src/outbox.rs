//! Where each thread keeps its closed scopes until somebody asks for frames.
//!
//! A thread writes only its own outbox, and a frame ends when a counter rises. So while nobody reads, recording
//! moves nothing between cores.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use puffin::{ScopeDetails, StreamInfo, StreamInfoRef, ThreadInfo, ThreadProfiler};

use crate::now_ns;
use crate::recorder::{HISTORY_BYTES, HISTORY_FRAMES, lock};
use crate::scope::scope_clock;

/// The number of the frame that is being recorded.
static OPEN_FRAME: AtomicU64 = AtomicU64::new(0);
/// Some thread has dropped its scopes of the frames before this one.
static FIRST_WHOLE_FRAME: AtomicU64 = AtomicU64::new(0);
static OUTBOXES: Mutex<Vec<Arc<Mutex<Outbox>>>> = Mutex::new(Vec::new());

/// The viewer sorts tracks by when they started, and those that no thread runs go last.
const TRACK_START: Option<i64> = Some(i64::MAX);

thread_local! {
    static OUTBOX: Arc<Mutex<Outbox>> = {
        static ENLISTED: AtomicUsize = AtomicUsize::new(0);
        // Web workers have no names of their own. The first thread to enlist is the one that started recording.
        let name = match (std::thread::current().name(), ENLISTED.fetch_add(1, Relaxed)) {
            (Some(name), _) => name.into(),
            (None, 0) => "main".into(),
            (None, number) => format!("worker {number}"),
        };
        ThreadProfiler::initialize(scope_clock, |_, names, scopes| OUTBOX.with(|outbox| lock(outbox).add(names, scopes)));
        open(ThreadInfo { start_time_ns: Some(now_ns()), name })
    };
}

struct Outbox {
    thread: ThreadInfo,
    /// Those that puffin's own macros have registered.
    names: Vec<ScopeDetails>,
    /// By frame number, oldest first.
    frames: VecDeque<(u64, StreamInfo)>,
    bytes: usize,
}

/// What one thread recorded in one frame.
pub(crate) struct Parcel {
    pub frame: u64,
    pub thread: ThreadInfo,
    pub scopes: StreamInfo,
}

impl Outbox {
    fn add(&mut self, names: &[ScopeDetails], scopes: &StreamInfoRef) {
        // Read under the outbox's lock, so that a frame that has been collected gains nothing more.
        let frame = OPEN_FRAME.load(Relaxed);
        let mut spare = None;
        while let Some(&(oldest, _)) = self.frames.front()
            && oldest < frame
            && (oldest < first_kept(frame) || self.bytes > HISTORY_BYTES && oldest + 1 < frame)
        {
            if oldest >= first_kept(frame) {
                FIRST_WHOLE_FRAME.fetch_max(oldest + 1, Relaxed);
            }
            // A large frame's memory is not used again, or in time every frame would hold as much.
            spare = self
                .pop()
                .map(|(_, scopes)| scopes)
                .filter(|old| old.stream.len() <= HISTORY_BYTES / HISTORY_FRAMES);
        }
        match self.frames.back_mut() {
            Some((last, held)) if *last == frame => held.extend(scopes),
            _ => {
                let mut held = spare.unwrap_or_default();
                held.clear();
                held.extend(scopes);
                self.frames.push_back((frame, held));
            }
        }
        self.bytes += scopes.stream.len();
        self.names.extend_from_slice(names);
    }

    fn pop(&mut self) -> Option<(u64, StreamInfo)> {
        self.frames.pop_front().inspect(|(_, scopes)| self.bytes -= scopes.stream.len())
    }

    /// Whether it holds nothing that will be asked for.
    fn is_spent(&self) -> bool {
        let first = first_kept(OPEN_FRAME.load(Relaxed));
        self.names.is_empty() && self.frames.back().is_none_or(|(last, _)| *last < first)
    }
}

fn first_kept(open_frame: u64) -> u64 {
    open_frame.saturating_sub(HISTORY_FRAMES as u64)
}

/// Makes an outbox, and forgets those whose threads have ended.
fn open(thread: ThreadInfo) -> Arc<Mutex<Outbox>> {
    let outbox =
        Arc::new(Mutex::new(Outbox { thread, names: Vec::new(), frames: VecDeque::new(), bytes: 0 }));
    let mut outboxes = lock(&OUTBOXES);
    outboxes.retain(|other| Arc::strong_count(other) > 1 || !lock(other).is_spent());
    outboxes.push(outbox.clone());
    outbox
}

/// Puts this thread's scopes on the shared clock, and in an outbox.
#[inline]
pub(crate) fn enlist_thread() {
    OUTBOX.with(|_| ());
}

/// Adds scopes to the open frame, under a name that is no thread's.
pub(crate) fn add_to_track(name: &str, scopes: &StreamInfoRef) {
    static TRACKS: Mutex<Vec<Arc<Mutex<Outbox>>>> = Mutex::new(Vec::new());
    let mut tracks = lock(&TRACKS);
    let index = tracks.iter().position(|track| lock(track).thread.name == name).unwrap_or_else(|| {
        tracks.push(open(ThreadInfo { start_time_ns: TRACK_START, name: name.into() }));
        tracks.len() - 1
    });
    lock(&tracks[index]).add(&[], scopes);
}

/// Returns the number of the next.
#[inline]
pub(crate) fn close_frame() -> u64 {
    OPEN_FRAME.fetch_add(1, Relaxed) + 1
}

/// Takes the closed frames before `end` that every thread still has, in order, and adds new scopes to `names`.
pub(crate) fn collect(end: u64, names: &mut Vec<ScopeDetails>) -> Vec<Parcel> {
    let (end, mut parcels) = (OPEN_FRAME.load(Relaxed).min(end), Vec::new());
    for outbox in &*lock(&OUTBOXES) {
        let mut outbox = lock(outbox);
        names.append(&mut outbox.names);
        while outbox.frames.front().is_some_and(|(frame, _)| *frame < end) {
            let thread = outbox.thread.clone();
            parcels.extend(outbox.pop().map(|(frame, scopes)| Parcel { frame, thread, scopes }));
        }
    }
    let first = first_kept(OPEN_FRAME.load(Relaxed)).max(FIRST_WHOLE_FRAME.load(Relaxed));
    parcels.retain(|parcel| parcel.frame >= first);
    parcels.sort_unstable_by_key(|parcel| parcel.frame);
    parcels
}
