use becalm_profiling::test_data::shared;
use becalm_systems::asset::read_now;
use becalm_systems::model::source::Source;
use becalm_systems::model::{combine, mannequin_builder};
use becalm_systems::prelude::*;

use crate::fixture::{Gltf, assert_refused, decode, png};
use crate::measure::{area, assert_close, bounds, triangles, volume};

/// A chain of cubes along X, each the child of the last.
fn chain(name: &str, count: usize, color: Color) -> Source {
    let (mut builder, mut parent) = (ModelBuilder::new(name), None);
    for index in 0..count {
        let at = Vec3::X * index as f32;
        let piece = *parent.insert(builder.joint(format!("{name}{index}"), parent, at));
        builder.add(piece, Shape::cube(0.5).at(at).colored(color));
    }
    builder.into_source()
}

#[test]
fn another_reader_finds_one_tagged_primitive_in_place() {
    let combined = combine(&[chain("A", 2, Color::WHITE), chain("B", 3, Color::BLACK)]).unwrap();
    assert_eq!((&combined.pieces[1..3], combined.primitives), (&["A1", "B0"].map(String::from)[..], 1));
    assert!(combined.notes.is_empty());

    let file = ::gltf::Gltf::from_slice(&combined.glb).expect("the gltf crate validates it");
    assert_eq!((file.meshes().len(), file.nodes().nth(4).unwrap().name()), (1, Some("B2")));
    let primitive = file.meshes().next().unwrap().primitives().next().unwrap();
    let bytes = |semantic| {
        let view = primitive.get(&semantic).unwrap().view().unwrap();
        &file.blob.as_ref().unwrap()[view.offset()..][..view.length()]
    };
    let positions: Vec<Vec3> = bytemuck::pod_collect_to_vec(bytes(::gltf::Semantic::Positions));
    let colors: Vec<[u16; 4]> = bytemuck::pod_collect_to_vec(bytes(::gltf::Semantic::Colors(0)));
    assert_eq!(positions.len(), 5 * 24);
    for (position, color) in positions.iter().zip(colors) {
        assert_eq!(position.x.round(), [0.0, 1.0, 0.0, 1.0, 2.0][usize::from(color[3])]);
    }
}

#[test]
fn three_hundred_tags_load_as_rows_in_order_with_their_names() {
    let combined = combine(&[chain("P", 300, Color::WHITE)]).unwrap();
    let model: Model = decode(combined.glb).unwrap();
    assert_eq!((model.batches.len(), &model.parts), (1, &combined.pieces));
    for (index, row) in model.rig.rest_rows().iter().enumerate() {
        assert_eq!(Affine3A::from(*row).translation.x, index as f32);
    }
    let mesh = &model.batches[0].mesh;
    assert!(mesh.shape.iter().all(|vertex| u32::from(vertex.influences.rows[0]) == vertex.part));
    assert!(mesh.surface.iter().all(|vertex| vertex.color == [u16::MAX; 4]), "no tag is left as opacity");
}

#[test]
fn vertex_alpha_comes_back_and_is_noted() {
    let combined = combine(&[chain("A", 2, Color::WHITE.with_alpha(0.25))]).unwrap();
    assert!(combined.notes[0].contains("_ALPHA"));
    let model: Model = decode(combined.glb).unwrap();
    assert!(model.batches[0].mesh.surface.iter().all(|vertex| vertex.color[3] == 16_384));
}

#[test]
fn a_mirrored_turned_and_scaled_piece_keeps_its_transform_and_its_outside() {
    let mut source = chain("A", 3, Color::WHITE);
    (source.nodes[1].scale, source.nodes[1].rotation) = (vec3(-2.0, 1.0, 3.0), Quat::from_rotation_z(0.7));
    let again: Source = decode(combine(std::slice::from_ref(&source)).unwrap().glb).unwrap();
    assert!(again.nodes[1].rest().abs_diff_eq(source.nodes[1].rest(), 1e-6));
    assert_close(volume(&triangles(&Model::compile(&again).unwrap())), 0.125 * 13.0, 1e-4);
}

#[test]
fn materials_survive_and_equal_ones_are_one_primitive() {
    let mut gltf = Gltf::triangle();
    gltf.texture(&png([2, 2], |x, y| [x as u8, y as u8, 7, 200]));
    gltf.attribute("TEXCOORD_0", "VEC2", 5126, &[0.5_f32; 6]);
    let mut textured: Source = gltf.load();
    let material = &mut textured.materials[0];
    (material.emissive, material.unlit, material.alpha) =
        (Color::linear(4.0, 2.0, 0.0), true, AlphaMode::Mask(0.25));
    material.base_color_map.as_mut().unwrap().transform.translation.x = 0.5;

    let combined = combine(&[textured.clone(), chain("A", 1, Color::WHITE), textured.clone()]).unwrap();
    assert_eq!(combined.primitives, 2);
    assert!(combined.notes.iter().any(|note| note.contains("`Piece`")), "{:?}", combined.notes);
    assert_eq!(decode::<Source>(combined.glb).unwrap().materials[0], textured.materials[0]);
}

#[test]
fn real_models_keep_their_shape_and_clips_even_when_combined_twice() {
    for name in ["CesiumMilkTruck/CesiumMilkTruck", "OrientationTest/OrientationTest"] {
        let Some(path) = shared(&format!("models/{name}.glb")) else { return };
        let mut source: Source = read_now(path, std::fs::read).unwrap();
        source.materials.iter_mut().for_each(|material| material.base_color_map = None);
        let again =
            |source: &Source| decode::<Source>(combine(std::slice::from_ref(source)).unwrap().glb).unwrap();
        let twice = again(&again(&source));
        let [before, after] = [&source, &twice].map(|source| triangles(&Model::compile(source).unwrap()));
        assert_close(area(&after), area(&before), 1e-4);
        assert!(bounds(&after)[1].abs_diff_eq(bounds(&before)[1], 1e-4));
        assert_eq!(twice.clips.len(), source.clips.len());
    }
}

#[test]
fn what_cannot_be_a_piece_is_refused_by_name() {
    assert_refused(combine(&[mannequin_builder().into_source()]), &["`Mannequin`", "`Torso`", "skinned"]);
    assert_refused(combine(&[Source::default()]), &["nothing to combine"]);
    let mut flat = chain("A", 2, Color::WHITE);
    flat.nodes[1].scale.y = 0.0;
    assert_refused(combine(&[flat]), &["`A1`", "scaled to nothing"]);
}

#[test]
fn a_newer_version_or_a_tag_with_no_piece_is_refused() {
    let whole = Gltf::from_glb(&combine(&[chain("A", 2, Color::WHITE)]).unwrap().glb);
    for (key, value, words) in
        [("version", serde_json::json!(2), "version 2"), ("pieces", serde_json::json!([0]), "tagged 1")]
    {
        let mut gltf = whole.clone();
        gltf.json["nodes"][2]["extensions"]["BECALM_pieces"][key] = value;
        assert_refused(decode::<Model>(gltf.glb()), &["art/test.glb", words]);
    }
}
