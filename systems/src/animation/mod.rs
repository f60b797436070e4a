//! The animator, joints and pieces, and the systems from clock to skinning.

/// What gameplay names every day.
pub mod prelude {}
