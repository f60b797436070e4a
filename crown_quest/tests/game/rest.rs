use becalm::prelude::*;
use becalm::{Activity, Harness};

use crate::player::{Player, game};

/// How many characters are on screen, and how many are skipped.
fn court(game: &Harness) -> (u32, u32) {
    let skinned = game.report().skinned;
    (skinned.drawn + skinned.held, skinned.skipped)
}

#[test]
fn the_title_slows_to_its_pose_rate_and_then_stops() {
    let mut game = game();
    assert!(game.wait(4.0).run_for(1.0).unwrap().drawn >= 59);
    let Activity { drawn, skipped, .. } = game.wait(1.3).run_for(1.0).unwrap();
    assert_eq!((drawn, skipped, court(&game)), (30, 30, (1, 19)));
    assert!(game.hud().shows("Presenting the King"));
    let drawn = game.run_for(10.0).unwrap().drawn;
    assert!((300..=305).contains(&drawn), "taking turns costs a frame a cue at most, not {drawn}");
    assert!(!game.hud().shows("Presenting the King"));
    assert_eq!(game.wait(33.9).run_for(10.0).unwrap().drawn, 0);
}

#[test]
fn an_idle_board_ticks_only_for_its_clock_and_its_card() {
    let mut game = game();
    game.wait(0.2).choose("Level 1").wait(2.0);
    let before = game.hud().texts().join(" ");
    let Activity { drawn, animation_frames, ticks, .. } = game.run_for(7.0).unwrap();
    assert_eq!((drawn, animation_frames, court(&game)), (0, 0, (0, 20)));
    assert!((7..=14).contains(&ticks), "{ticks} ticks");
    let after = game.hud().texts().join(" ");
    assert!(
        before.contains("0:02")
            && before.contains("each row")
            && after.contains("0:09")
            && after.contains("touch"),
        "{before}\n{after}"
    );

    let cell = game.solution().iter().next().unwrap();
    assert!(game.crown(cell).run_for(0.3).unwrap().drawn >= 17);
    assert_eq!(game.wait(1.5).run_for(3.0).unwrap().drawn, 0);
}

#[test]
fn the_result_has_one_dancer_and_ends_still() {
    let mut game = game();
    game.wait(0.2).choose("Level 1").win().wait(6.0);
    assert_eq!((game.report().skinned.drawn, court(&game)), (1, (1, 19)));
    assert!(
        game.report().awake_now.iter().all(|cause| cause.contains("the King")),
        "{:?}",
        game.report().awake_now
    );
    assert_eq!(game.wait(35.0).run_for(5.0).unwrap().drawn, 0);
}

#[test]
fn with_reduced_motion_nothing_moves() {
    let mut game = game();
    game.world_mut().resource_mut::<Platform>().reduced_motion = true;
    assert_eq!(game.wait(0.3).run_for(3.0).unwrap().drawn, 0);
    let cell = game.choose("Level 1").solution().iter().next().unwrap();
    assert_eq!(game.crown(cell).run_for(1.0).unwrap().drawn, 0);
    assert_eq!(game.win().run_for(3.0).unwrap().drawn, 0);
}

#[test]
fn a_tablets_picture_is_capped() {
    assert_eq!(game().resize([1080.0, 810.0], 2.0).wait(0.1).report().backing, [1632, 1224]);
}
