//! A game to step, and the parts that many tests build one from.

use std::time::{Duration, Instant};

use becalm_ecs::Wake;
use becalm_ecs::prelude::*;

pub const STEP: f64 = 1.0 / 60.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct A(pub u32);
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct B(pub u32);

/// What systems saw, in order.
pub struct Log<T>(pub Vec<T>);

impl<T> Default for Log<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

pub type Words = Log<&'static str>;

/// A system that logs a word, and is named after it.
pub fn say(word: &'static str) -> becalm_ecs::Systems {
    (move |mut log: ResMut<Words>| log.0.push(word)).named(word)
}

pub struct Game {
    pub world: World,
    pub schedule: Schedule,
    pub threads: Threads,
}

impl Game {
    pub fn new(app: &mut Blueprint) -> Self {
        Self::on(Threads::single(), app)
    }

    pub fn on(threads: Threads, app: &mut Blueprint) -> Self {
        let (world, schedule) = app.init_resource::<Words>().build().unwrap();
        Self { world, schedule, threads }
    }

    pub fn try_step(&mut self, seconds: f64) -> Result<()> {
        self.world.resource_mut::<Time>().advance(seconds);
        self.schedule.run(&mut self.world, &self.threads)
    }

    pub fn step(&mut self, seconds: f64) -> &mut Self {
        self.try_step(seconds).unwrap();
        self
    }

    pub fn frame(&mut self) -> &mut Self {
        self.step(STEP)
    }

    /// What was logged since the last call.
    pub fn take<T: 'static>(&mut self) -> Vec<T> {
        std::mem::take(&mut self.world.resource_mut::<Log<T>>().0)
    }

    pub fn said(&mut self) -> String {
        self.take::<&str>().join(" ")
    }

    pub fn wake(&self) -> Wake {
        self.world.resource::<Time>().wake()
    }
}

/// Waits for another thread to do something, and fails rather than hang.
pub fn wait_until(mut is_done: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_done() {
        assert!(began.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_micros(100));
    }
}

#[track_caller]
pub fn assert_mentions(text: impl std::fmt::Display, parts: &[&str]) {
    let text = format!("{text:#}");
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in {text:?}");
    }
}
