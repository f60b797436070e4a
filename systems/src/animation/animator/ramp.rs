//! Numbers that are functions of game time, so that nothing has to advance them.

/// A time that never comes.
pub const NEVER: f64 = f64::MAX;

/// How early a deadline counts as met: sixty steps of 1/60 s may add up to a hair under a second.
pub const SLACK: f64 = 1e-7;

/// A number that moves at a steady rate until it reaches its end.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ramp {
    /// The game time at which it was last aimed.
    pub since: f64,
    /// The game time at which it reaches its end.
    pub until: f64,
    pub start: f64,
    pub rate: f64,
    pub end: f64,
    /// What the pose on show used when it was aimed. A pose lags up to a beat, and must not shift meanwhile.
    before: f64,
}

impl Ramp {
    /// The same at all times.
    pub fn fixed(value: f64) -> Self {
        Self { since: 0.0, until: 0.0, start: value, rate: 0.0, end: value, before: value }
    }

    #[inline]
    pub fn at(&self, time: f64) -> f64 {
        if time < self.since {
            self.before
        } else if time >= self.until - SLACK {
            self.end
        } else {
            self.start + self.rate * (time - self.since)
        }
    }

    /// Its average between two times, neither before it was aimed.
    pub fn mean(&self, from: f64, to: f64) -> f64 {
        let knee = self.until.clamp(from, to);
        (self.at(from.midpoint(knee)) * (knee - from) + self.end * (to - knee)) / (to - from)
    }

    /// Sets it off from `start` at `now`, while the pose of time `shown` is on show.
    pub fn aim(&mut self, now: f64, shown: f64, start: f64, rate: f64, end: f64) {
        let until = match () {
            () if start == end => now,
            () if rate == 0.0 => NEVER,
            () => (now + (end - start) / rate).min(NEVER),
        };
        *self = Self { since: now, until, start, rate, end, before: self.at(shown) };
    }

    /// The game time from which it is at its end.
    pub fn ends_at(&self) -> f64 {
        self.since.max(self.until - SLACK)
    }

    /// The game time from which it no longer changes.
    pub fn still_from(&self) -> f64 {
        if self.rate == 0.0 { self.since } else { self.ends_at() }
    }

    pub fn is_fixed(&self) -> bool {
        *self == Self::fixed(self.end)
    }
}

/// The weight of a clip or layer: what gameplay asked for, and the ramp that leads there.
#[derive(Clone, Copy, Debug)]
pub struct Weight {
    pub target: f32,
    /// The length of a fade that has been asked for and has not begun.
    request: Option<f32>,
    /// The rate of the fade while it is not paused.
    pace: f64,
    pub ramp: Ramp,
}

impl Weight {
    pub fn new(weight: f32) -> Self {
        Self { target: weight, request: None, pace: 0.0, ramp: Ramp::fixed(weight.into()) }
    }

    /// Starts a fade at the next [`settle`](Self::settle). Negative numbers and NaN count as 0.
    pub fn fade_to(&mut self, target: f32, seconds: f32) {
        let sane = |value: f32| if value > 0.0 { value.min(1e9) } else { 0.0 };
        (self.target, self.request) = (sane(target), Some(sane(seconds)));
    }

    /// The same, unless it is on its way there already.
    pub fn head_for(&mut self, target: f32, seconds: f32) {
        if target != self.target || seconds <= 0.0 && self.pace != 0.0 {
            self.fade_to(target, seconds);
        }
    }

    /// Its value at a game time, or what it is about to jump to.
    pub fn at(&self, time: f64) -> f32 {
        if self.request == Some(0.0) { self.target } else { self.ramp.at(time) as f32 }
    }

    /// Multiplies its present value, and keeps its goal and deadline.
    pub fn scale(&mut self, factor: f64, now: f64, shown: f64) {
        let (value, end) = (self.ramp.at(now), self.ramp.end);
        if value != end {
            self.pace *= (end - value * factor) / (end - value);
            let rate = if self.ramp.rate == 0.0 { 0.0 } else { self.pace };
            self.ramp.aim(now, shown, value * factor, rate, end);
        }
    }

    /// Begins, pauses or resumes its fade.
    pub fn settle(&mut self, now: f64, shown: f64, running: bool) {
        let (mut value, end) = (self.ramp.at(now), f64::from(self.target));
        let request = self.request.take();
        match request {
            Some(seconds) if seconds > 0.0 => self.pace = (end - value) / f64::from(seconds),
            Some(_) => (value, self.pace) = (end, 0.0),
            None => {}
        }
        let rate = if running { self.pace } else { 0.0 };
        if request.is_some() || rate != self.ramp.rate {
            self.ramp.aim(now, shown, value, rate, end);
        }
    }

    /// Forgets a fade that is over in the pose of time `shown`.
    pub fn tidy(&mut self, shown: f64) {
        if shown >= self.ramp.ends_at() {
            (self.ramp, self.pace) = (Ramp::fixed(self.ramp.end), 0.0);
        }
    }
}
