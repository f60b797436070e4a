//! A decoded image on its way to being a texture: mip levels, shrinking and block compression.

use std::sync::LazyLock;

use texpresso::{Algorithm, Format, Params};

use super::{Digest, Texture, TextureFormat};
use crate::color::Color;

/// Mip levels, largest first; at least one.
pub struct Texels {
    pub size: [u32; 2],
    pub format: TextureFormat,
    pub levels: Vec<Vec<u8>>,
}

/// The size of mip level `index`.
pub fn level_size(size: [u32; 2], index: usize) -> [u32; 2] {
    size.map(|side| (side >> index).max(1))
}

impl Texels {
    pub fn rgba(size: [u32; 2], bytes: Vec<u8>) -> Self {
        Self { size, format: TextureFormat::Rgba8, levels: vec![bytes] }
    }

    /// Adds every missing level to plain texels.
    pub fn add_mips(&mut self, srgb: bool) {
        let mut size = level_size(self.size, self.levels.len() - 1);
        while self.format == TextureFormat::Rgba8 && size != [1, 1] {
            let smaller = level_size(size, 1);
            self.levels.push(shrink(&self.levels[self.levels.len() - 1], size, smaller, srgb));
            size = smaller;
        }
    }

    /// Drops the largest level, unless it is the last, and says whether it did.
    pub fn halve(&mut self) -> bool {
        let has_more = self.levels.len() > 1;
        if has_more {
            self.levels.remove(0);
            self.size = level_size(self.size, 1);
        }
        has_more
    }

    /// Encodes plain texels as BC1, or as BC3 if any is see-through. Both sides must be at least 4.
    pub fn compress(&mut self, srgb: bool) {
        let whole_blocks = self.size.map(|side| side / 4 * 4);
        if whole_blocks != self.size {
            *self = Self::rgba(whole_blocks, shrink(&self.levels[0], self.size, whole_blocks, srgb));
            self.add_mips(srgb);
        }
        let opaque = self.levels[0].as_chunks::<4>().0.iter().all(|texel| texel[3] == 255);
        let (format, encoder) =
            if opaque { (TextureFormat::Bc1, Format::Bc1) } else { (TextureFormat::Bc3, Format::Bc3) };
        let weights =
            if srgb { texpresso::COLOUR_WEIGHTS_PERCEPTUAL } else { texpresso::COLOUR_WEIGHTS_UNIFORM };
        let params = Params { algorithm: Algorithm::RangeFit, weights, weigh_colour_by_alpha: false };
        for (index, level) in self.levels.iter_mut().enumerate() {
            let size = level_size(self.size, index);
            let mut blocks = vec![0; format.bytes(size)];
            encoder.compress(level, size[0] as usize, size[1] as usize, params, &mut blocks);
            *level = blocks;
        }
        self.format = format;
    }

    pub fn into_texture(self, srgb: bool) -> Texture {
        let Self { size, format, levels } = self;
        let header = [size[0], size[1], format as u32, srgb.into()];
        let digest =
            Digest::of([bytemuck::bytes_of(&header)].into_iter().chain(levels.iter().map(Vec::as_slice)));
        Texture { digest, size, format, srgb, levels }
    }
}

/// Between bytes and 14-bit linear light, which tells every sRGB byte from its neighbours.
struct Transfer {
    to_light: [u32; 256],
    to_byte: Vec<u8>,
}

impl Transfer {
    const WHITE: u32 = (1 << 14) - 1;

    fn new(to_light: fn(f32) -> f32, to_byte: fn(f32) -> u8) -> Self {
        Self {
            to_light: std::array::from_fn(|byte| {
                (to_light(byte as f32 / 255.0) * Self::WHITE as f32).round() as u32
            }),
            to_byte: (0..=Self::WHITE).map(|light| to_byte(light as f32 / Self::WHITE as f32)).collect(),
        }
    }
}

static SRGB: LazyLock<Transfer> = LazyLock::new(|| {
    Transfer::new(|c| Color::srgb(c, 0.0, 0.0).r, |light| Color::linear(light, 0.0, 0.0).to_srgb_bytes()[0])
});
static LINEAR: LazyLock<Transfer> =
    LazyLock::new(|| Transfer::new(|c| c, |light| (light * 255.0).round() as u8));

/// Averages the texels under each new one, in linear light. `to` is at least a third of `from`.
fn shrink(bytes: &[u8], from: [u32; 2], to: [u32; 2], srgb: bool) -> Vec<u8> {
    let transfer: &Transfer = if srgb { &SRGB } else { &LINEAR };
    let texels = bytes.as_chunks::<4>().0;
    let ([width, height], [new_width, new_height]) =
        (from.map(|side| side as usize), to.map(|side| side as usize));
    let edges: Vec<usize> = (0..=new_width).map(|x| x * width / new_width).collect();
    let mut out = Vec::with_capacity(new_width * new_height);
    for y in 0..new_height {
        let (top, bottom) = (y * height / new_height, (y + 1) * height / new_height);
        for x in 0..new_width {
            let (first, left, right) = (texels[top * width + edges[x]], edges[x], edges[x + 1]);
            let (mut sum, mut weights, mut alpha, mut count) = ([0; 3], 0, 0, 0);
            if let (2, 2) = (bottom - top, right - left) {
                let at = top * width + left;
                if texels[at + 1] == first && texels[at + width] == first && texels[at + width + 1] == first {
                    out.push(first);
                    continue;
                }
            }
            for row in top..bottom {
                for &[r, g, b, a] in &texels[row * width + left..row * width + right] {
                    // The colour of a clear texel is often black, and must not darken a cut-out's edge.
                    let weight = if srgb { u32::from(a) + 1 } else { 1 };
                    sum[0] += transfer.to_light[r as usize] * weight;
                    sum[1] += transfer.to_light[g as usize] * weight;
                    sum[2] += transfer.to_light[b as usize] * weight;
                    (weights, alpha, count) = (weights + weight, alpha + u32::from(a), count + 1);
                }
            }
            let channel = |sum: u32| transfer.to_byte[((sum + weights / 2) / weights) as usize];
            out.push([
                channel(sum[0]),
                channel(sum[1]),
                channel(sum[2]),
                ((alpha + count / 2) / count) as u8,
            ]);
        }
    }
    out.into_flattened()
}
