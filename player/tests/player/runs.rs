//! Whole runs of `App::run`. Logging and profiling belong to a process, so each run has its own.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{env, thread};

use becalm::prelude::*;
use becalm::profiling::puffin::{FrameView, Reader};

#[path = "../../examples/missed_call.rs"]
mod missed_call;

/// Runs the calling test again in `folder`, where this call runs `main` and returns `None`. Returns its warnings.
fn run(folder: &Path, main: fn() -> Result<()>) -> Option<String> {
    const IS_GAME: &str = "BECALM_TEST_RUN";
    if env::var_os(IS_GAME).is_some() {
        main().unwrap();
        return None;
    }
    let mut game = Command::new(env::current_exe().unwrap());
    game.args([thread::current().name().unwrap(), "--exact", "--nocapture"])
        .env(IS_GAME, "")
        .current_dir(folder);
    let output = game.output().unwrap();
    let printed = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{printed}");
    Some(printed)
}

#[test]
fn a_hundred_missed_calls_print_one_warning_that_names_the_child() {
    let Some(printed) = run(Path::new("."), missed_call::main) else { return };
    assert!(printed.lines().count() == 1 && printed.contains("King_Mesh"), "{printed}");
}

#[test]
fn a_capture_has_a_game_s_scope_under_its_system_on_both_workers() {
    fn ponder() {
        scope!("deep thought");
        thread::sleep(Duration::from_millis(5));
    }
    fn main() -> Result<()> {
        let capture = Some("run.puffin".into());
        App::new("Thinkers")
            .set_options(Options { no_gpu: true, threads: Some(3), capture, ..Options::default() })
            .add_system((ponder.named("one"), ponder.named("two"), ponder.named("three")))
            .run()
    }
    let folder = tempfile::tempdir().unwrap();
    if run(folder.path(), main).is_none() {
        return;
    }
    let view = FrameView::read(&mut std::fs::File::open(folder.path().join("run.puffin")).unwrap()).unwrap();
    let thought = view.scope_collection().fetch_by_name("deep thought").unwrap();
    let mut workers = BTreeSet::new();
    for frame in view.all_uniq() {
        for (thread, scopes) in &frame.unpacked().unwrap().thread_streams {
            let systems = Reader::from_start(&scopes.stream).map(Result::unwrap);
            let mut inside = systems
                .flat_map(|system| Reader::with_offset(&scopes.stream, system.child_begin_position).unwrap());
            if inside.any(|scope| scope.unwrap().id == *thought) {
                workers.insert(thread.name.clone());
            }
        }
    }
    assert_eq!(Vec::from_iter(workers), ["becalm-pool-1", "becalm-pool-2"]);
}
