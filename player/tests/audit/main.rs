//! Skipping is invisible: whatever is edited, the picture equals one drawn from scratch.

mod cast;
mod edits;
mod motion;
mod random_edits;
