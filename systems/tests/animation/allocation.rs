//! A warm frame allocates nothing, and a character takes little memory.

use becalm_profiling::test_data::{Metered, Tally, shared};
use becalm_systems::asset::read_now;
use becalm_systems::model::source::Source;
use becalm_systems::prelude::*;

use crate::game::{Game, TICK};

#[global_allocator]
static ALLOCATOR: Metered = Metered;

#[test]
fn a_busy_warm_frame_allocates_nothing() {
    let mut game = Game::new();
    let animator =
        Animator::playing("Slide").with_event("Slide", 0.05, "step").with_root_motion(RootMotion::of("base"));
    let cranes: Vec<_> = (0..10).map(|index| game.spawn(Vec3::Y * index as f32, animator.clone())).collect();
    let rider = game.world.spawn((AttachedTo::joint("tip"), ModelRenderer::new(game.crane.clone())));
    game.world.set_parent(rider, cranes[0]).unwrap();
    let round = |game: &mut Game| {
        for frame in 0..24 {
            for &crane in &cranes {
                let animator = game.animator(crane);
                animator.crossfade(["Slide", "Bend", "Lift"][frame / 8], 0.1);
                animator.layer("hand").mask(["hand"]).play("Reach").once().set_speed(10.0);
            }
            game.get::<Pieces>(cranes[1]).piece("arm").set_position(Space::World, Vec3::X * frame as f32);
            game.get::<ModelRenderer>(cranes[2]).enabled = frame % 3 == 0;
            assert!(game.step(TICK));
        }
    };
    (0..3).for_each(|_| round(&mut game));
    let tally = Tally::start();
    round(&mut game);
    assert_eq!(tally.allocations(), 0);
}

#[test]
fn each_added_knight_takes_under_5_kb() {
    let Some(path) = shared("models/Knight/Knight.glb") else { return };
    let source: Source = read_now(path, std::fs::read).unwrap();
    let (mut game, tally) = (Game::new(), Tally::start());
    let knight = game.add(Model::compile(&source).unwrap());
    let compiled = tally.bytes();
    assert!(compiled < 3_500_000, "the meshes and 76 clips take {compiled} bytes");

    let mut bytes_with = |count: usize| {
        for _ in 0..count {
            game.world.spawn((
                Transform::IDENTITY,
                ModelRenderer::new(knight.clone()),
                Animator::playing("Running_A"),
            ));
        }
        game.ticks(2);
        tally.bytes()
    };
    let (few, many) = (bytes_with(10), bytes_with(1000));
    assert!(many - few < 5_000 * 1000, "a knight takes {} bytes", (many - few) / 1000);
}
