//! What a compiled model's triangles come to, at rest.

use becalm_systems::animation::skin_positions;
use becalm_systems::asset::{Mesh, Topology};
use becalm_systems::prelude::*;

pub fn positions(model: &Model, mesh: &Mesh) -> Vec<Vec3> {
    skin_positions(mesh, model.rig.rest_rows(), model.rig.rest_morph_weights()).collect()
}

pub fn corners(mesh: &Mesh, level: usize) -> impl Iterator<Item = [usize; 3]> {
    let range = &mesh.levels[level].indices;
    let indices = &mesh.indices[range.start as usize..range.end as usize];
    indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|index| index as usize))
}

/// The full mesh's triangles, in model space.
pub fn triangles(model: &Model) -> Vec<[Vec3; 3]> {
    let meshes =
        model.batches.iter().map(|batch| &batch.mesh).filter(|mesh| mesh.topology == Topology::Triangles);
    let of_mesh = |mesh: &Mesh| {
        let positions = positions(model, mesh);
        corners(mesh, 0).map(|corners| corners.map(|index| positions[index])).collect::<Vec<_>>()
    };
    meshes.flat_map(|mesh| of_mesh(mesh)).collect()
}

pub fn area(triangles: &[[Vec3; 3]]) -> f32 {
    triangles.iter().map(|&[a, b, c]| f64::from((b - a).cross(c - a).length()) / 2.0).sum::<f64>() as f32
}

/// Negative for a solid that is inside out.
pub fn volume(triangles: &[[Vec3; 3]]) -> f32 {
    triangles.iter().map(|&[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

pub fn bounds(triangles: &[[Vec3; 3]]) -> [Vec3; 2] {
    [Vec3::min, Vec3::max].map(|pick| triangles.iter().flatten().copied().reduce(pick).unwrap())
}

#[track_caller]
pub fn assert_close(actual: f32, expected: f32, share: f32) {
    assert!(
        (actual - expected).abs() <= expected.abs() * share,
        "{actual} is not within {share} of {expected}"
    );
}
