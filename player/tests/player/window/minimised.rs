//! A window that a window manager has minimised, or that a compositor is not showing.

use std::time::Duration;

use becalm::prelude::*;
use becalm::render::graph::{Declaration, Recorder};
use becalm::render::{Node, Resident};
use becalm::systems::frame::Frame;

use super::compositor::Compositor;
use super::desktop::Desktop;
use super::process::{Running, say};
use super::{game, is_blue};
use crate::scene::spin;

/// A node that does nothing but say whenever a picture is begun.
struct Witness;

impl Node for Witness {
    fn name(&self) -> &str {
        "witness"
    }

    fn declare(&self, _: &Frame, _: &Resident, _: &mut Declaration) {
        say("saw a picture");
    }

    fn run(&mut self, _: &Frame, _: &mut Resident, _: &mut Recorder) {}
}

/// The event that gives a hidden game frames to run.
struct Knock;

/// While hidden, gives every frame another sky, each of them green.
fn meddle_while_hidden(
    mut lifecycle: EventReader<Lifecycle>,
    (platform, time, jobs): (Res<Platform>, Res<Time>, Jobs),
    mut sky: ResMut<Sky>,
) {
    lifecycle.read().for_each(|event| say(format!("is {event:?}")));
    if platform.hidden {
        say(format!("saw time {}", time.elapsed()));
        *sky = Sky::Flat(Color::linear((time.frame() % 16) as f32 / 256.0, 1.0, 0.0));
        jobs.spawn(|| {
            std::thread::sleep(Duration::from_millis(10));
            Knock
        });
    }
}

/// A game that is awake, or else asleep.
fn watched_game(is_awake: bool) -> App {
    let mut app = game(Options::default());
    app.insert_resource(Rest::Deadlines).add_node(|| Witness).add_system(meddle_while_hidden);
    let mut lull = Timer::once(2.0);
    app.add_system(spin.run_if(move || is_awake)).add_system(move |time: Res<Time>| {
        if lull.tick(&time) {
            say("has waited");
        }
    });
    app
}

/// Waits for the game to hide, and checks that its frames then draw nothing and have the same time.
fn assert_hides(game: &Running) {
    game.hear("is Hidden");
    let first = game.hear("saw");
    assert!(first.starts_with("time"), "a hidden window saw {first}");
    for _ in 0..20 {
        assert_eq!(game.hear("saw"), first);
    }
}

fn minimise(is_awake: bool) {
    let Some(desktop) = Desktop::play_managed(|_| watched_game(is_awake)) else { return };
    desktop.hear("has waited");
    desktop.see(10, 60, is_blue);
    for _ in 0..2 {
        desktop.on_window("windowminimize --sync");
        assert_hides(&desktop);
        desktop.on_window("windowactivate --sync");
        desktop.hear("is Shown");
        desktop.hear("saw a picture");
        desktop.see(10, 60, |[_, green, blue, _]| green > 200 && blue < 100);
    }
}

#[test]
fn a_moving_scene_draws_nothing_and_stops_its_clock_until_it_is_restored() {
    minimise(true);
}

#[test]
fn a_sleeping_game_draws_none_of_its_changes_until_it_is_restored() {
    minimise(false);
}

#[test]
fn on_wayland_a_window_on_another_workspace_draws_nothing_and_stops_its_clock() {
    let Some(compositor) = Compositor::play(|_| watched_game(true)) else { return };
    compositor.game.hear("has waited");
    for _ in 0..2 {
        compositor.show_workspace("2");
        assert_hides(&compositor.game);
        compositor.show_workspace("1");
        compositor.game.hear("is Shown");
        (0..10).for_each(|_| drop(compositor.game.hear("saw a picture")));
    }
}
