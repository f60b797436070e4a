//! A point of view, and what is drawn from it.

use std::ops::Range;

use glam::Mat4;

use super::Versioned;
use crate::asset::{Digest, MaterialId};

/// The camera, a cascade or a spot light.
#[derive(Clone, Debug, Default)]
pub struct View {
    /// Rises when the eye, the list, or the rows, material or globals of anything listed change.
    pub version: u64,
    /// Where it looks from.
    pub eye: Versioned<Eye>,
    /// What it draws.
    pub list: Versioned<DrawList>,
}

impl View {
    /// A view that is new at `version`, and holds nothing.
    pub fn new(version: u64) -> Self {
        let (eye, list) = Default::default();
        Self { version, eye: Versioned::new(eye, version), list: Versioned::new(list, version) }
    }
}

/// A view's matrices.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Eye {
    /// Right-handed, looking down −Z.
    pub view_from_world: Mat4,
    /// Depth is reversed in every view: 1 at the near plane, 0 at the far one.
    pub clip_from_view: Mat4,
    /// For a cascade, the distance in front of the camera at which it ends.
    pub reach: f32,
}

/// A view's draws in a stable order: solid ones, then blended ones from back to front.
#[derive(Debug, Default, PartialEq)]
pub struct DrawList {
    /// The draw calls.
    pub draws: Vec<Draw>,
    /// Each instance's world row in the table. Its [`Look`](super::Look) is the next row.
    pub instances: Vec<u32>,
}

impl Clone for DrawList {
    fn clone(&self) -> Self {
        Self { draws: self.draws.clone(), instances: self.instances.clone() }
    }

    /// Keeps its storage, which a derived one would not.
    fn clone_from(&mut self, source: &Self) {
        self.draws.clone_from(&source.draws);
        self.instances.clone_from(&source.instances);
    }
}

/// One instanced draw call.
#[derive(Clone, Debug, PartialEq)]
pub struct Draw {
    /// A key of [`Library::meshes`](super::Library::meshes).
    pub mesh: Digest,
    /// A key of [`Library::materials`](super::Library::materials).
    pub material: MaterialId,
    /// The level of detail.
    pub level: u8,
    /// Whether the instances' world rows flip the winding.
    pub mirrored: bool,
    /// Its stretch of [`DrawList::instances`].
    pub instances: Range<u32>,
}
