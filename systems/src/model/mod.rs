//! glTF, the model builder, and the compiled model.

pub mod source;

/// What gameplay names every day.
pub mod prelude {}
