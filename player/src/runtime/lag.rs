//! Lets game time fall behind when fixed steps cannot keep up.
//!
//! The time that steps take is part of the next gap, which calls for more steps. Were all of it counted, steps that
//! are slower than real time would make each frame longer than the last.

/// The most seconds of such steps that count towards the next gap.
const MOST_COUNTED: f64 = 0.1;
/// Steps that take more than this share of the time that they cover leave no room to catch up.
const FULL_LOAD: f64 = 0.9;

#[derive(Default)]
pub(super) struct Lag {
    was_overloaded: bool,
    /// Seconds of the next gap that game time leaves out.
    lost: f64,
    has_warned: bool,
}

impl Lag {
    /// How much of a gap moves game time.
    pub fn counted(&self, gap: f64) -> f64 {
        (gap - self.lost).max(gap.min(MOST_COUNTED))
    }

    /// Notes that the fixed steps for `counted` seconds took `spent`. One slow frame alone loses nothing.
    pub fn note(&mut self, counted: f64, spent: f64) {
        let is_overloaded = spent > MOST_COUNTED.max(counted * FULL_LOAD);
        let is_behind = std::mem::replace(&mut self.was_overloaded, is_overloaded) && is_overloaded;
        self.lost = if is_behind { spent - MOST_COUNTED } else { 0.0 };
        if is_behind && !std::mem::replace(&mut self.has_warned, true) {
            tracing::warn!(
                "fixed steps cannot keep up with real time, so the game runs slow: make the fixed systems cheaper, \
                 or the step longer with `Time::set_fixed_step`"
            );
        }
    }
}
