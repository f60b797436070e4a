//! The pacer alone, on a fake clock with a 60 Hz display.

use becalm::pacer::{Next, Outcome, Pacer, Rest};
use proptest::prelude::*;

const QUIET: Outcome = Outcome { active: false, deadline: None, rest: Rest::Ticks, max_rate: None };
const ACTIVE: Outcome = Outcome { active: true, ..QUIET };

#[derive(Default)]
struct Clock {
    pacer: Pacer,
    now: f64,
}

impl Clock {
    fn resting(outcome: Outcome) -> Self {
        let mut clock = Self::default();
        for _ in 0..30 {
            clock.frame(outcome);
        }
        clock
    }

    /// Waits as the pacer asks, runs a frame, and returns the time that it stepped.
    fn frame(&mut self, outcome: Outcome) -> f64 {
        self.now = match self.pacer.next() {
            Next::Frame => self.now + 1.0 / 60.0,
            Next::At(time) => time.max(self.now),
            Next::Sleep => panic!("the pacer is asleep"),
        };
        let step = self.pacer.begin(self.now);
        self.pacer.end(outcome);
        step
    }

    fn frames_in(&mut self, seconds: f64, outcome: Outcome) -> u32 {
        let (end, mut frames) = (self.now + seconds - 1e-6, 0);
        while self.now < end {
            self.frame(outcome);
            frames += 1;
        }
        frames
    }
}

#[test]
fn rests_after_exactly_thirty_quiet_frames() {
    let mut clock = Clock::default();
    clock.frame(ACTIVE);
    for _ in 0..30 {
        assert_eq!(clock.pacer.next(), Next::Frame);
        clock.frame(QUIET);
    }
    assert_eq!(clock.pacer.next(), Next::At(clock.now + 0.1));
    assert_eq!(clock.frames_in(5.0, QUIET), 50);
}

#[test]
fn input_or_a_tick_that_changes_something_brings_back_the_display_rate() {
    let mut clock = Clock::resting(QUIET);
    clock.pacer.stir();
    assert_eq!(clock.pacer.next(), Next::Frame);

    let mut clock = Clock::resting(QUIET);
    clock.frame(ACTIVE);
    assert_eq!(clock.pacer.next(), Next::Frame);
}

#[test]
fn finished_work_gets_one_frame_at_once_and_the_rest_goes_on() {
    let mut clock = Clock::resting(QUIET);
    clock.now += 0.03;
    clock.pacer.wake();
    assert!((clock.frame(QUIET) - 0.03).abs() < 1e-9);
    assert_eq!(clock.pacer.next(), Next::At(clock.now + 0.1));
}

#[test]
fn a_deadline_comes_before_the_tick() {
    let mut clock = Clock::resting(QUIET);
    clock.frame(Outcome { deadline: Some(0.037), ..QUIET });
    assert!((clock.frame(QUIET) - 0.037).abs() < 1e-9);
}

#[test]
fn a_deadline_that_is_always_near_cannot_spin_the_loop() {
    let due = Outcome { deadline: Some(1e-6), ..QUIET };
    assert!(Clock::resting(due).frames_in(1.0, due) <= 250);
}

#[test]
fn a_game_that_ticks_only_for_deadlines_sleeps_between_them() {
    let asleep = Outcome { rest: Rest::Deadlines, ..QUIET };
    let mut clock = Clock::resting(Outcome { deadline: Some(3.5), ..asleep });
    assert!((clock.frame(asleep) - 3.5).abs() < 1e-9);
    assert_eq!(clock.pacer.next(), Next::Sleep);
}

#[test]
fn what_a_tick_leaves_unfinished_is_seen_at_once_but_cannot_spin_the_loop() {
    let asleep = Outcome { rest: Rest::Deadlines, ..QUIET };
    let unfinished = Outcome { deadline: Some(0.0), ..asleep };
    let mut clock = Clock::resting(QUIET);
    clock.frame(unfinished);
    assert!((0..4).all(|_| clock.frame(unfinished) < 0.005));
    assert_eq!(clock.frames_in(2.0, unfinished), 20);
    clock.frame(asleep);
    assert_eq!(clock.pacer.next(), Next::Sleep);
}

#[test]
fn a_game_that_never_rests_keeps_the_display_rate() {
    assert_eq!(Clock::resting(Outcome { rest: Rest::Never, ..QUIET }).pacer.next(), Next::Frame);
}

#[test]
fn hiding_gives_one_frame_to_save_in_and_stops_the_clock() {
    let mut clock = Clock::resting(ACTIVE);
    clock.pacer.set_hidden(true);
    clock.frame(ACTIVE);
    assert_eq!(clock.pacer.next(), Next::Sleep);

    clock.now += 60.0;
    clock.pacer.wake();
    assert_eq!(clock.frame(ACTIVE), 0.0);

    clock.now += 60.0;
    clock.pacer.set_hidden(false);
    assert_eq!(clock.frame(QUIET), 0.0);
    assert_eq!(clock.pacer.next(), Next::Frame);
}

#[test]
fn the_frame_rate_cap_holds_and_can_change() {
    let mut clock = Clock::default();
    for rate in [30.0, 24.0, 45.0, 10.0] {
        let frames = clock.frames_in(10.0, Outcome { max_rate: Some(rate), ..ACTIVE });
        assert!((f64::from(frames) - rate * 10.0).abs() <= 2.0, "{frames} frames at {rate}");
    }
}

#[test]
fn a_cap_above_the_display_rate_adds_no_frames() {
    for rate in [60.0, 120.0, 1000.0] {
        let frames = Clock::default().frames_in(10.0, Outcome { max_rate: Some(rate), ..ACTIVE });
        assert!(frames.abs_diff(600) <= 2, "{frames} frames at {rate}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(3), ..Default::default() })]

    #[test]
    fn the_steps_add_up_to_real_time(stretches in prop::collection::vec((0..5_u8, 1..50_u32, 0.0..2.0), 1..20)) {
        let mut clock = Clock::default();
        clock.frame(QUIET);
        let (start, mut stepped) = (clock.now, 0.0);
        for (kind, frames, seconds) in stretches {
            let outcome = match kind {
                0 => ACTIVE,
                1 => Outcome { deadline: Some(seconds), rest: Rest::Deadlines, ..QUIET },
                2 => Outcome { max_rate: Some(1.0 + seconds * 30.0), ..ACTIVE },
                _ => QUIET,
            };
            if kind == 3 {
                clock.pacer.stir();
            }
            stepped += (0..frames).map(|_| clock.frame(outcome)).sum::<f64>();
        }
        prop_assert!((stepped - (clock.now - start)).abs() < 1e-9);
    }
}
