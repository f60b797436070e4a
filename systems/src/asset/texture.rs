//! Images as the GPU takes them.

use super::Digest;

/// An immutable image with its mip levels.
#[derive(Clone, Debug)]
pub struct Texture {
    /// Identifies everything below.
    pub digest: Digest,
    /// Width and height of the first level, in texels.
    pub size: [u32; 2],
    /// How the texels are stored.
    pub format: TextureFormat,
    /// Whether the colour channels are sRGB-encoded.
    pub srgb: bool,
    /// Tightly packed levels, largest first.
    pub levels: Vec<Vec<u8>>,
}

impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

/// How texels are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureFormat {
    /// Four bytes a texel.
    Rgba8,
    /// Eight bytes a 4×4 block, opaque.
    Bc1,
    /// Sixteen bytes a 4×4 block.
    Bc3,
}

/// What the device can sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureLimits {
    /// The longest side, in texels.
    pub max_size: u32,
    /// Whether it has the BC formats.
    pub bc: bool,
}

impl Default for TextureLimits {
    fn default() -> Self {
        Self { max_size: 8192, bc: false }
    }
}
