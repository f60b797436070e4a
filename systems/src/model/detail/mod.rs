//! Levels of detail: fewer triangles over the same vertices, each within a measured distance of the full mesh.
//!
//! The simplifier's own error is an average, which hides a lost horn or a shortened blade. So every result is
//! measured against all of the full mesh's vertices, and where it strays the detail is pinned and it is made again.

mod mapping;
mod nearness;
mod seams;

use std::collections::HashSet;

use glam::Vec3;
use optimesh::indexgenerator::generate_position_remap;
use optimesh::simplifier::{self, Attributes, SimplifyTarget, VertexData};

use super::geometry::Geometry;
use crate::asset::Topology;
pub(super) use mapping::Mapping;
use nearness::Surface;

/// The finest level's error, as a share of the mesh's diagonal. Each further level doubles it.
const FINEST: f32 = 1.0 / 512.0;
const STEPS: i32 = 6;
/// A level may cost a draw, so it must be at most this share of the one before, and save this many triangles.
const WORTH: (f32, usize) = (0.75, 64);
/// The share of a level's error that each try asks of the simplifier. If all stray, the level before stands in.
const AIMS: [f32; 5] = [0.7, 0.7, 0.6, 0.45, 0.3];
/// A part with more triangles than this is first thinned once, asking this share of the error, so that its tries
/// start from fewer.
const DRAFT: (usize, f32) = (20_000, 0.2);

/// A part with no more triangles than a box is kept whole, until it is too small to show.
const PLAIN: usize = 12;

/// What a change of 1 in an attribute, across a patch, counts as against moving the patch by its own width.
const NORMAL: f32 = 0.12;
const COLOR: f32 = 1.5;
const UV: f32 = 0.3;
const SKIN: f32 = 0.25;
const WEIGHTS: [f32; 11] = [NORMAL, NORMAL, NORMAL, COLOR, COLOR, COLOR, UV, UV, SKIN, SKIN, SKIN];

/// One level, for all the parts of a mesh.
pub(super) struct Detail {
    /// No vertex of the full mesh is farther than this from it, at rest.
    pub error: f32,
    /// Each part's indices.
    pub parts: Vec<Vec<u32>>,
}

/// The full mesh, and then the levels that are worth having, if any are `wanted`.
pub(super) fn levels(parts: &mut [Geometry], wanted: bool) -> Vec<Detail> {
    becalm_profiling::scope!("levels of detail");
    let mut levels =
        vec![Detail { error: 0.0, parts: parts.iter().map(|part| part.indices.clone()).collect() }];
    let mut kept = triangles(&levels[0].parts);
    // A morph target can turn a flat patch into anything.
    if !wanted
        || kept < 2 * WORTH.1
        || parts.iter().any(|part| part.topology != Topology::Triangles || !part.morphs.is_empty())
    {
        return levels;
    }
    let diagonal = size(parts.iter().flat_map(|part| &part.rest)).length();
    let mut simplifiers: Vec<Simplifier> = parts.iter().map(Simplifier::new).collect();
    for step in 0..STEPS {
        let error = diagonal * FINEST * 2_f32.powi(step);
        let parts: Vec<Vec<u32>> = simplifiers.iter_mut().map(|part| part.coarsen(error).to_vec()).collect();
        let count = triangles(&parts);
        if count > 0 && count as f32 <= kept as f32 * WORTH.0 && count + WORTH.1 <= kept {
            kept = count;
            levels.push(Detail { error, parts });
        }
    }
    let twins: Vec<Vec<u32>> = simplifiers.into_iter().map(|simplifier| simplifier.twins).collect();
    for (index, part) in parts.iter_mut().enumerate().filter(|(_, part)| part.mapping.is_some()) {
        seams::mend(part, &twins[index], levels[1..].iter_mut().map(|level| &mut level.parts[index]));
    }
    levels
}

fn triangles(parts: &[Vec<u32>]) -> usize {
    parts.iter().map(|indices| indices.len() / 3).sum()
}

fn size<'a>(points: impl IntoIterator<Item = &'a Vec3>) -> Vec3 {
    let nothing = (Vec3::INFINITY, Vec3::NEG_INFINITY);
    let (min, max) = points.into_iter().fold(nothing, |(min, max), &point| (min.min(point), max.max(point)));
    max - min
}

/// Takes one part through ever coarser levels. Parts are never joined, as each may move or hide by itself.
struct Simplifier<'a> {
    part: &'a Geometry,
    diagonal: f32,
    attributes: Vec<[f32; 11]>,
    /// For each vertex, the first one at its position.
    twins: Vec<u32>,
    /// What the simplifier may not do, by first twin.
    rules: Vec<u8>,
    indices: Vec<u32>,
    /// Each position of the full mesh, and a triangle of `indices` that is near enough to it.
    witnesses: Vec<(u32, [u32; 3])>,
}

impl<'a> Simplifier<'a> {
    fn new(part: &'a Geometry) -> Self {
        let mut twins = vec![0; part.rest.len()];
        generate_position_remap(
            &mut twins,
            bytemuck::cast_slice(&part.rest),
            part.rest.len(),
            size_of::<Vec3>(),
        );
        // Vertices that meet at rest but follow different joints will part.
        let mut rules = vec![0; twins.len()];
        for (vertex, &twin) in twins.iter().enumerate() {
            if part.shape[vertex].influences != part.shape[twin as usize].influences {
                rules[twin as usize] = simplifier::SIMPLIFY_VERTEX_PROTECT;
            }
        }
        let mut witnesses = vec![None; twins.len()];
        for &triangle in part.indices.as_chunks::<3>().0 {
            for vertex in triangle {
                let twin = twins[vertex as usize];
                witnesses[twin as usize] = Some((twin, triangle));
            }
        }
        Self {
            part,
            diagonal: size(&part.rest).length(),
            attributes: (0..twins.len()).map(|vertex| attributes(part, vertex)).collect(),
            twins,
            rules,
            indices: part.indices.clone(),
            witnesses: witnesses.into_iter().flatten().collect(),
        }
    }

    /// The next level, within `error` of the full mesh.
    fn coarsen(&mut self, error: f32) -> &[u32] {
        if self.part.grows {
            return &self.indices;
        }
        if self.diagonal <= error {
            self.indices.clear();
            return &self.indices;
        }
        if self.part.indices.len() <= 3 * PLAIN {
            return &self.indices;
        }
        let mut rules = self.rules.clone();
        if self.indices.len() == self.part.indices.len() && self.indices.len() > 3 * DRAFT.0 {
            let indices = self.simplify(&rules, error * DRAFT.1);
            if let Some(witnesses) = self.measure(&indices, error, &mut rules) {
                (self.indices, self.witnesses) = (indices, witnesses);
            }
        }
        for aim in AIMS {
            let indices = self.simplify(&rules, error * aim);
            if indices.len() == self.indices.len() {
                break;
            }
            if let Some(witnesses) = self.measure(&indices, error, &mut rules) {
                (self.indices, self.witnesses) = (indices, witnesses);
                break;
            }
        }
        &self.indices
    }

    fn simplify(&self, rules: &[u8], error: f32) -> Vec<u32> {
        let rules: Vec<u8> = self.twins.iter().map(|&twin| rules[twin as usize]).collect();
        let mut options = simplifier::SIMPLIFY_ERROR_ABSOLUTE | simplifier::SIMPLIFY_PERMISSIVE;
        if self.part.has_neighbours {
            options |= simplifier::SIMPLIFY_LOCK_BORDER;
        }
        // A try then costs what is left of the part, and not all its vertices.
        if self.part.indices.len() > 3 * DRAFT.0 {
            options |= simplifier::SIMPLIFY_SPARSE;
        }
        let mut indices = vec![0; self.indices.len()];
        let (count, _) = simplifier::simplify_with_attributes(
            &mut indices,
            &self.indices,
            &VertexData {
                positions: bytemuck::cast_slice(&self.part.rest),
                count: rules.len(),
                stride: size_of::<Vec3>(),
            },
            &Attributes {
                data: self.attributes.as_flattened(),
                stride: size_of_val(&WEIGHTS),
                weights: &WEIGHTS,
                count: WEIGHTS.len(),
            },
            Some(&rules),
            &SimplifyTarget { target_index_count: 0, target_error: error, options },
        );
        indices.truncate(count);
        indices
    }

    /// New witnesses, if every position is within `error` of `indices`. If not, pins the old ones where it strays.
    fn measure(&self, indices: &[u32], error: f32, rules: &mut [u8]) -> Option<Vec<(u32, [u32; 3])>> {
        let (rest, triangles) = (&self.part.rest, indices.as_chunks::<3>().0);
        let mut surface = Surface::new(rest, indices);
        let mut kept = vec![None; rest.len()];
        for triangle in triangles {
            triangle.iter().for_each(|&vertex| kept[self.twins[vertex as usize] as usize] = Some(triangle));
        }
        let mut witnesses = Vec::with_capacity(self.witnesses.len());
        let mut pinned = HashSet::new();
        for &(vertex, old) in &self.witnesses {
            let position = rest[vertex as usize];
            match kept[vertex as usize].copied().or_else(|| surface.within(position, error)) {
                Some(triangle) => witnesses.push((vertex, triangle)),
                // One pin mends its whole neighbourhood.
                None if !pinned.insert((position / error).floor().as_i64vec3()) => {}
                None => {
                    let distance = |corner: &u32| rest[*corner as usize].distance(position);
                    let nearest =
                        old.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(vertex);
                    let is_pinned =
                        rules[self.twins[nearest as usize] as usize] & simplifier::SIMPLIFY_VERTEX_LOCK != 0;
                    for corner in old.into_iter().filter(|&corner| is_pinned || corner == nearest) {
                        rules[self.twins[corner as usize] as usize] |= simplifier::SIMPLIFY_VERTEX_LOCK;
                    }
                }
            }
        }
        (witnesses.len() == self.witnesses.len()).then_some(witnesses)
    }
}

/// In the order of [`WEIGHTS`].
fn attributes(part: &Geometry, vertex: usize) -> [f32; 11] {
    let surface = &part.surface[vertex];
    let [x, y, z, _] = surface.normal.map(|number| f32::from(number) / 32_767.0);
    let own = Vec3::from_slice(&surface.color.map(|channel| (f32::from(channel) / 65_535.0).sqrt()));
    let [r, g, b] = (own
        * part.mapping.as_ref().and_then(|mapping| mapping.color(surface)).unwrap_or(Vec3::ONE))
    .to_array();
    let [u, v] = part.mapping.as_ref().map_or([0.0; 2], |mapping| mapping.uv(surface).into());
    // Each row stands for a corner of a cube, so that weights which differ give points that differ.
    let influences = part.shape[vertex].influences;
    let corner = |row: u16| Vec3::from([1, 2, 4].map(|bit| f32::from(u8::from((row % 7 + 1) & bit != 0))));
    let skin: Vec3 = (influences.rows.into_iter().zip(influences.weights))
        .map(|(row, weight)| corner(row) * f32::from(weight) / 65_535.0)
        .sum();
    [x, y, z, r, g, b, u, v, skin.x, skin.y, skin.z]
}
