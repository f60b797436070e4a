//! Gathers every thread's scopes into frames, and keeps the last ones.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};

use puffin::{
    FrameData, GlobalProfiler, ScopeDetails, Stream, StreamInfo, StreamInfoRef, ThreadInfo, ThreadProfiler,
};

use crate::{ScopeName, now_ns};

/// The most frames that are kept.
pub const HISTORY_FRAMES: usize = 600;
/// The most bytes of scopes that are kept, however few frames that is.
const HISTORY_BYTES: usize = 16 << 20;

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
    HISTORY.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn with_profiler<R>(work: impl FnOnce(&mut GlobalProfiler) -> R) -> R {
    // Puffin's own lock traps in wasm if two threads meet at it. Behind this one they never do.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    work(&mut GlobalProfiler::lock())
}

thread_local! {
    /// Web workers have no names of their own. The first thread to enlist is the one that started recording.
    static WORKER_NAME: String = {
        static ENLISTED: AtomicUsize = AtomicUsize::new(0);
        ThreadProfiler::initialize(now_ns, report);
        match ENLISTED.fetch_add(1, Ordering::Relaxed) {
            0 => "main".into(),
            number => format!("worker {number}"),
        }
    };
}

/// Puts this thread's scopes on the shared clock.
pub(crate) fn enlist_thread() {
    WORKER_NAME.with(|_| ());
}

fn report(mut thread: ThreadInfo, scopes: &[ScopeDetails], stream: &StreamInfoRef) {
    if thread.name.is_empty() {
        thread.name = WORKER_NAME.with(String::clone);
    }
    with_profiler(|profiler| profiler.report(thread, scopes, stream));
}

/// Turns scopes on, on every thread. Call it from the thread that will call [`end_frame`].
pub fn start_recording() {
    static KEEP_HISTORY: Once = Once::new();
    KEEP_HISTORY.call_once(|| {
        with_profiler(|profiler| profiler.add_sink(Box::new(|frame| history().push(frame))));
    });
    enlist_thread();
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
    if is_recording() {
        with_profiler(GlobalProfiler::new_frame);
    }
}

/// Adds spans that no thread ran, such as the GPU's passes, to this frame under a track of their own.
///
/// They are in order, and on the clock of [`now_ns`].
pub fn record_track<'a>(track: &str, spans: impl IntoIterator<Item = (&'a ScopeName, Range<i64>)>) {
    let mut stream = Stream::default();
    for (name, span) in spans {
        let (offset, _) = stream.begin_scope(|| span.start, name.id(), "");
        stream.end_scope(offset, span.end.max(span.start));
    }
    if let Ok(spans) = StreamInfo::parse(stream)
        && spans.num_scopes > 0
    {
        // The viewer sorts tracks by when they started: this one goes last.
        let track = ThreadInfo { start_time_ns: Some(i64::MAX), name: track.into() };
        with_profiler(|profiler| profiler.report_user_scopes(track, &spans.as_stream_into_ref()));
    }
}
