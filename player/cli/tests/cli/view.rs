use serde_json::{Value, json};

use crate::command::{Folder, keys, succeeded};

fn report(folder: &Folder, flags: &str) -> Value {
    folder.succeed(&format!("view --headless --no-gpu --report r.json {flags}"));
    folder.json("r.json")
}

#[test]
fn without_a_gpu_the_report_has_times_and_null_for_the_rest() {
    let report = report(&Folder::new(), "--count 30 --clip Run --frames 20 --size 640x360 --threads 2");
    assert_eq!(report["frames"], json!({"drawn": 20, "skipped": 0}));
    assert_eq!(report["skinned"], json!({"drawn": 30, "skipped": 0, "held": 0}));
    assert_eq!(report["draws"], json!({"shadow": null, "main": null, "post": null, "overlay": null}));
    assert_eq!(report["gpu_ms"], json!({"shadow": null, "main": null, "post": null}));
    assert_eq!(["upload_bytes", "pipelines"].map(|key| report.get(key)), [Some(&Value::Null); 2]);
    assert_eq!((&report["backing"], &report["threads"]), (&json!([640, 360]), &json!(2)));
    assert_eq!(keys(&report["cpu_ms"]), ["render", "schedule"]);
    assert!(report["cpu_ms"]["render"].is_null() && report["cpu_ms"]["schedule"].as_f64() > Some(0.0));
    for system in
        "animation_clock transforms visibility pose_sampling skinning piece_upload dirty_aggregation"
            .split(' ')
    {
        assert!(report["systems_ms"][system].as_f64() > Some(0.0), "{system}: {}", report["systems_ms"]);
    }
    assert!(report["awake"][0]["cause"].as_str().unwrap().contains("Animator"), "{}", report["awake"]);
}

#[test]
fn a_still_crowd_is_drawn_once_unless_always_drawn() {
    let folder = Folder::new();
    let still = report(&folder, "--count 5 --frames 40");
    assert_eq!(still["frames"], json!({"drawn": 1, "skipped": 39}));
    assert_eq!(still["skinned"], json!({"drawn": 0, "skipped": 0, "held": 5}));
    assert_eq!(
        report(&folder, "--count 5 --frames 40 --always-draw")["frames"],
        json!({"drawn": 40, "skipped": 0})
    );
}

#[test]
fn a_crowd_shares_the_beat_of_its_pose_rate() {
    let report = report(&Folder::new(), "--count 20 --clip Walk --pose-rate 30 --frames 120");
    assert_eq!(report["frames"], json!({"drawn": 60, "skipped": 60}));
}

#[test]
fn a_file_is_loaded_before_the_first_frame_and_its_clip_goes_by_name_or_index() {
    let Some(folder) = Folder::with_model("Fox/Fox.glb", "fox.glb") else { return };
    for flags in ["--clip Run --threads 1", "--clip 2 --threads 3"] {
        let report = report(&folder, &format!("fox.glb --count 50 --frames 1 --size 300x900 {flags}"));
        assert_eq!(report["frames"], json!({"drawn": 1, "skipped": 0}));
        assert_eq!(report["skinned"], json!({"drawn": 50, "skipped": 0, "held": 0}));
    }
}

#[test]
fn a_path_may_be_absolute_and_have_spaces_and_side_files() {
    let Some(model) = becalm_profiling::test_data::shared("models/Box With Spaces/Box With Spaces.gltf")
    else {
        return;
    };
    succeeded(Folder::new().command(["view", "--no-gpu", "--frames", "1"]).arg(model).output().unwrap());
}

#[test]
fn a_crowd_of_knights_takes_one_main_draw_for_each_level_of_detail() {
    let Some(folder) = Folder::with_model("Knight/Knight.glb", "knight.glb") else { return };
    let draw = |count: u32| {
        folder.draw(&format!("view knight.glb --count {count} --clip Running_A --headless --frames 2 --size 96x64 --report r.json"))?;
        Some(folder.json("r.json"))
    };
    let (Some(one), Some(crowd)) = (draw(1), draw(4)) else { return };
    // The knights, the floor and the sky.
    assert_eq!(one["draws"]["main"], 3);
    // The two rows may differ in their level.
    assert!((3..=4).contains(&crowd["draws"]["main"].as_u64().unwrap()), "{crowd}");
    assert!((1..=4).contains(&crowd["draws"]["shadow"].as_u64().unwrap()), "{crowd}");
    assert!(
        crowd["upload_bytes"].as_u64() > one["upload_bytes"].as_u64()
            && crowd["pipelines"].as_u64() > Some(0)
    );
    assert!(crowd["cpu_ms"]["render"].as_f64() > Some(0.0));
}

#[test]
fn screenshots_move_with_the_clip_pass_the_audit_and_do_not_depend_on_threads() {
    let folder = Folder::new();
    let shoot = |flags: &str| {
        folder
            .draw(&format!("view --count 2 --clip Run --headless --size 80x60 --screenshot s.png {flags}"))?;
        Some(image::open(folder.path("s.png")).unwrap().into_rgba8())
    };
    let Some(first) = shoot("--frames 1") else { return };
    let later = shoot("--frames 3 --threads 1 --audit").unwrap();
    assert_eq!(first.dimensions(), (80, 60));
    assert!(first.pixels().zip(later.pixels()).filter(|(a, b)| a != b).count() > 20);
    assert!(shoot("--frames 3 --threads 4 --always-draw").unwrap() == later);
}

#[test]
fn always_draw_really_draws_a_still_scene() {
    let folder = Folder::new();
    if folder.draw("view --headless --always-draw --frames 2 --size 32x32 --report r.json").is_some() {
        assert!(folder.json("r.json")["draws"]["main"].as_u64() >= Some(3));
    }
}
