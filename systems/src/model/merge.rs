//! Many parts into one mesh.

use bytemuck::cast_slice;

use super::geometry::Geometry;
use crate::asset::{Digest, Level, Mesh, Morphs};

/// Joins parts of one topology. A morphed part comes alone, and its weights start at `first_weight`.
pub(super) fn merge(parts: Vec<Geometry>, first_weight: u32) -> Mesh {
    let sets = parts.iter().map(|part| part.more_influences.len()).max().unwrap_or(0);
    let mut mesh = Mesh::default();
    for part in parts {
        let first = mesh.shape.len() as u32;
        mesh.topology = part.topology;
        mesh.indices.extend(part.indices.iter().map(|index| first + index));
        for vertex in 0..part.rest.len() {
            let own = |set: usize| part.more_influences.get(set).map(|set| set[vertex]).unwrap_or_default();
            mesh.more_influences.extend((0..sets).map(own));
        }
        mesh.shape.extend(part.shape);
        mesh.surface.extend(part.surface);
        if !part.morphs.is_empty() {
            mesh.morphs = Some(Morphs {
                first_weight,
                targets: part.morphs.len() as u32,
                deltas: part.morphs.concat(),
            });
        }
    }
    mesh.levels.push(Level { indices: 0..mesh.indices.len() as u32, error: 0.0 });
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
