//! Tweens, particles, gizmos and billboards.

/// What gameplay names every day.
pub mod prelude {}
