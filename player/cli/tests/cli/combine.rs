use crate::command::Folder;
use crate::inspect::{assert_same_pose, inspect};

#[test]
fn a_combined_model_has_the_same_shape_and_can_be_viewed() {
    let Some(folder) = Folder::with_model("OrientationTest/OrientationTest.glb", "m.glb") else { return };
    folder.succeed("combine m.glb -o out.glb");
    assert_same_pose(&inspect(&folder, "out.glb")["pose"], &inspect(&folder, "m.glb")["pose"]);
    folder.succeed("view out.glb --no-gpu --frames 1");
}

#[test]
fn several_models_share_their_draws() {
    let Some(folder) = Folder::with_model("OrientationTest/OrientationTest.glb", "m.glb") else { return };
    assert!(folder.run("combine m.glb m.glb -o out.glb").status.success());
    let (one, both) = (inspect(&folder, "m.glb"), inspect(&folder, "out.glb"));
    assert_eq!(both["draws"], one["draws"]);
    let ratio = both["pose"]["area"].as_f64().unwrap() / one["pose"]["area"].as_f64().unwrap();
    assert!((ratio - 2.0).abs() < 1e-3);
}
