//! Systems that sleep while nothing that they use is touched.

use becalm_ecs::prelude::*;

use crate::game::{A, B, Game, Words};

/// What a lazy system notes its runs in. Writing it must not keep that awake.
#[derive(Default)]
struct Runs(u32);
struct Order(fn(&mut Hands));

system_param! {
    struct Hands<'w> {
        all: (Query<'w, &'static mut A>, Query<'w, &'static mut B>),
        used: ResMut<'w, A>,
        unused: ResMut<'w, B>,
        time: ResMut<'w, Time>,
        events: (EventWriter<'w, A>, EventWriter<'w, B>),
        commands: Commands<'w>,
    }
}

fn sleeping_game() -> Game {
    let watch =
        |_: (Query<&A>, Option<Res<A>>, EventReader<A>, Res<Time>), mut runs: ResMut<Runs>| runs.0 += 1;
    let obey = |order: Res<Order>, mut hands: Hands| order.0(&mut hands);
    let mut app = Blueprint::new();
    app.insert_resource(A(0)).insert_resource(B(0)).init_resource::<Runs>().world_mut().spawn((A(0), B(0)));
    app.expect_resource::<Order>();
    let mut game = Game::new(
        app.add_system(obey.run_if(|order: Option<Res<Order>>| order.is_some())).add_system(watch.lazy()),
    );
    assert_eq!(runs_in(&mut game, 10), 3);
    game
}

fn runs_in(game: &mut Game, frames: u32) -> u32 {
    let before = game.world.resource::<Runs>().0;
    (0..frames).for_each(|_| _ = game.frame());
    game.world.resource::<Runs>().0 - before
}

#[test]
fn a_system_s_touch_wakes_it_in_the_same_frame_if_it_uses_what_was_touched() {
    let orders: [(fn(&mut Hands), u32); 9] = [
        (|hands| hands.all.0.iter_mut().for_each(drop), 1),
        (|hands| hands.used.0 = 1, 1),
        (|hands| hands.events.0.send(A(1)), 1),
        (|hands| hands.time.set_fixed_step(1.0), 1),
        (|hands| hands.all.0.iter().for_each(drop), 0),
        (|hands| hands.all.1.iter_mut().for_each(drop), 0),
        (|hands| hands.unused.0 = 1, 0),
        (|hands| hands.events.1.send(B(1)), 0),
        // Commands apply as the phase ends.
        (|hands| _ = hands.commands.spawn((A(1),)), 0),
    ];
    for (index, (order, runs)) in orders.into_iter().enumerate() {
        let mut game = sleeping_game();
        game.world.insert_resource(Order(order));
        assert_eq!(runs_in(&mut game, 1), runs, "order {index}");
    }
}

#[test]
fn a_change_through_the_world_wakes_it_for_three_frames() {
    let changes: [fn(&mut World, Entity); 8] = [
        |world, entity| world.get_mut::<A>(entity).unwrap().0 = 1,
        |world, _| world.query::<&mut A>().iter_mut().for_each(drop),
        |world, entity| world.despawn(entity).unwrap(),
        |world, _| _ = world.spawn((A(1),)),
        |world, _| world.resource_mut::<A>().0 = 1,
        |world, _| world.insert_resource(A(1)),
        |world, _| _ = world.remove_resource::<A>(),
        |world, _| world.send(A(1)),
    ];
    for (index, change) in changes.into_iter().enumerate() {
        let mut game = sleeping_game();
        let entity = game.world.iter::<Entity>().next().unwrap();
        change(&mut game.world, entity);
        assert_eq!(runs_in(&mut game, 10), 3, "change {index}");
    }
}

#[test]
fn one_that_follows_the_clock_runs_while_game_time_passes() {
    let follow = |time: Res<Time>, mut runs: ResMut<Runs>| {
        runs.0 += 1;
        time.stir();
    };
    let mut game = Game::new(Blueprint::new().init_resource::<Runs>().add_system(follow.lazy()));
    assert_eq!(runs_in(&mut game, 10), 10);
    assert_eq!(game.wake().deadline_in, None);
    game.world.resource_mut::<Time>().pause();
    assert_eq!(runs_in(&mut game, 10), 3);
    game.world.resource_mut::<Time>().resume();
    assert_eq!(runs_in(&mut game, 10), 10);
}

#[test]
fn one_with_the_whole_world_sleeps_with_its_conditions() {
    let speak = |world: &mut World| world.resource_mut::<Words>().0.push("hi");
    let mut game = Game::new(
        Blueprint::new().insert_resource(A(1)).add_system(speak.run_if(|a: Res<A>| a.0 > 0).lazy()),
    );
    assert_eq!(game.frame().frame().frame().frame().said(), "hi hi hi");
    game.world.resource_mut::<A>().0 = 2;
    assert_eq!(game.frame().said(), "hi");
}

#[test]
fn an_event_that_comes_after_its_sleeping_reader_books_a_frame() {
    let hear = |mut events: EventReader<A>, mut runs: ResMut<Runs>| runs.0 += events.read().count() as u32;
    let send =
        |time: Res<Time>, mut events: EventWriter<A>| events.extend((time.frame() == 10).then_some(A(0)));
    let mut game = Game::new(Blueprint::new().init_resource::<Runs>().add_system((hear.lazy(), send)));
    assert_eq!((runs_in(&mut game, 9), game.wake().deadline_in), (0, None));
    assert_eq!((runs_in(&mut game, 1), game.wake().deadline_in), (0, Some(0.0)));
    assert_eq!((runs_in(&mut game, 1), game.wake().deadline_in), (1, None));
}

#[test]
fn a_timer_in_real_time_fires_while_the_game_is_paused() {
    let mut timer = Timer::once(0.5).in_real_time();
    let ring = move |time: Res<Time>, mut runs: ResMut<Runs>| {
        runs.0 += timer.tick_count(&time);
        time.stir();
    };
    let mut game = Game::new(Blueprint::new().init_resource::<Runs>().add_system(ring.lazy()));
    game.world.resource_mut::<Time>().pause();
    assert_eq!(runs_in(&mut game, 40), 1);
}

#[test]
fn a_query_of_the_world_that_lends_nothing_wakes_nobody() {
    let mut game = sleeping_game();
    assert_eq!(game.world.query::<&mut A>().iter().count(), 1);
    assert_eq!(runs_in(&mut game, 1), 0);
}
