//! The SIMD kernels: free functions over plain data, dispatched at run time to AVX2, NEON or simd128.
//!
//! Sampling has one character's *joints* in the lanes, so it reads whole keys with no gathering, and any mix of
//! clips costs the same. Skinning has eight *characters* in the lanes, so the hierarchy needs no shuffling. No
//! lane ever affects another.

mod blend;
mod group;
mod palette;
mod sample;
mod wide;

pub use group::{Group, LANES, Lanes, planes};
pub use palette::{Batch, Palette, Skinner};
pub use sample::{Cursor, NEAREST_KEYS, sample};
