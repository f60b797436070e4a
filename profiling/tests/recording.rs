//! Recording, writing and summarising, on a clock that the tests move.

use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Mutex, MutexGuard};

use becalm_profiling::*;

static NOW: AtomicI64 = AtomicI64::new(0);

fn spend(ms: i64) {
    NOW.fetch_add(ms * 1_000_000, Ordering::Relaxed);
}

/// The process has one recorder, so tests take turns. The writer has seen all earlier frames.
fn record() -> (MutexGuard<'static, ()>, CaptureWriter) {
    static TURN: Mutex<()> = Mutex::new(());
    let turn = TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    set_clock(|| NOW.load(Ordering::Relaxed));
    start_recording();
    // Puffin's reader has scopes of its own, which the last test may have left.
    end_frame();
    let mut writer = CaptureWriter::default();
    writer.next_file();
    (turn, writer)
}

fn frame(work_ms: i64) {
    {
        scope!(FRAME_SCOPE);
        spend(1);
        scope!("work");
        spend(work_ms);
    }
    end_frame();
}

#[test]
fn a_summary_has_each_scopes_spread_and_the_slowest_frames() {
    let (_turn, mut writer) = record();
    (1..=100).for_each(|index| frame(index * 37 % 101));
    let summary = Summary::of(&writer.next_file().unwrap()).unwrap();
    assert_eq!(
        summary.scope("work").unwrap().time,
        Spread { median_ms: 50.0, p95_ms: 95.0, worst_ms: 100.0 }
    );
    assert_eq!(
        summary.slowest.iter().map(|frame| frame.ms).collect::<Vec<_>>(),
        [101.0, 100.0, 99.0, 98.0, 97.0]
    );
    assert_eq!(summary.slowest[0].scopes, [("work".into(), 100.0), ("frame".into(), 1.0)]);
}

#[test]
fn puffin_reads_a_file_that_was_appended_to() {
    let (_turn, mut writer) = record();
    let mut file = b"PUF0".to_vec();
    frame(1);
    writer.append(&mut file).unwrap();
    drop(ScopeName::new("late").enter());
    frame(2);
    writer.append(&mut file).unwrap();
    let view = puffin::FrameView::read(&mut &file[..]).unwrap();
    assert_eq!(view.recent_frames().count(), 2);
    assert!(view.scope_collection().fetch_by_name("late").is_some());
}

#[test]
fn nameless_threads_and_tracks_are_told_apart() {
    let (_turn, mut writer) = record();
    let shared = ScopeName::new("shared");
    std::thread::scope(|threads| [(); 2].map(|()| threads.spawn(|| drop(shared.enter()))).len());
    record_track("GPU", [(&shared, 0..3_000_000)]);
    end_frame();
    let summary = Summary::of(&writer.next_file().unwrap()).unwrap();
    let shared = summary.scope("shared").unwrap();
    assert_eq!(shared.threads.iter().map(|name| &name[..3]).collect::<Vec<_>>(), ["GPU", "wor", "wor"]);
    assert_eq!(shared.time.worst_ms, 3.0);
}

#[test]
fn history_keeps_only_the_last_frames() {
    let (_turn, _) = record();
    frame(9);
    (0..HISTORY_FRAMES).for_each(|_| frame(1));
    let summary = Summary::of(&last_frames()).unwrap();
    assert_eq!((summary.frames, summary.scope("work").unwrap().time.worst_ms), (HISTORY_FRAMES, 1.0));
}

#[test]
fn a_thread_that_ended_keeps_its_scopes_in_their_own_frame() {
    let (_turn, mut writer) = record();
    frame(1);
    std::thread::spawn(|| drop(ScopeName::new("visitor").enter())).join().unwrap();
    frame(2);
    frame(3);
    let threads =
        |frame: Result<puffin::FrameData, _>| frame.unwrap().unpacked().unwrap().thread_streams.len();
    assert_eq!(read_capture(&writer.next_file().unwrap()).map(threads).collect::<Vec<_>>(), [1, 2, 1]);
}

#[test]
fn frames_of_very_many_scopes_are_kept_whole_in_bounded_memory() {
    let (_turn, mut writer) = record();
    let (busy, note) = (ScopeName::new("busy"), "x".repeat(120));
    for _ in 0..30 {
        std::thread::spawn(|| drop(ScopeName::new("quiet").enter())).join().unwrap();
        (0..7_000).for_each(|_| drop(busy.enter_with(&note)));
        end_frame();
    }
    let file = writer.next_file().unwrap();
    assert!((8 << 20..17 << 20).contains(&file.len()), "{}", file.len());
    assert!(read_capture(&file).all(|frame| frame.unwrap().meta().num_scopes == 7_001));
}

#[test]
fn a_scope_that_is_switched_ends_where_the_next_begins() {
    let (_turn, mut writer) = record();
    let mut scope = Scope::default();
    for (name, ms) in [("first", 2), ("second", 3)] {
        scope.switch_to(&ScopeName::new(name));
        spend(ms);
    }
    scope.close();
    spend(7);
    end_frame();
    let summary = Summary::of(&writer.next_file().unwrap()).unwrap();
    assert_eq!(["first", "second"].map(|name| summary.scope(name).unwrap().time.worst_ms), [2.0, 3.0]);
}

#[test]
fn puffin_s_own_macros_are_named_and_do_not_pile_up() {
    let (_turn, mut writer) = record();
    std::thread::spawn(|| {
        puffin::profile_scope!("stray");
    })
    .join()
    .unwrap();
    (0..2 * HISTORY_FRAMES + 2).for_each(|_| frame(1));
    {
        puffin::profile_scope!("foreign");
    }
    frame(1);
    let summary = Summary::of(&writer.next_file().unwrap()).unwrap();
    assert!(summary.scope("foreign").is_some() && summary.scope("stray").is_none());
}

#[test]
fn a_stream_has_every_frame_however_fast_they_come_and_tells_of_a_full_disk() {
    let (_turn, _) = record();
    let path = std::env::temp_dir().join(format!("becalm-stream-{}.puffin", std::process::id()));
    let mut stream = CaptureStream::new(std::fs::File::create(&path).unwrap());
    for _ in 0..5 * HISTORY_FRAMES {
        drop(ScopeName::new("streamed").enter());
        frame(1);
        stream.keep_up().unwrap();
    }
    stream.finish().unwrap();
    let summary = Summary::of(&std::fs::read(&path).unwrap()).unwrap();
    std::fs::remove_file(path).unwrap();
    assert_eq!(summary.scope("streamed").unwrap().frames, 5 * HISTORY_FRAMES);

    let no_room = std::io::Cursor::new([0; 2]);
    assert!(CaptureStream::new(no_room).finish().is_err());
}

#[test]
fn nothing_is_recorded_when_off() {
    let (_turn, mut writer) = record();
    stop_recording();
    frame(1);
    assert_eq!(writer.next_file(), None);
}

#[test]
fn a_cut_or_foreign_file_is_an_error() {
    let (_turn, mut writer) = record();
    frame(1);
    let file = writer.next_file().unwrap();
    assert_eq!(Summary::of(b"{}"), Err(CaptureError::NotACapture));
    assert_eq!(Summary::of(&file[..4]), Err(CaptureError::Empty));
    for end in 5..file.len() {
        assert!(
            matches!(Summary::of(&file[..end]), Err(CaptureError::Damaged { whole: 0, .. })),
            "cut at {end}"
        );
    }
}

#[test]
fn no_altered_byte_causes_a_panic() {
    let (_turn, mut writer) = record();
    frame(1);
    let file = writer.next_file().unwrap();
    let altered = (0..file.len()).flat_map(|at| [0, 0x7f, 0xfc, 0xfd, 0xff].map(|byte| (at, byte)));
    let refused =
        altered.filter(|&(at, byte)| Summary::of(&[&file[..at], &[byte], &file[at + 1..]].concat()).is_err());
    assert!(refused.count() > 50);
}

#[test]
fn a_scope_with_no_id_is_an_error() {
    let (_turn, mut writer) = record();
    frame(1);
    let mut file = writer.next_file().unwrap();
    let length = |at: usize| u32::from_le_bytes(file[at..at + 4].try_into().unwrap()) as usize;
    let scopes = 8 + 4 + length(8);
    file.truncate(scopes + 5 + length(scopes));
    // Six bytes, which hold one scope with nothing in it.
    file.extend([6, 0, 0, 0, 1, 0, 0, 0, 0, 0]);
    assert_eq!(
        Summary::of(&file),
        Err(CaptureError::Damaged { whole: 0, cause: "a scope has no id".into() })
    );
}
