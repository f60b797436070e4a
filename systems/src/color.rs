//! Colours, stored as linear light.

use serde::{Deserialize, Serialize};

/// Linear RGB with straight alpha. Channels may pass 1, for things that glow.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Color {
    pub r: f32,
    pub g: f32,
    pub b: f32,
    pub a: f32,
}

impl Color {
    /// Opaque white, which changes nothing as a tint.
    pub const WHITE: Self = Self::linear(1.0, 1.0, 1.0);
    /// Opaque black.
    pub const BLACK: Self = Self::linear(0.0, 0.0, 0.0);
    /// Nothing at all.
    pub const CLEAR: Self = Self::BLACK.with_alpha(0.0);

    /// From linear channels.
    pub const fn linear(r: f32, g: f32, b: f32) -> Self {
        Self { r, g, b, a: 1.0 }
    }

    /// From sRGB channels between 0 and 1, as a colour picker shows them.
    pub fn srgb(r: f32, g: f32, b: f32) -> Self {
        let decode = |c: f32| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) };
        Self::linear(decode(r), decode(g), decode(b))
    }

    /// From sRGB as CSS writes it: `Color::hex(0xff8800)`.
    pub fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes().map(|c| f32::from(c) / 255.0);
        Self::srgb(r, g, b)
    }

    /// The same colour with another opacity.
    pub const fn with_alpha(self, a: f32) -> Self {
        Self { a, ..self }
    }

    /// The same hue with `factor` times the light.
    pub fn brightened(self, factor: f32) -> Self {
        Self { r: self.r * factor, g: self.g * factor, b: self.b * factor, a: self.a }
    }

    /// The channels multiplied by alpha, as blending takes them.
    pub fn premultiplied(self) -> Self {
        self.brightened(self.a)
    }

    /// The mix that is `t` of the way to `other`.
    pub fn lerp(self, other: Self, t: f32) -> Self {
        glam::Vec4::from(self.to_array()).lerp(other.to_array().into(), t).to_array().into()
    }

    /// Linear red, green, blue and alpha.
    pub const fn to_array(self) -> [f32; 4] {
        [self.r, self.g, self.b, self.a]
    }

    /// sRGB bytes with straight alpha, clamped.
    pub fn to_srgb_bytes(self) -> [u8; 4] {
        let encode = |c: f32| if c <= 0.003_130_8 { c * 12.92 } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 };
        [encode(self.r), encode(self.g), encode(self.b), self.a].map(|c| (c * 255.0).round() as u8)
    }
}

impl Default for Color {
    fn default() -> Self {
        Self::WHITE
    }
}

impl From<[f32; 4]> for Color {
    fn from([r, g, b, a]: [f32; 4]) -> Self {
        Self { r, g, b, a }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_srgb_byte_survives_a_round_trip() {
        for byte in 0..=255_u8 {
            assert_eq!(Color::hex(u32::from(byte) << 8).to_srgb_bytes(), [0, byte, 0, 255]);
        }
    }

    #[test]
    fn mid_grey_is_a_fifth_of_the_light() {
        assert!((Color::hex(0x808080).r - 0.2158).abs() < 1e-3);
    }
}
