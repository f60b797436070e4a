//! Root motion moves the entity, and not the pose.

use std::assert_matches;

use becalm_profiling::test_data::warnings;
use becalm_systems::prelude::*;

use crate::game::{Game, OUT_OF_SIGHT, assert_near};

fn travelling(clip: &str) -> Animator {
    Animator::playing(clip).with_root_motion(RootMotion::of("base"))
}

#[test]
fn it_crosses_loop_ends_in_the_entitys_own_space() {
    for (steps, speed) in [(1, 1.0), (33, 1.0), (4, -1.0)] {
        let (mut game, crane) = Game::with_crane(travelling("Slide").with_speed(speed));
        *game.get(crane) =
            Transform::from_rotation(Quat::from_rotation_arc(Vec3::X, Vec3::Z)).with_scale(Vec3::splat(2.0));
        (0..steps).for_each(|_| _ = game.step(3.25 / f64::from(steps)));
        assert_near(game.position(crane), Vec3::Z * 6.5 * speed);
        game.assert_piece(crane, "base", Vec3::ZERO);
    }
}

#[test]
fn rising_stays_in_the_pose_unless_asked_for() {
    for (motion, entity_height) in [(RootMotion::of("base"), 0.0), (RootMotion::of("base").vertical(), 1.5)] {
        let (mut game, crane) = Game::with_crane(Animator::playing("Lift").with_root_motion(motion));
        game.step(1.5);
        assert_near(game.position(crane), Vec3::Y * entity_height);
        game.assert_piece(crane, "base", Vec3::Y * (1.5 - entity_height));
    }
}

#[test]
fn a_turning_clip_walks_a_square() {
    for steps in [1, 50] {
        let (mut game, crane) =
            Game::with_crane(Animator::playing("Wheel").with_root_motion(RootMotion::of("base").turning()));
        (0..steps).for_each(|_| _ = game.step(2.5 / f64::from(steps)));
        assert_near(game.position(crane), vec3(0.5, 0.0, -1.0));
        assert_near(game.get::<Transform>(crane).right(), vec3(-1.0, 0.0, 1.0).normalize());
        assert!(game.joint(crane, "base").abs_diff_eq(Affine3A::IDENTITY, 1e-5));
    }
}

#[test]
fn a_crossfade_shares_the_travel_by_weight() {
    for steps in [1, 7, 180] {
        let (mut game, crane) = Game::with_crane(travelling("Slide"));
        game.animator(crane).crossfade("Left", 2.0);
        game.step(0.0);
        (0..steps).for_each(|_| _ = game.step(3.0 / f64::from(steps)));
        assert_near(game.position(crane), Vec3::X);
    }
}

#[test]
fn a_seek_moves_nothing_and_an_unseen_walker_keeps_the_game_ticking() {
    let mut game = Game::new();
    let crane = game.spawn(OUT_OF_SIGHT, travelling("Slide"));
    game.step(0.0);
    game.animator(crane).seek(0.9);
    game.step(0.0);
    assert_eq!(game.position(crane), OUT_OF_SIGHT);
    assert!(game.deadline().is_some());
}

#[test]
fn a_joint_that_no_clip_moves_warns() {
    let mut game = Game::new();
    let model = game.add(Model::from(Shape::cube(1.0)));
    game.spawn_model(&model, Vec3::ZERO, Animator::default().with_root_motion(RootMotion::of(0)));
    let said = warnings(|| _ = game.ticks(2));
    assert_matches!(&said[..], [one] if one.contains("gives no root motion"));
}
