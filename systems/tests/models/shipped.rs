//! The public test models.

use std::fs;
use std::path::PathBuf;

use becalm_profiling::test_data::shared;
use becalm_systems::asset::{File, read_now};
use becalm_systems::model::source::Source;
use becalm_systems::prelude::*;
use serde_json::Value;

use crate::fixture::assert_refused;
use crate::measure::{area, bounds, triangles};

pub fn every_model() -> Vec<PathBuf> {
    let Some(models) = shared("models") else { return Vec::new() };
    let list =
        |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let is_model =
        |path: &PathBuf| path.extension().is_some_and(|ending| ending == "glb" || ending == "gltf");
    let mut paths: Vec<PathBuf> = list(models).flat_map(list).filter(is_model).collect();
    assert!(paths.len() > 50);
    paths.sort();
    paths
}

#[test]
fn every_model_loads_with_the_reference_shape_at_rest_and_as_a_level() {
    for path in every_model() {
        let source: Source = read_now(&path, fs::read).unwrap();
        let triangles = triangles(&Model::compile(&source).unwrap());
        let expected: Value =
            serde_json::from_slice(&fs::read(path.with_added_extension("expected.json")).unwrap()).unwrap();
        for sample in expected["samples"].as_array().unwrap().iter().filter(|sample| sample["clip"].is_null())
        {
            let [min, max] =
                ["min", "max"].map(|key| serde_json::from_value::<Vec3>(sample[key].clone()).unwrap());
            let ([low, high], slack) = (bounds(&triangles), min.distance(max) * 1e-3);
            assert!(low.abs_diff_eq(min, slack) && high.abs_diff_eq(max, slack), "{path:?}: {low}..{high}");
            let reference = sample["area"].as_f64().unwrap() as f32;
            assert!((area(&triangles) - reference).abs() <= reference * 2e-3, "{path:?}");
        }
        Level::compile(source).unwrap();
    }
}

#[test]
fn a_knight_of_fifteen_meshes_is_one_draw_however_it_is_encoded() {
    for name in ["Knight/Knight", "Knight-variants/Knight-meshopt", "Knight-variants/Knight-draco"] {
        let Some(path) = shared(&format!("models/{name}.glb")) else { return };
        let knight: Model = read_now(path, fs::read).unwrap();
        assert_eq!((knight.batches.len(), knight.parts.len()), (1, 15));
        assert!(knight.parts.iter().any(|part| part == "Knight_Helmet"), "{:?}", knight.parts);
        // The 20 joints that carry weight, and 9 rigid pieces.
        assert_eq!(knight.rig.rest_rows().len(), 29, "{name}");
    }
}

#[test]
fn a_decoder_that_the_game_did_not_ask_for_is_named_with_the_fix() {
    for decoder in ["draco", "meshopt", "webp"] {
        let Some(path) = shared(&format!("models/Knight-variants/Knight-{decoder}.glb")) else { return };
        let file = File::with_decoders("knight.glb", fs::read(path).unwrap(), Decoders::default());
        assert_refused(file.decode::<Source>(fs::read), &["knight.glb", &format!("with_{decoder}()")]);
    }
}
