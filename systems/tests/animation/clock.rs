//! Playing, repeating, pausing and seeking, and the beat of the pose rate.

use std::assert_matches;

use becalm_ecs::prelude::*;
use becalm_profiling::test_data::warnings;
use becalm_systems::prelude::*;

use crate::game::{Game, OUT_OF_SIGHT, TICK, crane_builder};

/// Asserts how far along X the crane's base is after each step. In `Slide`, that is the clip's time.
#[track_caller]
fn assert_slides(animator: Animator, steps: &[(f64, f32)]) {
    let (mut game, crane) = Game::with_crane(animator);
    for &(seconds, x) in steps {
        game.step(seconds);
        game.assert_piece(crane, "base", Vec3::X * x);
        assert!((game.clip_time(crane) - x).abs() < 1e-4);
    }
}

#[test]
fn a_clip_loops_plays_once_or_goes_to_and_fro() {
    assert_slides(Animator::playing("Slide"), &[(0.25, 0.25), (1.0, 0.25), (7.5, 0.75)]);
    assert_slides(Animator::playing("Slide").once(), &[(0.25, 0.25), (1.0, 1.0), (7.5, 1.0)]);
    let mut animator = Animator::default();
    animator.play("Slide").ping_pong();
    assert_slides(animator, &[(0.25, 0.25), (1.0, 0.75), (1.0, 0.25)]);
}

#[test]
fn a_negative_speed_plays_backwards_from_the_end() {
    assert_slides(Animator::playing("Slide").with_speed(-2.0), &[(0.1, 0.8), (0.5, 0.8)]);
    assert_slides(
        Animator::playing("Slide").once().with_speed(-1.0),
        &[(0.0, 1.0), (0.25, 0.75), (5.0, 0.0)],
    );
}

#[test]
fn a_change_of_speed_or_repeat_goes_on_from_the_same_place() {
    let (mut game, crane) = Game::with_crane(Animator::playing("Slide"));
    game.step(3.25);
    game.animator(crane).current_mut().unwrap().set_speed(2.0).once();
    game.step(0.0);
    game.step(0.25);
    game.assert_piece(crane, "base", Vec3::X * 0.75);
    game.step(1.0);
    assert!(game.animator(crane).is_finished());
    game.animator(crane).speed = -0.25;
    game.step(0.0);
    game.step(1.0);
    game.assert_piece(crane, "base", Vec3::X * 0.5);
    assert!(game.animator(crane).is_playing("Slide"));
}

#[test]
fn a_clip_begun_after_a_gap_starts_at_its_beginning() {
    let (mut game, crane) = Game::with_crane(Animator::default());
    game.animator(crane).play("Slide");
    game.step(3.3);
    game.assert_piece(crane, "base", Vec3::ZERO);
}

#[test]
fn asking_for_the_playing_clip_again_changes_nothing() {
    let (mut game, crane) = Game::with_crane(Animator::playing("Slide"));
    for _ in 0..3 {
        game.animator(crane).play("Slide");
        game.step(0.25);
    }
    game.assert_piece(crane, "base", Vec3::X * 0.75);
    game.animator(crane).play("Slide").restart().once();
    game.step(0.1);
    game.step(2.0);
    game.animator(crane).play("Slide");
    game.step(0.1);
    game.assert_piece(crane, "base", Vec3::ZERO);
}

#[test]
fn a_paused_animator_rests_and_can_still_seek() {
    let (mut game, crane) = Game::with_crane(Animator::playing("Slide"));
    game.animator(crane).pause();
    game.step(0.5);
    assert_eq!((game.ticks(5), game.deadline(), game.counts()), (0, None, (0, 0, 1)));
    game.animator(crane).seek(0.5);
    assert!(!game.step(TICK), "the same time is no change");
    game.animator(crane).seek(0.2);
    assert!(game.step(TICK));
    game.animator(crane).resume();
    game.step(9.0);
    game.step(0.1);
    game.assert_piece(crane, "base", Vec3::X * 0.3);
}

#[test]
fn a_disabled_animator_holds_the_pose_on_show() {
    for rate in [None, Some(4.0)] {
        let (mut game, crane) = Game::with_crane(Animator::playing("Slide"));
        game.world.insert_resource(PoseRate(rate));
        game.step(0.25);
        game.world.set_field(crane, "Animator", "enabled", false).unwrap();
        assert_eq!((game.ticks(60), game.deadline()), (0, None));
        game.assert_piece(crane, "base", Vec3::X * 0.25);
        game.animator(crane).enabled = true;
        game.step(5.0);
        assert!((game.clip_time(crane) - 0.25 - TICK as f32).abs() < 1e-5);
        assert!(game.ticks(30) > 0);
    }
}

#[test]
fn a_paused_game_draws_nothing_and_a_scaled_one_follows() {
    let (mut game, crane) = Game::with_crane(Animator::playing("Slide"));
    game.world.resource_mut::<Time>().set_scale(0.5);
    game.step(0.5);
    game.assert_piece(crane, "base", Vec3::X * 0.25);
    game.world.resource_mut::<Time>().pause();
    assert_eq!((game.ticks(5), game.deadline()), (0, None));
}

#[test]
fn a_week_later_every_frame_still_moves_evenly() {
    let (mut game, crane) = Game::with_crane(Animator::playing("Slide"));
    game.world.resource_mut::<Time>().set_fixed_step(3600.0);
    game.step(7.0 * 86_400.0);
    for frame in 1..=5 {
        game.step(TICK);
        game.assert_piece(crane, "base", Vec3::X * frame as f32 / 60.0);
    }
}

#[test]
fn twenty_characters_at_30_hz_draw_30_frames_a_second() {
    let mut game = Game::new();
    game.world.insert_resource(PoseRate(Some(30.0)));
    let mut spawn = |index| {
        game.step(0.007);
        game.spawn(Vec3::X * index as f32, Animator::playing("Slide"))
    };
    let cranes: Vec<_> = (0..20).map(&mut spawn).collect();
    game.ticks(4);
    assert_eq!(game.ticks(60), 30);
    let mut drawn = 0;
    for frame in 0..60 {
        game.animator(cranes[0]).speed = 1.0 + frame as f32 / 100.0;
        drawn += game.ticks(1);
        game.assert_fresh(cranes[0]);
    }
    assert_eq!(drawn, 30, "a change of speed waits for the beat");
}

#[test]
fn play_seek_and_a_clips_end_do_not_wait_for_the_beat() {
    let (mut game, crane) = Game::with_crane(Animator::default());
    game.world.insert_resource(PoseRate(Some(0.1)));
    game.animator(crane).play("Slide").once().seek(0.5);
    assert!(game.step(0.1));
    assert!(!game.step(0.1));
    assert!((game.clip_time(crane) - 0.6).abs() < 1e-6, "the clock runs every frame");
    assert!((game.deadline().unwrap() - 0.4).abs() < 1e-5);
    assert!(game.step(game.deadline().unwrap()));
    game.assert_piece(crane, "base", Vec3::X);
    assert_eq!(game.deadline(), None);
}

#[test]
fn only_a_seen_character_books_the_next_beat() {
    let (mut game, crane) = Game::with_crane(Animator::playing("Slide"));
    game.world.insert_resource(PoseRate(Some(4.0)));
    game.step(0.1);
    assert!((game.deadline().unwrap() - 0.15).abs() < 1e-9);
    game.get::<Transform>(crane).translation = OUT_OF_SIGHT;
    game.step(0.01);
    assert_eq!(game.deadline(), None);
}

#[test]
fn mistakes_warn_once_and_change_nothing() {
    let (mut game, crane) = Game::with_crane(Animator::playing("Slide"));
    let said = warnings(|| {
        for _ in 0..3 {
            game.animator(crane).crossfade("Slid", 0.2);
            game.step(0.1);
        }
    });
    assert!(
        matches!(&said[..], [one] if one.contains("`Crane`: there is no clip `Slid`; the model has: Slide,")),
        "{said:?}"
    );
    game.assert_piece(crane, "base", Vec3::X * 0.3);

    game.animator(crane).speed = f32::NAN;
    assert_eq!(warnings(|| _ = game.ticks(3)).len(), 1);
    game.assert_piece(crane, "base", Vec3::X * (0.3 + TICK as f32));
}

#[test]
fn an_animator_above_its_model_warns_and_names_the_child() {
    let mut game = Game::new();
    let root = game.world.spawn((Animator::playing("Slide"),));
    let mesh = game.world.spawn((Name::new("King_Mesh"), ModelRenderer::new(game.crane.clone())));
    game.world.set_parent(mesh, Some(root)).unwrap();
    let said = warnings(|| _ = game.ticks(3));
    assert_matches!(&said[..], [one] if one.contains("King_Mesh"));
}

#[test]
fn a_swapped_model_goes_on_with_the_clip_of_that_name() {
    let (mut game, crane) = Game::with_crane(Animator::playing("Slide"));
    game.step(0.25);
    let mut source = crane_builder().into_source();
    source.clips.reverse();
    game.get::<ModelRenderer>(crane).model = game.add(Model::compile(&source).unwrap());
    game.step(0.25);
    game.assert_piece(crane, "base", Vec3::X * 0.5);
    game.world.remove::<Animator>(crane).unwrap();
    assert!(game.step(TICK));
    game.assert_piece(crane, "base", Vec3::ZERO);
}
