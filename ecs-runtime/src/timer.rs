//! Waiting, without keeping the game awake.

use crate::time::{TOLERANCE, Time};

/// Fires after a while, once or again and again, and wakes a resting game to do so.
///
/// It starts at its first [`tick`](Self::tick), so one made after a gap still runs whole.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timer {
    seconds: f64,
    repeats: bool,
    is_real: bool,
    started: Option<f64>,
    fired: u64,
}

impl Timer {
    /// Fires once, after so many game seconds.
    ///
    /// # Panics
    /// If they are negative or not a number.
    pub fn once(seconds: f64) -> Self {
        assert!(seconds >= 0.0, "a timer needs 0 seconds or more, not {seconds}");
        Self { seconds, repeats: false, is_real: false, started: None, fired: 0 }
    }

    /// Fires every so many game seconds, without drifting.
    ///
    /// # Panics
    /// Unless they are more than 0.
    pub fn repeating(seconds: f64) -> Self {
        assert!(seconds > 0.0, "a repeating timer needs more than 0 seconds, not {seconds}");
        Self { repeats: true, ..Self::once(seconds) }
    }

    /// Makes it follow real time, which goes on while the game is paused.
    pub fn in_real_time(self) -> Self {
        Self { is_real: true, ..self }
    }

    /// Starts it now, and books its deadline, in place of waiting for its first tick.
    pub fn started(mut self, time: &Time) -> Self {
        self.restart(time);
        self
    }

    /// Whether it has fired since the last call. Call it in every frame: that books the next deadline.
    pub fn tick(&mut self, time: &Time) -> bool {
        self.tick_count(time) > 0
    }

    /// As [`Self::tick`], but says how many times it has fired, which a long frame can make several.
    pub fn tick_count(&mut self, time: &Time) -> u32 {
        let now = self.now(time);
        self.started.get_or_insert(now);
        let due = (self.running_for(time) + TOLERANCE) / self.seconds;
        let due = (if self.repeats { due } else { due.min(1.0) } as u64).max(self.fired);
        let count = due - std::mem::replace(&mut self.fired, due);
        if self.is_real && !self.is_finished() {
            time.wake_in_real(self.remaining(time));
        } else if !self.is_finished() {
            time.wake_in(self.remaining(time));
        }
        count.try_into().unwrap_or(u32::MAX)
    }

    /// Whether it fires once and has done so.
    pub fn is_finished(&self) -> bool {
        !self.repeats && self.fired > 0
    }

    /// The seconds until it next fires.
    pub fn remaining(&self, time: &Time) -> f64 {
        let next = if self.repeats { self.fired + 1 } else { 1 };
        (next as f64 * self.seconds - self.running_for(time)).max(0.0)
    }

    /// How far it is towards firing, from 0 to 1.
    pub fn fraction(&self, time: &Time) -> f32 {
        if self.seconds == 0.0 { 1.0 } else { (1.0 - self.remaining(time) / self.seconds).max(0.0) as f32 }
    }

    /// Starts it again from now, and books its deadline.
    pub fn restart(&mut self, time: &Time) {
        *self = Self { started: Some(self.now(time)), fired: 0, ..*self };
        if self.is_real { time.wake_in_real(self.seconds) } else { time.wake_in(self.seconds) }
    }

    fn now(&self, time: &Time) -> f64 {
        if self.is_real { time.real_elapsed() } else { time.elapsed() }
    }

    fn running_for(&self, time: &Time) -> f64 {
        self.started.map_or(0.0, |started| self.now(time) - started)
    }
}
