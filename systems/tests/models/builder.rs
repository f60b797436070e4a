use std::f32::consts::PI;

use becalm_systems::prelude::*;

use crate::fixture::assert_refused;
use crate::measure::{area, assert_close, bounds, corners, positions, triangles, volume};

#[test]
fn every_solid_has_its_volume_and_normals_that_face_out() {
    let ell = [[0, 0], [0, 2], [1, 2], [1, 1], [2, 1], [2, 0]].map(|point| IVec2::from(point).as_vec2());
    let solids = [
        (Shape::cuboid(vec3(1.0, 2.0, 3.0)), 6.0),
        (Shape::rounded_cuboid(Vec3::splat(2.0), 0.5), 1.0 + 3.0 + 0.75 * PI + PI / 6.0),
        (Shape::sphere(1.0), 4.0 / 3.0 * PI),
        (Shape::dome(1.0), 2.0 / 3.0 * PI),
        (Shape::cylinder(1.0, 2.0), 2.0 * PI),
        (Shape::cone(1.0, 3.0), PI),
        (Shape::capsule(1.0, 2.0), 10.0 / 3.0 * PI),
        (Shape::limb(Vec3::X, 1.0, Vec3::X, 0.5), 4.0 / 3.0 * PI),
        (Shape::torus(2.0, 0.5), PI * PI),
        (Shape::prism(ell, 2.0), 6.0),
        (Shape::cone(1.0, 3.0).faceted().at(Vec3::X * 3.0).paired(), 2.0 * PI),
        (Shape::cube(1.0).at(Vec3::X * 3.0).around(5), 5.0),
    ];
    for (index, (shape, expected)) in solids.into_iter().enumerate() {
        // Away from the origin, a hole would show in the volume.
        let model = Model::from(shape.at(Vec3::splat(3.0)));
        assert_close(volume(&triangles(&model)), expected, 0.06);
        let mesh = &model.batches[0].mesh;
        let positions = positions(&model, mesh);
        for corners in corners(mesh, 0) {
            let [a, b, c] = corners.map(|corner| positions[corner]);
            let normals = corners
                .map(|corner| Vec3::from_slice(&mesh.surface[corner].normal.map(f32::from)).normalize());
            assert!(
                normals.iter().all(|normal| normal.dot((b - a).cross(c - a).normalize()) > 0.9),
                "solid {index}"
            );
        }
    }
}

#[test]
fn a_plane_faces_up_and_a_quad_faces_the_front() {
    for (shape, front) in [(Shape::plane(vec2(2.0, 3.0)), Vec3::Y), (Shape::quad(vec2(2.0, 3.0)), Vec3::Z)] {
        let triangles = triangles(&shape.into());
        assert_eq!(area(&triangles), 6.0);
        assert!(triangles.iter().all(|&[a, b, c]| (b - a).cross(c - a).normalize() == front));
    }
}

#[test]
fn colours_share_a_draw_and_each_different_material_takes_one() {
    let gold = Material { metallic: 1.0, ..Material::default() };
    let cube = |color| Shape::cube(1.0).colored(Color::hex(color));
    let model = Model::from(
        cube(1).and(cube(2).with_material(gold.clone())).and(cube(3)).and(cube(4).with_material(gold)),
    );
    assert_eq!(model.batches.len(), 2);
}

#[test]
fn shapes_stay_where_they_were_put_whatever_their_joint() {
    let mut builder = ModelBuilder::new("Arm");
    let shoulder = builder.joint("Shoulder", None, Vec3::Y);
    let elbow = builder.joint("Elbow", shoulder, vec3(1.0, 1.0, 0.0));
    builder.add(elbow, Shape::cube(2.0)).skin(
        "Sleeve",
        &[shoulder, elbow],
        Shape::cube(1.0).at(Vec3::X * 3.0),
    );
    let model = builder.build().unwrap();
    let [min, max] = bounds(&triangles(&model));
    assert!(min.abs_diff_eq(Vec3::NEG_ONE, 1e-5) && max.abs_diff_eq(vec3(3.5, 1.0, 1.0), 1e-5));
    assert_eq!(model.parts, ["Elbow", "Sleeve"]);
}

#[test]
fn a_skinned_limb_hands_over_evenly_at_its_joint() {
    let mut builder = ModelBuilder::new("Leg");
    let mut parent = None;
    let chain = [0.0, 1.0, 2.0].map(|y| *parent.insert(builder.joint("Joint", parent, Vec3::Y * y)));
    builder.skin("Leg", &chain, Shape::limb(Vec3::ZERO, 0.1, Vec3::Y * 2.0, 0.1));
    let source = builder.into_source();
    let leg = &source.meshes[0].primitives[0];
    for (position, shares) in leg.positions.iter().zip(&leg.influences[0]) {
        let knee: f32 = shares.iter().filter(|share| share.0 == 1).map(|share| share.1).sum();
        let expected = [(0.4, 0.0), (1.0, 0.5), (1.6, 1.0), (2.0, 0.5)]
            .into_iter()
            .find(|(y, _)| (position.y - y).abs() < 1e-4);
        assert!(expected.is_none_or(|(_, share)| (knee - share).abs() < 1e-3), "{position}: {knee}");
    }
}

#[test]
fn a_mistake_in_a_clip_names_the_clip_and_the_joint() {
    let mut builder = ModelBuilder::new("Toy");
    let lid = builder.joint("Lid", None, Vec3::ZERO);
    builder.clip("Open", 1.0).shift_keys(lid, [(1.0, Vec3::X), (0.0, Vec3::Y)]);
    assert_refused(builder.build(), &["`Toy`", "`Open`", "`Lid`", "backwards"]);
    assert!(Model::from(Shape::sphere(f32::NAN)).batches.is_empty());
}

#[test]
fn the_mannequin_stands_on_the_floor_in_one_draw() {
    let model = mannequin();
    let [min, max] = bounds(&triangles(&model));
    assert!(min.y.abs() < 0.005 && (max.y - 1.8).abs() < 0.005, "{min}..{max}");
    assert_eq!(model.batches.len(), 1);
}
