//! The frame loop and the pacer together, on the harness's clock.

use becalm::host::HostEvent;
use becalm::prelude::*;
use becalm::{Activity, Harness};

use crate::scene::{Log, cube, log, resting, spin};

const TEN_TICKS: Activity = Activity { drawn: 0, skipped: 10, animation_frames: 0, ticks: 10 };

#[test]
fn a_still_scene_draws_once_and_then_ticks_ten_times_a_second() {
    let mut game = Harness::without_gpu(&mut cube()).unwrap();
    assert_eq!(game.settle(5.0).unwrap(), Activity { drawn: 1, skipped: 30, animation_frames: 31, ticks: 0 });
    assert_eq!(game.run_for(1.0).unwrap(), TEN_TICKS);
    assert_eq!(game.report().idle_ticks, 10);
}

#[test]
fn a_pointer_moving_over_nothing_draws_nothing() {
    let mut game = resting(&mut cube());
    let activity = game.mouse(PointerAction::Move, vec2(3.0, 3.0)).settle(5.0).unwrap();
    assert_eq!((activity.drawn, activity.animation_frames), (0, 30));
}

#[test]
fn a_game_that_never_settles_names_the_entity_and_the_system() {
    let mut game = Harness::without_gpu(cube().add_system(spin)).unwrap();
    let error = game.settle(2.0).unwrap_err().to_string();
    assert!(["Cube", "Transform", "spin"].iter().all(|name| error.contains(name)), "{error}");
    assert!(game.report().awake[0].frames >= 119);
}

#[test]
fn keep_awake_holds_the_rate_without_drawing_and_is_named() {
    fn night_watch(time: Res<Time>) {
        time.keep_awake();
    }
    let mut game = Harness::without_gpu(cube().add_system(night_watch)).unwrap();
    game.run_for(1.0).unwrap();
    assert_eq!(
        game.run_for(1.0).unwrap(),
        Activity { drawn: 0, skipped: 60, animation_frames: 60, ticks: 0 }
    );
    assert!(game.settle(1.0).unwrap_err().to_string().contains("night_watch"));
}

#[test]
fn always_draw_turns_off_skipping_and_the_pacer() {
    let mut game = resting(&mut cube());
    game.world_mut().resource_mut::<Options>().always_draw = true;
    game.run_for(1.0).unwrap();
    assert_eq!(
        game.run_for(1.0).unwrap(),
        Activity { drawn: 60, skipped: 0, animation_frames: 60, ticks: 0 }
    );
}

#[test]
fn a_timer_wakes_the_game_at_its_deadline_and_only_that_step_is_clamped() {
    let mut timer = Timer::repeating(1.234);
    let ring = move |time: Res<Time>, mut rings: EventWriter<(f64, f32)>| {
        if timer.tick(&time) {
            rings.send((time.elapsed(), time.delta()));
        }
    };
    let mut game =
        resting(cube().insert_resource(Rest::Deadlines).add_system(ring).add_plugin(log::<(f64, f32)>));
    assert_eq!(game.run_for(4.0).unwrap().ticks, 3);
    for (index, &(elapsed, delta)) in game.resource::<Log<(f64, f32)>>().0.iter().enumerate() {
        assert!((elapsed - 1.234 * (index + 1) as f64).abs() < 1e-6 && delta == 0.25, "{elapsed} {delta}");
    }
}

#[test]
fn an_event_for_an_earlier_system_arrives_although_the_game_sleeps() {
    let mut timer = Timer::once(2.0);
    let late =
        move |time: Res<Time>, mut events: EventWriter<u8>| events.extend(timer.tick(&time).then_some(7));
    let mut game = resting(cube().insert_resource(Rest::Deadlines).add_plugin(log::<u8>).add_system(late));
    assert_eq!(game.run_for(60.0).unwrap().ticks, 2);
    assert_eq!(game.resource::<Log<u8>>().0, [7]);
}

#[test]
fn a_fight_off_screen_ends_the_same_however_the_game_rests() {
    #[derive(Clone, Debug, Default, PartialEq)]
    struct Blows(Vec<(u64, usize)>);
    fn fight(time: Res<Time>, mut random: ResMut<Random>, mut blows: ResMut<Blows>) {
        if time.elapsed() < 10.0 {
            blows.0.push((time.elapsed().to_bits(), random.below(20)));
        }
    }
    let [never, ticks, deadlines] = [Rest::Never, Rest::Ticks, Rest::Deadlines].map(|rest| {
        let mut app = cube();
        app.insert_resource(rest).init_resource::<Blows>().add_fixed_system(fight);
        let mut game = Harness::without_gpu(&mut app).unwrap();
        (game.run_for(11.0).unwrap().skipped, game.resource::<Blows>().clone())
    });
    assert!(never.1.0.len() >= 599 && never.0 > 4 * ticks.0 && ticks.0 > deadlines.0);
    assert!(never.1 == ticks.1 && never.1 == deadlines.1);
}

#[test]
fn a_fight_that_slows_and_then_pauses_the_game_ends_on_the_same_step() {
    fn fight(mut time: ResMut<Time>, mut steps: ResMut<u32>) {
        *steps += 1;
        match *steps {
            123 => time.set_scale(0.25),
            152 => time.pause(),
            _ => {}
        }
    }
    for rest in [Rest::Never, Rest::Ticks, Rest::Deadlines] {
        let mut game =
            Harness::without_gpu(cube().insert_resource(rest).insert_resource(0_u32).add_fixed_system(fight))
                .unwrap();
        game.run_for(3.0).unwrap();
        let time = game.resource::<Time>();
        let expected = 2.05 + (time.real_elapsed() - 2.05) / 4.0;
        assert!((time.elapsed() - expected).abs() < 1e-6, "{rest:?}: {}", time.elapsed());
        game.run_for(3.0).unwrap();
        assert_eq!(*game.resource::<u32>(), 152, "{rest:?}");
        assert!((game.resource::<Time>().elapsed() - 152.0 / 60.0).abs() < 1e-6, "{rest:?}");
    }
}

#[test]
fn the_sleep_before_a_game_hides_counts() {
    let mut game = resting(cube().insert_resource(Rest::Deadlines));
    game.run_for(20.0).unwrap();
    let hidden_at = game.now();
    game.send(HostEvent::Hidden).run_for(60.0).unwrap();
    game.send(HostEvent::Shown).step().unwrap();
    assert!((game.resource::<Time>().elapsed() - hidden_at).abs() < 1e-6);
}

#[test]
fn a_key_pressed_at_rest_is_let_go_when_the_game_hides() {
    let mut game = resting(cube().add_fixed_system(|| ()));
    game.key_down(Key::W).send(HostEvent::Hidden).run_for(1.0).unwrap();
    assert!(!game.resource::<Input>().held(Key::W));
}

#[test]
fn a_sleeping_game_moves_again_when_a_timer_resumes_it() {
    let mut timer = Timer::once(2.0).in_real_time();
    let resume = move |mut time: ResMut<Time>| {
        if timer.tick(&time) {
            time.resume();
        }
    };
    let mut app = cube();
    app.insert_resource(Rest::Deadlines).add_startup_system(|mut time: ResMut<Time>| time.pause());
    assert!(resting(app.add_system((spin, resume))).run_for(3.0).unwrap().drawn > 60);
}

#[test]
fn a_paused_game_draws_nothing_while_real_time_goes_on() {
    let mut game = Harness::without_gpu(cube().add_system(spin)).unwrap();
    game.steps(7).unwrap().world_mut().resource_mut::<Time>().pause();
    assert_eq!(game.run_for(3.0).unwrap().drawn, 0);
    let time = game.resource::<Time>();
    assert!((time.elapsed() - 0.1).abs() < 1e-9 && time.real_elapsed() > 2.9);
}

#[test]
fn a_hidden_game_runs_one_frame_draws_nothing_and_goes_on_from_where_it_was() {
    let mut game = Harness::without_gpu(cube().add_system(spin).add_plugin(log::<Lifecycle>)).unwrap();
    game.run_for(1.0).unwrap();
    let hidden = game.send(HostEvent::Hidden).send(HostEvent::Hidden).run_for(60.0).unwrap();
    assert_eq!(hidden, Activity { drawn: 0, skipped: 1, animation_frames: 0, ticks: 1 });
    assert!(game.resource::<Platform>().hidden);

    assert!(game.send(HostEvent::Shown).run_for(1.0).unwrap().drawn >= 59);
    assert!((game.resource::<Time>().elapsed() - 2.0).abs() < 0.05);
    assert_eq!(game.resource::<Log<Lifecycle>>().0, [Lifecycle::Hidden, Lifecycle::Shown]);
}

#[test]
fn the_frame_rate_cap_can_change_during_play() {
    let mut game = Harness::without_gpu(cube().add_system(spin)).unwrap();
    for rate in [30, 12, 60] {
        game.world_mut().resource_mut::<Quality>().max_frame_rate = Some(rate as f32);
        game.run_for(0.5).unwrap();
        let drawn = game.run_for(2.0).unwrap().drawn;
        assert!(drawn.abs_diff(2 * rate) <= 1, "{drawn} at {rate}");
    }
}

#[test]
fn a_finished_job_wakes_a_sleeping_game_for_one_frame() {
    let mut game = resting(cube().insert_resource(Rest::Deadlines).add_plugin(log::<u32>));
    assert_eq!(game.run_for(5.0).unwrap(), Activity::default());
    game.world().jobs().spawn(|| 6 * 7_u32);
    assert_eq!(game.run_for(5.0).unwrap().ticks, 1);
    assert_eq!(game.resource::<Log<u32>>().0, [42]);
}

#[test]
fn a_clock_in_the_hud_ticks_without_waking_the_game() {
    fn clock(time: Res<Time>, mut hud: ResMut<Hud>) {
        hud.panel("Clock").show(|ui| _ = ui.text(time.elapsed().floor()));
    }
    let mut game = resting(cube().add_system(clock));
    assert_eq!(game.run_for(1.0).unwrap(), TEN_TICKS);
    assert!(game.hud().shows("1"));
}
