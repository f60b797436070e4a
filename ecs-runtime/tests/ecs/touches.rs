use becalm_ecs::prelude::*;

use crate::game::*;

type Seen = (Entity, Vec<&'static str>);

fn watch(touched: Touched<A>, mut log: ResMut<Log<Seen>>) {
    log.0.extend(touched.iter().map(|entity| (entity, touched.by(entity).collect())));
}

fn watched(app: &mut Blueprint) -> Game {
    Game::new(app.init_resource::<Log<Seen>>().add_system(watch.in_phase(Phase::Picture)))
}

fn touched(game: &mut Game) -> Vec<Entity> {
    game.frame().take::<Seen>().into_iter().map(|(entity, _)| entity).collect()
}

#[test]
fn every_way_to_change_a_component_is_logged() {
    let ways: [fn(&mut World, Entity); 10] = [
        |world, e| world.get_mut::<A>(e).unwrap().0 = 1,
        |world, e| world.insert(e, (A(1),)).unwrap(),
        |world, e| assert_eq!(world.remove::<A>(e).unwrap(), A(0)),
        |world, e| world.despawn(e).unwrap(),
        |world, e| world.set_field(e, "A", "value", 1).unwrap(),
        |world, _| world.query::<(&mut A, &B)>().iter_mut().for_each(drop),
        |world, e| world.run(|mut all: Query<&mut A>| all.get_mut(e).unwrap().0 = 1).unwrap(),
        |world, _| world.run(|mut all: Query<&mut A, With<B>>| all.single_mut().unwrap().0 = 1).unwrap(),
        |world, _| world.run(|mut all: Query<&mut A, With<B>>| all.par_for_each(|a| a.0 = 1)).unwrap(),
        |world, e| world.run(|mut commands: Commands| commands.insert(e, (A(1),))).unwrap(),
    ];
    for (number, way) in ways.into_iter().enumerate() {
        let mut game = watched(Blueprint::new().register_field("value", |a: &A| a.0, |a, value| a.0 = value));
        let both = [game.world.spawn((A(0),)), game.world.spawn((A(0), B(0)))];
        assert_eq!(touched(&mut game), both);
        way(&mut game.world, both[1]);
        assert_eq!(touched(&mut game), [both[1]], "way {number}");
        assert_eq!(touched(&mut game), []);
    }
}

#[test]
fn only_what_was_lent_mutably_is_touched() -> Result<()> {
    let mut game = watched(&mut Blueprint::new());
    let all: Vec<_> = (0..10).map(|i| game.world.spawn((A(i),))).collect();
    game.world.spawn((B(0),));
    game.frame().take::<Seen>();
    game.world.run(|mut query: Query<Option<&mut A>>| {
        assert_eq!(query.iter().count() + query.find(all[9]).into_iter().count(), 12);
        query.find_mut(all[7]);
        query.iter_mut().take(2).for_each(drop);
        drop(query.iter_mut());
        query.find_mut(all[7]);
    })?;
    assert_eq!(touched(&mut game), [all[7], all[0], all[1]]);
    game.world.query::<Option<&mut A>>().iter_mut().for_each(drop);
    assert_eq!(touched(&mut game), all);
    Ok(())
}

#[test]
fn a_touch_names_its_systems() {
    fn bob(mut all: Query<&mut A>) {
        all.iter_mut().for_each(drop);
    }
    fn reset(all: Query<Entity, With<A>>, mut commands: Commands) {
        all.iter().for_each(|entity| commands.insert(entity, (A(0),)));
    }
    let mut game = watched(Blueprint::new().add_system((bob, reset)));
    let logo = game.world.spawn((A(0),));
    assert_eq!(game.frame().take::<Seen>(), [(logo, vec!["the host", "bob", "reset"])]);
    assert_eq!(game.frame().take::<Seen>(), [(logo, vec!["bob", "reset"])]);
}

#[test]
fn a_reader_that_sleeps_misses_nothing_and_holds_little() -> Result<()> {
    let is_awake = |flag: Res<bool>| *flag;
    let mut app = Blueprint::new();
    let first = app.world_mut().spawn((A(0),));
    let mut game =
        Game::new(app.insert_resource(true).init_resource::<Log<Seen>>().add_system(watch.run_if(is_awake)));
    assert_eq!(touched(&mut game), [first]);
    game.world.insert_resource(false);
    let mut latest = first;
    for _ in 0..100 {
        game.world.despawn(latest)?;
        latest = game.world.spawn((A(0),));
        game.frame();
    }
    game.world.insert_resource(true);
    assert_eq!(game.frame().take::<Seen>(), [(first, vec!["the host"]), (latest, vec!["the host"])]);
    Ok(())
}

#[test]
fn added_changed_and_removed_look_back_to_the_last_run() -> Result<()> {
    fn report(
        added: Query<Entity, Added<A>>,
        mut changed: Query<(Entity, &mut A), Changed<A>>,
        removed: Removed<A>,
        mut log: ResMut<Log<[Vec<Entity>; 3]>>,
    ) {
        let written: Vec<_> = changed.iter_mut().map(|(entity, _)| entity).collect();
        assert!(written.iter().all(|&entity| added.contains(entity) == added.iter().any(|e| e == entity)));
        log.0.push([added.iter().collect(), written, removed.iter().collect()]);
    }
    let mut game = Game::new(Blueprint::new().init_resource::<Log<[Vec<Entity>; 3]>>().add_system(report));
    let [a, b, c, d] = [0; 4].map(|value| game.world.spawn((A(value),)));
    let next = |game: &mut Game| game.frame().take::<[Vec<Entity>; 3]>().remove(0);
    assert_eq!(next(&mut game), [vec![a, b, c, d], vec![a, b, c, d], vec![]]);
    assert_eq!(next(&mut game), [[]; 3].map(Vec::from), "its own writes do not count");
    game.world.insert(a, (A(1),))?;
    game.world.remove::<A>(b)?;
    game.world.despawn(c)?;
    game.world.remove::<A>(d)?;
    game.world.insert(d, (A(1),))?;
    assert_eq!(next(&mut game), [vec![d], vec![a, d], vec![b, c]]);
    Ok(())
}

#[test]
fn a_resource_is_touched_only_by_using_it_mutably() {
    fn sometimes(time: Res<Time>, mut value: ResMut<A>) {
        assert_eq!(value.is_touched(), time.frame() == 1);
        if value.0 == 0 && time.frame() == 3 {
            value.0 = 1;
        }
    }
    fn report(value: Res<A>, mut log: ResMut<Words>) {
        assert_eq!(value.is_touched(), value.touched_by().count() > 0);
        log.0.extend(value.touched_by());
    }
    let mut game = Game::new(Blueprint::new().insert_resource(A(0)).add_system((sometimes, report)));
    assert_eq!([(); 4].map(|()| game.frame().said()), ["the host", "", "sometimes", ""]);
}
