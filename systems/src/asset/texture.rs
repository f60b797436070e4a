//! Images as the GPU takes them.

use anyhow::{Result, ensure};

use super::codec::Encoded;
use super::fitting::Fitting;
use super::texels::Texels;
use super::{Asset, Digest, File, limits};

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

impl Texture {
    /// From sRGB colour with straight alpha, row by row from the top. Makes the mip levels.
    pub fn from_rgba(size: [u32; 2], bytes: Vec<u8>) -> Result<Self> {
        Self::from_texels(size, bytes, true)
    }

    /// Like [`Self::from_rgba`], for data that is not colour, such as normals or roughness.
    pub fn from_linear_rgba(size: [u32; 2], bytes: Vec<u8>) -> Result<Self> {
        Self::from_texels(size, bytes, false)
    }

    fn from_texels(size @ [width, height]: [u32; 2], bytes: Vec<u8>, srgb: bool) -> Result<Self> {
        limits::IMAGE_SIDE.check(width.max(height) as usize)?;
        let (given, needed) = (bytes.len(), TextureFormat::Rgba8.bytes(size));
        ensure!(needed > 0, "a texture cannot be {width}×{height}");
        ensure!(given == needed, "a {width}×{height} texture takes {needed} bytes, not {given}");
        let mut texels = Texels::rgba(size, bytes);
        texels.add_mips(srgb);
        Ok(texels.into_texture(srgb))
    }
}

/// A PNG, JPEG, WebP or KTX2 file, as sRGB colour.
impl Asset for Texture {
    fn decode(file: &File) -> Result<Self> {
        let image = Encoded::open(file.bytes(), &file.decoders)?;
        Fitting::plan(file, [image.size])?.texture(&image, "the image", true)
    }

    fn same_as(&self, other: &Self) -> bool {
        self == other
    }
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
    /// Sixteen bytes a 4×4 block.
    Bc7,
    /// Sixteen bytes a 4×4 block: ETC2 colour with EAC alpha.
    Etc2,
    /// Sixteen bytes a 4×4 block.
    Astc,
}

impl TextureFormat {
    /// The side of a block in texels, and its size in bytes.
    pub fn block(self) -> (u32, u32) {
        match self {
            Self::Rgba8 => (1, 4),
            Self::Bc1 => (4, 8),
            Self::Bc3 | Self::Bc7 | Self::Etc2 | Self::Astc => (4, 16),
        }
    }

    /// The length of one level of this size.
    pub fn bytes(self, [width, height]: [u32; 2]) -> usize {
        let (side, bytes) = self.block();
        width.div_ceil(side) as usize * height.div_ceil(side) as usize * bytes as usize
    }
}

/// What the device can sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureLimits {
    /// The longest side, in texels.
    pub max_size: u32,
    /// Whether it has the BC formats.
    pub bc: bool,
    /// Whether it has the ETC2 formats.
    pub etc2: bool,
    /// Whether it has the ASTC formats.
    pub astc: bool,
}

impl TextureLimits {
    pub(super) fn holds(self, [width, height]: [u32; 2]) -> bool {
        width.max(height) <= self.max_size
    }

    pub(super) fn samples(self, format: TextureFormat) -> bool {
        match format {
            TextureFormat::Rgba8 => true,
            TextureFormat::Bc1 | TextureFormat::Bc3 | TextureFormat::Bc7 => self.bc,
            TextureFormat::Etc2 => self.etc2,
            TextureFormat::Astc => self.astc,
        }
    }
}

impl Default for TextureLimits {
    fn default() -> Self {
        Self { max_size: 8192, bc: false, etc2: false, astc: false }
    }
}
