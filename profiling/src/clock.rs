//! The one time base that every thread measures against.

use std::sync::OnceLock;

static CLOCK: OnceLock<fn() -> i64> = OnceLock::new();

/// Replaces the system's clock, on a host that has none. The first call wins.
///
/// `clock` gives nanoseconds, and must agree on every thread.
pub fn set_clock(clock: fn() -> i64) {
    CLOCK.get_or_init(|| clock);
}

/// Monotonic nanoseconds, for measuring work. Gameplay reads `Time` instead.
#[inline]
pub fn now_ns() -> i64 {
    CLOCK.get().map_or_else(puffin::now_ns, |clock| clock())
}
