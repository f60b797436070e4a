//! Each fault is an error that names the file and the element.

use std::fs;

use becalm_profiling::test_data::warnings;
use becalm_systems::asset::{File, limits, read_now};
use becalm_systems::model::source::{Node, Source};
use becalm_systems::model::{PlainModel, combine};
use becalm_systems::prelude::*;
use serde_json::{Value, json};

use crate::fixture::{Gltf, TRIANGLE, assert_refused, decode, png};

#[track_caller]
fn refused(gltf: &Gltf, words: &[&str]) {
    assert_refused(decode::<Model>(gltf.glb()), &[words, &["art/test.glb"]].concat());
}

/// The rich file with one value replaced or added.
fn with(pointer: &str, value: Value) -> Gltf {
    let mut gltf = Gltf::rich();
    let place = pointer.split('/').fold(&mut gltf.json, |json, step| match step.parse::<usize>() {
        Ok(index) => &mut json[index],
        Err(_) => &mut json[step],
    });
    *place = value;
    gltf
}

#[test]
fn a_wrong_index_names_its_owner_and_its_target() {
    for (pointer, owner, target) in [
        ("scene", "", "scene"),
        ("scenes/0/nodes/0", "scene 0", "node"),
        ("nodes/0/mesh", "node 0 `Piece`", "mesh"),
        ("nodes/0/skin", "node 0 `Piece`", "skin"),
        ("nodes/1/children/0", "node 1 `Bone`", "node"),
        ("nodes/3/camera", "node 3 `Eye`", "camera"),
        ("nodes/3/extensions/KHR_lights_punctual/light", "node 3 `Eye`", "light"),
        ("meshes/0/primitives/0/attributes/NORMAL", "mesh 0 `Shape`: primitive 0: NORMAL", "accessor"),
        ("meshes/0/primitives/0/material", "mesh 0 `Shape`: primitive 0", "material"),
        ("meshes/0/primitives/0/targets/0/POSITION", "morph target 0", "accessor"),
        ("skins/0/joints/1", "skin 0", "node"),
        ("accessors/0/bufferView", "accessor 0", "buffer view"),
        ("bufferViews/0/buffer", "buffer view 0", "buffer"),
        ("animations/0/channels/0/sampler", "animation 0 `Sway`: channel 0", "sampler"),
        ("animations/0/channels/0/target/node", "animation 0 `Sway`", "node"),
        ("materials/0/pbrMetallicRoughness/baseColorTexture/index", "material 0", "texture"),
        ("textures/0/sampler", "texture 0", "sampler"),
        ("textures/0/source", "texture 0", "image"),
    ] {
        refused(&with(pointer, 99.into()), &[owner, &format!("{target} 99 does not exist")]);
    }
}

#[test]
fn a_vertex_or_joint_past_the_end_is_refused() {
    let mut gltf = Gltf::rich();
    gltf.primitive()["indices"] = gltf.accessor("SCALAR", 5121, &[0_u8, 1, 3]).into();
    refused(&gltf, &["mesh 0", "vertex 3"]);
    refused(&with("skins/0/joints", json!([1])), &["node 0", "joint 1"]);
    refused(&with("accessors/0/count", 2.into()), &["mesh 0", "2 vertices"]);
}

#[test]
fn nodes_that_are_no_forest_are_refused() {
    refused(&with("nodes/2/children", json!([1])), &["cycle", "node"]);
    refused(&with("nodes/3/children", json!([3])), &["cycle", "node 3 `Eye`"]);
    refused(&with("nodes/3/children", json!([2])), &["node 2 `Tip`", "already a child"]);
    refused(&with("scenes/0/nodes", json!([0, 0])), &["scene 0", "twice"]);
}

#[test]
fn a_count_or_length_past_its_buffer_is_refused() {
    for count in [4, u64::from(u32::MAX), u64::MAX] {
        refused(&with("accessors/0/count", count.into()), &["accessor 0", &format!("count of {count}")]);
    }
    refused(&with("accessors/0/byteOffset", u64::MAX.into()), &["accessor 0"]);
    refused(&with("bufferViews/0/byteLength", 9999.into()), &["buffer view 0"]);
    refused(&with("bufferViews/0/byteStride", 4.into()), &["accessor 0", "stride"]);
    refused(&with("buffers/0/byteLength", 9999.into()), &["buffer 0", "truncated"]);
}

#[test]
fn bad_keys_name_their_clip_and_node() {
    for (times, values, words) in [
        ([0.0, f32::NAN], [1.0; 6], "key time is NaN"),
        ([1.0, 0.5], [1.0; 6], "backwards"),
        ([0.0, 1.0], [f32::INFINITY; 6], "value is NaN or infinite"),
    ] {
        let mut gltf = Gltf::triangle();
        gltf.clip("Jump", 0, "scale", &times, "VEC3", &values);
        refused(&gltf, &["animation 0 `Jump`", "node 0 `Piece`", words]);
    }
    refused(
        &with("animations/0/samplers/0/interpolation", "CUBICSPLINE".into()),
        &["`Sway`", "need 24 numbers"],
    );
}

#[test]
fn numbers_that_are_not_finite_are_refused() {
    let mut gltf = Gltf::triangle();
    gltf.attribute("POSITION", "VEC3", 5126, &TRIANGLE.map(|number| number / 0.0));
    refused(&gltf, &["mesh 0", "position is NaN"]);
    refused(&with("nodes/1/translation/0", 1e300.into()), &["node 1"]);
    refused(&with("nodes/2/rotation", json!([0, 0, 0, 0])), &["node 2", "rotation"]);
}

#[test]
fn a_value_of_the_wrong_type_names_its_element() {
    refused(&with("nodes/2/rotation", "none".into()), &["node 2", "invalid type"]);
    refused(&with("accessors/0/type", "VEC9".into()), &["accessor 0", "`type`"]);
    refused(&with("accessors/0/type", "VEC2".into()), &["POSITION", "need 3"]);
    refused(&with("meshes/0/primitives/0/mode", 9.into()), &["primitive 0", "`mode`"]);
}

#[test]
fn a_missing_side_file_is_named_with_its_element() {
    refused(&with("buffers/0/uri", "gone%20away.bin".into()), &["buffer 0", "`art/gone away.bin`"]);
    refused(&with("images/0", json!({ "uri": "gone.png" })), &["image 0", "`art/gone.png`"]);
}

#[test]
fn an_absolute_or_remote_uri_is_refused_without_being_read() {
    let uris = [
        "/srv/a.bin",
        "%2Fsrv/a.bin",
        "//host.invalid/a",
        r"\\host\a",
        r"C:\a.bin",
        "file:///a",
        "https://host.invalid/a",
    ];
    for uri in uris.into_iter().chain(["./C:/a.bin", "x/../https://host.invalid/a"]) {
        for gltf in [with("buffers/0/uri", uri.into()), with("images/0", json!({ "uri": uri }))] {
            let outcome = File::new("a.glb", gltf.glb()).decode::<Model>(|path| panic!("read {path}"));
            assert_refused(outcome, &["a.glb", "absolute or remote"]);
        }
    }
}

#[test]
fn a_required_extension_is_refused_by_name_with_a_way_out() {
    let requiring = |name: &str| with("extensionsRequired", json!([name]));
    refused(
        &requiring("KHR_materials_pbrSpecularGlossiness"),
        &["pbrSpecularGlossiness", "gltf-transform metalrough"],
    );
    refused(&requiring("ACME_magic"), &["ACME_magic", "export it again"]);
}

#[test]
fn what_is_left_out_warns_once_even_with_side_files() {
    let mut gltf = with("extensionsUsed", json!(["ACME_magic"]));
    gltf.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["texCoord"] = 2.into();
    gltf.json["buffers"][0]["uri"] = "a.bin".into();
    let said = warnings(|| {
        drop(File::new("a.gltf", gltf.text()).decode::<Model>(|_| Ok(gltf.binary.clone())).unwrap())
    });
    assert!(
        matches!(&said[..], [map, extension] if map.contains("TEXCOORD_2") && extension.contains("ACME_magic")),
        "{said:?}"
    );
}

#[test]
fn what_is_not_gltf_or_is_cut_short_says_so() {
    for (bytes, words) in [
        (&b""[..], "empty"),
        (b"solid cube", "not a glTF"),
        (b"{\"name\": \"a package\"}", "not glTF"),
        (b"{\"asset\": {\"version\": \"1.0\"}}", "glTF 1.0"),
        (b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        (b"glTF\x02\0\0\0\x04\0\0\0", "no JSON chunk"),
    ] {
        assert_refused(decode::<Model>(bytes.to_vec()), &["art/test.glb", words]);
    }
    for whole in [Gltf::triangle().glb(), Gltf::triangle().text()] {
        for length in 4..whole.len() {
            assert_refused(decode::<Model>(whole[..length].to_vec()), &["truncated"]);
        }
    }
}

#[test]
fn a_small_file_that_claims_too_much_is_refused() {
    let limit = "past the limit";
    refused(
        &with("accessors/0", json!({ "count": 1_u64 << 40, "type": "VEC3", "componentType": 5126 })),
        &["accessor 0", limit],
    );
    refused(&with("meshes/0/primitives/0/targets", vec![json!({}); 1025].into()), &["morph targets", limit]);
    let meshopt = json!({ "buffer": 0, "byteLength": 8, "byteStride": 256, "count": 1_u64 << 31, "mode": "ATTRIBUTES" });
    refused(&with("bufferViews/0/extensions/EXT_meshopt_compression", meshopt), &["buffer view 0", limit]);
    refused(&with("skins/0", json!({ "joints": vec![1; 70_000] })), &["skin 0", "joints", limit]);

    let mut gltf = Gltf::triangle();
    gltf.texture(&png([16_385, 1], |_, _| [0; 4]));
    refused(&gltf, &["image 0", limit]);

    let mut gltf = Gltf::triangle();
    gltf.json["accessors"][0] = json!({ "count": 3000, "type": "VEC3", "componentType": 5126 });
    gltf.json["nodes"] = vec![json!({ "mesh": 0 }); 6000].into();
    gltf.json["scenes"] = json!([]);
    refused(&gltf, &[limit, "`Level`"]);
    gltf.load::<Level>();
}

#[test]
fn a_fault_in_an_element_that_nothing_draws_is_refused_too() {
    let accessor = json!({ "bufferView": 0, "count": 4, "type": "VEC3", "componentType": 5126 });
    for (array, element, words) in [
        ("accessors", accessor, "count of 4"),
        ("skins", json!({ "joints": [1], "skeleton": 99 }), "node 99"),
        ("textures", json!({ "source": 99 }), "image 99"),
        ("images", json!({ "bufferView": 99 }), "buffer view 99"),
        ("images", json!({ "uri": "%2Fsrv/a.png" }), "absolute or remote"),
        ("animations", json!({ "samplers": [{ "input": 0, "output": 99 }] }), "accessor 99"),
    ] {
        let mut gltf = Gltf::rich();
        let index = gltf.push(array, element);
        refused(&gltf, &[&format!("{} {index}", array.trim_end_matches('s')), words]);
    }
    refused(&with("meshes/0/primitives/0/attributes/COLOR_1", 99.into()), &["primitive 0", "accessor 99"]);
}

#[test]
fn keys_of_the_wrong_width_or_with_no_finite_gap_are_refused() {
    for (times, kind, words) in [([0.0, 1.0], "VEC2", "need 3"), ([-3e38, 3e38], "VEC3", "far apart")] {
        let mut gltf = Gltf::triangle();
        gltf.clip("Jump", 0, "translation", &times, kind, &[0.0; 6]);
        refused(&gltf, &["`Jump`", words]);
    }
}

#[test]
fn a_file_that_needs_more_than_this_reader_says_all_that_it_needs() {
    refused(&with("extensionsRequired", json!(["ACME_one", "ACME_two"])), &["ACME_one", "ACME_two"]);
    refused(&with("asset/minVersion", "2.1".into()), &["glTF 2.1"]);
    with("asset/minVersion", "2.0".into()).load::<Model>();
    assert_refused(decode::<Model>(b"\xff\xfe{\0}\0".to_vec()), &["UTF-16", "UTF-8"]);
}

#[test]
fn a_file_or_side_file_past_the_limit_is_refused_before_it_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let [large, small] = ["large.bin", "small.gltf"].map(|name| folder.path().join(name));
    fs::File::create(&large).unwrap().set_len(limits::FILE_BYTES.most as u64 + 1).unwrap();
    fs::write(&small, with("buffers/0/uri", "large.bin".into()).text()).unwrap();
    for path in [large, small] {
        let read = |path: String| if path.ends_with(".bin") { panic!("read {path}") } else { fs::read(path) };
        assert_refused(read_now::<Model>(path, read), &["large.bin", "past the limit"]);
    }
}

#[test]
fn too_many_clips_for_the_moving_nodes_are_refused() {
    let mut gltf = Gltf::triangle();
    gltf.clip("Grow", 0, "scale", &[0.0], "VEC3", &[2.0; 3]);
    let mut source: Source = gltf.load();
    source.nodes.resize(12_000, Node::named(""));
    source.clips.resize(12_000, source.clips[0].clone());
    source.clips.iter_mut().enumerate().for_each(|(node, clip)| clip.channels[0].node = node);
    assert_refused(Model::compile(&source), &["too many clips", "`Level`"]);
}

#[test]
fn tools_are_told_what_is_left_out() {
    let mut gltf = Gltf::triangle();
    gltf.json["extensionsUsed"] = json!(["ACME_magic"]);
    gltf.json["nodes"][0]["matrix"] = json!([1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
    let PlainModel { notes, .. } = gltf.load();
    for notes in [notes, combine(&[gltf.load()]).unwrap().notes] {
        assert!(
            matches!(&notes[..], [shear, extension] if shear.contains("`Piece`") && extension.contains("ACME_magic")),
            "{notes:?}"
        );
    }
    assert!(Gltf::rich().load::<PlainModel>().notes.is_empty());
}
