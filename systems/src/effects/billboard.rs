//! Bars, pictures and short labels that follow an entity and face the camera.
//!
//! To follow a joint, put one on an entity that is attached to it. Sizes and offsets are metres in the world,
//! whatever the entity's own rotation and scale.

use glam::{Vec2, Vec3, vec2};

use super::LabelFont;
use super::sprites::WHOLE_TEXTURE;
use crate::asset::{Handle, Texture};
use crate::color::Color;
use crate::frame::Sprite;

/// A bar that is partly full, such as health. All bars and labels share one draw.
#[derive(Clone, Debug, PartialEq)]
pub struct Bar {
    /// How full it is, from 0 to 1.
    pub value: f32,
    /// From the entity to its middle.
    pub offset: Vec3,
    /// Its width and height.
    pub size: Vec2,
    /// The full part.
    pub fill: Color,
    /// The rest, and the border.
    pub back: Color,
    /// Whether it shows through the scene.
    pub on_top: bool,
}

impl Bar {
    /// A full green bar, `height` metres above its entity.
    pub fn above(height: f32) -> Self {
        let (fill, back) = (Color::hex(0x5fd35f), Color::hex(0x15181d).with_alpha(0.8));
        Self { value: 1.0, offset: Vec3::Y * height, size: vec2(1.0, 0.14), fill, back, on_top: false }
    }

    pub(super) fn sprites(&self, place: Vec3) -> [Sprite; 2] {
        let (outer, anchor) = (self.size / 2.0, place + self.offset);
        let inner = outer - outer.y * 0.3;
        let value = if self.value.is_nan() { 0.0 } else { self.value.clamp(0.0, 1.0) };
        let end = inner.x * (value * 2.0 - 1.0);
        [(-outer, outer, self.back), (-inner, vec2(end, inner.y), self.fill)]
            .map(|(low, high, color)| quad(anchor, low, high, color, Sprite::PLAIN, self.on_top))
    }
}

/// A picture. It appears once its texture has loaded.
#[derive(Clone, Debug, PartialEq)]
pub struct Billboard {
    /// What it shows.
    pub texture: Handle<Texture>,
    /// From the entity to its middle.
    pub offset: Vec3,
    /// Its width and height.
    pub size: Vec2,
    /// Multiplies the texture.
    pub color: Color,
    /// Whether it shows through the scene.
    pub on_top: bool,
}

impl Billboard {
    /// A picture centred on its entity.
    pub fn new(texture: Handle<Texture>, size: Vec2) -> Self {
        Self { texture, offset: Vec3::ZERO, size, color: Color::WHITE, on_top: false }
    }

    pub(super) fn sprite(&self, place: Vec3) -> Sprite {
        quad(place + self.offset, self.size / -2.0, self.size / 2.0, self.color, 0, self.on_top)
    }
}

/// A few centred, outlined words, such as a name or a score. Letters are set one by one, with no shaping.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// What it says, on one line or several.
    pub text: String,
    /// From the entity to the middle of the last line.
    pub offset: Vec3,
    /// The height of a line.
    pub height: f32,
    /// The letters' colour.
    pub color: Color,
    /// Without one, a built-in font that has only ASCII.
    pub font: Option<Handle<LabelFont>>,
    /// Whether it shows through the scene.
    pub on_top: bool,
}

impl Label {
    /// White text, `height` metres above its entity.
    pub fn above(height: f32, text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            offset: Vec3::Y * height,
            height: 0.4,
            color: Color::WHITE,
            font: None,
            on_top: false,
        }
    }
}

/// A sprite between two corners, measured from its anchor.
pub(super) fn quad(anchor: Vec3, low: Vec2, high: Vec2, color: Color, flags: u32, on_top: bool) -> Sprite {
    Sprite {
        position: anchor.into(),
        rotation: 0.0,
        rect: [low.x, low.y, high.x, high.y],
        uv: WHOLE_TEXTURE,
        color: color.premultiplied().to_array(),
        flags: flags | if on_top { Sprite::ON_TOP } else { 0 },
    }
}
