//! What cannot be shown as it was asked for warns once.

use becalm_profiling::test_data::warnings;
use becalm_systems::prelude::*;

use crate::scene::{Scene, hatted};

/// The warnings of three frames in which everything that the stage is made from is touched.
fn warnings_after(mistake: impl FnOnce(&mut Scene)) -> Vec<String> {
    let mut scene = Scene::new();
    scene.cube(Vec3::ZERO);
    mistake(&mut scene);
    warnings(|| {
        for _ in 0..3 {
            scene.set::<Quality>();
            scene.world.query::<(&mut ModelRenderer, &mut Transform)>().iter_mut().for_each(drop);
            scene.step();
        }
        assert!(!scene.step());
    })
}

#[track_caller]
fn assert_warns_once(words: &[&str], mistake: impl FnOnce(&mut Scene)) {
    let warnings = warnings_after(mistake);
    assert!(warnings.len() == 1 && words.iter().all(|word| warnings[0].contains(word)), "{warnings:?}");
}

#[test]
fn a_sound_scene_warns_of_nothing() {
    assert_eq!(warnings_after(|_| {}), [""; 0]);
}

#[test]
fn a_missing_second_or_blind_camera_is_reported() {
    assert_warns_once(&["no active Camera"], |scene| scene.world.set_active(scene.camera, false).unwrap());
    assert_warns_once(&["several Cameras"], |scene| _ = scene.world.spawn((Camera::default(),)));
    assert_warns_once(&["radians"], |scene| *scene.edit(scene.camera) = Camera::perspective(60.0));
}

#[test]
fn lights_that_cannot_shine_are_reported() {
    assert_warns_once(&["several Suns"], |scene| _ = scene.world.spawn((Sun::default(),)));
    assert_warns_once(&["direction"], |scene| scene.edit::<Sun>(scene.sun).direction = Vec3::ZERO);
    assert_warns_once(&["4 shadowing"], |scene| {
        (0..5).for_each(|_| _ = scene.world.spawn((SpotLight::default(),)))
    });
    assert_warns_once(&["at most 4 cascades"], |scene| scene.set::<Quality>().cascades = 5);
}

#[test]
fn an_unknown_part_lists_the_right_ones() {
    assert_warns_once(&["\"Cap\"", "Hatted", "\"Hat\""], |scene| {
        let model = scene.add(hatted());
        scene.world.spawn((ModelRenderer::new(model).without_part("Cap"), Transform::IDENTITY));
    });
}

#[test]
fn a_transform_that_is_not_a_number_is_named_and_keeps_nothing_awake() {
    assert_warns_once(&["Lost", "finite"], |scene| {
        let lost = scene.cube(Vec3::NAN);
        scene.world.insert(lost, (becalm_ecs::Name::new("Lost"),)).unwrap();
    });
}
