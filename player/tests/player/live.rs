//! The frame loop as a window or a page drives it, which waits for nothing.

use std::time::Duration;

use becalm::Harness;
use becalm::prelude::*;
use becalm::profiling::test_data::{skip, warnings};
use becalm::render::Gpu;

use crate::scene::{cube, live};

#[test]
fn steps_slower_than_real_time_slow_the_game_and_warn_once() {
    const COST: Duration = Duration::from_millis(40);
    let mut app = cube();
    app.insert_resource(0_u32).add_fixed_system(|mut steps: ResMut<u32>| {
        *steps += 1;
        std::thread::sleep(COST);
    });
    let (mut game, mut now) = (live(app, Options::default()), 0.0);
    // A harness installs a logger for the whole process, which must not hide the warning.
    drop(Harness::without_gpu(&mut cube()));
    let warned = warnings(|| {
        for _ in 0..8 {
            game.step(now).unwrap();
            assert!((game.world().resource::<Time>().real_elapsed() - now).abs() < 1e-6);
            let steps = std::mem::take(game.world_mut().resource_mut::<u32>());
            assert!(steps <= 10, "{steps} steps in a frame");
            now += (COST * steps).as_secs_f64() + 1.0 / 60.0;
        }
    });
    assert_eq!(warned.concat().matches("set_fixed_step").count(), 1);
}

#[test]
fn one_long_step_and_a_long_rest_lose_no_time() {
    let mut app = cube();
    app.insert_resource(0_u32).add_fixed_system(|mut steps: ResMut<u32>| {
        *steps += 1;
        if *steps <= 2 {
            std::thread::sleep(Duration::from_millis(150));
        }
    });
    let mut game = live(app, Options::default());
    for now in [0.0, 1.0 / 60.0, 60.0, 61.0] {
        game.step(now).unwrap();
    }
    assert_eq!(*game.world().resource::<u32>(), 61 * 60);
}

#[test]
fn the_first_picture_waits_for_its_pipelines_unless_frames_are_counted() {
    for frames in [None, Some(1)] {
        let gpu = match pollster::block_on(Gpu::headless()) {
            Ok(gpu) => gpu,
            Err(error) => return skip(&error.to_string()).unwrap_or_default(),
        };
        let mut game = live(cube(), Options { frames, ..Options::default() });
        game.set_gpu(gpu, None);
        let first = (0..60).find(|&tick| {
            game.step(f64::from(tick) / 60.0).unwrap();
            game.report().frames.drawn > 0
        });
        assert_eq!(first.unwrap() == 0, frames.is_some());
    }
}
