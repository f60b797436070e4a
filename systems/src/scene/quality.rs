//! How large and how fine the picture is.

use glam::{UVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::frame::Output;

/// The resource that trades looks for speed. Any of it may change during play.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Quality {
    /// Whether edges are smoothed with four samples a pixel.
    pub msaa: bool,
    /// How many shadow maps the sun has, from 0 to 4.
    pub cascades: u32,
    /// The side of each, in texels.
    pub cascade_size: u32,
    /// How far from the camera the sun's shadows fall, in metres.
    pub shadow_distance: f32,
    /// The side of a spot light's shadow map, in texels.
    pub spot_size: u32,
    /// How far a level of detail may stray from the full mesh, in pixels or shadow texels. 0 turns levels off.
    pub detail_error: f32,
    /// The most pixels in the 3D picture. A larger canvas shows it scaled up, under a HUD that stays sharp.
    pub max_render_pixels: Option<u32>,
    /// The most frames a second. `None` follows the display.
    pub max_frame_rate: Option<f32>,
}

impl Default for Quality {
    fn default() -> Self {
        Self {
            msaa: true,
            cascades: 4,
            cascade_size: 2048,
            shadow_distance: 80.0,
            spot_size: 1024,
            detail_error: 1.0,
            max_render_pixels: None,
            max_frame_rate: None,
        }
    }
}

impl Quality {
    /// The smallest shadow map that has room for the soft edge's margin.
    const MIN_MAP_SIZE: u32 = 64;

    /// The sizes of the picture and its shadow maps on `canvas`.
    pub fn output(&self, canvas: &Canvas) -> Output {
        let full = canvas.pixels().as_dvec2();
        let by_area =
            self.max_render_pixels.map_or(1.0, |most| (f64::from(most) / full.element_product()).sqrt());
        let by_side = f64::from(canvas.max_side) / full.max_element();
        // The nudge keeps a product that is whole on paper from rounding down.
        let size = (full * by_area.min(by_side).min(1.0) + 1e-6).as_uvec2().max(UVec2::ONE);
        let map = |side: u32| side.min(canvas.max_side).max(Self::MIN_MAP_SIZE);
        Output {
            size: size.into(),
            msaa: self.msaa,
            cascade_size: map(self.cascade_size),
            spot_size: map(self.spot_size),
        }
    }
}

/// The resource that describes the window or the page's canvas. The host writes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Canvas {
    /// In logical pixels.
    pub size: Vec2,
    /// The display's pixels to one logical pixel.
    pub pixel_ratio: f32,
    /// The longest side that the device allows a texture.
    pub max_side: u32,
}

impl Canvas {
    /// Past this, more pixels cost power and look no sharper.
    pub const MAX_PIXEL_RATIO: f32 = 2.0;

    /// Its size in pixels, with the ratio capped.
    pub fn pixels(&self) -> UVec2 {
        (self.size * self.pixel_ratio.min(Self::MAX_PIXEL_RATIO)).round().as_uvec2().max(UVec2::ONE)
    }
}

impl Default for Canvas {
    fn default() -> Self {
        Self { size: Vec2::new(1280.0, 720.0), pixel_ratio: 1.0, max_side: 8192 }
    }
}
