//! Which lights reach the frame.

use becalm_systems::frame::Lighting;
use becalm_systems::prelude::*;

use crate::scene::Scene;

#[test]
fn a_light_off_screen_counts_while_its_range_reaches_in() {
    let mut scene = Scene::new();
    let light = scene.world.spawn((PointLight::default(), Transform::from_xyz(14.0, 0.0, 0.0)));
    scene.step();
    assert_eq!(scene.frame().lighting.local.len(), 1);
    scene.edit::<PointLight>(light).range = 2.0;
    scene.step();
    assert_eq!(scene.frame().lighting.local, []);
}

#[test]
fn the_nearest_lights_and_shadows_are_served() {
    let mut scene = Scene::new();
    for step in (0..70).rev() {
        scene.world.spawn((SpotLight::default(), Transform::from_xyz(0.0, 0.0, -step as f32)));
    }
    scene.settle();
    let lights = &scene.frame().lighting.local;
    assert_eq!(lights.len(), Lighting::MAX_LOCAL);
    assert!(lights.iter().all(|light| light.position.z > -64.0));
    let shadowing = lights.iter().filter_map(|light| Some((light.spot?.shadow?, light.position)));
    assert_eq!(shadowing.clone().count(), Lighting::MAX_SPOT_SHADOWS);
    for (index, position) in shadowing {
        let eye = scene.frame().spots[usize::from(index)].eye.view_from_world;
        assert!(position.z > -4.0 && eye.transform_point3(position) == Vec3::ZERO);
    }
}
