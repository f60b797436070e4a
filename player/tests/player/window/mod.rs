//! A real window on a virtual display, driven with real input.

mod compositor;
mod desktop;
mod minimised;
mod process;

use std::time::{Duration, Instant};

use becalm::prelude::*;
use becalm::systems::frame::Frame;
use serde::{Deserialize, Serialize};

use self::desktop::Desktop;
use self::process::say;
use crate::scene::{Blackout, cube, is_red};

/// The cube in a window of 160×120, which Escape closes.
fn game(options: Options) -> App {
    let mut app = cube();
    app.set_options(Options { size: Some([160, 120]), threads: Some(3), ..options });
    app.add_system(|input: Res<Input>, mut outbox: ResMut<Outbox>| {
        if input.pressed(Key::Escape) {
            outbox.exit();
        }
    });
    app
}

fn is_blue([red, _, blue, _]: [u8; 4]) -> bool {
    blue > 200 && red < 100
}

fn narrate_input(input: Res<Input>, mut pastes: EventReader<Pasted>, mut outbox: ResMut<Outbox>) {
    input.keystrokes().iter().for_each(|key| say(format!("key {key:?}")));
    input.text().chars().for_each(|letter| say(format!("typed {letter}")));
    input.shortcut_text().chars().for_each(|letter| say(format!("shortcut {letter}")));
    input.taps().iter().for_each(|tap| say(format!("tap {:?} {}", tap.button, tap.position)));
    for drag in input.drags().iter().filter(|drag| drag.ended) {
        say(format!("drag {} {}", drag.start, drag.position));
    }
    if input.wheel() != Vec2::ZERO {
        say(format!("wheel {}", input.wheel().y.signum()));
    }
    if input.released(Key::G) {
        say("released G");
    }
    if input.pressed(Key::C) {
        outbox.copy("crown ♛");
    }
    pastes.read().for_each(|pasted| say(format!("pasted {}", pasted.0)));
}

#[test]
fn keys_the_mouse_and_the_clipboard_reach_systems() {
    let Some(desktop) = Desktop::play(|_| {
        let mut app = game(Options::default());
        app.add_system(narrate_input).add_system(|mut hud: ResMut<Hud>| {
            hud.screen("Bar").padding(0.0).show(|ui| {
                if ui.button("Go").size(50.0, 44.0).clicked() {
                    say("tap on the button");
                }
            });
        });
        app
    }) else {
        return;
    };
    desktop.see(80, 60, is_red);
    desktop.xdotool("key shift+q");
    assert_eq!([desktop.hear("key"), desktop.hear("key"), desktop.hear("typed")], ["ShiftLeft", "Q", "Q"]);
    desktop.xdotool("key c");
    desktop.hear("typed c");
    desktop.xdotool("key ctrl+z");
    assert_eq!(desktop.hear("shortcut"), "z");
    desktop.xdotool("key ctrl+v");
    assert_eq!(desktop.hear("pasted"), "crown ♛");

    desktop.xdotool("mousemove 20 20 click 1");
    assert_eq!(desktop.hear("tap"), "on the button");
    desktop.xdotool("mousemove 100 70 click 3");
    assert_eq!(desktop.hear("tap"), "Right [100, 70]");
    desktop.xdotool("mousedown 1 mousemove 120 90 mousemove 300 200 mouseup 1");
    assert_eq!(desktop.hear("drag"), "[100, 70] [300, 200]");
    desktop.xdotool("mousemove 100 70 click 5");
    assert_eq!(desktop.hear("wheel"), "1");

    desktop.xdotool("keydown g");
    desktop.hear("key G");
    desktop.on_window("windowunmap");
    desktop.hear("released G");
}

#[test]
fn a_still_scene_rests_with_no_worker_woken_and_keeps_its_picture() {
    let Some(mut desktop) = Desktop::play(|folder| {
        let mut app = game(Options { report: Some(folder.join("report.json")), ..Options::default() });
        app.add_system(|time: Res<Time>, frame: Res<Frame>| {
            say(format!("frame {} {}", frame.version, time.real_elapsed()))
        });
        app
    }) else {
        return;
    };
    let frame = || {
        let line = desktop.hear("frame");
        line.split_once(' ')
            .map(|(version, time)| (version.to_owned(), time.parse::<f64>().unwrap()))
            .unwrap()
    };
    // A loaded machine can only stretch the gaps, so twelve long ones in a row always come.
    let rest = || {
        let (mut last, mut long_gaps, mut wakes) = (frame(), 0, Vec::new());
        for _ in 0..600 {
            let next = frame();
            let is_idle = next.0 == last.0 && next.1 - last.1 >= 0.0999;
            (long_gaps, last) = (if is_idle { long_gaps + 1 } else { 0 }, next);
            match long_gaps {
                2 => wakes = desktop.sleeps("becalm-pool"),
                12 => return (last.0, wakes),
                _ => {}
            }
        }
        panic!("the game never rested");
    };
    desktop.see(80, 60, is_red);
    let (version, wakes) = rest();
    assert_eq!((wakes.len(), desktop.sleeps("becalm-pool")), (2, wakes));

    // A tick waits for its timer, and for the X server's answer. Load can only make them fewer.
    let (start, before) = (Instant::now(), desktop.sleeps("").iter().sum::<u64>());
    std::thread::sleep(Duration::from_secs(1));
    let sleeps = desktop.sleeps("").iter().sum::<u64>() - before;
    assert!(sleeps as f64 <= 30.0 * start.elapsed().as_secs_f64(), "its threads woke {sleeps} times");

    desktop.on_window("windowunmap --sync");
    desktop.see(80, 60, |pixel| !is_red(pixel));
    desktop.on_window("windowmap --sync");
    desktop.see(80, 60, is_red);
    desktop.xdotool("mousemove 10 10 mousemove 90 70");
    assert_eq!(rest().0, version);

    desktop.on_window("windowfocus --sync");
    desktop.xdotool("key Escape");
    desktop.wait_for_exit();
    let report = std::fs::read(desktop.folder().join("report.json")).unwrap();
    let report: serde_json::Value = serde_json::from_slice(&report).unwrap();
    assert!(report["frames"]["drawn"] == 1 && report["upload_bytes"] == 0, "{report}");
    assert!(report["idle_ticks"].as_u64() >= Some(10), "{report}");
}

#[test]
fn the_picture_follows_a_resize() {
    let Some(desktop) = Desktop::play(|_| game(Options::default())) else { return };
    desktop.see(80, 60, is_red);
    desktop.on_window("windowsize 360 120");
    desktop.see(180, 60, is_red);
    desktop.see(80, 60, is_blue);
    desktop.see(355, 115, is_blue);
}

#[test]
fn the_window_recovers_from_a_lost_gpu_with_the_game_s_state() {
    fn break_the_gpu(input: Res<Input>, mut slots: ResMut<NodeSlots>, mut sky: ResMut<Sky>) {
        slots.clear("blackout");
        if input.pressed(Key::X) {
            slots.set("blackout", &[1_u8]);
            *sky = Sky::Flat(Color::hex(0x00ff00));
        }
    }
    let Some(desktop) = Desktop::play(|_| {
        let mut app = game(Options::default());
        app.add_system(break_the_gpu).add_node(|| Blackout(|resident| resident.gpu().device.destroy()));
        app
    }) else {
        return;
    };
    desktop.see(5, 5, is_blue);
    desktop.xdotool("key x");
    desktop.see(5, 5, |[_, green, blue, _]| green > 200 && blue < 100);
    desktop.see(80, 60, is_red);
}

#[test]
fn an_edited_file_reloads_in_a_sleeping_game() {
    let Some(desktop) = Desktop::play(|folder| {
        std::fs::write(folder.join("motto.txt"), "rest").unwrap();
        let mut app = game(Options::default());
        let motto = app.world_mut().resource_mut::<Assets>().load::<String>("motto.txt");
        let mut said = None;
        app.insert_resource(Rest::Deadlines).set_assets_folder(folder).add_system(
            move |assets: Res<Assets>| {
                if let Some(motto) =
                    assets.get(&motto).filter(|&motto| said.replace(motto.clone()).as_ref() != Some(motto))
                {
                    say(format!("motto {motto}"));
                }
            },
        );
        app
    }) else {
        return;
    };
    assert_eq!(desktop.hear("motto"), "rest");
    std::fs::write(desktop.folder().join("motto.txt"), "sail").unwrap();
    desktop.hear("motto sail");
    // As editors save.
    std::fs::write(desktop.folder().join("draft"), "moor").unwrap();
    std::fs::rename(desktop.folder().join("draft"), desktop.folder().join("motto.txt")).unwrap();
    desktop.hear("motto moor");
}

#[test]
fn a_game_can_save_as_it_closes() {
    #[derive(Serialize, Deserialize)]
    struct Farewell(String);
    impl Save for Farewell {
        const NAME: &str = "farewell";
    }
    let Some(mut desktop) = Desktop::play(|_| {
        let mut app = game(Options::default());
        app.add_system(|mut events: EventReader<Lifecycle>, mut saves: ResMut<Saves>| {
            if events.read().any(|event| *event == Lifecycle::Hidden) {
                saves.store(&Farewell("fair winds".into()));
            }
        });
        app
    }) else {
        return;
    };
    desktop.xdotool("key Escape");
    desktop.wait_for_exit();
    let saved = std::fs::read_to_string(desktop.folder().join("test/saves/farewell.json")).unwrap();
    assert!(saved.contains("fair winds"));
}
