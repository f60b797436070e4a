use becalm::Harness;
use becalm::input::PointerAction::{Down, Move};
use becalm::prelude::*;

use crate::scene::resting;

const MIDDLE: Vec2 = vec2(160.0, 90.0);

fn game(orbit: OrbitCamera, camera: Camera) -> Harness {
    let mut app = App::new("Orbit");
    app.world_mut().spawn(orbit.with_camera(camera));
    resting(&mut app)
}

fn orbit(game: &mut Harness) -> OrbitCamera {
    *game.step().unwrap().world().iter::<&OrbitCamera>().next().unwrap()
}

fn on_screen(game: &mut Harness, point: Vec3) -> Vec2 {
    game.step().unwrap().resource::<Viewpoint>().world_to_screen(point).unwrap()
}

#[test]
fn a_drag_carries_the_near_side_along_and_keeps_the_target_in_the_middle() {
    let mut game = game(OrbitCamera::default(), Camera::default());
    let before = on_screen(&mut game, Vec3::Z);
    game.swipe([MIDDLE, MIDDLE + vec2(20.0, 10.0)]);
    assert!(on_screen(&mut game, Vec3::Z).cmpgt(before + 1.0).all());
    assert!(on_screen(&mut game, Vec3::ZERO).abs_diff_eq(MIDDLE, 0.01));
}

#[test]
fn a_pan_keeps_the_target_under_the_pointer() {
    for (camera, pans_on_ground) in [(Camera::default(), false), (Camera::orthographic(6.0), true)] {
        let mut game = game(OrbitCamera { pans_on_ground, yaw: 1.0, ..OrbitCamera::default() }, camera);
        let to = MIDDLE + vec2(40.0, -25.0);
        game.mouse(Down(MouseButton::Right), MIDDLE).mouse(Move, to);
        assert!(on_screen(&mut game, Vec3::ZERO).abs_diff_eq(to, 0.01));
        assert_eq!(orbit(&mut game).target.y.abs() < 1e-6, pans_on_ground);
    }
}

#[test]
fn the_wheel_and_a_pinch_zoom_either_kind_of_camera() {
    for camera in [Camera::default(), Camera::orthographic(6.0)] {
        let mut game = game(OrbitCamera::default(), camera);
        let width = |game: &mut Harness| on_screen(game, Vec3::X).x - MIDDLE.x;
        let before = width(&mut game);
        assert!((width(game.input(InputEvent::Wheel(vec2(0.0, 500.0)))) / before - 0.5).abs() < 1e-3);
        assert!((width(game.input(InputEvent::Magnify(4.0))) / before - 2.0).abs() < 1e-3);
    }
}

#[test]
fn it_stays_within_its_limits_and_rests_when_the_player_does() {
    let limited =
        OrbitCamera { distance_limits: [5.0, 12.0], pitch_limits: [0.1, 1.0], ..Default::default() };
    let mut game = game(limited, Camera::default());
    game.input(InputEvent::Wheel(vec2(0.0, 1e9))).swipe([MIDDLE, MIDDLE + vec2(0.0, 900.0)]);
    let OrbitCamera { distance, pitch, .. } = orbit(&mut game);
    assert_eq!((distance, pitch), (12.0, 1.0));
    assert_eq!(game.run_for(2.0).unwrap().drawn, 0);
}
