//! Moving and hiding pieces by hand.

use std::f32::consts::FRAC_PI_2;

use becalm_profiling::test_data::warnings;
use becalm_systems::frame::Row;
use becalm_systems::prelude::*;

use crate::game::{Game, OUT_OF_SIGHT, TICK, assert_near};

#[test]
fn a_position_is_in_the_space_asked_for_and_takes_descendants_along() {
    let (mut game, crane) = Game::with_crane(Animator::playing("Right"));
    *game.get(crane) = Transform::from_xyz(0.0, 0.0, 4.0).with_scale(Vec3::splat(2.0));
    for (space, arm) in [
        (Space::Parent, vec3(1.0, 6.0, 0.0)),
        (Space::Model, vec3(0.0, 6.0, 0.0)),
        (Space::World, vec3(0.0, 3.0, -2.0)),
    ] {
        game.get::<Pieces>(crane).piece("arm").set_position(space, Vec3::Y * 6.0);
        assert!(game.step(TICK));
        game.assert_piece(crane, "hand", arm + Vec3::Y);
    }
    game.get::<Transform>(crane).translation = Vec3::ZERO;
    game.step(TICK);
    game.assert_piece(crane, "arm", Vec3::Y * 3.0);
    game.get::<Pieces>(crane).piece("arm").reset();
    assert!(game.step(TICK));
    game.assert_piece(crane, "arm", vec3(1.0, 1.0, 0.0));
}

#[test]
fn a_rotation_is_in_the_space_asked_for() {
    let (mut game, crane) = Game::with_crane(Animator::playing("Wheel").once().with_time(1.0));
    *game.get(crane) =
        Transform::from_rotation(Quat::from_rotation_y(FRAC_PI_2)).with_scale(Vec3::splat(3.0));
    for (space, along) in [(Space::Parent, Vec3::Z), (Space::Model, Vec3::NEG_X), (Space::World, Vec3::NEG_Z)]
    {
        game.get::<Pieces>(crane).piece(1).set_rotation(space, Quat::from_rotation_z(FRAC_PI_2) * 2.0);
        game.step(TICK);
        game.assert_piece(crane, "hand", vec3(1.0, 1.0, 0.0) + along);
    }
}

#[test]
fn a_turn_adds_to_the_clip_and_a_name_wins_over_an_index() {
    let (mut game, crane) = Game::with_crane(Animator::playing("Bend").once().with_time(1.0));
    game.get::<Pieces>(crane).piece("arm").set_turn(Quat::from_rotation_z(FRAC_PI_2));
    game.get::<Pieces>(crane).piece(1).set_turn(Quat::from_rotation_x(1.0)).set_scale(Vec3::splat(3.0));
    game.step(TICK);
    game.assert_piece(crane, "hand", Vec3::Y * -2.0);
}

#[test]
fn only_a_changed_piece_is_uploaded_and_the_same_value_is_no_change() {
    let (mut game, crane) = Game::with_crane(Animator::default());
    game.get::<Pieces>(crane).piece("hand");
    assert!(!game.step(TICK));
    for (x, rows) in [(1.0, None), (1.0, Some(0)), (2.0, Some(1))] {
        let version = game.frame().table.version();
        game.get::<Pieces>(crane).piece("hand").set_position(Space::World, Vec3::X * x);
        assert_eq!(game.step(TICK), rows != Some(0));
        let uploaded: usize = game.frame().table.changed_since(version).map(|rows| rows.len()).sum();
        assert!(rows.is_none_or(|rows| rows == uploaded), "{uploaded} rows were uploaded");
    }
    assert_eq!((game.ticks(3), game.deadline()), (0, None));
}

#[test]
fn a_hidden_piece_collapses_and_its_children_stay() {
    let (mut game, crane) = Game::with_crane(Animator::default());
    game.get::<Pieces>(crane).piece("arm").hide();
    assert!(game.step(TICK));
    assert_eq!(game.drawn_pose(crane).unwrap().0[1], Row::default());
    game.assert_piece(crane, "hand", Vec3::Y * 2.0);
    game.get::<Pieces>(crane).piece("arm").show();
    assert!(game.step(TICK));
    game.assert_piece(crane, "arm", Vec3::Y);
}

#[test]
fn a_piece_that_flies_into_view_is_drawn() {
    let mut game = Game::new();
    let crane = game.spawn(OUT_OF_SIGHT, Animator::default());
    game.ticks(1);
    game.get::<Pieces>(crane).piece("hand").set_position(Space::Model, Vec3::Y * 9.0);
    assert!(!game.step(TICK));
    game.get::<Pieces>(crane).piece("hand").set_position(Space::World, Vec3::ZERO);
    assert!(game.step(TICK));
    assert_near(Affine3A::from(game.drawn_pose(crane).unwrap().0[2]).translation.into(), -OUT_OF_SIGHT);
}

#[test]
fn unknown_names_and_bad_numbers_warn_once() {
    let (mut game, crane) = Game::with_crane(Animator::default());
    let said = warnings(|| {
        for _ in 0..2 {
            let pieces = game.get::<Pieces>(crane);
            pieces.piece("foot").hide();
            pieces.piece(usize::MAX).hide();
            pieces.piece("arm").set_position(Space::Model, Vec3::NAN);
            game.get::<Morphs>(crane).set("smile", 1.0);
            assert!(!game.step(TICK));
        }
    });
    let expected = [
        "`arm` is not moved",
        "no joint `foot`; the model has: arm, base, hand, tip",
        "no piece number",
        "has no morph targets",
    ];
    assert!(said.len() == 4 && said.iter().zip(expected).all(|(said, part)| said.contains(part)), "{said:?}");
}
