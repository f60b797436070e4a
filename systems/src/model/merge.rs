//! Many parts into one mesh, in the order that a GPU reads fastest.

use bytemuck::cast_slice;
use optimesh::vcacheoptimizer::optimize_vertex_cache;

use super::detail;
use super::geometry::Geometry;
use crate::asset::{DetailLevel, Digest, Mesh, Morphs, Topology};

/// Joins parts of one topology. A morphed part comes alone, and its weights start at `first_weight`.
///
/// Triangles are ordered for the vertex cache, unless they are `blended`: then their order is part of the picture.
pub(super) fn merge(mut parts: Vec<Geometry>, first_weight: u32, blended: bool, with_levels: bool) -> Mesh {
    parts.iter_mut().for_each(Geometry::weld);
    let mut mesh = Mesh { topology: parts[0].topology, ..Mesh::default() };
    let mut levels = detail::levels(&mut parts, with_levels);
    if mesh.topology == Topology::Triangles && !blended {
        for (indices, part) in levels.iter_mut().flat_map(|level| level.parts.iter_mut().zip(&parts)) {
            let unordered = indices.clone();
            optimize_vertex_cache(indices, &unordered, part.shape.len());
        }
    }

    // Vertices go in order of first use, coarsest level first, so that each level reads one dense stretch.
    let mut places: Vec<Vec<Option<u32>>> = parts.iter().map(|part| vec![None; part.shape.len()]).collect();
    let mut order = Vec::new();
    for (part, indices) in levels.iter_mut().rev().flat_map(|level| level.parts.iter_mut().enumerate()) {
        for index in indices {
            *index = *places[part][*index as usize].get_or_insert_with(|| {
                order.push((&parts[part], *index as usize));
                order.len() as u32 - 1
            });
        }
    }
    for level in levels {
        let start = mesh.indices.len() as u32;
        mesh.indices.extend(level.parts.into_iter().flatten());
        mesh.levels.push(DetailLevel { indices: start..mesh.indices.len() as u32, error: level.error });
    }

    mesh.shape = order.iter().map(|&(part, vertex)| part.shape[vertex]).collect();
    mesh.surface = order.iter().map(|&(part, vertex)| part.surface[vertex]).collect();
    let sets = parts.iter().map(|part| part.more_influences.len()).max().unwrap_or(0);
    for &(part, vertex) in &order {
        let own = |set: usize| part.more_influences.get(set).map_or_default(|set| set[vertex]);
        mesh.more_influences.extend((0..sets).map(own));
    }
    let targets = &parts[0].morphs;
    if !targets.is_empty() {
        let deltas =
            targets.iter().flat_map(|target| order.iter().map(|&(_, vertex)| target[vertex])).collect();
        mesh.morphs = Some(Morphs { first_weight, targets: targets.len() as u32, deltas });
    }
    mesh.digest = digest(&mesh);
    mesh
}

fn digest(mesh: &Mesh) -> Digest {
    let (first_weight, deltas) =
        mesh.morphs.as_ref().map_or((0, &[][..]), |morphs| (morphs.first_weight, &morphs.deltas));
    let levels = mesh.levels.iter().flat_map(|level| [level.indices.end, level.error.to_bits()]);
    let header: Vec<u32> = [mesh.topology as u32, first_weight].into_iter().chain(levels).collect();
    Digest::of([
        cast_slice(&header),
        cast_slice(&mesh.shape),
        cast_slice(&mesh.surface),
        cast_slice(&mesh.more_influences),
        cast_slice(deltas),
        cast_slice(&mesh.indices),
    ])
}
