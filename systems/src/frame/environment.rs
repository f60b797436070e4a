//! What surrounds the models: size, light, sky and post-processing.

use std::sync::Arc;

use glam::Vec3;

use crate::color::Color;
use crate::shader::Shader;

/// The picture's size and the settings that size its targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Output {
    /// The 3D picture's width and height, in pixels.
    pub size: [u32; 2],
    /// Whether the main pass takes four samples a pixel.
    pub msaa: bool,
    /// The side of a cascade's map, in texels.
    pub cascade_size: u32,
    /// The side of a spot light's map, in texels.
    pub spot_size: u32,
}

impl Default for Output {
    fn default() -> Self {
        Self { size: [1, 1], msaa: true, cascade_size: 2048, spot_size: 1024 }
    }
}

/// The lights and the fog. A white surface that squarely faces a light of strength 1 shows 1.
#[derive(Debug, Default, PartialEq)]
pub struct Lighting {
    /// The one directional light.
    pub sun: Option<Sunlight>,
    /// Scales the built-in environment that lights every surface from all around.
    pub ambient: Vec3,
    /// At most [`Self::MAX_LOCAL`] point and spot lights.
    pub local: Vec<LocalLight>,
    /// What distance fades into.
    pub fog: Option<Fog>,
}

impl Lighting {
    /// The most point and spot lights in one picture.
    pub const MAX_LOCAL: usize = 64;
    /// The most spot lights that cast shadows in one picture.
    pub const MAX_SPOT_SHADOWS: usize = 4;
}

impl Clone for Lighting {
    fn clone(&self) -> Self {
        Self { local: self.local.clone(), ..*self }
    }

    /// Keeps its storage, which a derived one would not.
    fn clone_from(&mut self, source: &Self) {
        self.local.clone_from(&source.local);
        *self = Self { local: std::mem::take(&mut self.local), ..*source };
    }
}

/// Parallel light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sunlight {
    /// The way the light travels; unit length.
    pub direction: Vec3,
    /// Linear colour times strength.
    pub light: Vec3,
}

/// A point or spot light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LocalLight {
    /// In the world.
    pub position: Vec3,
    /// Linear colour times strength at one metre.
    pub light: Vec3,
    /// Where it has faded to nothing, in metres.
    pub range: f32,
    /// The cone, for a spot light.
    pub spot: Option<Spot>,
}

/// A spot light's cone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    /// The way the light travels; unit length.
    pub direction: Vec3,
    /// Radians from the axis at which it starts to fade.
    pub inner: f32,
    /// Radians from the axis at which it ends.
    pub outer: f32,
    /// Its place in [`Frame::spots`](super::Frame::spots), if it casts shadows.
    pub shadow: Option<u8>,
}

/// Fades surfaces into a colour between two distances from the camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// What they fade into.
    pub color: Color,
    /// Metres at which it begins.
    pub start: f32,
    /// Metres at which it hides everything.
    pub end: f32,
}

/// What lies behind everything.
#[derive(Clone, Debug, PartialEq)]
pub enum Sky {
    /// One colour.
    Flat(Color),
    /// A blend by the height of the line of sight.
    Gradient {
        /// Straight up.
        zenith: Color,
        /// Level.
        horizon: Color,
        /// Straight down.
        ground: Color,
    },
    /// A game's own full-screen shader.
    Backdrop(Arc<Shader>),
}

impl Default for Sky {
    fn default() -> Self {
        Self::Gradient {
            zenith: Color::hex(0x4f86c9),
            horizon: Color::hex(0xcfe2f3),
            ground: Color::hex(0x8794a3),
        }
    }
}

/// What happens to the picture after the main pass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Post {
    /// Multiplies the light before tone mapping.
    pub exposure: f32,
    /// How much bright things glow. At 0 the bloom passes are skipped.
    pub bloom: f32,
    /// The brightness above which things glow.
    pub bloom_threshold: f32,
    /// How light is fitted to the display.
    pub tone_map: ToneMap,
}

impl Default for Post {
    fn default() -> Self {
        Self { exposure: 1.0, bloom: 0.0, bloom_threshold: 1.0, tone_map: ToneMap::Soft }
    }
}

/// How light is fitted to the display.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToneMap {
    /// Keeps mid-tones as authored, and rolls highlights off to white.
    Soft,
    /// Cuts off at 1.
    Clamp,
}
