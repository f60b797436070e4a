//! The beat that all characters are posed on.

/// How often a game that has no limit is woken while a seen clip holds still but will move again.
const UNLIMITED_WAKE_SECONDS: f64 = 1.0 / 60.0;

/// How much of a beat early a frame may come and still count: steps of 1/60 s do not add up exactly.
const EARLY: f64 = 1e-5;

/// The resource that limits new poses to so many a second of game time. `None`, the default, poses every frame.
///
/// All characters share the beat, so twenty at 30 Hz cause 30 draws a second. Playing, seeking, pausing, a clip's
/// end and overrides show at once. Clocks, events and root motion do not depend on it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PoseRate(pub Option<f32>);

impl PoseRate {
    /// The limit, unless it is not a positive number.
    pub(super) fn hertz(self) -> Option<f64> {
        self.0.filter(|rate| rate.is_finite() && *rate > 0.0).map(f64::from)
    }

    /// The game time of the latest beat.
    pub(super) fn beat(self, now: f64) -> f64 {
        self.hertz().map_or(now, |rate| (now * rate + EARLY).floor() / rate)
    }

    /// The game time at which the next pose is due.
    pub(super) fn next_beat(self, now: f64) -> f64 {
        self.hertz().map_or(now + UNLIMITED_WAKE_SECONDS, |rate| self.beat(now) + 1.0 / rate)
    }
}
