//! PNG, JPEG and WebP, each named apart so that only those in use are linked.

use std::io::Cursor;

use anyhow::{Result, bail};
use image::codecs::jpeg::JpegDecoder;
use image::codecs::png::PngDecoder;
use image::codecs::webp::WebPDecoder;
use image::{ColorType, ImageDecoder};

use super::ImageCodec;
use crate::asset::texels::Texels;

pub const PNG: ImageCodec = ImageCodec {
    size: |bytes| Ok(PngDecoder::new(Cursor::new(bytes))?.dimensions().into()),
    decode: |bytes, _| read(PngDecoder::new(Cursor::new(bytes))?),
};

pub const JPEG: ImageCodec = ImageCodec {
    size: |bytes| Ok(JpegDecoder::new(Cursor::new(bytes))?.dimensions().into()),
    decode: |bytes, _| read(JpegDecoder::new(Cursor::new(bytes))?),
};

pub const WEBP: ImageCodec = ImageCodec {
    size: |bytes| Ok(WebPDecoder::new(Cursor::new(bytes))?.dimensions().into()),
    decode: |bytes, _| read(WebPDecoder::new(Cursor::new(bytes))?),
};

fn read(decoder: impl ImageDecoder) -> Result<Texels> {
    let (size, color) = (decoder.dimensions().into(), decoder.color_type());
    let mut bytes = vec![0; usize::try_from(decoder.total_bytes())?];
    decoder.read_image(&mut bytes)?;
    Ok(Texels::rgba(size, to_rgba(bytes, color)?))
}

/// Widens any whole-number texels to four bytes. `DynamicImage` would link a conversion for every pair of formats.
pub fn to_rgba(mut bytes: Vec<u8>, color: ColorType) -> Result<Vec<u8>> {
    if color.bytes_per_pixel() == 2 * color.channel_count() {
        bytes = bytes.as_chunks().0.iter().map(|wide| (u16::from_ne_bytes(*wide) >> 8) as u8).collect();
    }
    let texels: Vec<[u8; 4]> = match color {
        ColorType::Rgba8 | ColorType::Rgba16 => return Ok(bytes),
        ColorType::L8 | ColorType::L16 => bytes.iter().map(|&l| [l, l, l, 255]).collect(),
        ColorType::La8 | ColorType::La16 => bytes.as_chunks().0.iter().map(|&[l, a]| [l, l, l, a]).collect(),
        ColorType::Rgb8 | ColorType::Rgb16 => {
            bytes.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, 255]).collect()
        }
        other => bail!("its texels are {other:?}; save it with 8 or 16 bits a channel"),
    };
    Ok(texels.into_flattened())
}
