//! Decides when the next frame runs, and how much time it steps.
//!
//! The pacer is a pure state machine. It reads no clock, so a window, a page and a test drive the same one.
//!
//! ```text
//!             30 quiet frames                      hidden
//! display rate ──────────────▶ resting (ticks)     ──────▶ asleep, with the clock stopped
//!              ◀──────────────                     ◀──────
//!              input, or a change                   shown
//! ```

/// Quiet frames after which the game rests.
pub const QUIET_FRAMES: u32 = 30;
/// Seconds between the ticks of a resting game.
pub const TICK: f64 = 0.1;

/// How many frames in a row may follow each other at once. A game that always leaves something still rests.
const FOLLOW_UPS: u32 = 4;
/// The least time between the frames of a resting game, however much news there is.
const NEAR: f64 = 0.004;

/// When a host should run the next frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Next {
    /// At the display's next refresh.
    Frame,
    /// At this time on the host's clock, in seconds. A time that has passed means at once.
    At(f64),
    /// Only once something happens.
    Sleep,
}

/// The resource that says how a game rests. It can change during play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rest {
    /// Systems run ten times a second, and at every deadline.
    #[default]
    Ticks,
    /// Systems run only for deadlines, input and finished work.
    Deadlines,
    /// Systems run at the display's rate, though unchanged frames are still not drawn.
    Never,
}

/// What a frame did, and what it asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outcome {
    /// Whether it changed the picture, or something asked to keep the display's rate.
    pub active: bool,
    /// Seconds from its start to the earliest deadline that was booked. 0 is for something that it left for
    /// the next frame to see, such as an event or a change of state.
    pub deadline: Option<f64>,
    /// How the game wants to rest.
    pub rest: Rest,
    /// The most frames a second.
    pub max_rate: Option<f64>,
}

/// The state machine. Times are seconds on any steady clock that is never negative.
#[derive(Clone, Debug, Default)]
pub struct Pacer {
    /// When the last frame began, if the time since then counts.
    last: Option<f64>,
    /// The earliest time that the frame-rate cap allows another frame.
    allowed: f64,
    /// Whether the display has proved faster than the cap, so that a timer must set the pace.
    outruns_cap: bool,
    outcome: Outcome,
    quiet: u32,
    /// How many frames in a row have left something for the next.
    follow_ups: u32,
    hidden: bool,
    /// Something waits for one frame, which need not bring back the display's rate.
    woken: bool,
}

impl Pacer {
    /// Input arrived: back to the display's rate.
    pub fn stir(&mut self) {
        self.quiet = 0;
        self.woken = true;
    }

    /// Work finished or news arrived: one frame, at once.
    pub fn wake(&mut self) {
        self.woken = true;
    }

    /// Hides or shows the game. Either way a frame follows, and the time spent hidden is not stepped.
    pub fn set_hidden(&mut self, hidden: bool) {
        if self.hidden != hidden {
            self.hidden = hidden;
            // The frame that follows hiding steps the time for which the game was still shown.
            self.last = self.last.filter(|_| hidden);
            self.stir();
        }
    }

    /// Whether nothing may be drawn.
    pub fn is_hidden(&self) -> bool {
        self.hidden
    }

    /// Whether the game has stopped asking for animation frames.
    pub fn is_resting(&self) -> bool {
        self.hidden || (self.quiet >= QUIET_FRAMES && self.outcome.rest != Rest::Never)
    }

    /// Starts a frame, and returns the real seconds that it steps.
    pub fn begin(&mut self, now: f64) -> f64 {
        self.woken = false;
        let last = self.last.unwrap_or(now);
        self.last = (!self.hidden).then_some(now.max(last));
        (now - last).max(0.0)
    }

    /// Ends the frame that [`begin`](Self::begin) started.
    pub fn end(&mut self, outcome: Outcome) {
        self.quiet = if outcome.active { 0 } else { self.quiet.saturating_add(1) };
        let is_unfinished = outcome.deadline.is_some_and(|wait| wait <= 0.0);
        self.follow_ups = if is_unfinished { self.follow_ups.saturating_add(1) } else { 0 };
        self.woken |= (1..=FOLLOW_UPS).contains(&self.follow_ups);
        self.follow_cap(outcome.max_rate);
        self.outcome = outcome;
    }

    fn follow_cap(&mut self, max_rate: Option<f64>) {
        if max_rate != self.outcome.max_rate {
            (self.allowed, self.outruns_cap) = (0.0, false);
        }
        let (Some(rate), Some(last)) = (max_rate, self.last) else { return };
        let (period, early) = (rate.recip(), self.allowed - last);
        self.outruns_cap |= early > NEAR && !self.is_resting();
        // A timer is always a little late. Counting from its slot, and not from the frame, keeps the rate.
        let keeps_slot = early > 0.0 || (self.outruns_cap && early > -period);
        self.allowed = if keeps_slot { self.allowed.min(last + period) } else { last } + period;
    }

    /// When the next frame should run. Ask again after anything that the pacer is told.
    pub fn next(&self) -> Next {
        if self.hidden {
            return if self.woken { Next::At(0.0) } else { Next::Sleep };
        }
        let Some(last) = self.last else { return Next::Frame };
        if !self.is_resting() {
            return if self.outruns_cap { Next::At(self.allowed) } else { Next::Frame };
        }
        if self.woken {
            return Next::At(last + NEAR);
        }
        let tick = (self.outcome.rest == Rest::Ticks || self.follow_ups > 0).then_some(TICK);
        let wait = self.outcome.deadline.filter(|wait| *wait > 0.0).into_iter().chain(tick).reduce(f64::min);
        wait.map_or(Next::Sleep, |wait| Next::At((last + wait.max(NEAR)).max(self.allowed)))
    }
}
