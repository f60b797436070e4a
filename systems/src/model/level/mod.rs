//! Scenes that open as entities.

mod open;
mod rigs;

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use super::compile::{MaterialHandles, check_size};
use super::source::{Node, Source, SourceScene};
use super::{Fixtures, Model};
use crate::asset::{Asset, Assets, File, Handle};
use crate::scene::Transform;
pub use open::{LevelOpened, LevelRoot, open_levels, plugin};
use rigs::Rigs;

/// A glTF file as named entities, to be opened with a [`LevelRoot`].
///
/// Each node becomes an entity that can be moved, hidden and culled by itself, and nodes with the same mesh share a
/// draw. A skeleton, or an animated node with all below it, becomes one entity with an `Animator`.
#[derive(Debug)]
pub struct Level {
    name: String,
    /// By the source's index. A node that is only a joint of a rig has no entity.
    entities: Vec<Option<LevelEntity>>,
    children: Vec<Vec<usize>>,
    scenes: Vec<SourceScene>,
    /// The default scene.
    shown: SourceScene,
}

#[derive(Debug)]
struct LevelEntity {
    name: String,
    transform: Transform,
    model: Option<Handle<Model>>,
    is_animated: bool,
    /// The joint of its parent's rig that it follows.
    joint: Option<String>,
    fixtures: Fixtures,
}

impl LevelEntity {
    fn of(source: &Source, index: usize) -> Self {
        let Node { ref name, translation, rotation, scale, .. } = source.nodes[index];
        Self {
            name: name.clone(),
            transform: Transform { translation, rotation, scale },
            model: None,
            is_animated: false,
            joint: None,
            fixtures: source.fixtures.get(&index).cloned().unwrap_or_default(),
        }
    }
}

impl Level {
    /// Checks a source, and compiles a model for each of its meshes and rigs.
    pub fn compile(source: Source) -> Result<Self> {
        source.check()?;
        Self::compile_checked(source)
    }

    fn compile_checked(mut source: Source) -> Result<Self> {
        let rigs = Rigs::find(&mut source);
        let mut compiler = Compiler {
            source: &source,
            materials: MaterialHandles::new(),
            meshes: BTreeMap::new(),
            bytes: 0,
        };
        let mut entities = Vec::new();
        let mut children = source.children();
        for (index, node) in source.nodes.iter().enumerate() {
            let mut entity = rigs.is_outside(index).then(|| LevelEntity::of(&source, index));
            if let (Some(entity), Some(mesh), None) = (&mut entity, node.mesh, node.skin) {
                entity.model =
                    Some(compiler.mesh(mesh, &node.morph_weights).with_context(|| source.node_label(index))?);
            }
            entities.push(entity);
        }
        for rig in rigs.cut_out(&source) {
            let mut entity = LevelEntity { transform: rig.transform, ..LevelEntity::of(&source, rig.root) };
            entity.is_animated = !rig.source.clips.is_empty();

            children[rig.root].clear();
            for (node, joint) in rig.attachments {
                let mut attached = LevelEntity {
                    transform: Transform::IDENTITY,
                    joint: Some(rig.source.nodes[joint].name.clone()),
                    ..LevelEntity::of(&source, node)
                };
                if node == rig.root {
                    // The rig's entity keeps the extras, and stands still while its camera or light moves.
                    entity.fixtures =
                        Fixtures { extras: attached.fixtures.extras.take(), ..Fixtures::default() };
                }
                children[rig.root].push(entities.len());
                children.push(Vec::new());
                entities.push(Some(attached));
            }
            entity.model =
                Some(compiler.model(rig.source, &rig.meshes).with_context(|| source.node_label(rig.root))?);
            entities[rig.root] = Some(entity);
        }
        let extras = source
            .scenes
            .iter()
            .find(|scene| scene.roots == source.roots)
            .and_then(|scene| scene.extras.clone());
        let shown = SourceScene { name: String::new(), roots: source.roots, extras };
        Ok(Self { name: source.name, entities, children, scenes: source.scenes, shown })
    }

    /// The names of the file's scenes.
    pub fn scenes(&self) -> impl Iterator<Item = &str> {
        self.scenes.iter().map(|scene| scene.name.as_str())
    }

    /// The names of the entities that it can open as, in any scene.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entities.iter().flatten().map(|entity| entity.name.as_str()).filter(|name| !name.is_empty())
    }

    /// The model of the first entity with this name, to draw more copies of.
    pub fn model(&self, name: &str) -> Option<&Handle<Model>> {
        self.entities
            .iter()
            .flatten()
            .filter(|entity| entity.name == name)
            .find_map(|entity| entity.model.as_ref())
    }
}

/// Every scene of a glTF or GLB file.
impl Asset for Level {
    fn decode(file: &File) -> Result<Self> {
        Self::compile_checked(Source::decode(file)?)
    }

    fn enter_parts(&self, assets: &mut Assets) {
        for model in self.entities.iter().flatten().filter_map(|entity| entity.model.as_ref()) {
            assets.enter(model);
        }
    }
}

/// Makes a level's models, which share their materials.
struct Compiler<'a> {
    source: &'a Source,
    materials: MaterialHandles,
    /// By mesh, and the bits of its morph weights.
    meshes: BTreeMap<(usize, Vec<u32>), Handle<Model>>,
    bytes: usize,
}

impl Compiler<'_> {
    fn mesh(&mut self, mesh: usize, morph_weights: &[f32]) -> Result<Handle<Model>> {
        let key = (mesh, morph_weights.iter().map(|weight| weight.to_bits()).collect());
        if let Some(model) = self.meshes.get(&key) {
            return Ok(model.clone());
        }
        let name = self.source.meshes[mesh].name.clone();
        let node = Node { mesh: Some(0), morph_weights: morph_weights.to_vec(), ..Node::named(&name) };
        let model =
            self.model(Source { name, nodes: vec![node], roots: vec![0], ..Source::default() }, &[mesh])?;
        self.meshes.insert(key, model.clone());
        Ok(model)
    }

    /// Gives `part` copies of these meshes of the level's, and compiles it.
    fn model(&mut self, mut part: Source, meshes: &[usize]) -> Result<Handle<Model>> {
        let meshes = meshes.iter().map(|&mesh| &self.source.meshes[mesh]);
        self.bytes = check_size(self.bytes, meshes.clone().flat_map(|mesh| &mesh.primitives))?;
        part.meshes = meshes.cloned().collect();
        Model::compile_checked(&part, &self.source.materials, &mut self.materials, true).map(Handle::built)
    }
}
