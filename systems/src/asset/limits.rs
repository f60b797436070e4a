//! How large a file may be. Each limit is checked before the memory is asked for.

use anyhow::{Result, ensure};

/// The most of something that one file may hold.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    /// The largest amount that is accepted.
    pub most: usize,
    /// What is counted.
    pub what: &'static str,
}

impl Limit {
    /// Refuses an amount past the limit.
    pub fn check(self, amount: usize) -> Result<()> {
        ensure!(amount <= self.most, "{amount} {} are past the limit of {}", self.what, self.most);
        Ok(())
    }
}

/// The size of a file.
pub const FILE_BYTES: Limit = Limit { most: 1 << 30, what: "bytes of file" };
/// A model's geometry and keys once decoded, and again once its meshes are merged.
pub const DECODED_BYTES: Limit = Limit { most: 1 << 30, what: "bytes of decoded geometry and keys" };
/// A file's images together, at four bytes a texel.
pub const IMAGE_BYTES: Limit = Limit { most: u32::MAX as usize - 1, what: "bytes of decoded images" };
/// An image's width or height.
pub const IMAGE_SIDE: Limit = Limit { most: 16_384, what: "texels along an image's side" };
/// A file's nodes, accessors, or elements of any other kind.
pub const ELEMENTS: Limit = Limit { most: 1 << 20, what: "elements of one kind" };
/// The joints and pieces that move one model's vertices.
pub const JOINTS: Limit = Limit { most: 65_535, what: "joints and pieces in one model" };
/// The joints that move one vertex.
pub const WEIGHTS: Limit = Limit { most: 32, what: "weights on a vertex" };
/// One mesh's morph targets.
pub const MORPH_TARGETS: Limit = Limit { most: 1024, what: "morph targets" };
