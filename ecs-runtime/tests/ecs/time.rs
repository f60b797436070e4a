use becalm_ecs::prelude::*;

use crate::game::*;

#[track_caller]
fn assert_due_in(game: &Game, seconds: f64) {
    let due = game.wake().deadline_in;
    assert!(due.is_some_and(|due| (due - seconds).abs() < 1e-6), "due in {due:?}, not {seconds}");
}

fn with_timer(mut timer: Timer) -> impl FnMut(Res<Time>, ResMut<Log<u32>>) {
    move |time: Res<Time>, mut log: ResMut<Log<u32>>| log.0.push(timer.tick_count(&time))
}

fn timed(timer: Timer) -> Game {
    Game::new(Blueprint::new().init_resource::<Log<u32>>().add_system(with_timer(timer)))
}

#[test]
fn only_the_delta_of_a_gap_is_clamped() {
    let mut time = Time::default();
    time.advance(3.0);
    assert_eq!((time.delta(), time.elapsed(), time.real_elapsed()), (0.25, 3.0, 3.0));
    time.set_scale(0.5);
    time.advance(0.125);
    assert_eq!((time.delta(), time.elapsed()), (0.0625, 3.0625));
    time.pause();
    time.advance(0.125);
    assert_eq!(
        (time.delta(), time.elapsed(), time.real_delta(), time.real_elapsed()),
        (0.0, 3.0625, 0.125, 3.25)
    );
}

#[test]
fn fixed_steps_are_the_same_however_frames_fall() {
    let steps = |frames: u32| {
        let log =
            |time: Res<Time>, mut log: ResMut<Log<(f32, f64)>>| log.0.push((time.delta(), time.elapsed()));
        let mut game = Game::new(Blueprint::new().init_resource::<Log<(f32, f64)>>().add_fixed_system(log));
        (0..frames).for_each(|_| _ = game.step(10.0 / f64::from(frames)));
        assert!(!game.world.resource::<Time>().is_fixed_step());
        game.take::<(f32, f64)>()
    };
    let smooth = steps(600);
    assert_eq!((smooth.len(), smooth[0]), (600, (STEP as f32, STEP)));
    assert!([1, 100, 1440].into_iter().all(|frames| steps(frames) == smooth));
}

#[test]
fn each_display_frame_has_one_step_a_week_in() {
    let mut game = Game::new(Blueprint::new().add_fixed_system(say("step")));
    game.world.resource_mut::<Time>().set_fixed_step(7.0 * 86_400.0);
    game.step(7.0 * 86_400.0).said();
    game.world.resource_mut::<Time>().set_fixed_step(STEP);
    assert!((0..600).all(|_| game.frame().said() == "step"));
    assert!((game.step(STEP / 4.0).world.resource::<Time>().overstep() - 0.25).abs() < 1e-4);
}

#[test]
fn a_timer_starts_at_its_first_tick_and_books_its_deadline() {
    let mut game = timed(Timer::once(2.0));
    assert_due_in(game.step(100.0), 2.0);
    assert_due_in(game.step(0.5), 1.5);
    assert_eq!(game.step(1.5).step(9.0).take::<u32>(), [0, 0, 1, 0]);
    assert_eq!(game.wake().deadline_in, None);
}

#[test]
fn a_repeating_timer_counts_a_gap_and_keeps_its_beat() {
    let mut game = timed(Timer::repeating(0.1));
    assert_eq!(game.step(0.0).step(0.1).step(0.1).step(0.1).step(0.57).take::<u32>(), [0, 1, 1, 1, 5]);
    assert_due_in(&game, 0.03);
}

#[test]
fn deadlines_follow_scale_and_pause_unless_they_are_real() {
    let (mut game, mut real) = (timed(Timer::once(2.0)), timed(Timer::once(2.0).in_real_time()));
    game.world.resource_mut::<Time>().set_scale(4.0);
    assert_due_in(game.step(0.0), 0.5);
    game.world.resource_mut::<Time>().pause();
    assert_eq!((game.step(5.0).wake().deadline_in, game.take::<u32>()), (None, vec![0, 0]));
    real.world.resource_mut::<Time>().pause();
    assert_due_in(real.step(0.0).step(0.5), 1.5);
    assert_eq!(real.step(1.5).take::<u32>(), [0, 0, 1]);
}

#[test]
fn a_fixed_timer_holds_its_deadline_through_frames_with_no_step() {
    let mut app = Blueprint::new();
    let mut game =
        Game::new(app.init_resource::<Log<u32>>().add_fixed_system(with_timer(Timer::once(2.5 * STEP))));
    assert_due_in(game.frame().step(STEP / 2.0), 2.5 * STEP);
    assert_eq!(game.step(2.5 * STEP).take::<u32>(), [0, 0, 0, 1]);
}

#[test]
fn fixed_systems_keep_a_game_ticking_only_while_they_run() {
    let mut app = Blueprint::new();
    let mut game =
        Game::new(app.insert_resource(false).add_fixed_system(say("fight").run_if(|on: Res<bool>| *on)));
    assert_due_in(game.frame(), 0.25);
    assert_eq!(game.step(0.25).wake().deadline_in, None);
    game.world.insert_resource(true);
    assert_due_in(game.step(0.001), 0.25);
    assert_due_in(game.step(0.25), 0.25);
}

#[test]
fn a_passive_fixed_system_asks_for_no_frame() {
    let mut game = Game::new(Blueprint::new().add_fixed_system(say("note").passive()));
    assert_eq!((game.frame().wake().deadline_in, game.said().as_str()), (None, "note"));
    assert_eq!((game.step(7.0 * 86_400.0).said().as_str(), game.step(0.0).said().as_str()), ("note", ""));
}

#[test]
fn a_spawn_asks_for_one_more_frame_and_a_rewrite_for_none() {
    let system = |all: Query<Entity>, mut commands: Commands| match all.single() {
        Ok(entity) => commands.insert(entity, (A(0),)),
        Err(_) => _ = commands.spawn((A(0),)),
    };
    let mut game = Game::new(Blueprint::new().add_system(system));
    assert_eq!([(); 2].map(|()| game.frame().wake().deadline_in), [Some(0.0), None]);
}

#[test]
fn keep_awake_names_its_system_for_one_frame() {
    fn fidget(time: Res<Time>) {
        if time.frame() == 1 {
            time.keep_awake();
        }
    }
    let mut game = Game::new(Blueprint::new().add_system(fidget));
    assert_eq!([(); 2].map(|()| game.frame().wake().kept_awake_by), [Some("fidget"), None]);
}

#[test]
fn a_new_speed_asks_for_a_frame_and_the_same_speed_for_none() {
    let mut time = Time::default();
    for change in [|time: &mut Time| time.set_scale(2.0), Time::pause, Time::resume] {
        for deadline in [Some(0.0), None] {
            time.advance(STEP);
            change(&mut time);
            assert_eq!(time.wake().deadline_in, deadline);
        }
    }
}

#[test]
fn a_step_that_puts_the_speed_back_neither_leaps_nor_loses_time() {
    let slow = |mut time: ResMut<Time>| time.set_scale(0.01);
    let restore = |mut time: ResMut<Time>| time.set_scale(1.0);
    let stutter = |mut time: ResMut<Time>| {
        time.pause();
        time.resume();
    };
    let (mut slowed, mut stuttering) = (Blueprint::new(), Blueprint::new());
    slowed.add_system(slow.in_phase(Phase::Input)).add_fixed_system(restore);
    stuttering.add_fixed_system(stutter);
    for mut app in [slowed, stuttering] {
        let (mut world, mut schedule) = app.build().unwrap();
        world.resource_mut::<Time>().advance(0.1);
        schedule.run(&mut world, &Threads::single()).unwrap();
        assert!((world.resource::<Time>().elapsed() - 0.1).abs() < 1e-9);
    }
}

#[test]
fn a_system_of_a_phase_can_run_with_the_steps_and_at_their_time() {
    fn play(time: Res<Time>, mut times: ResMut<Log<f64>>, mut words: ResMut<Words>) {
        times.0.push((time.elapsed() / STEP * 2.0).round() / 2.0);
        words.0.push("play");
    }
    let place = |mut words: ResMut<Words>| words.0.push("place");
    let unread = |mut runs: ResMut<u32>| *runs += 1;
    let game_with = |rule| {
        let mut app = Blueprint::new();
        let followers = (place.before_steps_that_read_it(), unread.before_steps_that_read_it());
        app.init_resource::<Log<f64>>().insert_resource(0_u32).add_fixed_system(rule);
        Game::new(app.add_system((play.around_steps(), followers).in_phase(Phase::Picture)))
    };
    let mut game = game_with(say("step"));
    assert_eq!(game.step(2.5 * STEP).said(), "play place step play play place step play play place");
    assert_eq!((game.take::<f64>(), *game.world.resource::<u32>()), (vec![1.0, 1.0, 2.0, 2.0, 2.5], 1));
    assert_eq!(game_with(say("step").passive()).step(2.5 * STEP).said(), "step play place");
}
