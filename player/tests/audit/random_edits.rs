//! Seeded edits of every kind, in any order.

use becalm::Harness;
use becalm::prelude::*;
use becalm::systems::frame::Frame;

use crate::cast::{audited, draw_yonder, full_stage};
use crate::edits::{self, Change, Hand};

/// One change, with the seed of the values that it sets.
struct Move {
    name: &'static str,
    change: Change,
    seed: u64,
    is_repeatable: bool,
}

impl Move {
    fn make(&self, game: &mut Harness) {
        (self.change)(&mut Hand { world: game.world_mut(), dice: Random::new(self.seed) });
    }
}

/// Every kind of edit once, shuffled, with each undoing at most `patience` moves after its edit.
fn round(dice: &mut Random, patience: usize) -> Vec<Move> {
    let mut edits: Vec<_> = edits::all().collect();
    dice.shuffle(&mut edits);
    let mut moves = Vec::new();
    for edit in edits {
        let (name, is_repeatable) = (edit.name, edit.is_repeatable);
        if let Some(change) = edit.undo {
            let at = dice.below(patience.min(moves.len()) + 1);
            moves.insert(at, Move { name, change, seed: dice.u64(), is_repeatable });
        }
        moves.insert(0, Move { name, change: edit.make, seed: dice.u64(), is_repeatable });
    }
    moves
}

/// Runs a frame, and says whether it was drawn.
#[track_caller]
fn step(game: &mut Harness, after: &[Move]) -> bool {
    let drawn = game.report().frames.drawn;
    if let Err(error) = game.step() {
        panic!("after {:?}: {error}", after.iter().map(|made| made.name).collect::<Vec<_>>());
    }
    game.report().frames.drawn > drawn
}

/// Game time stands still here, or whatever moves would redraw the picture and cover for a missed edit.
#[test]
fn no_edit_on_its_own_leaves_a_stale_picture() {
    let Some(mut game) = audited(full_stage().add_system(draw_yonder)) else { return };
    game.world_mut().resource_mut::<Time>().set_scale(8.0);
    game.steps(2).unwrap().world_mut().resource_mut::<Time>().set_scale(1.0);
    game.world_mut().resource_mut::<Time>().pause();
    let moves = round(&mut Random::new(1), 0);
    for (index, made) in moves.chunks(1).enumerate() {
        made[0].make(&mut game);
        step(&mut game, made);
        if index % 20 == 0 {
            game.world_mut().resource_mut::<Time>().resume();
            step(&mut game, &[]);
            game.world_mut().resource_mut::<Time>().pause();
        }
    }
    assert!(game.report().audited > moves.len() as u64);
}

#[test]
fn no_mix_of_edits_and_passing_time_differs_from_the_audit() {
    let Some(mut game) = audited(full_stage().add_system(draw_yonder)) else { return };
    let mut dice = Random::new(2);
    let moves: Vec<_> = (0..2).flat_map(|_| round(&mut dice, 20)).collect();
    let mut waiting = &moves[..];
    while let Some(made) = waiting.split_off(..(1 + dice.below(6)).min(waiting.len().max(1))) {
        made.iter().for_each(|made| made.make(&mut game));
        game.world_mut().resource_mut::<Time>().set_scale(*dice.pick(&[0.0, 1.0, 5.0]).unwrap());
        step(&mut game, made);
    }
    assert!(game.report().audited > moves.len() as u64 / 6);
}

#[test]
fn an_edit_that_is_made_again_draws_nothing() {
    for seed in 0..4 {
        let mut game = Harness::without_gpu(full_stage().add_system(draw_yonder)).unwrap();
        game.world_mut().resource_mut::<Time>().pause();
        for made in round(&mut Random::new(seed), 5).chunks(1) {
            made[0].make(&mut game);
            step(&mut game, made);
            if made[0].is_repeatable {
                made[0].make(&mut game);
            }
            assert!(
                !step(&mut game, made),
                "{} drew again: {:?}",
                made[0].name,
                game.resource::<Awake>().last()
            );
        }
    }
}

#[test]
fn every_edit_wakes_the_systems_that_have_gone_to_sleep() {
    struct IsAsleep(bool);
    let note_sleep = |frame: Res<Frame>, mut is_asleep: ResMut<IsAsleep>| is_asleep.0 = !frame.is_touched();
    let Some(mut game) = audited(full_stage().insert_resource(IsAsleep(false)).add_system(note_sleep)) else {
        return;
    };
    game.steps(2).unwrap().world_mut().resource_mut::<Time>().pause();
    let (moves, mut made_asleep) = (round(&mut Random::new(3), 0), 0);
    for made in moves.chunks(1) {
        game.world_mut().resource_mut::<Options>().audit = false;
        made_asleep += usize::from(game.steps(5).unwrap().resource::<IsAsleep>().0);
        game.world_mut().resource_mut::<Options>().audit = true;
        made[0].make(&mut game);
        step(&mut game, made);
    }
    assert!(
        made_asleep > moves.len() * 9 / 10,
        "only {made_asleep} of {} edits met sleeping systems",
        moves.len()
    );
    assert!(game.report().audited > moves.len() as u64);
}
