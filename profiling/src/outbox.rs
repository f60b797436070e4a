//! Where each thread keeps its closed scopes until somebody asks for frames.
//!
//! A thread writes only its own outbox, and a frame ends when a counter rises. So while nobody reads, recording
//! moves nothing between cores.

use std::ops::Range;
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
    /// The older and the newer. Once the newer is full, the older is emptied and takes its place.
    logs: [Log; 2],
}

/// Outermost scopes, one after another in the order that they closed.
#[derive(Default)]
struct Log {
    bytes: Vec<u8>,
    entries: Vec<Entry>,
    /// How many entries have been collected.
    collected: usize,
}

struct Entry {
    frame: u64,
    bytes: Range<usize>,
    num_scopes: usize,
    depth: usize,
    range_ns: (i64, i64),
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
        let [older, newer] = &mut self.logs;
        if newer.is_full(frame) {
            FIRST_WHOLE_FRAME.fetch_max(older.entries.last().map_or(0, |last| last.frame + 1), Relaxed);
            std::mem::swap(older, newer);
            newer.bytes.clear();
            newer.entries.clear();
            newer.collected = 0;
        }
        let &StreamInfoRef { stream, num_scopes, depth, range_ns } = scopes;
        let bytes = newer.bytes.len()..newer.bytes.len() + stream.len();
        newer.bytes.extend_from_slice(stream);
        newer.entries.push(Entry { frame, bytes, num_scopes, depth, range_ns });
        self.names.extend_from_slice(names);
    }

    /// Whether it holds nothing that will be asked for.
    fn is_spent(&self) -> bool {
        let (first, [_, newer]) = (first_kept(OPEN_FRAME.load(Relaxed)), &self.logs);
        self.names.is_empty() && newer.entries[newer.collected..].last().is_none_or(|last| last.frame < first)
    }
}

impl Log {
    fn is_full(&self, frame: u64) -> bool {
        let ends = self.entries.first().zip(self.entries.last());
        ends.is_some_and(|(first, last)| {
            last.frame < frame && (first.frame < first_kept(frame) || self.bytes.len() > HISTORY_BYTES / 2)
        })
    }

    /// Passes over the entries before `frames`, and makes parcels of those in it.
    fn collect(&mut self, frames: &Range<u64>, thread: &ThreadInfo, parcels: &mut Vec<Parcel>) {
        let place =
            |frame: u64| self.entries.partition_point(|entry| entry.frame < frame).max(self.collected);
        let (start, end) = (place(frames.start.min(frames.end)), place(frames.end));
        for entries in self.entries[start..end].chunk_by(|a, b| a.frame == b.frame) {
            let mut scopes = StreamInfo::default();
            for &Entry { ref bytes, num_scopes, depth, range_ns, .. } in entries {
                scopes.extend(&StreamInfoRef {
                    stream: &self.bytes[bytes.clone()],
                    num_scopes,
                    depth,
                    range_ns,
                });
            }
            parcels.push(Parcel { frame: entries[0].frame, thread: thread.clone(), scopes });
        }
        self.collected = end;
    }
}

fn first_kept(open_frame: u64) -> u64 {
    open_frame.saturating_sub(HISTORY_FRAMES as u64)
}

/// Makes an outbox, and forgets those whose threads have ended.
fn open(thread: ThreadInfo) -> Arc<Mutex<Outbox>> {
    let outbox = Arc::new(Mutex::new(Outbox { thread, names: Vec::new(), logs: Default::default() }));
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
    let (open_frame, mut parcels) = (OPEN_FRAME.load(Relaxed), Vec::new());
    let frames = first_kept(open_frame)..open_frame.min(end);
    for outbox in &*lock(&OUTBOXES) {
        let Outbox { thread, names: own_names, logs } = &mut *lock(outbox);
        names.append(own_names);
        logs.iter_mut().for_each(|log| log.collect(&frames, thread, &mut parcels));
    }
    let first_whole = FIRST_WHOLE_FRAME.load(Relaxed);
    parcels.retain(|parcel| parcel.frame >= first_whole);
    parcels.sort_unstable_by_key(|parcel| parcel.frame);
    parcels
}
