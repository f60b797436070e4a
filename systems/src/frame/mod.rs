//! The plain data that the render graph draws.
//!
//! A [`Frame`] is retained and complete. Each part has a version that rises only when its value changes, and a
//! renderer remembers the versions that it has seen. So dirtiness, uploads, node skips and recovery from a lost
//! device are one mechanism.

mod environment;
mod overlay;
mod table;
mod versioned;
mod view;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use environment::{Fog, Lighting, LocalLight, Output, Post, Sky, Spot, Sunlight, ToneMap};
use glam::Vec4;
pub use overlay::{LineVertex, Sprite, SpriteBatch, Sprites};
pub use table::{Look, Row, Table};
pub(crate) use table::{RowsMut, SharedRows};
pub use versioned::Versioned;
pub use view::{Draw, DrawList, Eye, View};

use crate::asset::{Digest, Material, MaterialId, Mesh};

/// Everything needed to draw one picture.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// Rises when drawing would put something new on the canvas. The table and the library count their own
    /// versions; every other is a value that this held.
    pub version: u64,
    /// The picture's size and the quality settings.
    pub output: Versioned<Output>,
    /// What the player sees.
    pub camera: View,
    /// What the sun sees, nearest first; at most four.
    pub cascades: Vec<View>,
    /// What each shadow-casting spot light sees.
    pub spots: Vec<View>,
    /// Every instance's transforms and looks.
    pub table: Table,
    /// All that is loaded, seen or not.
    pub library: Versioned<Library>,
    /// The lights that can reach what the camera sees, and the fog.
    pub lighting: Versioned<Lighting>,
    /// What lies behind everything.
    pub sky: Versioned<Sky>,
    /// Bloom and tone mapping.
    pub post: Versioned<Post>,
    /// The shader globals that something drawn reads, `time` among them. A missing one reads as zero.
    pub globals: Versioned<BTreeMap<String, Vec4>>,
    /// Particles and billboards.
    pub sprites: Versioned<Sprites>,
    /// Gizmos, two vertices a line.
    pub lines: Versioned<Vec<LineVertex>>,
    /// Data for a game's own nodes, by name. Empty bytes are an empty input.
    pub slots: BTreeMap<String, Versioned<Vec<u8>>>,
}

/// The assets that a renderer should hold, and have pipelines ready for. A change here alone is no new picture.
#[derive(Clone, Debug, Default)]
pub struct Library {
    /// Every loaded mesh.
    pub meshes: BTreeMap<Digest, Arc<Mesh>>,
    /// Every loaded material.
    pub materials: BTreeMap<MaterialId, Versioned<Material>>,
    /// The pairs that models draw.
    pub pairs: Vec<(Digest, MaterialId)>,
    /// Whether the scene holds anything that makes sprites.
    pub sprites: bool,
}
