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
    lock(&HISTORY)
}

pub(crate) fn with_profiler<R>(work: impl FnOnce(&mut GlobalProfiler) -> R) -> R {
    // Puffin's own lock traps in wasm if two threads meet at it. Behind this one they never do.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = lock(&TURN);
    work(&mut GlobalProfiler::lock())
}

/// The scopes that one thread has closed in this frame. Each has its own, so that threads never wait for one another.
struct Outbox {
    thread: ThreadInfo,
    names: Vec<ScopeDetails>,
    scopes: StreamInfo,
}

static OUTBOXES: Mutex<Vec<Arc<Mutex<Outbox>>>> = Mutex::new(Vec::new());

thread_local! {
    static OUTBOX: Arc<Mutex<Outbox>> = {
        static ENLISTED: AtomicUsize = AtomicUsize::new(0);
        // Web workers have no names of their own. The first thread to enlist is the one that started recording.
        let name = match (std::thread::current().name(), ENLISTED.fetch_add(1, Ordering::Relaxed)) {
            (Some(name), _) => name.into(),
            (None, 0) => "main".into(),
            (None, number) => format!("worker {number}"),
        };
        let thread = ThreadInfo { start_time_ns: Some(now_ns()), name };
        let outbox = Arc::new(Mutex::new(Outbox { thread, names: Vec::new(), scopes: StreamInfo::default() }));
        lock(&OUTBOXES).push(outbox.clone());
        ThreadProfiler::initialize(now_ns, report);
        outbox
    };
}

/// Puts this thread's scopes on the shared clock.
pub(crate) fn enlist_thread() {
    OUTBOX.with(|_| ());
}

fn report(_: ThreadInfo, names: &[ScopeDetails], scopes: &StreamInfoRef) {
    OUTBOX.with(|outbox| {
        let mut outbox = lock(outbox);
        outbox.names.extend_from_slice(names);
        outbox.scopes.extend(scopes);
    });
}

fn close_frame(profiler: &mut GlobalProfiler) {
    lock(&OUTBOXES).retain(|outbox| {
        let has_thread = Arc::strong_count(outbox) > 1;
        let Outbox { thread, names, scopes } = &mut *lock(outbox);
        if scopes.num_scopes > 0 {
            profiler.report(thread.clone(), names, &scopes.as_stream_into_ref());
            names.clear();
            scopes.clear();
        }
        has_thread
    });
    profiler.new_frame();
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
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
        with_profiler(close_frame);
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
