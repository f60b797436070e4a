use becalm_ecs::prelude::*;

use crate::game::*;

fn refusal<M>(systems: impl IntoSystems<M>) -> anyhow::Error {
    let error =
        Blueprint::new().init_resource::<Words>().add_system(systems).build().err().expect("it built");
    assert!(error.is::<becalm_ecs::BuildError>());
    error
}

#[test]
fn a_cycle_shows_its_path() {
    let systems =
        (say("outside").after("a"), say("a").before("b"), say("b").before("c"), say("c").before("a"));
    assert_mentions(refusal(systems), &[": a -> b -> c -> a;"]);
    assert_mentions(refusal(say("a").after("a")), &["a -> a"]);
}

#[test]
fn an_unknown_label_is_named() {
    fn never_added() {}
    assert_mentions(refusal(say("a").after("physics")), &["`a`", "`physics`"]);
    assert_mentions(refusal(say("a").before(never_added)), &["`a`", "`never_added`"]);
}

#[test]
fn an_order_against_the_phases_is_refused() {
    let systems =
        (say("draw").in_phase(Phase::Picture).before("play"), say("play").in_phase(Phase::Gameplay));
    assert_mentions(refusal(systems), &["`draw` (the picture phase)", "`play` (the gameplay phase)"]);
}

#[test]
fn a_double_borrow_is_refused_unless_filters_keep_it_apart() {
    fn twice(_: Query<&mut A>, _: Query<(&A, &B)>) {}
    assert_mentions(refusal(twice), &["`twice`", "`A` twice", "`Without`"]);
    assert_mentions(refusal(|_: Query<(&mut A, Option<&A>)>| ()), &["`A` twice"]);
    assert_mentions(refusal(|_: Query<(&mut A, Option<&B>)>, _: Query<&A, Without<B>>| ()), &["`A` twice"]);
    assert_mentions(refusal(|_: Res<Time>, _: ResMut<Time>| ()), &["`Time` twice"]);
    assert_mentions(refusal(|_: EventReader<A>, _: EventWriter<A>| ()), &["`Events<A>` twice"]);
    assert_mentions(refusal(|_: Query<&mut Active>| ()), &["`Active`", "set_active"]);

    let mut game =
        Game::new(Blueprint::new().add_system(|from: Query<(&A, &B)>, mut to: Query<&mut A, Without<B>>| {
            *to.single_mut()? = *from.single()?.0;
            Ok(())
        }));
    let (_, copy) = (game.world.spawn((A(7), B(0))), game.world.spawn((A(0),)));
    assert_eq!(game.frame().world.try_get(copy), Some(&A(7)));
}

#[test]
fn a_missing_resource_or_state_is_named() {
    fn needy(_: Res<A>) {}
    assert_mentions(refusal(needy), &["`needy`", "`A`", "insert_resource"]);
    assert_mentions(refusal(say("a").run_if(in_state(true))), &["`a`", "`State<bool>`"]);
    let error = Blueprint::new().on_enter(true, || ()).build().err().unwrap();
    assert_mentions(error, &["`bool`", "add_state"]);

    let mut app = Blueprint::new();
    app.expect_resource::<A>().add_startup_system(|mut commands: Commands| commands.insert_resource(A(1)));
    let mut game = Game::new(app.add_system(needy));
    assert_eq!(game.frame().world.remove_resource(), Some(A(1)));
    assert_mentions(game.try_step(STEP).unwrap_err(), &["`needy`", "no resource `A`"]);
}

#[test]
fn a_failure_names_its_system_and_the_frame_goes_on() {
    let failures = [
        (|| bail!("boom")).named("culprit"),
        (|| assert_eq!(becalm_ecs::current_system(), None, "boom")).named("culprit"),
        (|_: &mut World| assert!(std::hint::black_box(false), "boom")).named("culprit"),
        (|mut commands: Commands| commands.run(|_| panic!("boom"))).named("culprit"),
        (|parallel: Parallel| parallel.for_each_range(99, 1, |range| assert!(range.end < 99, "boom")))
            .named("culprit"),
    ];
    for (failure, count) in failures.into_iter().zip([1, 4].into_iter().cycle().skip(1)) {
        let mut app = Blueprint::new();
        app.add_system((|| (), failure, say("next")))
            .add_system((|| bail!("later")).in_phase(Phase::Picture));
        let mut game = Game::on(Threads::new(count).eager(), &mut app);
        for _ in 0..5 {
            assert_mentions(game.try_step(STEP).unwrap_err(), &["system `culprit`", "boom"]);
            assert_eq!((game.said().as_str(), becalm_ecs::current_system()), ("next", None));
        }
    }
}

#[test]
#[should_panic(expected = "only on the world that was built with it")]
fn a_schedule_refuses_another_world() {
    Game::new(&mut Blueprint::new()).schedule.run(&mut World::new(), &Threads::single()).unwrap();
}
