//! Clip events and "finished" are sent exactly once.

use std::assert_matches;

use becalm_ecs::prelude::*;
use becalm_profiling::test_data::warnings;
use becalm_systems::prelude::*;

use crate::game::{Game, OUT_OF_SIGHT, TICK};

/// The names of the events of some steps, with `!` for a clip that finishes.
fn hear(game: &mut Game, steps: impl IntoIterator<Item = f64>) -> String {
    let mut heard = String::new();
    for seconds in steps {
        game.step(seconds);
        heard.extend(game.world.events::<ClipEvent>().iter().map(|event| event.name.as_str()));
        heard.extend(game.world.events::<ClipFinished>().iter().map(|_| "!"));
    }
    heard
}

/// `Slide`, with `s` at its start, `m` a quarter of the way, and `e` at its end.
fn marked() -> Animator {
    Animator::playing("Slide")
        .with_event("Slide", 1.0, "e")
        .with_event("Slide", 0.25, "m")
        .with_event("Slide", 0.0, "s")
}

#[test]
fn events_come_once_and_in_order_however_time_is_cut() {
    let cases = [
        (Repeat::Loop, 1.0, "smesmesm"),
        (Repeat::Loop, -1.0, "emesmes"),
        (Repeat::PingPong, 1.0, "smemsm"),
        (Repeat::Once, 1.0, "sme!"),
        (Repeat::Once, -1.0, "ems!"),
    ];
    for (repeat, speed, expected) in cases {
        for (steps, place) in [(1, Vec3::ZERO), (10, OUT_OF_SIGHT), (150, Vec3::ZERO), (7, OUT_OF_SIGHT)] {
            let (mut game, mut animator) = (Game::new(), marked());
            animator.current_mut().unwrap().set_repeat(repeat).set_speed(speed);
            game.spawn(place, animator);
            let heard =
                hear(&mut game, [0.0].into_iter().chain(vec![2.5 / f64::from(steps); steps as usize]));
            assert_eq!(heard, expected, "{repeat:?} at {speed} in {steps} steps");
        }
    }
}

#[test]
fn an_unseen_character_wakes_the_game_for_its_events_and_its_end() {
    let mut game = Game::new();
    game.spawn(OUT_OF_SIGHT, marked().once());
    let mut heard = hear(&mut game, [0.0]);
    let mut times = Vec::new();
    while let Some(wait) = game.deadline() {
        let now = hear(&mut game, [wait]);
        times.extend(now.chars().map(|_| game.world.resource::<Time>().elapsed()));
        heard += &now;
        assert!(game.world.resource::<Time>().frame() < 12);
    }
    assert_eq!(heard, "sme!");
    assert!(
        times.iter().zip([0.0, 0.25, 1.0, 1.0]).all(|(time, due)| (time - due).abs() < 1e-5),
        "{times:?}"
    );
}

#[test]
fn a_seek_skips_events_and_a_clip_that_was_replaced_sends_no_more() {
    let (mut game, crane) = Game::with_crane(marked().once().with_time(0.1));
    game.animator(crane).seek(0.5);
    assert_eq!(hear(&mut game, [TICK, TICK]), "");
    game.animator(crane).crossfade("Left", 0.1);
    assert_eq!(hear(&mut game, [TICK, 5.0]), "");
}

#[test]
fn what_was_passed_before_a_change_is_still_sent() {
    let (mut game, crane) = Game::with_crane(marked().once());
    game.animator(crane).play("Left");
    assert_eq!(hear(&mut game, [2.0, 2.0]), "sme!");
}

#[test]
fn finished_is_not_sent_again_when_the_animator_is_touched() {
    let (mut game, crane) = Game::with_crane(Animator::default());
    game.animator(crane).layer("arms").play("Slide").once();
    assert_eq!(hear(&mut game, [0.0]) + &hear(&mut game, [TICK; 60]), "!");
    let finished = ClipFinished { entity: crane, clip: "Slide".into(), layer: "arms".into() };
    assert_eq!(game.world.events::<ClipFinished>(), [finished]);
    for speed in [2.0, 0.0, 1.0] {
        game.animator(crane).speed = speed;
        assert_eq!(hear(&mut game, [TICK; 2]), "");
    }
}

#[test]
fn a_clip_of_no_length_finishes_at_once() {
    let (mut game, crane) = Game::with_crane(Animator::default().with_event("Instant", 0.0, "s"));
    game.animator(crane).play("Instant").once();
    assert_eq!(hear(&mut game, [TICK; 4]), "!s");
    game.assert_piece(crane, "base", Vec3::Z);
    game.animator(crane).play("Instant");
    assert_eq!((hear(&mut game, [TICK; 4]), game.deadline()), ("s".into(), None));
}

#[test]
fn an_event_past_the_end_warns() {
    let said = warnings(|| _ = Game::with_crane(Animator::default().with_event("Slide", 3.0, "late")));
    assert_matches!(&said[..], [one] if one.contains("event `late` at 3 s is never sent"));
}

#[test]
fn a_clip_that_moves_nothing_still_sends_its_events() {
    let (mut game, _) = Game::with_crane(Animator::playing("Left").once().with_event("Left", 0.5, "m"));
    assert_eq!(hear(&mut game, [TICK; 20]), "");
    assert_eq!(hear(&mut game, [TICK; 20]), "m");
    assert_eq!(hear(&mut game, [TICK; 30]), "!");
}
