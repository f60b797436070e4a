//! Levels of detail, and the order of indices.

use std::collections::VecDeque;
use std::sync::LazyLock;

use becalm_profiling::test_data::shared;
use becalm_systems::animation::inspect;
use becalm_systems::asset::{Mesh, read_now};
use becalm_systems::model::PlainModel;
use becalm_systems::model::source::{Channel, Interpolation, Property, SourceClip};
use becalm_systems::prelude::*;

use crate::measure::{corners, positions};

static MANNEQUIN: LazyLock<Model> = LazyLock::new(mannequin);

fn knight() -> Option<Model> {
    Some(read_now(shared("models/Knight-variants/Knight-webp.glb")?, std::fs::read).unwrap())
}

/// Tries points all over the triangle, so that it shares no arithmetic with what it checks.
fn is_near(point: Vec3, [a, b, c]: [Vec3; 3], reach: f32) -> bool {
    let (middle, longest) = ((a + b + c) / 3.0, a.distance(b).max(b.distance(c)).max(c.distance(a)));
    let (ab, bc, ca) = (a.midpoint(b), b.midpoint(c), c.midpoint(a));
    let quarters = [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]];
    match point.distance(middle) {
        distance if distance > reach + longest => false,
        distance if distance <= reach * 1.1 => true,
        _ => quarters.into_iter().any(|quarter| is_near(point, quarter, reach)),
    }
}

fn assert_honest(model: &Model, step: usize) {
    let mesh = &model.batches[0].mesh;
    let positions = positions(model, mesh);
    assert!(
        mesh.levels.len() > 3
            && mesh.levels.is_sorted_by(|a, b| a.error < b.error && a.indices.len() > b.indices.len())
    );
    for (index, level) in mesh.levels.iter().enumerate().skip(1) {
        let triangles: Vec<_> =
            corners(mesh, index).map(|corners| corners.map(|corner| positions[corner])).collect();
        for &point in positions.iter().step_by(step) {
            assert!(
                triangles.iter().any(|&triangle| is_near(point, triangle, level.error)),
                "level {index} lost {point}"
            );
        }
        let part = |corner: usize| mesh.shape[corner].part;
        assert!(corners(mesh, index).all(|[a, b, c]| part(a) == part(b) && part(b) == part(c)));
    }
}

#[test]
fn no_vertex_is_farther_from_a_level_than_its_error() {
    assert_honest(&MANNEQUIN, 37);
    knight().inspect(|knight| assert_honest(knight, 37));
}

#[test]
fn a_thin_spike_outlives_the_ball_that_it_stands_on() {
    let spike = Shape::limb(Vec3::ZERO, 0.01, Vec3::Y * 3.0, 0.001);
    assert_honest(&Shape::sphere(1.0).and(spike).into(), 1);
}

#[test]
fn a_knight_forty_pixels_tall_has_a_quarter_of_its_triangles() {
    let Some(knight) = knight() else { return };
    let levels = &knight.batches[0].mesh.levels;
    let far = levels.iter().rfind(|level| level.error <= 3.0 / 40.0).unwrap();
    assert!(far.indices.len() * 4 < levels[0].indices.len(), "{levels:?}");
}

#[test]
fn no_triangle_spans_two_islands_of_a_texture() {
    let ball: Model = Shape::sphere(1.0).into();
    let mesh = &ball.batches[0].mesh;
    let mut primitive = becalm_systems::model::source::Primitive::default();
    for triangle in
        corners(mesh, 0).map(|corners| corners.map(|corner| Vec3::from(mesh.shape[corner].position)))
    {
        let island = (triangle.iter().sum::<Vec3>().y * 3.0).rem_euclid(2.0).floor();
        primitive.indices.extend((0..3).map(|corner| (primitive.positions.len() + corner) as u32));
        primitive.positions.extend(triangle);
        primitive.uvs[0].extend([[island * 0.1, 0.0]; 3]);
    }
    let texture = std::sync::Arc::new(Texture::from_rgba([1, 1], vec![0; 4]).unwrap());
    let striped: Model = Shape::from(primitive).with_material(texture).into();
    let mesh = &striped.batches[0].mesh;
    assert!(mesh.levels.len() > 1);
    for [a, b, c] in (0..mesh.levels.len()).flat_map(|level| corners(mesh, level)) {
        assert!(mesh.surface[a].uv == mesh.surface[b].uv && mesh.surface[b].uv == mesh.surface[c].uv);
    }
}

fn point(x: u32, z: u32) -> Vec3 {
    vec3(x as f32, (x as f32 * 0.3).sin() + (z as f32 * 0.2).cos(), z as f32)
}

fn hills(side: u32) -> Model {
    let cells = (0..side * side).map(|cell| (cell % side, cell / side));
    let halves = |(x, z)| {
        [
            [point(x, z), point(x, z + 1), point(x + 1, z)],
            [point(x + 1, z), point(x, z + 1), point(x + 1, z + 1)],
        ]
    };
    Shape::triangles(cells.flat_map(halves)).into()
}

#[test]
fn a_mesh_large_enough_to_be_thinned_first_still_has_honest_levels() {
    assert_honest(&hills(102), 1999);
}

#[test]
fn a_part_that_a_clip_brings_out_of_nothing_is_in_every_level() {
    let mut builder = ModelBuilder::new("Conjurer");
    let body = builder.joint("body", None, Vec3::ZERO);
    let orb = builder.joint("orb", body, Vec3::Y * 2.0);
    builder.add(body, Shape::sphere(1.0));
    builder.add(orb, Shape::cube(1.0).at(Vec3::Y * 2.0));
    let mut source = builder.into_source();
    let node = source.nodes.iter().position(|node| node.name == "orb").unwrap();
    source.nodes[node].scale = Vec3::ZERO;
    let (property, interpolation) = (Property::Scale, Interpolation::Step);
    let channels = vec![Channel { node, property, interpolation, times: vec![0.0], values: vec![1.0; 3] }];
    source.clips.push(SourceClip { channels, ..SourceClip::default() });

    let model = Model::compile(&source).unwrap();
    let mesh = &model.batches[0].mesh;
    let of_orb = |level| corners(mesh, level).filter(|corners| mesh.shape[corners[0]].part == 1).count();
    assert!(mesh.levels.len() > 1 && (0..mesh.levels.len()).all(|level| of_orb(level) == 12));
}

#[test]
fn a_plain_model_has_one_level_and_the_same_bounds() {
    let Some(path) = shared("models/Fox/Fox.glb") else { return };
    let PlainModel { model: plain, .. } = read_now(&path, std::fs::read).unwrap();
    let full: Model = read_now(&path, std::fs::read).unwrap();
    assert!(plain.batches[0].mesh.levels.len() == 1 && full.batches[0].mesh.levels.len() > 1);
    let [plain, full] = [plain, full].map(|model| inspect(&model, Some(("Run".into(), 0.3))).unwrap());
    assert_eq!(plain, full);
}

#[test]
fn a_dense_tile_of_scenery_is_simplified_but_keeps_its_edge() {
    const SIDE: u32 = 40;
    let tile = hills(SIDE);
    let mesh = &tile.batches[0].mesh;
    let coarsest: Vec<Vec3> = corners(mesh, mesh.levels.len() - 1)
        .flatten()
        .map(|corner| mesh.shape[corner].position.into())
        .collect();
    assert!(coarsest.len() * 5 < mesh.levels[0].indices.len(), "{:?}", mesh.levels);
    assert!((0..=SIDE).all(|x| coarsest.contains(&point(x, 0))));
}

/// Vertices transformed for each triangle, with a cache of 16.
fn misses(mesh: &Mesh) -> f32 {
    let (mut cache, mut misses) = (VecDeque::from([usize::MAX; 16]), 0);
    for corner in corners(mesh, 0).flatten() {
        if !cache.contains(&corner) {
            cache.pop_front();
            cache.push_back(corner);
            misses += 1;
        }
    }
    misses as f32 / corners(mesh, 0).count() as f32
}

#[test]
fn triangles_are_ordered_for_the_vertex_cache() {
    // In the rows that they are made in, each triangle would transform one vertex.
    assert!(misses(&MANNEQUIN.batches[0].mesh) < 0.8);
}

#[test]
fn a_mesh_with_no_indices_is_welded() {
    let Some(path) = shared("models/Fox/Fox.glb") else { return };
    let fox: Model = read_now(path, std::fs::read).unwrap();
    assert!(misses(&fox.batches[0].mesh) < 1.0);
}
