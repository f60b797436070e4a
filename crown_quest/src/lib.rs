//! Crown Quest, a logic puzzle on Becalm.

pub mod puzzle;
