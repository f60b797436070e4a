//! Globals dirty the frame only while something on screen reads them.

use std::sync::Arc;

use becalm_ecs::prelude::*;
use becalm_systems::prelude::*;
use becalm_systems::shader::Shader;

use crate::scene::{OVERHEAD, Scene, shaded};

#[test]
fn a_material_that_reads_time_draws_only_while_on_screen() {
    let mut scene = Scene::new();
    let (lava, _) = scene.cube_in(shaded("Lava", "globals.time"), Vec3::ZERO);
    scene.step();
    let cascades = scene.cascade_versions();
    assert!(scene.step());
    assert_eq!(scene.causes(), ["global time, read by Lava"]);
    assert_eq!(scene.cascade_versions(), cascades);
    scene.edit::<Transform>(lava).translation = OVERHEAD;
    scene.settle();
    assert!(scene.is_seen(lava) && scene.frame().globals.is_empty());
}

#[test]
fn shader_time_follows_a_paused_and_scaled_clock() {
    let mut scene = Scene::new();
    scene.cube_in(shaded("Lava", "globals.time"), Vec3::ZERO);
    scene.set::<Time>().set_scale(0.5);
    scene.step_by(3.0);
    assert_eq!(scene.frame().globals["time"].x, 1.5);
    scene.set::<Time>().pause();
    assert!(!scene.step());
}

#[test]
fn shader_time_is_smooth_a_week_in() {
    let mut scene = Scene::new();
    scene.cube_in(shaded("Lava", "globals.time"), Vec3::ZERO);
    scene.step_by(7.0 * 86_400.0);
    let before = scene.frame().globals["time"].x;
    scene.step();
    assert!((scene.frame().globals["time"].x - before - 1.0 / 60.0).abs() < 1e-3);
}

#[test]
fn a_global_draws_only_when_it_differs_and_is_read() {
    let mut scene = Scene::new();
    scene.cube_in(shaded("Chest", "globals.glow"), Vec3::ZERO);
    scene.settle();
    for (name, value, draws) in [
        ("glow", 0.0, false),
        ("glow", 1.0, true),
        ("glow", 1.0, false),
        ("unread", 1.0, false),
        ("time", 1.0, false),
    ] {
        scene.set::<Globals>().set(name, value);
        assert_eq!(scene.step(), draws, "{name} = {value}");
    }
    scene.set::<Globals>().set("glow", f32::NAN);
    scene.settle();
}

#[test]
fn a_material_that_gains_a_shader_starts_reading() {
    let mut scene = Scene::new();
    let (_, material) = scene.cube_in(Material::default(), Vec3::ZERO);
    scene.settle();
    scene.set::<Assets>().set(&material, shaded("Lava", "globals.time"));
    assert!(scene.step() && scene.step());
    scene.set::<Assets>().set(&material, Material::default());
    scene.settle();
}

#[test]
fn a_backdrop_rests_when_its_own_clock_stops() {
    let mut scene = Scene::new();
    let text =
        "struct Globals { drift: f32 } fn backdrop(at: Backdrop) -> vec3f { return vec3f(globals.drift); }";
    *scene.set::<Sky>() = Sky::Backdrop(Arc::new(Shader::new("clouds.wgsl", text).unwrap()));
    scene.settle();
    scene.set::<Globals>().set("drift", 2.0);
    assert!(scene.step());
    assert_eq!(scene.causes(), ["global drift, read by clouds.wgsl, touched by the host"]);
    scene.set::<Globals>().set("drift", 2.0);
    assert!(!scene.step());
}
