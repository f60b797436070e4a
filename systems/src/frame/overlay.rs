//! What is drawn without a mesh: sprites and lines.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use crate::asset::Texture;

/// Quads that face the camera.
#[derive(Debug, Default, PartialEq)]
pub struct Sprites {
    /// In drawing order.
    pub quads: Vec<Sprite>,
    /// One draw each.
    pub batches: Vec<SpriteBatch>,
}

impl Clone for Sprites {
    fn clone(&self) -> Self {
        Self { quads: self.quads.clone(), batches: self.batches.clone() }
    }

    /// Keeps its storage, which a derived one would not.
    fn clone_from(&mut self, source: &Self) {
        self.quads.clone_from(&source.quads);
        self.batches.clone_from(&source.batches);
    }
}

/// Neighbouring sprites with one texture.
#[derive(Clone, Debug, PartialEq)]
pub struct SpriteBatch {
    /// With straight alpha. `None` is plain white.
    pub texture: Option<Arc<Texture>>,
    /// Its stretch of [`Sprites::quads`].
    pub quads: Range<u32>,
}

/// One quad that faces the camera. It is tested against depth, and writes none.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Sprite {
    /// Its anchor in the world.
    pub position: [f32; 3],
    /// Radians, counter-clockwise about the anchor.
    pub rotation: f32,
    /// Left, bottom, right and top from the anchor, in metres.
    pub rect: [f32; 4],
    /// The texture coordinates of those four edges.
    pub uv: [f32; 4],
    /// Linear and premultiplied, so that an alpha of 0 adds light.
    pub color: [f32; 4],
    /// A set of the constants below.
    pub flags: u32,
}

impl Sprite {
    /// Fades to a soft disc.
    pub const ROUND: u32 = 1;
    /// Is never hidden by the scene.
    pub const ON_TOP: u32 = 2;
    /// Ignores the batch's texture, so that bars and labels share a draw.
    pub const PLAIN: u32 = 4;
}

impl PartialEq for Sprite {
    fn eq(&self, other: &Self) -> bool {
        let values = |it: &Self| (it.position, it.rotation, it.rect, it.uv, it.color, it.flags);
        values(self) == values(other) || has_same_bits(self, other)
    }
}

/// One end of a gizmo line.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct LineVertex {
    /// In the world.
    pub position: [f32; 3],
    /// Linear, with straight alpha. Lines are not tone-mapped.
    pub color: [f32; 4],
}

impl PartialEq for LineVertex {
    fn eq(&self, other: &Self) -> bool {
        (self.position, self.color) == (other.position, other.color) || has_same_bits(self, other)
    }
}

/// Without this, a value that is not a number would differ in every frame, and the game would never rest.
fn has_same_bits<T: Pod>(one: &T, other: &T) -> bool {
    bytemuck::bytes_of(one) == bytemuck::bytes_of(other)
}
