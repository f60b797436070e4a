//! Boned meshes: many rigid pieces in one mesh, each vertex tagged with its piece.

mod glb;
mod materials;

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::check::label;
use super::compile::check_size;
use super::source::{Channel, Node, Primitive, Source, SourceClip};
use crate::asset::{AlphaMode, Material, Topology, limits};

/// The extension on the node that holds the mesh. A tool that renumbers nodes drops what it does not know, so the
/// list cannot go stale as one in `extras` would.
pub(super) const EXTENSION: &str = "BECALM_pieces";
/// Where vertex alpha goes, without the underscore that the format puts before it.
pub(super) const ALPHA_ATTRIBUTE: &str = "ALPHA";

/// The content of [`EXTENSION`].
#[derive(Deserialize, Serialize)]
pub(super) struct Tags {
    pub version: u32,
    /// The node for each tag.
    #[serde(default)]
    pub pieces: Vec<usize>,
}

impl Tags {
    pub const VERSION: u32 = 1;
}

/// What [`combine`] made.
#[derive(Clone, Debug)]
pub struct Combined {
    /// The file.
    pub glb: Vec<u8>,
    /// Each piece's name, by its index.
    pub pieces: Vec<String>,
    /// How many primitives the mesh has: one for each material.
    pub primitives: usize,
    /// What was moved or left out, for the user to read.
    pub notes: Vec<String>,
}

/// All the geometry of one material.
struct Merged {
    /// In model space at rest. The alpha of its colours is the original.
    primitive: Primitive,
    /// Each vertex's piece.
    tags: Vec<u16>,
}

/// Merges the rigid pieces of the sources' scenes into one mesh, and writes it as a GLB.
///
/// A piece is a node with a mesh. Each vertex holds its piece's index in the alpha of a 16-bit `COLOR_0`, so there
/// can be 65,535. Vertex alpha that was there moves to the attribute `_ALPHA`, and loading puts it back. Nodes keep
/// their names, parents, rest transforms, extras and clips. A skinned or morphed mesh is refused.
pub fn combine(sources: &[Source]) -> Result<Combined> {
    let mut whole = Whole::default();
    for source in sources {
        whole.add(source).with_context(|| format!("cannot combine `{}`", source.name))?;
    }
    ensure!(!whole.pieces.is_empty(), "there is nothing to combine: no scene has a mesh");
    let merged: Vec<Merged> = std::mem::take(&mut whole.groups).into_iter().map(merge).collect();
    Ok(Combined {
        glb: glb::write(&whole.source, &merged, &whole.pieces)?,
        pieces: whole.pieces.iter().map(|&node| whole.source.nodes[node].name.clone()).collect(),
        primitives: merged.len(),
        notes: whole.notes(&merged),
    })
}

/// The sources so far.
#[derive(Default)]
struct Whole {
    /// It has no meshes.
    source: Source,
    pieces: Vec<usize>,
    /// The source's materials, without their names.
    looks: Vec<Material>,
    /// Tagged primitives in model space, by material and topology.
    groups: Vec<Vec<(u16, Primitive)>>,
    bytes: usize,
    /// What reading the sources left out.
    notes: Vec<String>,
}

impl Whole {
    fn add(&mut self, source: &Source) -> Result<()> {
        source.check()?;
        self.notes.extend(source.notes.iter().map(|note| format!("`{}`: {note}", source.name)));
        let rest = source.rest_transforms();
        let mut places = vec![None; source.nodes.len()];
        for index in source.shown() {
            let (node, place) = (&source.nodes[index], self.source.nodes.len());
            places[index] = Some(place);
            let parent = node.parent.and_then(|parent| places[parent]);
            self.source.nodes.push(Node { parent, mesh: None, skin: None, ..node.clone() });
            self.source.roots.extend(parent.is_none().then_some(place));
            self.source
                .fixtures
                .extend(source.fixtures.get(&index).map(|fixtures| (place, fixtures.clone())));

            let primitives = node.mesh.iter().flat_map(|&mesh| &source.meshes[mesh].primitives);
            let primitives: Vec<&Primitive> =
                primitives.filter(|primitive| !primitive.indices.is_empty()).collect();
            if primitives.is_empty() {
                continue;
            }
            let label = || source.node_label(index);
            ensure!(
                node.skin.is_none() && node.morph_weights.is_empty(),
                "{} is skinned or morphed, and a piece must be rigid; load such a model as it is, which merges it too",
                label()
            );
            ensure!(
                rest[index].inverse().is_finite(),
                "{} is scaled to nothing at rest, so its shape would be lost",
                label()
            );
            limits::JOINTS.check(self.pieces.len() + 1)?;
            self.bytes = check_size(self.bytes, primitives.iter().copied())?;

            let tag = self.pieces.len() as u16;
            self.pieces.push(place);
            self.source.nodes[place].name = match source.part_name(index) {
                "" => format!("Piece {tag}"),
                name => name.to_owned(),
            };
            for primitive in primitives {
                let material = primitive
                    .material
                    .map_or_else(Material::default, |index| source.materials[index].clone());
                let mut primitive =
                    Primitive { material: Some(self.material(material)), ..primitive.clone() };
                primitive.transform(rest[index]);
                let joins = |group: &&mut Vec<(u16, Primitive)>| {
                    (group[0].1.material, group[0].1.topology) == (primitive.material, primitive.topology)
                };
                match self.groups.iter_mut().find(joins) {
                    Some(group) => group.push((tag, primitive)),
                    None => self.groups.push(vec![(tag, primitive)]),
                }
            }
        }
        source.clips.iter().for_each(|clip| self.add_clip(clip, &places));
        Ok(())
    }

    /// Materials that differ only in name are one.
    fn material(&mut self, material: Material) -> usize {
        let look = Material { name: String::new(), ..material.clone() };
        self.looks.iter().position(|known| *known == look).unwrap_or_else(|| {
            self.looks.push(look);
            self.source.materials.push(material);
            self.looks.len() - 1
        })
    }

    fn add_clip(&mut self, clip: &SourceClip, places: &[Option<usize>]) {
        let moved = |channel: &Channel| Some(Channel { node: places[channel.node]?, ..channel.clone() });
        let channels: Vec<Channel> = clip.channels.iter().filter_map(moved).collect();
        if !channels.is_empty() {
            self.source.clips.push(SourceClip { name: clip.name.clone(), seconds: clip.seconds, channels });
        }
    }

    fn notes(&self, merged: &[Merged]) -> Vec<String> {
        let Source { nodes, materials, fixtures, .. } = &self.source;
        let mut notes = self.notes.clone();
        if merged.iter().any(Merged::has_alpha) {
            notes.push(
                "vertex alpha has moved to the attribute `_ALPHA`, and Becalm puts it back on loading".into(),
            );
        }
        for (index, material) in materials.iter().enumerate().filter(|(_, m)| m.alpha != AlphaMode::Opaque) {
            let cost =
                if material.alpha == AlphaMode::Blend { ", and its pieces are drawn one by one" } else { "" };
            let material = label("material", index, &material.name);
            notes.push(format!("{material} uses alpha: other programs will take the tags for opacity{cost}"));
        }
        if fixtures.values().any(|fixtures| fixtures.camera.is_some() || fixtures.light.is_some()) {
            notes.push("cameras and lights are left out, and their nodes are kept".into());
        }
        let mut seen = BTreeSet::new();
        let repeated: BTreeSet<&str> = self
            .pieces
            .iter()
            .map(|&node| nodes[node].name.as_str())
            .filter(|name| !seen.insert(*name))
            .collect();
        if let Some(name) = repeated.first() {
            let count = repeated.len();
            notes.push(format!("piece names repeat ({count}, such as `{name}`); find those pieces by index"));
        }
        notes
    }
}

impl Merged {
    fn has_alpha(&self) -> bool {
        self.primitive.colors.iter().any(|color| color[3] != 1.0)
    }
}

/// An attribute that only some parts have is filled in where that changes nothing, and else left to be derived.
fn merge(mut parts: Vec<(u16, Primitive)>) -> Merged {
    let Primitive { topology, material, .. } = parts[0].1;
    if topology == Topology::Triangles && parts.iter().any(|(_, part)| !part.normals.is_empty()) {
        parts.iter_mut().filter(|(_, part)| part.normals.is_empty()).for_each(|(_, part)| part.facet());
    }
    let has_normals = parts.iter().all(|(_, part)| !part.normals.is_empty());
    let has_tangents = has_normals && parts.iter().all(|(_, part)| !part.tangents.is_empty());
    let uv_sets =
        (1..=2).rfind(|sets| parts.iter().any(|(_, part)| !part.uvs[sets - 1].is_empty())).unwrap_or(0);

    let (mut all, mut tags) = (Primitive { topology, material, ..Primitive::default() }, Vec::new());
    for (tag, part) in parts {
        let (first, end) = (all.positions.len() as u32, all.positions.len() + part.positions.len());
        all.indices.extend(part.indices.iter().map(|index| first + index));
        all.positions.extend(part.positions);
        if has_normals {
            all.normals.extend(part.normals.iter().map(|normal| normal.normalize_or(Vec3::Y)));
        }
        if has_tangents {
            all.tangents.extend(part.tangents);
        }
        for (all, own) in all.uvs.iter_mut().zip(part.uvs).take(uv_sets) {
            all.extend(own);
            all.resize(end, [0.0; 2]);
        }
        all.colors.extend(part.colors);
        all.colors.resize(end, [1.0; 4]);
        tags.resize(end, tag);
    }
    Merged { primitive: all, tags }
}
