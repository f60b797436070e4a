//! Tweens, particles, gizmos and billboards.
