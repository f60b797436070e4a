//! glTF, the model builder, and the compiled model.

mod builder;
mod check;
mod combine;
mod compile;
mod detail;
mod fixtures;
mod geometry;
mod gltf;
mod level;
mod mannequin;
mod merge;
mod primitive;
mod shape;
pub mod source;

use std::sync::Arc;

use anyhow::Result;

use crate::animation::Rig;
use crate::asset::{Asset, Assets, Digest, File, Handle, Material, Mesh};
pub use builder::{ClipBuilder, JointId, ModelBuilder};
pub use combine::{Combined, combine};
pub use fixtures::{Extras, Fixtures, Light};
pub use level::{Level, LevelOpened, LevelRoot, open_levels, plugin};
pub use mannequin::{mannequin, mannequin_builder};
pub use shape::Shape;
use source::Source;

/// What gameplay names every day.
pub mod prelude {
    pub use super::{
        ClipBuilder, Extras, JointId, Level, LevelOpened, LevelRoot, Model, ModelBuilder, Shape, mannequin,
    };
}

/// Something to draw, compiled once for any number of copies.
#[derive(Clone, Debug)]
pub struct Model {
    /// The file's name without its extension, or what the builder was given.
    pub name: String,
    /// Its joints, clips and bounds.
    pub rig: Arc<Rig>,
    /// One draw each, in a pass.
    pub batches: Vec<Batch>,
    /// The name of each part, by its bit in the mask of hidden parts. A part is a node that has a mesh.
    pub parts: Vec<String>,
    /// The source's node for each part.
    pub part_nodes: Vec<usize>,
    /// Identifies what `rig` was compiled from.
    rig_digest: Digest,
}

/// The parts of a model that are drawn together.
#[derive(Clone, Debug)]
pub struct Batch {
    /// Their merged geometry.
    pub mesh: Arc<Mesh>,
    /// How they look. It joins [`Assets`] with its model, and editing it there changes every copy.
    pub material: Handle<Material>,
}

/// The default scene of a glTF or GLB file.
impl Asset for Model {
    fn decode(file: &File) -> Result<Self> {
        let source = Source::decode(file)?;
        Self::compile_checked(&source, &source.materials, &mut Default::default(), true)
    }

    fn same_as(&self, other: &Self) -> bool {
        let same_batch = |(a, b): (&Batch, &Batch)| {
            a.mesh.digest == b.mesh.digest && a.material.was_built_like(&b.material)
        };
        (self.rig_digest, &self.name, &self.parts, self.batches.len())
            == (other.rig_digest, &other.name, &other.parts, other.batches.len())
            && self.batches.iter().zip(&other.batches).all(same_batch)
    }

    fn enter_parts(&self, assets: &mut Assets) {
        for batch in &self.batches {
            assets.enter(&batch.material);
        }
    }
}

/// A file's [`Model`] with no levels of detail, which take most of a load: for tools that never draw it.
#[derive(Clone, Debug)]
pub struct PlainModel {
    /// Its poses, draws and bounds are those that a game gets.
    pub model: Model,
    /// What the file has and the model lacks.
    pub notes: Vec<String>,
}

impl Asset for PlainModel {
    fn decode(file: &File) -> Result<Self> {
        let source = Source::decode(file)?;
        let model = Model::compile_checked(&source, &source.materials, &mut Default::default(), false)?;
        Ok(Self { model, notes: source.notes })
    }
}
