//! Skinning on the CPU: what picking and `inspect` use, and what the vertex shader is tested against.

use glam::{Vec3, Vec4};

use crate::asset::{Influences, Mesh, Topology};
use crate::frame::Row;

/// Every vertex of `mesh` in model space, given a model's pose rows and morph weights.
pub fn skin_positions(
    mesh: &Mesh,
    rows: &[Row],
    morph_weights: &[f32],
) -> impl Iterator<Item = Vec3> + Clone {
    (0..mesh.shape.len()).map(move |vertex| skin_position(mesh, vertex, rows, morph_weights))
}

/// One vertex of `mesh` in model space.
pub(super) fn skin_position(mesh: &Mesh, vertex: usize, rows: &[Row], morph_weights: &[f32]) -> Vec3 {
    let mut position = Vec3::from(mesh.shape[vertex].position);
    if let Some(morphs) = &mesh.morphs {
        let weights = &morph_weights[morphs.first_weight as usize..][..morphs.targets as usize];
        for (target, weight) in weights.iter().enumerate() {
            position += *weight * Vec3::from(morphs.deltas[target * mesh.shape.len() + vertex].position);
        }
    }
    let mut blend = [Vec4::ZERO; 3];
    for (row, weight) in influences(mesh, vertex) {
        let row: [Vec4; 3] = bytemuck::cast(rows[row]);
        blend = [blend[0] + row[0] * weight, blend[1] + row[1] * weight, blend[2] + row[2] * weight];
    }
    let position = position.extend(1.0);
    Vec3::new(blend[0].dot(position), blend[1].dot(position), blend[2].dot(position))
}

/// The corners of each triangle of the full mesh. Lines and points have none.
pub(super) fn triangles(mesh: &Mesh) -> &[[u32; 3]] {
    let level = mesh.levels.first().filter(|_| mesh.topology == Topology::Triangles);
    level.map_or(&[], |level| {
        mesh.indices[level.indices.start as usize..level.indices.end as usize].as_chunks().0
    })
}

/// The rows that move a vertex, each with its share.
pub(super) fn influences(mesh: &Mesh, vertex: usize) -> impl Iterator<Item = (usize, f32)> {
    let sets = mesh.more_influences.len() / mesh.shape.len();
    std::iter::once(&mesh.shape[vertex].influences)
        .chain(&mesh.more_influences[vertex * sets..][..sets])
        .flat_map(|set: &Influences| set.rows.iter().zip(&set.weights))
        .filter(|(_, weight)| **weight > 0)
        .map(|(&row, &weight)| (usize::from(row), f32::from(weight) / f32::from(u16::MAX)))
}
