//! The components and resources that describe a picture.

/// What gameplay names every day.
pub mod prelude {}
