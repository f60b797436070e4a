//! Projections, rays, and the picture's size.

use becalm_systems::prelude::*;

use crate::scene::{Scene, clip};

#[test]
fn screen_positions_agree_with_the_frame_and_lead_back() {
    for camera in [Camera::perspective(1.0), Camera::orthographic(8.0)] {
        let mut scene = Scene::new();
        *scene.edit(scene.camera) = camera;
        *scene.edit(scene.camera) =
            Transform::from_xyz(3.0, 4.0, 9.0).looking_at(Vec3::X).with_scale(Vec3::splat(7.0));
        scene.step();
        let viewpoint = *scene.world.resource::<Viewpoint>();
        for point in [Vec3::ZERO, vec3(2.0, 0.0, -3.0), vec3(-1.0, 0.0, 2.0)] {
            let screen = viewpoint.world_to_screen(point).unwrap();
            let drawn =
                (clip(&scene.frame().camera, point).truncate() * vec2(0.5, -0.5) + 0.5) * viewpoint.size();
            assert!(screen.abs_diff_eq(drawn, 0.01), "{screen} is not {drawn}");
            assert!(viewpoint.ray(screen).hit_ground(0.0).unwrap().abs_diff_eq(point, 1e-4));
        }
        assert_eq!(viewpoint.world_to_screen(viewpoint.position() - viewpoint.forward()), None);
    }
}

#[test]
fn depth_is_one_at_the_near_plane_and_zero_at_the_far() {
    for camera in [Camera::default(), Camera::orthographic(8.0)] {
        let mut scene = Scene::new();
        *scene.edit(scene.camera) = camera.with_range(1.0, 50.0);
        scene.step();
        let depth = |distance: f32| clip(&scene.frame().camera, Vec3::Z * (10.0 - distance)).z;
        assert!((depth(1.0) - 1.0).abs() < 1e-5 && depth(50.0).abs() < 1e-5);
    }
}

#[test]
fn an_infinite_far_plane_culls_nothing_ahead() {
    let mut scene = Scene::new();
    scene.edit::<Camera>(scene.camera).far = f32::INFINITY;
    scene.cube(Vec3::NEG_Z * 1e6);
    scene.settle();
    assert_eq!(scene.drawn().len(), 1);
}

#[test]
fn a_ray_misses_a_plane_beside_or_behind_it() {
    assert_eq!(Ray::new(Vec3::Y, Vec3::X).hit_ground(0.0), None);
    assert_eq!(Ray::new(Vec3::Y, Vec3::Y).hit_ground(0.0), None);
    assert_eq!(Ray::new(Vec3::Y, Vec3::Y * 9.0).hit_ground(3.0), Some(Vec3::Y * 3.0));
}

#[test]
fn disabling_one_camera_hands_over_to_the_next() {
    let mut scene = Scene::new();
    let second = scene
        .world
        .spawn((Camera { enabled: false, ..Camera::default() }, Transform::from_xyz(5.0, 0.0, 0.0)));
    scene.settle();
    scene.edit::<Camera>(scene.camera).enabled = false;
    scene.edit::<Camera>(second).enabled = true;
    assert!(scene.step());
    assert_eq!(scene.world.resource::<Viewpoint>().position(), Vec3::X * 5.0);
}

#[test]
fn the_picture_is_capped_by_ratio_area_and_device() {
    let size = |size, pixel_ratio, max_render_pixels| {
        let canvas = Canvas { size, pixel_ratio, max_side: 4096 };
        Quality { max_render_pixels, ..Quality::default() }.output(&canvas).size
    };
    let tablet = vec2(1080.0, 810.0);
    assert_eq!(size(tablet, 3.0, None), [2160, 1620]);
    assert_eq!(size(tablet, 2.0, Some(2_000_000)), [1632, 1224]);
    assert_eq!(size(tablet, 1.0, Some(2_000_000)), [1080, 810]);
    assert_eq!(size(vec2(5000.0, 1000.0), 1.0, None), [4096, 819]);
    assert_eq!(size(Vec2::ZERO, 1.0, Some(0)), [1, 1]);
}
