//! Compressed images and geometry. Each decoder checks what its library takes on trust.

pub mod draco;
pub mod ktx;
pub mod meshopt;
pub mod raster;

use std::borrow::Cow;

use anyhow::{Context, Result, bail, ensure};

use super::texels::Texels;
use super::{Decoders, TextureLimits, limits};

/// One image format's functions.
#[derive(Clone, Copy, Debug)]
pub struct ImageCodec {
    /// Reads the width and height, and no more.
    size: fn(&[u8]) -> Result<[u32; 2]>,
    decode: fn(&[u8], TextureLimits) -> Result<Texels>,
}

/// An image of which only the header has been read.
pub struct Encoded<'a> {
    bytes: Cow<'a, [u8]>,
    codec: ImageCodec,
    pub size: [u32; 2],
}

impl<'a> Encoded<'a> {
    /// Tells the format from the bytes: exporters often give the wrong name or MIME type.
    pub fn open(bytes: &'a [u8], decoders: &Decoders) -> Result<Self> {
        let codec = match bytes {
            [0x89, b'P', b'N', b'G', ..] => raster::PNG,
            [0xff, 0xd8, ..] => raster::JPEG,
            [b'R', b'I', b'F', b'F', ..] => decoders.webp.ok_or_else(|| Decoders::missing("webp"))?,
            [0xab, b'K', b'T', b'X', ..] => decoders.ktx2.ok_or_else(|| Decoders::missing("ktx2"))?,
            _ => bail!("it is not a PNG, JPEG, WebP or KTX2 image"),
        };
        let size = (codec.size)(bytes).context("the image's header is damaged")?;
        ensure!(!size.contains(&0), "the image is empty");
        limits::IMAGE_SIDE.check(size[0].max(size[1]) as usize)?;
        Ok(Self { bytes: bytes.into(), codec, size })
    }

    /// A copy that another thread can take.
    pub fn detach(&self) -> Encoded<'static> {
        Encoded { bytes: self.bytes.to_vec().into(), codec: self.codec, size: self.size }
    }

    pub fn decode(&self, device: TextureLimits) -> Result<Texels> {
        (self.codec.decode)(&self.bytes, device).context("cannot decode the image")
    }
}
