//! Gathers every thread's scopes into frames, and keeps the last ones.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

use puffin::{FrameData, GlobalProfiler, ScopeDetails, Stream, StreamInfo};

use crate::ScopeName;
use crate::outbox::{self, Parcel};

/// The most frames that are kept.
pub const HISTORY_FRAMES: usize = 600;
/// The most bytes of scopes that the history or one thread keeps, however few frames that is.
pub(crate) const HISTORY_BYTES: usize = 16 << 20;

/// How often a viewer or a file is given the frames since.
pub(crate) const GATHER_EVERY: Duration = Duration::from_millis(20);

/// The last frames, and the name of every scope so far.
pub(crate) struct History {
    pub frames: VecDeque<Arc<FrameData>>,
    pub scopes: Vec<Arc<ScopeDetails>>,
    bytes: usize,
}

impl History {
    fn push(&mut self, frame: Arc<FrameData>) {
        self.scopes.extend(frame.scope_delta.iter().cloned());
        self.bytes += frame.meta().num_bytes;
        self.frames.push_back(frame);
        while self.frames.len() > HISTORY_FRAMES || (self.bytes > HISTORY_BYTES && self.frames.len() > 1) {
            self.bytes -= self.frames.pop_front().map_or(0, |oldest| oldest.meta().num_bytes);
        }
    }
}

pub(crate) fn history() -> MutexGuard<'static, History> {
    static HISTORY: Mutex<History> =
        Mutex::new(History { frames: VecDeque::new(), scopes: Vec::new(), bytes: 0 });
    lock(&HISTORY)
}

pub(crate) fn with_profiler<R>(work: impl FnOnce(&mut GlobalProfiler) -> R) -> R {
    // Puffin's own lock traps in wasm if two threads meet at it. Behind this one they never do.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = lock(&TURN);
    work(&mut GlobalProfiler::lock())
}

/// Makes puffin frames of what the threads have recorded, for the history and for any viewer.
pub(crate) fn gather() {
    gather_before(u64::MAX);
}

fn gather_before(end: u64) {
    with_profiler(|profiler| {
        static NAMES: Mutex<Vec<ScopeDetails>> = Mutex::new(Vec::new());
        // Puffin forgets the names that come with an empty frame, so they wait here for one that is not.
        let mut names = lock(&NAMES);
        for parcels in outbox::collect(end, &mut names).chunk_by(|a, b| a.frame == b.frame) {
            for Parcel { thread, scopes, .. } in parcels {
                profiler.report(thread.clone(), &std::mem::take(&mut *names), &scopes.as_stream_into_ref());
            }
            profiler.new_frame();
        }
    });
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Turns scopes on, on every thread. Call it from the thread that will call [`end_frame`].
pub fn start_recording() {
    static KEEP_HISTORY: Once = Once::new();
    KEEP_HISTORY.call_once(|| {
        with_profiler(|profiler| profiler.add_sink(Box::new(|frame| history().push(frame))));
    });
    outbox::enlist_thread();
    puffin::set_scopes_on(true);
}

/// Turns scopes off. The frames so far are kept.
pub fn stop_recording() {
    puffin::set_scopes_on(false);
}

/// Whether scopes are on.
#[inline]
pub fn is_recording() -> bool {
    puffin::are_scopes_on()
}

/// Makes a frame of the scopes that have closed since the last call. Call it outside any scope.
#[inline]
pub fn end_frame() {
    if is_recording()
        && let Some(oldest) = outbox::close_frame().checked_sub(HISTORY_FRAMES as u64)
        && oldest.is_multiple_of(HISTORY_FRAMES as u64)
    {
        // A thread that has used only puffin's own macros reports straight to puffin, which only a frame empties.
        gather_before(oldest + 1);
    }
}

/// Adds spans that no thread ran, such as the GPU's passes, to this frame under a track of their own.
///
/// They are in order, and on the clock of [`now_ns`](crate::now_ns).
pub fn record_track<'a>(track: &str, spans: impl IntoIterator<Item = (&'a ScopeName, Range<i64>)>) {
    let mut stream = Stream::default();
    for (name, span) in spans {
        let (offset, _) = stream.begin_scope(|| span.start, name.id(), "");
        stream.end_scope(offset, span.end.max(span.start));
    }
    if let Ok(spans) = StreamInfo::parse(stream)
        && spans.num_scopes > 0
    {
        outbox::add_to_track(track, &spans.as_stream_into_ref());
    }
}
