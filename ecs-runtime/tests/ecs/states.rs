use becalm_ecs::prelude::*;

use crate::game::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Screen {
    Title,
    Board,
}
use Screen::*;

fn screens() -> Blueprint {
    let mut app = Blueprint::new();
    app.add_state(Title).add_startup_system(say("start"));
    app.on_enter(Title, say("+title")).on_exit(Title, say("-title")).on_enter(Board, say("+board"));
    app.add_system((say("title").run_if(in_state(Title)), say("board").run_if(in_state(Board))));
    app
}

#[test]
fn states_are_left_and_entered_once() {
    let mut game = Game::new(&mut screens());
    assert_eq!(game.frame().said(), "start +title title");
    for expected in ["-title +board board", "board"] {
        game.world.resource_mut::<NextState<Screen>>().set(Board);
        assert_eq!(game.frame().said(), expected);
    }
    game.world.resource_mut::<NextState<Screen>>().reenter();
    assert_eq!(game.frame().said(), "+board board");
}

#[test]
fn a_change_in_gameplay_shows_in_the_same_picture_and_asks_for_a_frame() -> Result<()> {
    let mut app = screens();
    let logo = app.world_mut().spawn((DespawnOnExit(Title),));
    let letter = app.world_mut().spawn_child(logo, (DespawnOnExit(Title),))?;
    let board = app.world_mut().spawn((DespawnOnExit(Board),));
    app.on_exit(Title, move |world: &mut World| assert!(world.contains(letter)));
    app.add_system((
        |mut next: ResMut<NextState<Screen>>| next.set(Board),
        say("draw").in_phase(Phase::Picture),
    ));
    let mut game = Game::new(&mut app);
    assert_eq!(game.frame().said(), "start +title title -title +board draw");
    assert_eq!(game.world.iter::<Entity>().collect::<Vec<_>>(), [board]);
    assert_eq!((game.wake().deadline_in, game.frame().wake().deadline_in), (Some(0.0), None));
    Ok(())
}

#[test]
fn a_change_in_a_fixed_step_holds_for_the_next_step() {
    let end = |mut next: ResMut<NextState<Screen>>| next.set(Board);
    let mut game = Game::new(screens().add_fixed_system((say("step"), end).run_if(in_state(Title))));
    assert_eq!(game.step(5.0 * STEP).said(), "start +title step -title +board board");
}

#[test]
fn a_state_that_never_settles_is_an_error() {
    let mut game = Game::new(screens().on_enter(Title, |mut next: ResMut<NextState<Screen>>| next.reenter()));
    assert_mentions(game.try_step(STEP).unwrap_err(), &["`Screen` never settles"]);
}
