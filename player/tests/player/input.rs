use becalm::Harness;
use becalm::host::HostEvent;
use becalm::input::PointerAction::{Cancel, Down, Leave, Move, Up};
use becalm::prelude::MouseButton::{Left, Right};
use becalm::prelude::*;
use proptest::prelude::*;

use crate::scene::{Log, resting};

fn game() -> Harness {
    resting(&mut App::new("Input"))
}

/// What the next frame's systems see.
fn seen(game: &mut Harness) -> &Input {
    game.step().unwrap().resource()
}

#[test]
fn a_key_is_pressed_for_one_frame_and_held_until_released() {
    let mut game = game();
    let state = |input: &Input| [input.pressed(Key::W), input.held(Key::W), input.released(Key::W)];
    assert_eq!(state(seen(game.key_down(Key::W))), [true, true, false]);
    assert_eq!(state(seen(&mut game)), [false, true, false]);
    assert_eq!(state(seen(game.key_up(Key::W))), [false, false, true]);
    assert_eq!(state(seen(&mut game)), [false; 3]);
}

#[test]
fn a_press_and_release_in_one_idle_gap_is_seen() {
    let mut game = game();
    game.key_down(Key::ControlLeft).press(Key::Z).key_up(Key::ControlLeft).tap(vec2(3.0, 4.0));
    let input = seen(&mut game);
    assert!(input.pressed(Key::Z) && input.released(Key::Z) && !input.held(Key::Z) && input.shortcut());
    assert_eq!(input.axis(Key::Z, Key::X), -1.0);
    assert!(input.pressed(Left) && input.released(Left) && !input.held(Left));
    assert_eq!(input.taps(), [Tap { position: vec2(3.0, 4.0), button: Left }]);
}

#[test]
fn a_repeat_is_a_keystroke_but_no_press() {
    let mut game = game();
    seen(game.key_down(Key::ArrowUp));
    let input = seen(game.key_down(Key::ArrowUp).key_down(Key::ArrowUp));
    assert_eq!(input.keystrokes(), [Key::ArrowUp; 2]);
    assert!(!input.pressed(Key::ArrowUp));
}

#[test]
fn losing_focus_or_hiding_lets_go_of_everything_without_a_tap() {
    for event in [HostEvent::Input(InputEvent::FocusLost), HostEvent::Hidden] {
        let mut game = game();
        seen(game.key_down(Key::A).mouse(Down(Right), Vec2::ZERO).finger(0, Down(Left), Vec2::ONE));
        let input = seen(game.send(event));
        assert!(input.released(Key::A) && input.released(Right) && input.released(Left));
        assert!(!input.held(Key::A) && input.presses().is_empty() && input.taps().is_empty());
    }
}

#[test]
fn a_release_whose_press_went_elsewhere_is_not_seen() {
    let mut game = game();
    let input = seen(game.mouse(Up(Left), Vec2::ONE).key_up(Key::Enter));
    assert!(!input.released(Left) && !input.released(Key::Enter));
    assert!(input.taps().is_empty() && input.pointer_samples().is_empty());
}

#[test]
fn a_swipe_within_one_frame_keeps_every_position() {
    let points: Vec<_> = (0..20).map(|cell| vec2(cell as f32 * 15.0, 7.0)).collect();
    let mut game = game();
    let input = seen(game.swipe(points.clone()));
    let positions: Vec<_> = input.pointer_samples().iter().map(|sample| sample.position).collect();
    assert_eq!(positions[..20], points);
    assert_eq!(input.strokes().iter().map(|stroke| stroke.to).collect::<Vec<_>>(), points);
    assert!(input.strokes().windows(2).all(|pair| pair[0].to == pair[1].from));
    let [drag] = input.drags() else { panic!("{:?}", input.drags()) };
    assert!(drag.started && drag.ended && drag.delta == vec2(285.0, 0.0) && input.taps().is_empty());
}

#[test]
fn a_finger_may_wobble_and_still_tap_but_a_drag_that_returns_is_no_tap() {
    let mut game = game();
    game.finger(0, Down(Left), Vec2::ZERO).finger(0, Move, vec2(6.0, 0.0)).finger(
        0,
        Up(Left),
        vec2(6.0, 0.0),
    );
    let input = seen(&mut game);
    assert_eq!((input.taps().len(), input.drags().len(), input.pointer()), (1, 0, None));
    assert!(seen(game.swipe([Vec2::ZERO, vec2(30.0, 0.0), Vec2::ZERO])).taps().is_empty());
}

#[test]
fn a_second_finger_turns_a_drag_into_a_pinch() {
    let mut game = game();
    seen(game.finger(0, Down(Left), vec2(80.0, 100.0)).finger(0, Move, vec2(100.0, 100.0)));
    assert!(seen(game.finger(1, Down(Left), vec2(200.0, 100.0))).drags()[0].ended);

    let input = seen(game.finger(0, Move, vec2(160.0, 10.0)).finger(1, Move, vec2(160.0, 210.0)));
    let pinch = input.pinch().unwrap();
    assert!((pinch.scale - 2.0).abs() < 1e-5 && (pinch.twist - std::f32::consts::FRAC_PI_2).abs() < 1e-5);
    assert_eq!((pinch.center, pinch.pan), (vec2(160.0, 110.0), vec2(10.0, 10.0)));
    assert_eq!((input.touches().count(), input.drags().len()), (2, 0));

    let input = seen(game.finger(1, Up(Left), vec2(160.0, 210.0)).finger(0, Up(Left), vec2(160.0, 10.0)));
    assert!(input.taps().is_empty() && input.pinch().is_none());
}

#[test]
fn the_wheel_and_text_add_up_over_a_frame() {
    let mut game = game();
    for (text, pixels) in [("é", 100.0), ("!", 20.0)] {
        game.input(InputEvent::Text(text.into())).input(InputEvent::Wheel(vec2(0.0, pixels)));
    }
    let input = seen(&mut game);
    assert_eq!((input.text(), input.wheel().y), ("é!", 120.0));
    let input = seen(&mut game);
    assert_eq!((input.text(), input.wheel().y), ("", 0.0));
}

#[test]
fn a_fixed_system_sees_each_tap_once_with_no_step_or_many() {
    for step in [0.2, 0.003] {
        let mut app = App::new("Fixed");
        app.world_mut().resource_mut::<Time>().set_fixed_step(step);
        let keep = |mut taps: EventReader<Tap>, mut log: ResMut<Log<Tap>>| log.0.extend(taps.read());
        let mut game =
            Harness::without_gpu(app.insert_resource(Log::<Tap>(vec![])).add_fixed_system(keep)).unwrap();
        for _ in 0..3 {
            game.tap(Vec2::ONE).steps(4).unwrap();
        }
        game.run_for(1.0).unwrap();
        assert_eq!(game.resource::<Log<Tap>>().0.len(), 3);
    }
}

#[test]
fn a_page_s_json_reads_as_events() {
    let read = |json| match serde_json::from_str(json).unwrap() {
        HostEvent::Input(event) => event,
        other => panic!("{other:?}"),
    };
    assert_eq!(read(r#"{"input": {"key_down": "KeyQ"}}"#), InputEvent::KeyDown(Key::Q));
    assert_eq!(read(r#"{"input": {"key_up": "Digit7"}}"#), InputEvent::KeyUp(Key::Digit7));
    assert_eq!(read(r#"{"input": {"key_up": "LaunchMail"}}"#), InputEvent::KeyUp(Key::Other));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: proptest::test_runner::RngSeed::Fixed(5), ..Default::default() })]

    #[test]
    fn every_drag_starts_once_ends_once_and_adds_up(
        script in prop::collection::vec((0..4_u32, 0..9_usize, 0..60_u8, 0..60_u8, any::<bool>()), 1..80),
    ) {
        let mut game = Harness::without_gpu(&mut App::new("Drags")).unwrap();
        let mut open = Vec::new();
        let last = script.len() - 1;
        for (index, (pointer, action, x, y, ends_frame)) in script.into_iter().enumerate() {
            let action = [Down(Left), Down(Left), Down(Right), Up(Left), Move, Move, Move, Leave, Cancel][action];
            let position = vec2(x.into(), y.into());
            if pointer == 0 { game.mouse(action, position) } else { game.finger(pointer, action, position) };
            if index == last {
                game.input(InputEvent::FocusLost);
            } else if !ends_frame {
                continue;
            }
            let input = seen(&mut game);
            prop_assert!(input.pinch().is_none_or(|pinch| pinch.scale.is_normal() && pinch.twist.is_finite()));
            for drag in input.drags() {
                let key = (drag.pointer, drag.button);
                let before = open.iter().position(|(open, _)| *open == key).map(|at| open.remove(at).1);
                prop_assert_eq!(before.is_none(), drag.started);
                let sum = before.unwrap_or(Vec2::ZERO) + drag.delta;
                prop_assert_eq!(sum, drag.position - drag.start);
                if !drag.ended {
                    open.push((key, sum));
                }
            }
        }
        prop_assert!(open.is_empty());
    }
}
