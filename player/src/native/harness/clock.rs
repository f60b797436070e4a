//! The ways to move a harness's clock.

use anyhow::{Result, bail};
use becalm_ecs::prelude::World;

use super::Harness;
use crate::Report;
use crate::pacer::Next;

/// The fake display's period, in seconds.
const REFRESH: f64 = 1.0 / 60.0;
/// Less than any step, and more than the error of adding steps up.
const SLACK: f64 = 1e-7;

/// What a game did over a stretch of time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Activity {
    /// Frames that made a new picture.
    pub drawn: u64,
    /// Frames that did not.
    pub skipped: u64,
    /// Of all those, the ones that ran at the display's rate.
    pub animation_frames: u64,
    /// The rest: a resting game's ticks, deadlines and news.
    pub ticks: u64,
}

impl Harness {
    /// Runs one frame, 1/60 s after the last, whether the pacer asks for it or not.
    pub fn step(&mut self) -> Result<&mut Self> {
        self.take_notices()?;
        self.now = self.next_refresh();
        self.frame()?;
        Ok(self)
    }

    /// Runs that many [steps](Self::step).
    pub fn steps(&mut self, count: u32) -> Result<&mut Self> {
        (0..count).try_for_each(|_| self.step().map(drop))?;
        Ok(self)
    }

    /// Lets time pass on a 60 Hz display, running only the frames that the pacer asks for.
    pub fn run_for(&mut self, seconds: f64) -> Result<Activity> {
        self.run(seconds, |_| false)
    }

    /// The same, but stops after the first frame that makes `done` true. Fails if none does within `seconds`.
    pub fn run_until(&mut self, seconds: f64, mut done: impl FnMut(&World) -> bool) -> Result<Activity> {
        let mut is_done = false;
        let activity = self.run(seconds, |game| {
            is_done = done(game.world());
            is_done
        })?;
        if !is_done {
            bail!("what `run_until` waits for did not happen in {seconds} s");
        }
        Ok(activity)
    }

    /// The same, until the game rests. Fails if it is still awake after `seconds`, and says why.
    pub fn settle(&mut self, seconds: f64) -> Result<Activity> {
        let activity = self.run(seconds, |game| game.runtime.is_resting())?;
        if !self.runtime.is_resting() {
            let Report { awake, mut awake_now, .. } = self.report();
            if awake_now.is_empty() {
                awake_now.extend(awake.into_iter().map(|cause| cause.cause));
            }
            bail!("the game is still awake after {seconds} s: {}", awake_now.join("; "));
        }
        Ok(activity)
    }

    /// Seconds on the fake clock, from 0 at the first frame.
    pub fn now(&self) -> f64 {
        self.now
    }

    fn run(&mut self, seconds: f64, mut stop: impl FnMut(&Self) -> bool) -> Result<Activity> {
        let (end, before) = (self.now + seconds, self.runtime.frames());
        let mut activity = Activity::default();
        self.take_notices()?;
        loop {
            let due = match self.runtime.next() {
                Next::Frame => self.next_refresh(),
                Next::At(time) => time.max(self.now),
                Next::Sleep => f64::INFINITY,
            };
            if due > end + SLACK {
                self.now = self.now.max(end);
                break;
            }
            *if self.runtime.is_resting() { &mut activity.ticks } else { &mut activity.animation_frames } +=
                1;
            // News takes a moment, so that a game that always has some still reaches the end.
            self.now = due.max(self.last_frame.map_or(0.0, |last| last + 1e-4));
            self.frame()?;
            if stop(self) {
                break;
            }
        }
        let after = self.runtime.frames();
        Ok(Activity {
            drawn: after.drawn - before.drawn,
            skipped: after.skipped - before.skipped,
            ..activity
        })
    }

    fn next_refresh(&self) -> f64 {
        self.last_frame.map_or(self.now, |last| self.now.max(last + REFRESH))
    }
}
