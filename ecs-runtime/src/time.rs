//! The clocks, and when the next frame is wanted.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// The longest `delta`, in seconds.
const LONGEST_DELTA: f64 = 0.25;

/// Moments closer than this many seconds are the same, so that sums of 1/60 land on their steps and deadlines.
pub(crate) const TOLERANCE: f64 = 1e-7;

/// The resource that tells the time, in seconds.
///
/// Game time can be paused and scaled, and real time cannot. In a fixed system, `delta` is the step and
/// `elapsed` is the end of that step.
#[derive(Debug)]
pub struct Time {
    elapsed: f64,
    delta: f64,
    real_elapsed: f64,
    real_delta: f64,
    frame: u64,
    scale: f64,
    paused: bool,
    /// The speed at which what is left of this frame after the latest fixed step was counted.
    counted_speed: f64,
    /// What was left, in real seconds, when a step last changed that speed.
    real_left: f64,
    fixed: FixedClock,
    by_frame: Requests,
    /// These hold until the next step, however many frames away that is.
    by_step: Requests,
    is_stirred: AtomicBool,
    /// Whether the last frame booked a deadline in real time.
    had_real_deadline: bool,
}

/// Counts steps from an origin, so that their times do not depend on how frames fall.
#[derive(Debug)]
struct FixedClock {
    step: f64,
    origin: f64,
    steps: u64,
    is_stepping: bool,
}

impl FixedClock {
    fn after(&self, steps: u64) -> f64 {
        self.origin + steps as f64 * self.step
    }
}

/// The earliest of some moments, none negative, whose bits therefore sort as they do.
#[derive(Debug)]
struct Earliest(AtomicU64);

impl Default for Earliest {
    fn default() -> Self {
        Self(AtomicU64::new(f64::INFINITY.to_bits()))
    }
}

impl Earliest {
    fn offer(&self, moment: f64) {
        let bits = moment.max(0.0).abs().to_bits();
        if bits < self.0.load(Relaxed) {
            self.0.fetch_min(bits, Relaxed);
        }
    }

    fn get(&self) -> f64 {
        f64::from_bits(self.0.load(Relaxed))
    }
}

#[derive(Debug, Default)]
struct Requests {
    game: Earliest,
    real: Earliest,
    kept_awake_by: OnceLock<&'static str>,
}

/// When the systems want their next frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wake {
    /// Real seconds from this frame's time to the earliest deadline, which is 0 if it is due.
    pub deadline_in: Option<f64>,
    /// A system that called [`Time::keep_awake`].
    pub kept_awake_by: Option<&'static str>,
}

impl Default for Time {
    fn default() -> Self {
        Self {
            elapsed: 0.0,
            delta: 0.0,
            real_elapsed: 0.0,
            real_delta: 0.0,
            frame: 0,
            scale: 1.0,
            paused: false,
            counted_speed: 1.0,
            real_left: 0.0,
            fixed: FixedClock { step: 1.0 / 60.0, origin: 0.0, steps: 0, is_stepping: false },
            by_frame: Requests::default(),
            by_step: Requests::default(),
            is_stirred: AtomicBool::new(false),
            had_real_deadline: false,
        }
    }
}

impl Time {
    /// For the host: begins a frame that comes `real_seconds` after the last one.
    ///
    /// # Panics
    /// If that is not a finite number. A negative one counts as 0.
    pub fn advance(&mut self, real_seconds: f64) {
        self.advance_behind(real_seconds, real_seconds);
    }

    /// As [`Self::advance`], for a game that cannot keep up: only `counted` of those seconds move game time.
    ///
    /// # Panics
    /// If `real_seconds` is not a finite number.
    pub fn advance_behind(&mut self, real_seconds: f64, counted: f64) {
        assert!(real_seconds.is_finite(), "time cannot advance by {real_seconds} seconds");
        let real_seconds = real_seconds.max(0.0);
        let counted = counted.max(0.0).min(real_seconds);
        self.real_elapsed += real_seconds;
        self.elapsed += counted * self.speed();
        self.real_delta = real_seconds.min(LONGEST_DELTA);
        self.delta = counted.min(LONGEST_DELTA) * self.speed();
        (self.counted_speed, self.real_left) = (self.speed(), 0.0);
        self.frame += 1;
        self.had_real_deadline = std::mem::take(&mut self.by_frame).real.get().is_finite();
    }

    /// Game seconds since the last frame, of which at most 0.25 real seconds count.
    #[inline]
    pub fn delta(&self) -> f32 {
        (if self.fixed.is_stepping { self.fixed.step } else { self.delta }) as f32
    }

    /// Game seconds since the start. No gap is cut short, so this is what clips and timers follow.
    #[inline]
    pub fn elapsed(&self) -> f64 {
        if self.fixed.is_stepping { self.fixed.after(self.fixed.steps) } else { self.elapsed }
    }

    /// Real seconds since the last frame, at most 0.25.
    pub fn real_delta(&self) -> f32 {
        self.real_delta as f32
    }

    /// Real seconds since the start, paused or not.
    pub fn real_elapsed(&self) -> f64 {
        self.real_elapsed
    }

    /// The number of this frame, from 1.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// Stops game time from the next frame, or from this step if a fixed system calls it.
    pub fn pause(&mut self) {
        self.set_pace(self.scale, true);
    }

    /// Starts game time again.
    pub fn resume(&mut self) {
        self.set_pace(self.scale, false);
    }

    /// Whether game time is stopped by [`Self::pause`].
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Sets the game seconds in a real second, from the same moment as [`Self::pause`].
    ///
    /// # Panics
    /// If it is negative or not finite.
    pub fn set_scale(&mut self, scale: f64) {
        assert!(scale.is_finite() && scale >= 0.0, "the time scale must be 0 or more, not {scale}");
        self.set_pace(scale, self.paused);
    }

    /// What [`Self::set_scale`] set.
    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// A new speed books a frame, since only that shows what now moves.
    fn set_pace(&mut self, scale: f64, paused: bool) {
        let before = self.speed();
        (self.scale, self.paused) = (scale, paused);
        if self.speed() == before {
            return;
        }
        self.by_frame.real.offer(self.real_elapsed);
        // The rest of the frame passes at the new speed, or the steps that follow would depend on its length.
        if self.fixed.is_stepping {
            let ahead = (self.elapsed - self.fixed.after(self.fixed.steps)).max(0.0);
            let before = std::mem::replace(&mut self.counted_speed, if paused { 0.0 } else { scale });
            if before > 0.0 {
                self.real_left = ahead / before;
            }
            let gained = self.real_left * self.speed() - ahead;
            self.elapsed += gained;
            self.delta = (self.delta + gained).clamp(0.0, LONGEST_DELTA * before.max(self.speed()));
        }
    }

    fn speed(&self) -> f64 {
        if self.paused { 0.0 } else { self.scale }
    }

    /// Sets the game seconds in a fixed step, which is 1/60 at first.
    ///
    /// # Panics
    /// If it is under a microsecond or not finite.
    pub fn set_fixed_step(&mut self, seconds: f64) {
        assert!(seconds.is_finite() && seconds >= 1e-6, "a fixed step must be 1 µs or more, not {seconds} s");
        self.fixed =
            FixedClock { step: seconds, origin: self.fixed.after(self.fixed.steps), steps: 0, ..self.fixed };
    }

    /// The game seconds in a fixed step.
    pub fn fixed_step(&self) -> f64 {
        self.fixed.step
    }

    /// How far this frame is past the latest fixed step, from 0 to 1, for drawing between two steps.
    /// During a step it is 1.
    pub fn overstep(&self) -> f32 {
        if self.fixed.is_stepping {
            return 1.0;
        }
        ((self.elapsed - self.fixed.after(self.fixed.steps)) / self.fixed.step).clamp(0.0, 1.0) as f32
    }

    /// Whether the fixed-step group is running.
    pub fn is_fixed_step(&self) -> bool {
        self.fixed.is_stepping
    }

    /// Enters the next fixed step if it has been due for `overdue` real seconds, and otherwise leaves the group.
    pub(crate) fn next_step(&mut self, overdue: f64) -> bool {
        let until = self.elapsed - overdue * self.speed();
        self.fixed.is_stepping = self.fixed.after(self.fixed.steps + 1) <= until + TOLERANCE;
        if self.fixed.is_stepping {
            self.fixed.steps += 1;
            self.by_step = Requests::default();
        }
        self.fixed.is_stepping
    }

    /// Passes over the steps that are due, but for the last `kept`.
    pub(crate) fn skip_steps(&mut self, kept: u64) {
        let due = ((self.elapsed + TOLERANCE - self.fixed.origin) / self.fixed.step) as u64;
        self.fixed.steps = self.fixed.steps.max(due.saturating_sub(kept));
    }

    fn requests(&self) -> &Requests {
        if self.fixed.is_stepping { &self.by_step } else { &self.by_frame }
    }

    /// Asks for a frame when [`Self::elapsed`] reaches `game_seconds`. Ask again in each frame until then.
    pub fn wake_at(&self, game_seconds: f64) {
        self.requests().game.offer(game_seconds);
    }

    /// Asks for a frame in so many game seconds. Ask again in each frame until then.
    pub fn wake_in(&self, game_seconds: f64) {
        self.wake_at(self.elapsed() + game_seconds);
    }

    /// Asks for a frame in so many real seconds, even while paused. Ask again in each frame until then.
    pub fn wake_in_real(&self, real_seconds: f64) {
        self.requests().real.offer(self.real_elapsed + real_seconds);
    }

    /// Asks for the next frame at the display's rate, though nothing is drawn.
    pub fn keep_awake(&self) {
        self.requests().kept_awake_by.get_or_init(|| crate::current_system().unwrap_or("the host"));
    }

    /// For a [lazy](crate::IntoSystems::lazy) system that books a deadline, or whose work depends on game time: has
    /// the lazy systems run in the next frame in which that can matter. It asks for no frame.
    pub fn stir(&self) {
        self.is_stirred.store(true, Relaxed);
    }

    pub(crate) fn take_stir(&mut self) -> bool {
        (self.speed() > 0.0 || self.had_real_deadline) && std::mem::take(self.is_stirred.get_mut())
    }

    /// For the host: what this frame asked for.
    pub fn wake(&self) -> Wake {
        let Self { by_frame, by_step, fixed, .. } = self;
        let mut real_wait = by_frame.real.get() - self.real_elapsed;
        let mut kept_awake_by = by_frame.kept_awake_by.get();
        if self.speed() > 0.0 {
            // A fixed system can only notice its deadline in a step.
            let wanted = by_step
                .game
                .get()
                .min(self.elapsed + (by_step.real.get() - self.real_elapsed) * self.speed());
            let steps =
                ((wanted - TOLERANCE - fixed.origin) / fixed.step).ceil().max(fixed.steps as f64 + 1.0);
            let game = by_frame.game.get().min(fixed.origin + steps * fixed.step);
            real_wait = real_wait.min((game - self.elapsed) / self.speed());
            kept_awake_by = kept_awake_by.or(by_step.kept_awake_by.get());
        }
        Wake {
            deadline_in: real_wait.is_finite().then_some(real_wait.max(0.0)),
            kept_awake_by: kept_awake_by.copied(),
        }
    }
}
