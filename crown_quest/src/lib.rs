//! Crown Quest, a logic puzzle on Becalm.

pub mod court;
pub mod puzzle;
