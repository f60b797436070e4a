//! What lights the scene. A white surface that squarely faces a light of strength 1 shows full white.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::color::Color;
use crate::frame::Fog;

/// Parallel light from far away. A scene has one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sun {
    /// The way the light travels, of any length. The entity's transform, if it has one, turns it.
    pub direction: Vec3,
    /// Its colour.
    pub color: Color,
    /// Multiplies the colour.
    pub strength: f32,
    /// Whether it casts shadows. [`Quality`](super::Quality) says how finely, and how far.
    pub shadows: bool,
}

impl Sun {
    /// White light that travels along `direction`, with shadows.
    pub fn new(direction: Vec3) -> Self {
        Self { direction, color: Color::WHITE, strength: 1.0, shadows: true }
    }
}

impl Default for Sun {
    /// High up, behind the right shoulder of a camera that looks down −Z.
    fn default() -> Self {
        Self::new(Vec3::new(-0.5, -1.0, -0.4))
    }
}

/// Light from the entity's position, in all directions. It casts no shadows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PointLight {
    /// Its colour.
    pub color: Color,
    /// At one metre. It falls with the square of the distance.
    pub strength: f32,
    /// Where it has faded to nothing, in metres.
    pub range: f32,
}

impl Default for PointLight {
    fn default() -> Self {
        Self { color: Color::WHITE, strength: 4.0, range: 10.0 }
    }
}

/// A cone of light from the entity's position, down its −Z.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SpotLight {
    /// Its colour.
    pub color: Color,
    /// At one metre. It falls with the square of the distance.
    pub strength: f32,
    /// Where it has faded to nothing, in metres.
    pub range: f32,
    /// Radians from the axis at which it starts to fade.
    pub inner: f32,
    /// Radians from the axis at which it ends; at most 85°.
    pub outer: f32,
    /// Whether it casts shadows. The four nearest the camera do.
    pub shadows: bool,
}

impl Default for SpotLight {
    fn default() -> Self {
        Self { color: Color::WHITE, strength: 16.0, range: 20.0, inner: 0.4, outer: 0.6, shadows: true }
    }
}

/// The resource for light from all around, and fog.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Environment {
    /// Tints the built-in surroundings that light every surface.
    pub ambient: Color,
    /// Multiplies their light.
    pub ambient_strength: f32,
    /// What distance fades into.
    pub fog: Option<Fog>,
}

impl Default for Environment {
    fn default() -> Self {
        Self { ambient: Color::WHITE, ambient_strength: 1.0, fog: None }
    }
}
