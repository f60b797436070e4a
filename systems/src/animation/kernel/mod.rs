//! The SIMD kernels: free functions over plain data, dispatched at run time to AVX2, NEON or simd128.
//!
//! Sampling has one character's *joints* in the lanes, so it reads whole keys with no gathering, and any mix of
//! clips costs the same. Skinning has *characters* in the lanes, so the hierarchy needs no shuffling. They take
//! turns, eight joints at a time, so a local pose never leaves the nearest cache. No lane ever affects another.

mod batch;
mod blend;
mod group;
mod palette;
mod sample;
mod skin;
mod wide;

pub use batch::Batch;
pub use group::{Group, LANES, Lanes, planes};
pub use palette::Palette;
pub use sample::{Cursor, NEAREST_KEYS, sample};
pub use skin::{Skinner, Upcoming};
