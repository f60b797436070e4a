//! Pictures for the HUD.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use becalm_systems::asset::{Asset, File};
use becalm_systems::color::Color;
use glam::Vec2;

/// A picture for the HUD, from a PNG file or made in code.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    size: [u32; 2],
    pixels: Arc<[u8]>,
}

impl Image {
    /// The longest side that an image may have.
    pub const MAX_SIDE: u32 = 4096;

    /// From sRGB bytes with straight alpha, four a pixel, row by row from the top.
    pub fn from_rgba(width: u32, height: u32, pixels: impl Into<Arc<[u8]>>) -> Result<Self> {
        let (pixels, needed) = (pixels.into(), Self::bytes_for(width, height)?);
        ensure!(
            pixels.len() == needed,
            "a {width}×{height} image needs {needed} bytes, not {}",
            pixels.len()
        );
        Ok(Self { size: [width, height], pixels })
    }

    /// From the colour at each pixel's centre, which runs from 0 to 1 rightwards and downwards.
    pub fn from_fn(width: u32, height: u32, color_at: impl Fn(Vec2) -> Color) -> Result<Self> {
        let mut pixels = Vec::with_capacity(Self::bytes_for(width, height)?);
        let size = Vec2::new(width as f32, height as f32);
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            pixels.extend(color_at((Vec2::new(x as f32, y as f32) + 0.5) / size).to_srgb_bytes());
        }
        Self::from_rgba(width, height, pixels)
    }

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Its pixels, multiplied by an sRGB colour.
    pub(super) fn baked(&self, tint: [u8; 4]) -> Arc<[u8]> {
        if tint == [255; 4] {
            return self.pixels.clone();
        }
        let multiply =
            |(at, &byte): (usize, &u8)| ((u16::from(byte) * u16::from(tint[at % 4]) + 127) / 255) as u8;
        self.pixels.iter().enumerate().map(multiply).collect()
    }

    fn bytes_for(width: u32, height: u32) -> Result<usize> {
        let (sides, most) = (1..=Self::MAX_SIDE, Self::MAX_SIDE);
        ensure!(
            sides.contains(&width) && sides.contains(&height),
            "a HUD image's sides must be from 1 to {most} pixels, not {width}×{height}"
        );
        Ok(width as usize * height as usize * 4)
    }
}

impl Asset for Image {
    fn decode(file: &File) -> Result<Self> {
        use image::ImageDecoder;
        let png = image::codecs::png::PngDecoder::new(std::io::Cursor::new(file.bytes()));
        let png = png.context("a HUD image must be a PNG file")?;
        let (width, height) = png.dimensions();
        Self::bytes_for(width, height)?;
        Self::from_rgba(width, height, image::DynamicImage::from_decoder(png)?.into_rgba8().into_raw())
    }

    fn same_as(&self, other: &Self) -> bool {
        self == other
    }
}
