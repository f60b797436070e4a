//! Seeded mutations of good files. Any outcome will do but a panic, or an error that does not name the file.
//!
//! `BECALM_FUZZ_ROUNDS=100000` searches further. What a search finds goes into `bad_files.rs`.

use std::panic::catch_unwind;

use becalm_profiling::test_data::shared;
use becalm_systems::asset::Asset;
use becalm_systems::model::combine;
use becalm_systems::model::source::Source;
use becalm_systems::prelude::*;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::fixture::{Gltf, decode, encode, image, ktx2, uastc};

/// Calls `round` with each seed, and reports every one that panics.
fn search(default_rounds: u64, round: impl Fn(&mut Rng) + std::panic::RefUnwindSafe) {
    let rounds = std::env::var("BECALM_FUZZ_ROUNDS").map_or(default_rounds, |rounds| rounds.parse().unwrap());
    let failures: Vec<u64> = (0..rounds)
        .filter(|&seed| catch_unwind(|| round(&mut Rng::with_seed(seed))).is_err())
        .take(20)
        .collect();
    assert!(failures.is_empty(), "these seeds panicked: {failures:?}");
}

fn attempt<T: Asset>(bytes: Vec<u8>) -> Option<T> {
    decode(bytes).inspect_err(|error| assert!(error.to_string().contains("art/test.glb"))).ok()
}

fn use_every_way(bytes: Vec<u8>) {
    let Some(source) = attempt::<Source>(bytes) else { return };
    if let Ok(model) = Model::compile(&source) {
        // Skinning follows every index and row.
        crate::measure::triangles(&model);
    }
    if let Ok(combined) = combine(std::slice::from_ref(&source)) {
        attempt::<Model>(combined.glb);
    }
    drop(Level::compile(source));
}

fn pointers(value: &Value, path: &str, all: &mut Vec<String>) {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(map) => map.iter().map(|(key, child)| (key.clone(), child)).collect(),
        Value::Array(list) => {
            list.iter().enumerate().map(|(index, child)| (index.to_string(), child)).collect()
        }
        _ => Vec::new(),
    };
    for (key, child) in children {
        all.push(format!("{path}/{key}"));
        pointers(child, &format!("{path}/{key}"), all);
    }
}

fn mutate_json(json: &mut Value, rng: &mut Rng) {
    let mut all = Vec::new();
    pointers(json, "", &mut all);
    let other = json.pointer(rng.choice(&all).unwrap()).unwrap().clone();
    let value = json.pointer_mut(rng.choice(&all).unwrap()).unwrap();
    let numbers =
        json!([0, 1, 2, 3, 4, 7, 255, 5120, 5122, 5125, u32::MAX, u64::MAX, -1, 0.5, 1e-30, 1e19, 3e38]);
    let words = [
        "",
        "SCALAR",
        "VEC2",
        "VEC4",
        "MAT3",
        "STEP",
        "CUBICSPLINE",
        "weights",
        "scale",
        "INDICES",
        "QUATERNION",
    ];
    match value {
        _ if rng.u8(..10) == 0 => *value = other,
        Value::Number(_) => *value = rng.choice(numbers.as_array().unwrap()).unwrap().clone(),
        Value::String(_) => *value = rng.choice(words).unwrap().into(),
        Value::Bool(flag) => *flag = !*flag,
        Value::Array(list) if !list.is_empty() => match rng.usize(..list.len()) {
            index if rng.bool() => drop(list.remove(index)),
            index => list.push(list[index].clone()),
        },
        Value::Object(map) => {
            drop(rng.choice(map.keys().cloned().collect::<Vec<_>>()).map(|key| map.remove(&key)))
        }
        _ => *value = other,
    }
}

fn mutate_bytes(bytes: &mut [u8], rng: &mut Rng) {
    for _ in 0..rng.u8(1..4) {
        // Headers come first, and matter most.
        let reach = if rng.bool() { bytes.len() } else { bytes.len().min(200) };
        let at = rng.usize(..reach - 4);
        match rng.u8(..3) {
            0 => bytes[at] = rng.u8(..),
            1 => bytes[at] ^= 1 << rng.u8(..8),
            _ => {
                let number = rng.choice([0.0, -1.0, 1e-40, 1e19, 3e38, f32::NAN]).unwrap();
                bytes[at & !3..][..4].copy_from_slice(&f32::to_le_bytes(number));
            }
        }
    }
}

fn mutate(mut gltf: Gltf, rng: &mut Rng) -> Vec<u8> {
    match rng.u8(..8) {
        0 => {
            let mut glb = gltf.glb();
            mutate_bytes(&mut glb, rng);
            return glb;
        }
        1..=3 => mutate_bytes(&mut gltf.binary, rng),
        _ => (0..rng.u8(1..3)).for_each(|_| mutate_json(&mut gltf.json, rng)),
    }
    gltf.glb()
}

#[test]
fn mutated_models_never_panic() {
    let mut builder = ModelBuilder::new("Toy");
    let base = builder.joint("Base", None, Vec3::ZERO);
    let arm = builder.joint("Arm", base, Vec3::Y);
    builder
        .add(base, Shape::cube(1.0))
        .add(arm, Shape::cylinder(0.5, 1.0).colored(Color::WHITE.with_alpha(0.5)));
    builder.clip("Lift", 0.1).shift(arm, |phase| Vec3::Y * phase).turn(base, Quat::from_rotation_x);
    let seeds = [Gltf::rich(), Gltf::rich(), Gltf::from_glb(&combine(&[builder.into_source()]).unwrap().glb)];
    search(1000, |rng| use_every_way(mutate(rng.choice(&seeds).unwrap().clone(), rng)));
}

#[test]
fn mutated_images_never_panic() {
    let picture = image([8, 8], |x, y| [x as u8 * 30, y as u8 * 30, 0, 255]);
    let seeds = [
        encode(&picture, image::ImageFormat::Png),
        encode(&picture.to_rgb8().into(), image::ImageFormat::Jpeg),
        encode(&picture, image::ImageFormat::WebP),
        ktx2(43, 8, &[picture.into_bytes()]),
        uastc([1, 2, 3, 4], 4),
    ];
    search(500, |rng| {
        let mut bytes = rng.choice(&seeds).unwrap().clone();
        mutate_bytes(&mut bytes, rng);
        // A header that claims a huge image within the limits is sound, but slow.
        let size = image::ImageReader::new(std::io::Cursor::new(&bytes))
            .with_guessed_format()
            .unwrap()
            .into_dimensions();
        if !size.is_ok_and(|(width, height)| u64::from(width) * u64::from(height) > 1 << 16) {
            attempt::<Texture>(bytes);
        }
    });
}

#[test]
fn mutated_draco_and_meshopt_streams_never_panic() {
    for name in ["draco", "meshopt"] {
        let Some(path) = shared(&format!("models/Knight-variants/Knight-{name}.glb")) else { return };
        let mut knight = Gltf::from_glb(&std::fs::read(path).unwrap());
        // One mesh with no image is enough, and far quicker.
        let mut mesh = knight.json["meshes"][0].take();
        mesh["primitives"][0].as_object_mut().unwrap().remove("material");
        knight.json["meshes"] = json!([mesh]);
        knight.json["accessors"].as_array_mut().unwrap().truncate(6);
        knight.json.as_object_mut().unwrap().retain(|key, _| {
            key.starts_with("buffer") || ["asset", "accessors", "meshes"].contains(&key.as_str())
        });
        let views = knight.json["bufferViews"].as_array().unwrap();
        let streams: Vec<&Value> =
            match mesh["primitives"][0]["extensions"]["KHR_draco_mesh_compression"]["bufferView"].as_u64() {
                Some(view) => vec![&views[view as usize]],
                None => views
                    .iter()
                    .filter_map(|view| view["extensions"].get("EXT_meshopt_compression"))
                    .collect(),
            };
        knight.load::<Source>();
        search(30, |rng| {
            let (mut gltf, stream) = (knight.clone(), rng.choice(&streams).unwrap());
            let [offset, length] =
                ["byteOffset", "byteLength"].map(|key| stream[key].as_u64().unwrap_or(0) as usize);
            match rng.u8(..4) {
                0 => mutate_json(&mut gltf.json, rng),
                _ => mutate_bytes(&mut gltf.binary[offset..offset + length], rng),
            }
            attempt::<Source>(gltf.glb());
        });
    }
}
