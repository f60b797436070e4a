//! From a source to a model: which rows there are, and which parts share a draw.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use bytemuck::{bytes_of, cast_slice};
use glam::{Affine3A, Mat4, Vec3};

use super::detail::Mapping;
use super::geometry::{Binding, Geometry};
use super::merge::merge;
use super::source::{Interpolation, Primitive, Property, Source};
use super::{Batch, Model};
use crate::animation::{MorphSlot, Rig, RowSource};
use crate::asset::{
    AlphaMode, Digest, Handle, Material, Mesh, MorphDelta, ShapeVertex, SurfaceVertex, limits,
};

/// The pose rows that vertices have asked for: one for each pair of node and inverse bind matrix.
pub(super) struct Rows {
    sources: Vec<RowSource>,
    /// Each row's value at rest.
    pub rest: Vec<Affine3A>,
    by_source: BTreeMap<(usize, [u32; 16]), u16>,
    nodes_at_rest: Vec<Affine3A>,
    /// For each node, whether a clip makes it or an ancestor much larger than at rest.
    pub growing_nodes: Vec<bool>,
}

impl Rows {
    pub fn grows(&self, row: u16) -> bool {
        self.growing_nodes[self.sources[usize::from(row)].node]
    }

    pub fn row(&mut self, node: usize, inverse_bind: Mat4) -> Result<u16> {
        // Adding zero turns −0 into 0, which has other bits.
        let key = (node, inverse_bind.to_cols_array().map(|number| (number + 0.0).to_bits()));
        if let Some(&row) = self.by_source.get(&key) {
            return Ok(row);
        }
        limits::JOINTS.check(self.sources.len() + 1)?;
        let rest = self.nodes_at_rest[node] * Affine3A::from_mat4(inverse_bind);
        ensure!(rest.is_finite(), "an inverse bind matrix takes node {node} to infinity");
        let row = self.sources.len() as u16;
        self.sources.push(RowSource { node, inverse_bind });
        self.rest.push(rest);
        self.by_source.insert(key, row);
        Ok(row)
    }
}

/// The parts that share one draw.
struct Group {
    material: Option<usize>,
    first_weight: u32,
    blends: bool,
    parts: Vec<Geometry>,
}

/// A handle for each material in use, made when it is first asked for.
pub(super) type MaterialHandles = BTreeMap<Option<usize>, Handle<Material>>;

impl Model {
    /// Checks a source, merges the parts of its scene into as few draws as its materials allow, makes their levels
    /// of detail, and compiles its joints and clips.
    pub fn compile(source: &Source) -> Result<Self> {
        source.check()?;
        Self::compile_checked(source, &source.materials, &mut MaterialHandles::new(), true)
    }

    /// `materials` stands for the source's, so that the models of a level share theirs.
    pub(super) fn compile_checked(
        source: &Source,
        materials: &[Material],
        handles: &mut MaterialHandles,
        with_levels: bool,
    ) -> Result<Self> {
        becalm_profiling::scope!("compile model");
        let drawn: Vec<_> = source
            .shown()
            .into_iter()
            .filter_map(|node| Some((node, &source.meshes[source.nodes[node].mesh?])))
            .collect();
        check_size(0, drawn.iter().flat_map(|(_, mesh)| &mesh.primitives))?;
        check_clips(source)?;

        let (nodes_at_rest, growing_nodes) = (source.rest_transforms(), growing_nodes(source));
        let mut rows = Rows {
            sources: Vec::new(),
            rest: Vec::new(),
            by_source: BTreeMap::new(),
            nodes_at_rest,
            growing_nodes,
        };
        let (mut groups, mut shared) = (Vec::<Group>::new(), BTreeMap::new());
        let (mut slots, mut first_weight) = (Vec::new(), 0);
        for (part, &(index, mesh)) in drawn.iter().enumerate() {
            let node = &source.nodes[index];
            for primitive in mesh.primitives.iter().filter(|primitive| !primitive.indices.is_empty()) {
                let binding = match node.skin {
                    Some(skin) if !primitive.influences.is_empty() => Binding::Skin(&source.skins[skin]),
                    _ => Binding::Node(index),
                };
                let mut geometry = Geometry::new(primitive, part as u32, binding, &mut rows)
                    .with_context(|| source.node_label(index))?;

                let Primitive { material, topology, .. } = *primitive;
                geometry.mapping = material.and_then(|material| Mapping::of(&materials[material]));
                // Scenery is laid edge to edge, while a character's open edges are tucked away.
                geometry.has_neighbours = mesh.primitives.len() > 1 || source.skins.is_empty();
                // A blended part is sorted by itself, and a morphed one has its own deltas.
                let blends = material.is_some_and(|material| materials[material].alpha == AlphaMode::Blend);
                let group = if blends || !primitive.morphs.is_empty() {
                    groups.len()
                } else {
                    *shared.entry((material, topology as u8)).or_insert(groups.len())
                };
                if group == groups.len() {
                    groups.push(Group { material, first_weight, blends, parts: Vec::new() });
                }
                groups[group].parts.push(geometry);
            }
            if !node.morph_weights.is_empty() {
                slots.push(MorphSlot { node: index, first_weight });
                first_weight += node.morph_weights.len() as u32;
            }
        }

        let batches: Vec<Batch> = (groups.into_iter())
            .map(|Group { material, first_weight, blends, parts }| Batch {
                mesh: Arc::new(merge(parts, first_weight, blends, with_levels)),
                material: (handles.entry(material))
                    .or_insert_with(|| {
                        Handle::built(material.map_or_else(Material::default, |m| materials[m].clone()))
                    })
                    .clone(),
            })
            .collect();
        let meshes: Vec<Arc<Mesh>> = batches.iter().map(|batch| batch.mesh.clone()).collect();
        Ok(Self {
            name: source.name.clone(),
            rig: Arc::new(Rig::compile(source, &rows.sources, &slots, &meshes)),
            rig_digest: rig_digest(source, &rows.sources),
            batches,
            parts: drawn.iter().map(|&(node, _)| source.part_name(node).to_owned()).collect(),
            part_nodes: drawn.iter().map(|&(node, _)| node).collect(),
        })
    }
}

/// Artists hide a prop by scaling it to nothing at rest, and a clip then brings it out.
fn growing_nodes(source: &Source) -> Vec<bool> {
    const MUCH: f32 = 2.0;
    let mut grows = vec![false; source.nodes.len()];
    let channels = source.clips.iter().flat_map(|clip| &clip.channels);
    for channel in channels.filter(|channel| channel.property == Property::Scale) {
        let (first, step) = if channel.interpolation == Interpolation::Cubic { (1, 3) } else { (0, 1) };
        let most = source.nodes[channel.node].scale.abs() * MUCH;
        let mut keys = channel.values.as_chunks::<3>().0.iter().skip(first).step_by(step);
        grows[channel.node] |= keys.any(|&key| Vec3::from(key).abs().cmpgt(most).any());
    }
    for node in source.parents_first() {
        grows[node] |= source.nodes[node].parent.is_some_and(|parent| grows[parent]);
    }
    grows
}

/// Each clip takes about eight bytes for every node that any clip moves.
fn check_clips(source: &Source) -> Result<()> {
    let moved: BTreeSet<usize> =
        source.clips.iter().flat_map(|clip| &clip.channels).map(|channel| channel.node).collect();
    limits::DECODED_BYTES
        .check(source.clips.len().saturating_mul(moved.len() * 8))
        .context("it has too many clips for its moving nodes; a `Level` keeps them apart")
}

/// Covers all that a rig holds, but for what it measures from the meshes.
fn rig_digest(source: &Source, rows: &[RowSource]) -> Digest {
    let index = |index: Option<usize>| index.map_or(u64::MAX, |index| index as u64).to_le_bytes();
    let nodes = source.nodes.iter().map(|node| {
        let links = [index(node.parent), index(node.mesh)];
        let (t, r, s) = (bytes_of(&node.translation), bytes_of(&node.rotation), bytes_of(&node.scale));
        Digest::of([node.name.as_bytes(), links.as_flattened(), t, r, s, cast_slice(&node.morph_weights)])
    });
    let rows = rows.iter().map(|row| Digest::of([&index(Some(row.node)), bytes_of(&row.inverse_bind)]));
    let morph_names =
        source.meshes.iter().map(|mesh| Digest::of(mesh.morph_names.iter().map(String::as_bytes)));
    let clips = source.clips.iter().flat_map(|clip| {
        let channels = clip.channels.iter().map(|channel| {
            let kind = [channel.property as u8, channel.interpolation as u8];
            Digest::of([
                &index(Some(channel.node))[..],
                &kind,
                cast_slice(&channel.times),
                cast_slice(&channel.values),
            ])
        });
        channels.chain([Digest::of([clip.name.as_bytes(), bytes_of(&clip.seconds)])])
    });
    nodes.chain(rows).chain(morph_names).chain(clips).collect()
}

impl Source {
    /// A drawn node's name. Optimisers move a mesh to a nameless child of the node that had it, so failing a name
    /// of its own it takes its parent's, and then its mesh's.
    pub(super) fn part_name(&self, node: usize) -> &str {
        let node = &self.nodes[node];
        let names = [
            Some(&node.name),
            node.parent.map(|parent| &self.nodes[parent].name),
            node.mesh.map(|mesh| &self.meshes[mesh].name),
        ];
        names.into_iter().flatten().find(|name| !name.is_empty()).map_or("", String::as_str)
    }
}

/// Adds merged meshes to a count of bytes, up to the limit. A small file can put one large mesh on very many nodes.
pub(super) fn check_size<'a>(
    mut bytes: usize,
    primitives: impl Iterator<Item = &'a Primitive>,
) -> Result<usize> {
    for primitive in primitives {
        let vertex =
            size_of::<(ShapeVertex, SurfaceVertex)>() + size_of::<MorphDelta>() * primitive.morphs.len();
        let own = primitive.positions.len() * vertex + primitive.indices.len() * 4 + size_of::<Geometry>();
        bytes = bytes.saturating_add(own);
        limits::DECODED_BYTES
            .check(bytes)
            .context("its meshes are too large, counting each copy; a `Level` shares them")?;
    }
    Ok(bytes)
}
