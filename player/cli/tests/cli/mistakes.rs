//! Each mistake gets a message that names its cause, and never a panic.

use crate::command::{Folder, assert_fails};

/// Every way to open the file `m.glb`. The second would open a window.
const OPENERS: [&str; 5] =
    ["view m.glb --no-gpu", "view m.glb", "view m.glb --web", "inspect m.glb", "combine m.glb -o out.glb"];

#[track_caller]
fn assert_all_refuse(folder: &Folder, words: &[&str]) {
    for line in OPENERS {
        assert_fails(&folder.run(line), 1, words);
    }
    assert!(!folder.path("out.glb").exists());
}

#[test]
fn a_missing_file_or_a_folder() {
    let folder = Folder::new();
    assert_all_refuse(&folder, &["cannot read", "m.glb"]);
    std::fs::create_dir(folder.path("m.glb")).unwrap();
    assert_all_refuse(&folder, &["cannot read", "m.glb"]);
}

#[test]
fn a_file_that_is_not_gltf() {
    let folder = Folder::new();
    for content in [&b""[..], b"v 0 0 0\nv 1 0 0\n", b"\x89PNG\r\n\x1a\n", b"{\"name\": \"a package\"}"] {
        std::fs::write(folder.path("m.glb"), content).unwrap();
        assert_all_refuse(&folder, &["m.glb", "glTF"]);
    }
}

#[test]
fn a_truncated_file() {
    let Some(folder) = Folder::with_model("Fox/Fox.glb", "m.glb") else { return };
    let whole = std::fs::read(folder.path("m.glb")).unwrap();
    for length in [9, 500, whole.len() - 1] {
        std::fs::write(folder.path("m.glb"), &whole[..length]).unwrap();
        assert_all_refuse(&folder, &["m.glb", "truncated"]);
    }
}

#[test]
fn a_missing_side_file() {
    let Some(folder) = Folder::with_model("Fox/Fox.gltf", "m.glb") else { return };
    assert_all_refuse(&folder, &["m.glb", "Fox.bin"]);
}

#[test]
fn an_unknown_clip_lists_the_ones_there_are() {
    let Some(folder) = Folder::with_model("Fox/Fox.glb", "m.glb") else { return };
    for line in ["view m.glb --no-gpu", "view m.glb", "inspect m.glb --time 0"] {
        for clip in ["Gallop", "3"] {
            assert_fails(&folder.run(&format!("{line} --clip {clip}")), 1, &[clip, "Survey", "Walk", "Run"]);
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn no_display() {
    assert_fails(&Folder::new().run("view"), 1, &["no display", "--headless"]);
}

#[test]
fn no_gpu() {
    // A back end that is not built in leaves wgpu with no adapter, as a machine with no driver does.
    let output = Folder::new().command(["view", "--headless"]).env("WGPU_BACKEND", "noop").output().unwrap();
    assert_fails(&output, 1, &["no GPU", "--no-gpu"]);
}

#[test]
fn nowhere_to_write() {
    for flag in ["--report", "--capture"] {
        assert_fails(
            &Folder::new().run(&format!("view --no-gpu {flag} absent/file")),
            1,
            &["cannot write", "absent/file"],
        );
    }
}

#[test]
fn a_wrong_flag_is_status_2() {
    let folder = Folder::new();
    for flags in [
        "--count 0",
        "--count 1000001",
        "--frames none",
        "--size 1920",
        "--size 0x0",
        "--threads 0",
        "--pose-rate 0",
        "--pose-rate NaN",
        "--screenshot s.jpg",
        "--no-gpu --screenshot s.png",
        "--web --headless",
        "--unheard-of",
    ] {
        assert_fails(&folder.run(&format!("view {flags}")), 2, &[flags.split(' ').next().unwrap()]);
    }
}
