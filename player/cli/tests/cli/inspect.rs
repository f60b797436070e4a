use becalm_profiling::test_data::shared;
use serde_json::Value;

use crate::command::{Folder, keys};

pub fn inspect(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&folder.succeed(&format!("inspect --json {arguments}"))).unwrap()
}

fn point(value: &Value) -> glam::DVec3 {
    serde_json::from_value(value.clone()).unwrap()
}

/// Within a thousandth of the size of the model.
#[track_caller]
pub fn assert_same_pose(pose: &Value, expected: &Value) {
    let size = point(&expected["max"]).distance(point(&expected["min"]));
    for key in ["min", "max", "centroid"] {
        assert!(point(&pose[key]).distance(point(&expected[key])) < size * 1e-3, "{pose} is not {expected}");
    }
    let ratio = pose["area"].as_f64().unwrap() / expected["area"].as_f64().unwrap();
    assert!((ratio - 1.0).abs() < 2e-3, "{pose} is not {expected}");
}

#[test]
fn knight_and_fox_match_their_reference_poses() {
    for model in ["Knight/Knight.glb", "Fox/Fox.glb"] {
        let Some(folder) = Folder::with_model(model, "m.glb") else { return };
        let reference = std::fs::read(shared(&format!("models/{model}.expected.json")).unwrap()).unwrap();
        let reference: Value = serde_json::from_slice(&reference).unwrap();
        let samples = reference["samples"].as_array().unwrap();
        // The library's tests go through every sample. These show that the command asks for the right one.
        for sample in samples.iter().step_by(samples.len() / 2) {
            let pose = match &sample["clip"] {
                Value::Null => "m.glb".to_owned(),
                clip => format!("m.glb --clip {clip} --time {}", sample["time"]),
            };
            assert_same_pose(&inspect(&folder, &pose)["pose"], sample);
        }
    }
}

#[test]
fn the_json_has_its_fixed_shape_and_time_is_clamped() {
    let Some(folder) = Folder::with_model("Fox/Fox.glb", "m.glb") else { return };
    let late = inspect(&folder, "m.glb --clip Walk --time 100");
    assert_eq!(
        (&late["joints"], &late["draws"], &late["clips"][1]["name"]),
        (&24.into(), &1.into(), &"Walk".into())
    );
    assert_eq!(keys(&late["pose"]), ["area", "centroid", "max", "min"]);
    assert_eq!(keys(&late["sphere"]), ["center", "radius"]);
    assert!(
        point(&late["sphere"]["center"]).distance(point(&late["pose"]["centroid"]))
            < late["sphere"]["radius"].as_f64().unwrap()
    );

    let end = inspect(&folder, &format!("m.glb --clip 1 --time {}", late["clips"][1]["seconds"]));
    assert_same_pose(&late["pose"], &end["pose"]);
    assert!(folder.succeed("inspect m.glb").contains("Survey"));
}
