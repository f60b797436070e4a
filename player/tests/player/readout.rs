use std::assert_matches;

use becalm::host::{HostCommand, HostEvent};
use becalm::prelude::*;
use becalm::{Activity, Harness};

use crate::scene::{cube, resting, spin};

fn show(game: &mut Harness, shown: bool) -> &mut Harness {
    game.world_mut().resource_mut::<Options>().perf = shown;
    game
}

fn row<'a>(game: &'a Harness, name: &str) -> &'a str {
    let texts = game.hud().texts();
    texts[texts.iter().position(|text| *text == name).unwrap() + 1]
}

#[test]
fn it_shows_rates_and_the_cause_and_never_0_for_what_is_not_measured() {
    let mut game = Harness::without_gpu(cube().add_system(spin)).unwrap();
    show(&mut game, true).run_for(2.0).unwrap();
    assert_eq!(row(&game, "frames/s"), "60 drawn, 0 skipped, 0 idle ticks");
    assert!(row(&game, "awake").contains("spin"));
    assert_eq!(row(&game, "backing"), "64×48");
    assert_eq!(row(&game, "GPU ms"), "n/a shadow, n/a main, n/a post");
    assert_eq!([row(&game, "page"), row(&game, "pipelines"), row(&game, "back end")], ["n/a"; 3]);

    game.send(HostEvent::PageBusy(0.0)).run_for(2.0).unwrap();
    assert_eq!(row(&game, "page"), "0.00 ms, 0.0% busy");
    assert!(show(&mut game, false).step().unwrap().hud().texts().is_empty());
}

#[test]
fn showing_it_neither_draws_nor_keeps_the_game_awake() {
    let mut game = resting(&mut cube());
    assert_eq!(show(&mut game, true).run_for(2.0).unwrap().drawn, 0);
    assert_eq!(
        game.run_for(2.0).unwrap(),
        Activity { drawn: 0, skipped: 20, animation_frames: 0, ticks: 20 }
    );
    assert_eq!(row(&game, "frames/s"), "0 drawn, 10 skipped, 10 idle ticks");
}

#[test]
fn it_shows_that_a_game_has_gone_to_sleep_and_then_lets_it() {
    let mut game = Harness::without_gpu(cube().insert_resource(Rest::Deadlines).add_system(spin)).unwrap();
    show(&mut game, true).run_for(1.2).unwrap();
    game.world_mut().resource_mut::<Time>().pause();
    game.run_for(3.0).unwrap();
    assert!(row(&game, "frames/s").starts_with("0 drawn"));
    assert_eq!(game.run_for(60.0).unwrap(), Activity::default());
}

#[test]
fn its_button_asks_the_host_to_save_a_capture() {
    let mut game = resting(&mut cube());
    show(&mut game, true).step().unwrap().click("Save capture").unwrap().step().unwrap();
    assert_matches!(game.take_commands()[..], [HostCommand::SaveCapture]);
}
