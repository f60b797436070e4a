//! Valid files, in the shapes that exporters give them.

use becalm_systems::asset::{File, Filter, Topology, Wrap};
use becalm_systems::model::source::Source;
use becalm_systems::prelude::*;
use serde_json::json;

use crate::fixture::{Gltf, TRIANGLE, assert_refused, decode, png};
use crate::measure::{area, bounds, triangles};

#[test]
fn text_with_a_byte_order_mark_reads_like_the_binary_form() {
    let gltf = Gltf::rich();
    let text: Model = decode(["\u{feff}\r\n".as_bytes(), &gltf.text()].concat()).unwrap();
    assert_eq!(text.batches[0].mesh.digest, gltf.load::<Model>().batches[0].mesh.digest);
}

#[test]
fn spaces_and_unicode_reach_the_host_decoded_once() {
    for uri in ["dätä 100%.bin", "d%C3%A4t%C3%A4%20100%25.bin", r".\dätä 100%.bin"] {
        let mut gltf = Gltf::triangle();
        gltf.json["buffers"][0]["uri"] = uri.into();
        gltf.json["nodes"][0]["name"] = "騎士 ♞".into();
        let read = |path| {
            assert_eq!(path, "my %20 art/dätä 100%.bin");
            Ok(gltf.binary.clone())
        };
        let model: Model = File::new("my %20 art/a.gltf", gltf.text()).decode(read).unwrap();
        assert_eq!(model.parts, ["騎士 ♞"]);
    }
}

#[test]
fn a_glb_with_an_unknown_chunk_and_trailing_bytes_loads() {
    let mut glb = Gltf::triangle().glb();
    glb.extend(b"\x04\0\0\0NOTEmemo");
    let length = glb.len() as u32;
    glb[8..12].copy_from_slice(&length.to_le_bytes());
    glb.extend(b"\n\n\n");
    assert_eq!(area(&triangles(&decode(glb).unwrap())), 0.5);
}

#[test]
fn an_empty_scene_a_missing_scene_and_a_pointer_channel_are_no_faults() {
    let mut gltf = Gltf::rich();
    gltf.json["animations"][1]["channels"][0]["target"] = json!({ "path": "pointer" });
    gltf.json["scenes"] = json!([{}]);
    assert!(gltf.load::<Model>().batches.is_empty());
    gltf.json["scenes"] = json!([]);
    assert_eq!(gltf.load::<Model>().batches.len(), 1);
}

#[test]
fn every_mode_unrolls_to_a_list() {
    let modes: [(Topology, &[u32]); 7] = [
        (Topology::Points, &[0, 1, 2, 3]),
        (Topology::Lines, &[0, 1, 2, 3]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 0]),
        (Topology::Lines, &[0, 1, 1, 2, 2, 3]),
        (Topology::Triangles, &[0, 1, 2]),
        (Topology::Triangles, &[0, 1, 2, 1, 3, 2]),
        (Topology::Triangles, &[1, 2, 0, 2, 3, 0]),
    ];
    for (mode, expected) in modes.into_iter().enumerate() {
        let mut gltf = Gltf::triangle();
        gltf.attribute("POSITION", "VEC3", 5126, &[&TRIANGLE[..], &[1.0, 1.0, 0.0]].concat());
        gltf.primitive()["mode"] = mode.into();
        let primitive = &gltf.load::<Source>().meshes[0].primitives[0];
        assert_eq!((primitive.topology, &primitive.indices[..]), expected, "mode {mode}");
    }
}

#[test]
fn eight_weights_that_do_not_add_up_are_normalized_and_sorted() {
    let mut gltf = Gltf::triangle();
    let joints: Vec<usize> =
        (0..8).map(|x| gltf.push("nodes", json!({ "translation": [x, 0, 0] }))).collect();
    gltf.json["nodes"][0]["skin"] = gltf.push("skins", json!({ "joints": joints })).into();
    gltf.attribute("JOINTS_0", "VEC4", 5121, &[0_u8, 1, 2, 3].repeat(3));
    gltf.attribute("JOINTS_1", "VEC4", 5121, &[4_u8, 5, 6, 200].repeat(3));
    gltf.attribute("WEIGHTS_0", "VEC4", 5126, &[1.0_f32, 1.0, 1.0, 1.0].repeat(3));
    gltf.attribute("WEIGHTS_1", "VEC4", 5126, &[1.0_f32, 1.0, 4.0, 0.0].repeat(3));
    let model: Model = gltf.load();

    let mesh = &model.batches[0].mesh;
    let weights = [mesh.shape[0].influences.weights, mesh.more_influences[0].weights].concat();
    assert!(weights.is_sorted_by(|a, b| a >= b) && weights.iter().sum::<u16>() == u16::MAX, "{weights:?}");
    assert_eq!(model.rig.rest_rows().len(), 7, "a joint with no weight has no row");
    assert!((bounds(&triangles(&model))[0].x - 3.9).abs() < 1e-3);
}

#[test]
fn a_vertex_with_no_weight_follows_the_joint_that_it_names() {
    let mut gltf = Gltf::rich();
    gltf.attribute("WEIGHTS_0", "VEC4", 5126, &[0.0_f32; 12]);
    assert_eq!(bounds(&triangles(&gltf.load())), [Vec3::Y, vec3(1.0, 2.0, 0.0)]);
}

#[test]
fn a_mirrored_node_shares_the_draw_and_keeps_its_front() {
    let mut gltf = Gltf::triangle();
    gltf.push("nodes", json!({ "mesh": 0, "scale": [-1, 1, 1] }));
    gltf.push(
        "nodes",
        json!({ "mesh": 0, "matrix": Mat4::from_scale(vec3(1.0, -2.0, 1.0)).to_cols_array() }),
    );
    gltf.json["scenes"][0]["nodes"] = json!([0, 1, 2]);
    let model: Model = gltf.load();
    assert_eq!(model.batches.len(), 1);
    let fronts: Vec<f32> =
        triangles(&model).iter().map(|&[a, b, c]| (b - a).cross(c - a).z.round()).collect();
    assert_eq!(fronts, [1.0, 1.0, 2.0]);
}

#[test]
fn a_matrix_that_flattens_an_axis_keeps_the_other_two() {
    let matrix =
        Mat4::from_scale_rotation_translation(vec3(2.0, 3.0, 0.0), Quat::from_rotation_y(1.0), Vec3::ONE);
    let mut gltf = Gltf::triangle();
    gltf.json["nodes"][0]["matrix"] = json!(matrix.to_cols_array());
    assert!(Mat4::from(gltf.load::<Source>().nodes[0].rest()).abs_diff_eq(matrix, 1e-5));
}

#[test]
fn blended_and_morphed_parts_stay_apart() {
    let mut gltf = Gltf::rich();
    gltf.push("nodes", json!({ "mesh": 0, "weights": [0.5] }));
    gltf.json["scenes"][0]["nodes"] = json!([0, 4]);
    let model: Model = gltf.load();
    let firsts: Vec<u32> =
        model.batches.iter().map(|batch| batch.mesh.morphs.as_ref().unwrap().first_weight).collect();
    assert_eq!((&firsts[..], &model.rig.rest_morph_weights()[..2]), (&[0, 1][..], &[0.0, 0.5][..]));
    assert_eq!(bounds(&triangles(&model))[1].z, 1.0, "half of the sparse delta");

    gltf.primitive()["targets"] = json!([]);
    assert_eq!(gltf.load::<Model>().batches.len(), 1);
    gltf.json["materials"][0]["alphaMode"] = "BLEND".into();
    assert_eq!(gltf.load::<Model>().batches.len(), 2);
}

#[test]
fn gpu_instancing_becomes_copies() {
    let mut gltf = Gltf::triangle();
    let places = gltf.floats("VEC3", &[0.0, 0.0, 1.0, 0.0, 0.0, 5.0]);
    gltf.json["nodes"][0]["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } } });
    assert_eq!(bounds(&triangles(&gltf.load())), [Vec3::Z, vec3(1.0, 1.0, 5.0)]);
}

#[test]
fn a_material_keeps_its_factors_maps_and_extensions() {
    let mut gltf = Gltf::triangle();
    gltf.texture(&png([2, 2], |_, _| [9; 4]));
    gltf.json["textures"][0]["sampler"] =
        gltf.push("samplers", json!({ "magFilter": 9728, "wrapT": 33071 })).into();
    let placing =
        json!({ "offset": [1, 0], "scale": [2, 2], "rotation": std::f32::consts::FRAC_PI_2, "texCoord": 1 });
    let material = &mut gltf.json["materials"][0];
    material["normalTexture"] =
        json!({ "index": 0, "scale": 0.5, "extensions": { "KHR_texture_transform": placing } });
    material["emissiveFactor"] = json!([1, 0.5, 0]);
    material["alphaMode"] = "MASK".into();
    material["extensions"] =
        json!({ "KHR_materials_unlit": {}, "KHR_materials_emissive_strength": { "emissiveStrength": 4 } });

    let material = &gltf.load::<Source>().materials[0];
    assert_eq!(
        (material.emissive, material.alpha, material.unlit),
        (Color::linear(4.0, 2.0, 0.0), AlphaMode::Mask(0.5), true)
    );
    let (color, normal) = (material.base_color_map.as_ref().unwrap(), material.normal_map.as_ref().unwrap());
    assert_eq!(
        (color.texture.srgb, normal.texture.srgb, normal.uv_set, material.normal_scale),
        (true, false, 1, 0.5)
    );
    assert_eq!((color.sampler.magnify, color.sampler.wrap), (Filter::Nearest, [Wrap::Repeat, Wrap::Clamp]));
    assert!(normal.transform.transform_point2(Vec2::X).abs_diff_eq(vec2(1.0, -2.0), 1e-6));
}

#[test]
fn a_texture_falls_back_to_png_only_where_its_decoder_is_missing() {
    let mut gltf = Gltf::triangle();
    gltf.texture(&png([2, 2], |_, _| [9; 4]));
    let view = gltf.view(&crate::fixture::uastc([1, 2, 3, 4], 1));
    let source = gltf.push("images", json!({ "bufferView": view }));
    gltf.json["textures"][0]["extensions"] = json!({ "KHR_texture_basisu": { "source": source } });
    for (decoders, side) in [(Decoders::default(), 2), (Decoders::default().with_ktx2(), 8)] {
        let source: Source =
            File::with_decoders("a.glb", gltf.glb(), decoders).decode(std::fs::read).unwrap();
        assert_eq!(source.materials[0].base_color_map.as_ref().unwrap().texture.size, [side; 2]);
    }
}

#[test]
fn a_hierarchy_fifty_thousand_deep_needs_no_deep_stack() {
    let mut gltf = Gltf::triangle();
    let chain = (1..50_000).map(|child| json!({ "children": [child] }));
    gltf.json["nodes"] = chain.chain([json!({ "mesh": 0 })]).collect();
    let source: Source = gltf.load();
    assert_eq!(area(&triangles(&Model::compile(&source).unwrap())), 0.5);
    Level::compile(source).unwrap();
}

#[test]
fn whole_numbers_may_be_written_as_decimals() {
    let mut gltf = Gltf::rich();
    gltf.json["accessors"][0]["count"] = 3.0.into();
    gltf.json["accessors"][0]["componentType"] = 5126.0.into();
    gltf.json["nodes"][1]["children"] = json!([2.0]);
    assert_eq!(triangles(&gltf.load()), triangles(&Gltf::rich().load()));
    gltf.json["accessors"][0]["count"] = 2.5.into();
    assert_refused(decode::<Model>(gltf.glb()), &["accessor 0", "2.5"]);
}

#[test]
fn a_data_uri_may_be_broken_into_lines() {
    let text = String::from_utf8(Gltf::triangle().text()).unwrap().replace("base64,AA", r"base64,AA\r\n");
    assert!(text.contains(r"\n"));
    assert_eq!(area(&triangles(&decode(text.into_bytes()).unwrap())), 0.5);
}

#[test]
fn primitives_that_share_their_vertices_each_take_only_their_own() {
    let mut gltf = Gltf::rich();
    let positions: Vec<f32> =
        (0..3000_u16).flat_map(|vertex| [vertex.into(), (vertex % 2).into(), 0.0]).collect();
    let attributes = json!({ "POSITION": gltf.floats("VEC3", &positions) });
    let delta = gltf.primitive()["targets"][0]["POSITION"].as_u64().unwrap() as usize;
    gltf.json["accessors"][delta]["count"] = 3000.into();
    // With every vertex in every primitive, it would decode to 2 GB.
    let targets = vec![json!({ "POSITION": delta }); 20];
    let primitive = |first: u16| {
        let indices = gltf.accessor("SCALAR", 5123, &[first * 3 + 2, first * 3, first * 3 + 1]);
        json!({ "attributes": attributes, "indices": indices, "targets": targets })
    };
    let primitives = (0..1000).map(primitive).collect();
    gltf.json["meshes"][0]["primitives"] = primitives;
    gltf.json["animations"] = json!([]);

    let source: Source = gltf.load();
    let [first, .., last] = &source.meshes[0].primitives[..] else { panic!("primitives are missing") };
    assert_eq!(last.positions, [vec3(2997.0, 1.0, 0.0), vec3(2998.0, 0.0, 0.0), vec3(2999.0, 1.0, 0.0)]);
    assert_eq!(last.indices, [2, 0, 1]);
    assert_eq!([first, last].map(|primitive| primitive.morphs[19][2].position[2]), [2.0, 0.0]);

    gltf.primitive()["attributes"]["NORMAL"] = 0.into();
    assert_refused(decode::<Source>(gltf.glb()), &["NORMAL", "3 elements for 3000 vertices"]);
    gltf.primitive()["indices"] = gltf.accessor("SCALAR", 5123, &[0_u16, 1, 3000]).into();
    assert_refused(decode::<Source>(gltf.glb()), &["primitive 0", "vertex 3000"]);
}
