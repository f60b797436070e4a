//! Captures, the live server and the graphs.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::Stdio;
use std::time::{Duration, Instant};

use becalm_profiling::puffin::{FrameView, Reader, Stream};
use serde_json::Value;

use crate::command::{Folder, assert_fails, succeeded};

/// The names of the scopes on each thread.
fn scopes_by_thread(view: &FrameView) -> BTreeMap<String, BTreeSet<String>> {
    fn walk(view: &FrameView, stream: &Stream, offset: u64, names: &mut BTreeSet<String>) {
        for scope in Reader::with_offset(stream, offset).unwrap().map(Result::unwrap) {
            names.extend(
                view.scope_collection().fetch_by_id(&scope.id).map(|details| details.name().to_string()),
            );
            walk(view, stream, scope.child_begin_position, names);
        }
    }
    let mut threads = BTreeMap::<_, BTreeSet<_>>::new();
    for frame in view.all_uniq() {
        for (thread, scopes) in &frame.unpacked().unwrap().thread_streams {
            walk(view, &scopes.stream, 0, threads.entry(thread.name.clone()).or_default());
        }
    }
    threads
}

fn read(folder: &Folder) -> FrameView {
    FrameView::read(&mut std::fs::File::open(folder.path("c.puffin")).unwrap()).unwrap()
}

#[test]
fn a_capture_opens_in_puffin_s_reader_with_systems_on_two_threads() {
    let folder = Folder::new();
    folder.succeed("view --count 600 --clip Run --no-gpu --frames 30 --threads 3 --capture c.puffin");
    let view = read(&folder);
    let threads = scopes_by_thread(&view);
    assert_eq!(view.all_uniq().count(), 30);
    assert!(threads["main"].contains("dirty_aggregation"), "{threads:?}");
    let posing = threads.values().filter(|names| names.contains("skinning chunk"));
    assert!(posing.count() >= 2, "{threads:?}");
}

#[test]
fn a_load_is_a_scope() {
    let Some(fox) = becalm_profiling::test_data::shared("models/Fox/Fox.glb") else { return };
    let folder = Folder::new();
    std::fs::copy(fox, folder.path("fox.glb")).unwrap();
    folder.succeed("view fox.glb --no-gpu --frames 3 --capture c.puffin");
    let threads = scopes_by_thread(&read(&folder));
    assert!(threads.values().any(|names| names.contains("load")), "{threads:?}");
}

#[test]
fn nodes_are_scopes_and_gpu_passes_have_their_own_track() {
    let folder = Folder::new();
    let line = "view --clip Run --headless --frames 3 --size 32x32 --capture c.puffin --report r.json";
    // A device with no timestamp queries has no track, and reports null.
    if folder.draw(line).is_some() {
        let threads = scopes_by_thread(&read(&folder));
        assert!(
            ["main", "upload mesh", "upload table"].iter().all(|name| threads["main"].contains(*name)),
            "{threads:?}"
        );
        let is_timed = folder.json("r.json")["gpu_ms"]["main"].as_f64() > Some(0.0);
        assert_eq!(
            threads.get("GPU").is_some_and(|passes| passes.contains("GPU main")),
            is_timed,
            "{threads:?}"
        );
    }
}

#[test]
fn profile_summarises_a_capture_and_compares_it_with_a_baseline() {
    let folder = Folder::new();
    folder.succeed("view --count 1 --clip Run --no-gpu --frames 9 --threads 1 --capture small.puffin");
    folder.succeed("view --count 300 --clip Run --no-gpu --frames 7 --threads 1 --capture c.puffin");
    let summary: Value =
        serde_json::from_str(&folder.succeed("profile c.puffin small.puffin --json")).unwrap();
    assert_eq!(summary["frames"], 7);
    let change =
        summary["changes"].as_array().unwrap().iter().find(|change| change["name"] == "skinning").unwrap();
    assert!(change["median_ms"].as_f64() > Some(0.0) && change["percent"].is_number(), "{change}");
    assert!(folder.succeed("profile c.puffin").contains("pose_sampling"));

    let whole = std::fs::read(folder.path("c.puffin")).unwrap();
    std::fs::write(folder.path("c.puffin"), &whole[..whole.len() - 9]).unwrap();
    assert_fails(&folder.run("profile c.puffin"), 1, &["c.puffin", "damaged"]);
    assert_fails(&folder.run("profile absent.puffin"), 1, &["absent.puffin"]);
}

#[test]
fn a_running_game_serves_puffin_s_own_client_and_a_port_in_use_is_named() {
    let folder = Folder::new();
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    let line = format!(
        "view --count 600 --clip Run --no-gpu --frames 100000 --threads 3 --profile --profile-port {port}"
    );
    assert_fails(&folder.run(&line), 1, &[&port.to_string(), "--profile-port"]);

    drop(taken);
    let mut game = folder.command(line.split(' ')).stderr(Stdio::piped()).spawn().unwrap();
    let mut messages = BufReader::new(game.stderr.take().unwrap()).lines();
    let (notice, address) = (messages.next().unwrap().unwrap(), format!("127.0.0.1:{port}"));
    let client = notice.ends_with(&address).then(|| puffin_http::Client::new(address));
    let end = Instant::now() + Duration::from_secs(60);
    let has_systems = |client: &puffin_http::Client| {
        scopes_by_thread(&client.frame_view())
            .values()
            .filter(|names| names.contains("skinning chunk"))
            .count()
            >= 2
    };
    while client.as_ref().is_some_and(|client| !has_systems(client)) && Instant::now() < end {
        std::thread::sleep(Duration::from_millis(20));
    }
    let has_arrived = client.as_ref().is_some_and(has_systems);
    game.kill().unwrap();
    game.wait().unwrap();
    assert!(has_arrived, "{notice}");
}

#[test]
fn graph_writes_the_schedule_with_costs_and_the_render_graph_with_skips() {
    let folder = Folder::new();
    if folder.draw("graph --frames 2 -o graphs").is_some() {
        let [schedule, render] = ["schedule", "render"]
            .map(|name| std::fs::read_to_string(folder.path(&format!("graphs/{name}.dot"))).unwrap());
        assert!(
            ["digraph", "pose_sampling", "µs", "crimson"].iter().all(|word| schedule.contains(word)),
            "{schedule}"
        );
        assert!(["digraph", "bloom", "skipped"].iter().all(|word| render.contains(word)), "{render}");
    }
    assert_fails(&folder.run("graph graphs"), 1, &["graphs", "Cargo.toml"]);
}

#[test]
#[cfg(unix)]
fn graph_runs_a_game_s_package_through_cargo() {
    use std::os::unix::fs::PermissionsExt;

    // Stands in for cargo and a game: notes what it was asked, and hands the game's flags to the viewer.
    let script = "#!/bin/sh\necho \"$*\" > asked\nwhile [ \"$1\" != -- ]; do shift; done\nshift\nexec \"$GAME\" view \"$@\"\n";
    let folder = Folder::new();
    std::fs::create_dir(folder.path("game")).unwrap();
    std::fs::write(folder.path("game/Cargo.toml"), "").unwrap();
    std::fs::write(folder.path("cargo"), script).unwrap();
    std::fs::set_permissions(folder.path("cargo"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut graph = folder.command("graph game --example duel --no-gpu --frames 2 -o out".split(' '));
    let printed = succeeded(
        graph.env("PATH", folder.path("")).env("GAME", env!("CARGO_BIN_EXE_becalm")).output().unwrap(),
    );
    assert_eq!(printed.trim(), "out/schedule.dot");
    let asked = std::fs::read_to_string(folder.path("game/asked")).unwrap();
    assert!(asked.starts_with("run --release --example duel -- --no-gpu --frames 2 --graph /"), "{asked}");
}
