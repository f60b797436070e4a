//! One primitive as the GPU takes it: packed vertices, bound to rows.

use anyhow::{Result, ensure};
use bytemuck::{Pod, bytes_of, cast_slice};
use glam::{Affine3A, Mat4, Vec3, Vec4};
use optimesh::indexgenerator::{Stream, generate_vertex_remap_multi};

use super::compile::Rows;
use super::detail::Mapping;
use super::source::{Primitive, Skin};
use crate::asset::{Digest, Influences, MorphDelta, ShapeVertex, SurfaceVertex, Topology};

/// What moves a primitive.
#[derive(Clone, Copy)]
pub(super) enum Binding<'a> {
    Node(usize),
    Skin(&'a Skin),
}

/// Vertices and indices. Every list is as long as `shape`.
#[derive(Default)]
pub(super) struct Geometry {
    pub topology: Topology,
    pub shape: Vec<ShapeVertex>,
    pub surface: Vec<SurfaceVertex>,
    /// A list for each further set of four weights.
    pub more_influences: Vec<Vec<Influences>>,
    /// A list for each morph target.
    pub morphs: Vec<Vec<MorphDelta>>,
    /// Where each vertex lies in model space, at rest.
    pub rest: Vec<Vec3>,
    pub indices: Vec<u32>,
    /// How its material lays a texture on, if it has one.
    pub mapping: Option<Mapping>,
    /// Whether its open edges may meet those of another primitive, and so must stay where they are.
    pub has_neighbours: bool,
    /// Whether a clip makes it much larger than at rest, where its levels of detail would be measured.
    pub grows: bool,
}

impl Geometry {
    pub fn new(primitive: &Primitive, part: u32, binding: Binding, rows: &mut Rows) -> Result<Self> {
        let count = primitive.positions.len();
        let mut sets = match binding {
            Binding::Node(node) => {
                let rows = [rows.row(node, Mat4::IDENTITY)?, 0, 0, 0];
                vec![vec![Influences { rows, weights: [u16::MAX, 0, 0, 0] }; count]]
            }
            Binding::Skin(skin) => bind(primitive, skin, rows)?,
        };
        let rest: Vec<Vec3> = (primitive.positions.iter().enumerate())
            .map(|(vertex, &position)| pose(position, sets.iter().map(|set| &set[vertex]), &rows.rest))
            .collect();
        ensure!(
            rest.iter().all(|position| position.length_squared().is_finite()),
            "a vertex lies at infinity"
        );

        let follows_growth = |set: &Influences| (0..4).any(|i| set.weights[i] > 0 && rows.grows(set.rows[i]));
        let grows = rows.growing_nodes.contains(&true) && sets.iter().flatten().any(follows_growth);
        let first = sets.remove(0);
        let is_mirrored =
            |vertex: usize| rows.rest[usize::from(first[vertex].rows[0])].matrix3.determinant() < 0.0;
        let mut indices = primitive.indices.clone();
        if primitive.topology == Topology::Triangles {
            for triangle in indices.as_chunks_mut::<3>().0 {
                if is_mirrored(triangle[0] as usize) {
                    triangle.swap(1, 2);
                }
            }
        }
        Ok(Self {
            topology: primitive.topology,
            shape: (primitive.positions.iter().zip(&first))
                .map(|(position, &influences)| ShapeVertex {
                    position: position.to_array(),
                    part,
                    influences,
                })
                .collect(),
            surface: (0..count).map(|vertex| surface(primitive, vertex, is_mirrored(vertex))).collect(),
            more_influences: sets,
            morphs: primitive.morphs.clone(),
            rest,
            grows,
            indices,
            ..Self::default()
        })
    }

    /// Adds a copy of a vertex that has the texture coordinates of another, and returns its index.
    pub fn copy_with_uv(&mut self, vertex: usize, other: usize) -> u32 {
        self.shape.push(self.shape[vertex]);
        self.surface.push(SurfaceVertex { uv: self.surface[other].uv, ..self.surface[vertex] });
        self.more_influences.iter_mut().for_each(|set| set.push(set[vertex]));
        self.morphs.iter_mut().for_each(|target| target.push(target[vertex]));
        self.rest.push(self.rest[vertex]);
        self.rest.len() as u32 - 1
    }

    /// Points the indices of equal vertices at one of them, so that it is transformed once.
    pub fn weld(&mut self) {
        fn stream<T: Pod>(values: &[T]) -> Stream<'_> {
            Stream { data: cast_slice(values), size: size_of::<T>(), stride: size_of::<T>() }
        }
        let deltas_of =
            |vertex: usize| Digest::of(self.morphs.iter().map(|target| bytes_of(&target[vertex])));
        let morphs: Vec<Digest> = (0..self.morphs.first().map_or(0, Vec::len)).map(deltas_of).collect();
        let mut streams = vec![stream(&self.shape), stream(&self.surface)];
        streams.extend(self.more_influences.iter().map(|set| stream(set)));
        streams.extend((!morphs.is_empty()).then(|| stream(&morphs)));

        let mut kinds = vec![0; self.shape.len()];
        let mut firsts = vec![None; generate_vertex_remap_multi(&mut kinds, None, &streams)];
        for index in &mut self.indices {
            *index = *firsts[kinds[*index as usize] as usize].get_or_insert(*index);
        }
    }
}

fn pose<'a>(position: Vec3, sets: impl Iterator<Item = &'a Influences>, rows: &[Affine3A]) -> Vec3 {
    let shares = sets.flat_map(|set| set.rows.into_iter().zip(set.weights)).filter(|(_, weight)| *weight > 0);
    shares
        .map(|(row, weight)| {
            rows[usize::from(row)].transform_point3(position) * (f32::from(weight) / 65_535.0)
        })
        .sum()
}

/// Each vertex's rows, heaviest first, in as few sets of four as hold them.
fn bind(primitive: &Primitive, skin: &Skin, rows: &mut Rows) -> Result<Vec<Vec<Influences>>> {
    let count = primitive.positions.len();
    let mut row_of_joint = vec![None; skin.joints.len()];
    let mut sets = vec![vec![Influences::default(); count]];
    let mut shares: Vec<(u16, f64)> = Vec::new();
    for vertex in 0..count {
        shares.clear();
        for &(joint, weight) in
            primitive.influences.iter().flat_map(|set| &set[vertex]).filter(|share| share.1 > 0.0)
        {
            match shares.iter_mut().find(|share| share.0 == joint) {
                Some(share) => share.1 += f64::from(weight),
                None => shares.push((joint, weight.into())),
            }
        }
        if shares.is_empty() {
            // With no weight at all it would collapse to the origin, so it follows the first joint that it names.
            let named = primitive.influences[0][vertex][0].0;
            shares.push((if usize::from(named) < skin.joints.len() { named } else { 0 }, 1.0));
        }
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));

        let total: f64 = shares.iter().map(|share| share.1).sum();
        let whole = |weight: f64| (weight / total * 65_535.0) as u16;
        let rounded_away = u16::MAX - shares.iter().map(|share| whole(share.1)).sum::<u16>();
        for (place, &(joint, weight)) in shares.iter().enumerate().filter(|(_, share)| whole(share.1) > 0) {
            let joint = usize::from(joint);
            let row = match row_of_joint[joint] {
                Some(row) => row,
                None => *row_of_joint[joint].insert(rows.row(skin.joints[joint], skin.inverse_binds[joint])?),
            };
            if place / 4 == sets.len() {
                sets.push(vec![Influences::default(); count]);
            }
            let set = &mut sets[place / 4][vertex];
            set.rows[place % 4] = row;
            set.weights[place % 4] = whole(weight) + if place == 0 { rounded_away } else { 0 };
        }
    }
    Ok(sets)
}

/// A direction that is missing, zero or NaN becomes zero, which asks the shader to derive it.
fn surface(primitive: &Primitive, vertex: usize, is_mirrored: bool) -> SurfaceVertex {
    let signed = |v: Vec4| (v * 32_767.0).round().to_array().map(|number| number as i16);
    let normal = primitive.normals.get(vertex).map_or(Vec3::ZERO, |normal| normal.normalize_or_zero());
    let tangent = primitive.tangents.get(vertex).and_then(|&[x, y, z, w]| {
        let handedness = if (w < 0.0) == is_mirrored { 1.0 } else { -1.0 };
        Some(Vec3::new(x, y, z).try_normalize()?.extend(handedness))
    });
    let uv = |set: usize| {
        let uv = primitive.uvs[set].get(vertex).filter(|[u, v]| u.is_finite() && v.is_finite());
        uv.copied().unwrap_or_default()
    };
    let color = primitive.colors.get(vertex).copied().unwrap_or([1.0; 4]);
    SurfaceVertex {
        normal: signed(normal.extend(0.0)),
        tangent: signed(tangent.unwrap_or_default()),
        uv: [uv(0), uv(1)],
        color: color.map(|channel| (channel * 65_535.0 + 0.5) as u16),
    }
}
