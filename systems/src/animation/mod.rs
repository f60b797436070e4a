//! The animator, joints and pieces, and the systems from clock to skinning.

mod rig;
mod vertices;

pub use rig::{MorphSlot, Rig, RowSource};
pub use vertices::skin_positions;

/// What gameplay names every day.
pub mod prelude {}
