//! Reading joints, and riding on them.

use std::assert_matches;

use becalm_ecs::prelude::*;
use becalm_profiling::test_data::warnings;
use becalm_systems::picture::{WorldTransforms, world_transform};
use becalm_systems::prelude::*;

use crate::game::{Game, OUT_OF_SIGHT, TICK, assert_near};

fn attach(game: &mut Game, crane: Entity, joint: &str) -> Entity {
    let rider = game.world.spawn((AttachedTo::joint(joint), Transform::from_xyz(0.0, 1.0, 0.0)));
    game.world.set_parent(rider, Some(crane)).unwrap();
    rider
}

#[test]
fn a_rider_and_a_reader_agree_seen_or_not() {
    for place in [Vec3::X, Vec3::X * 600.0] {
        let mut game = Game::new();
        let crane = game.spawn(place, Animator::playing("Bend").once());
        let rider = attach(&mut game, crane, "tip");
        game.step(0.0);
        assert_near(game.position(rider), place + Vec3::Y * 4.0);
        game.step(1.0);
        assert_eq!(game.counts().1, u32::from(place != Vec3::X));
        assert_near(game.position(rider), place + vec3(-3.0, 1.0, 0.0));
        let tip = game.world.run(move |joints: Joints| joints.position(crane, "tip")).unwrap().unwrap();
        assert_near(tip, place + vec3(-2.0, 1.0, 0.0));
        assert_eq!(game.deadline(), None);

        game.world.remove::<AttachedTo>(rider).unwrap();
        game.step(TICK);
        assert_near(game.position(rider), place + Vec3::Y);
    }
}

#[test]
fn a_rider_on_a_piece_in_world_space_stays_when_the_model_moves() {
    let (mut game, crane) = Game::with_crane(Animator::default());
    let rider = attach(&mut game, crane, "hand");
    game.get::<Pieces>(crane).piece("hand").set_position(Space::World, Vec3::X * 7.0);
    for z in [0.0, 3.0, 5.0] {
        game.get::<Transform>(crane).translation.z = z;
        game.step(TICK);
        assert_near(game.position(rider), vec3(7.0, 1.0, 0.0));
        assert_eq!(game.world.resource::<WorldTransforms>().get(rider), world_transform(&game.world, rider));
    }
}

#[test]
fn an_unseen_rider_on_an_unseen_character_lets_the_game_rest() {
    let mut game = Game::new();
    let crane = game.spawn(OUT_OF_SIGHT, Animator::playing("Bend"));
    let rider = attach(&mut game, crane, "hand");
    game.world.insert(rider, (ModelRenderer::new(game.crane.clone()),)).unwrap();
    game.ticks(2);
    assert_eq!((game.ticks(3), game.deadline()), (0, None));
    game.get::<Transform>(crane).translation = Vec3::ZERO;
    game.get::<ModelRenderer>(crane).enabled = false;
    assert_eq!(game.ticks(3), 3);
    assert!(game.deadline().is_some());
}

#[test]
fn mistakes_name_the_fix() {
    let (mut game, crane) = Game::with_crane(Animator::default());
    attach(&mut game, crane, "foot");
    let said = warnings(|| _ = game.ticks(2));
    assert_matches!(&said[..], [one] if one.contains("no joint `foot`; the model has: arm"));

    let root = game.world.spawn((Name::new("King"),));
    game.world.insert(crane, (Name::new("King_Mesh"),)).unwrap();
    game.world.set_parent(crane, Some(root)).unwrap();
    let error = game.world.run(move |joints: Joints| joints.in_world(root, "hand")).unwrap().unwrap_err();
    assert!(error.to_string().contains("King_Mesh"), "{error}");
}

#[test]
fn the_joints_of_a_loop_out_of_sight_go_on_moving() {
    let mut game = Game::new();
    let crane = game.spawn(OUT_OF_SIGHT, Animator::playing("Slide"));
    game.step(0.0);
    assert_eq!(game.ticks(90), 0);
    assert_near(game.joint(crane, "base").translation.into(), Vec3::X * 0.5);
}
