//! A small tower defence. Tap a pad to build on it, and hold the keep for ten waves.
//!
//! The title screen shows a battle of 80 enemies, in under 60 draws. The level is `assets/meadow.gltf`, and an edit
//! to it restarts the running game. With `--param scores=URL`, or `#scores=URL` in a page, the player can post a score.
//!
//! To make it your own, copy this folder's files to the `src/` of a game from `becalm new`, and the level to its `assets/`.
//!
//! The rules run in fixed steps, so a fight ends the same at any frame rate. They report what happens as
//! [`spectacle::Moment`]s, which become particles and sound.

mod creatures;
mod defence;
mod enemies;
mod field;
mod interface;
mod menus;
mod parade;
mod scenery;
mod scores;
mod shots;
mod spectacle;
#[cfg(test)]
mod tests;
mod turret;
mod waves;

use becalm::prelude::*;

/// Seconds in a step of the rules.
const STEP: f32 = 1.0 / 30.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Screen {
    Loading,
    Title,
    Playing,
    Over,
}

/// What the player has.
#[derive(Clone, Debug, Default, PartialEq)]
struct Ledger {
    gold: u32,
    lives: u32,
    score: u32,
}

/// Marks what a new game clears away.
struct Transient;

fn main() -> Result<()> {
    App::new("Battle").add_plugin(game).run()
}

fn game(app: &mut App) {
    app.world_mut().resource_mut::<Time>().set_fixed_step(STEP.into());
    let rules = (
        waves::send_waves.run_if(in_state(Screen::Playing)),
        enemies::march,
        enemies::detonate,
        defence::fire,
        shots::fly,
        enemies::bury,
        waves::judge.run_if(in_state(Screen::Playing)),
    );
    let is_fighting = |screen: Res<State<Screen>>| matches!(screen.get(), Screen::Title | Screen::Playing);
    app.add_state(Screen::Loading)
        .init_resource::<Ledger>()
        .init_resource::<waves::Campaign>()
        .on_enter(Screen::Title, (reset, parade::begin).chain())
        .on_enter(Screen::Playing, reset)
        .add_fixed_system(rules.chain().run_if(is_fighting))
        .add_system(parade::keep_it_going.run_if(in_state(Screen::Title)))
        .add_plugin(field::plugin)
        .add_plugin(interface::plugin)
        .add_plugin(menus::plugin)
        .add_plugin(scores::plugin)
        .add_plugin(enemies::plugin)
        .add_plugin(defence::plugin)
        .add_plugin(spectacle::plugin);
}

fn reset(
    field: Res<field::Field>,
    (mut ledger, mut campaign, mut time): (ResMut<Ledger>, ResMut<waves::Campaign>, ResMut<Time>),
    leftovers: Query<Entity, With<Transient>>,
    mut commands: Commands,
) {
    leftovers.iter().for_each(|entity| commands.despawn(entity));
    *ledger = Ledger { gold: field.rules.gold, lives: field.rules.lives, score: 0 };
    *campaign = waves::Campaign::default();
    time.set_scale(1.0);
    time.resume();
}
