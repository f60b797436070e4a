//! Geometry as the GPU takes it.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::Digest;

/// The merged parts of a model that share a material: one draw, for any number of instances.
///
/// A vertex lands at `world × Σ weight × pose_row × (position + Σ morph_weight × delta)`.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// Identifies everything below.
    pub digest: Digest,
    /// What the indices list.
    pub topology: Topology,
    /// All that a shadow needs of each vertex.
    pub shape: Vec<ShapeVertex>,
    /// The rest of each vertex.
    pub surface: Vec<SurfaceVertex>,
    /// Weights past the fourth: empty, or the same number of sets for every vertex, vertex by vertex.
    pub more_influences: Vec<Influences>,
    /// The morph targets, if it has any.
    pub morphs: Option<Morphs>,
    /// Every level's indices. Triangles wind counter-clockwise in model space at rest.
    pub indices: Vec<u32>,
    /// Levels of detail, the full mesh first.
    pub levels: Vec<DetailLevel>,
}

/// What a mesh's indices list. Strips, fans and loops are unrolled at load.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Topology {
    /// Three indices each.
    #[default]
    Triangles,
    /// Two indices each.
    Lines,
    /// One index each.
    Points,
}

impl Topology {
    /// How many indices make one element.
    pub fn corners(self) -> usize {
        match self {
            Self::Triangles => 3,
            Self::Lines => 2,
            Self::Points => 1,
        }
    }
}

/// One level of detail.
#[derive(Clone, Debug, PartialEq)]
pub struct DetailLevel {
    /// Its stretch of [`Mesh::indices`].
    pub indices: Range<u32>,
    /// How far it strays from the full mesh, in model space.
    pub error: f32,
}

/// Up to four pose rows and their share of a vertex, heaviest first.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Influences {
    /// Counted from the instance's first pose row.
    pub rows: [u16; 4],
    /// A vertex's weights add up to exactly 65,535.
    pub weights: [u16; 4],
}

/// Where a vertex is.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct ShapeVertex {
    /// Before morphs and rows.
    pub position: [f32; 3],
    /// Its bit in the instance's mask of hidden parts.
    pub part: u32,
    /// The rows that move it.
    pub influences: Influences,
}

/// How a vertex looks.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct SurfaceVertex {
    /// Signed normalized, with the fourth unused. All zero asks for the face's own normal.
    pub normal: [i16; 4],
    /// Signed normalized, with handedness last. All zero asks for one derived from the coordinates.
    pub tangent: [i16; 4],
    /// Two sets of texture coordinates.
    pub uv: [[f32; 2]; 2],
    /// Linear colour and alpha, normalized.
    pub color: [u16; 4],
}

/// A mesh's morph targets.
#[derive(Clone, Debug, PartialEq)]
pub struct Morphs {
    /// Where its weights start among the instance's.
    pub first_weight: u32,
    /// How many targets there are.
    pub targets: u32,
    /// Indexed by `target × vertices + vertex`.
    pub deltas: Vec<MorphDelta>,
}

/// What one target adds to one vertex at weight 1.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct MorphDelta {
    /// Added to the position.
    pub position: [f32; 3],
    /// Added to the normal.
    pub normal: [f32; 3],
}
