//! Crossfades, blends and layers.

use std::assert_matches;

use becalm_systems::animation::MAX_LAYER_CLIPS;
use becalm_systems::prelude::*;

use crate::game::{Game, TICK};
use crate::random::Dice;

#[test]
fn a_crossfade_takes_its_time_and_then_rests() {
    let (mut game, crane) = Game::with_crane(Animator::playing("Left"));
    for (seconds, x) in [(0.5, -1.0), (0.25, -0.5), (0.25, 0.0), (0.75, 1.0)] {
        game.animator(crane).crossfade("Right", 1.0);
        game.step(seconds);
        game.assert_piece(crane, "base", Vec3::X * x);
    }
    assert_eq!((game.animator(crane).clips().len(), game.deadline(), game.ticks(3)), (1, None, 0));
}

#[test]
fn a_pause_stops_a_fade() {
    let (mut game, crane) = Game::with_crane(Animator::playing("Left"));
    game.animator(crane).crossfade("Right", 1.0);
    game.step(0.0);
    game.animator(crane).pause();
    game.step(0.5);
    game.animator(crane).resume();
    game.step(10.0);
    game.step(0.25);
    game.assert_piece(crane, "base", Vec3::X * 0.5);
}

#[test]
fn fading_back_takes_a_loop_up_where_it_is() {
    let (mut game, crane) = Game::with_crane(Animator::playing("Slide"));
    game.animator(crane).crossfade("Left", 1.0);
    game.step(0.2);
    game.animator(crane).crossfade("Slide", 0.1);
    game.step(0.2);
    game.step(0.2);
    game.assert_piece(crane, "base", Vec3::X * 0.6);
}

#[test]
fn interrupted_fades_never_pop_and_the_list_stays_bounded() {
    let mut builder = ModelBuilder::new("Dial");
    let (needle, mut dice) = (builder.joint("needle", None, Vec3::ZERO), Dice::new(1));
    builder.add(needle, Shape::cube(1.0));
    (0..40).for_each(|clip| {
        _ = builder.clip(clip.to_string(), 1.0).shift_keys(needle, [(0.0, Vec3::X * 5.0 + dice.point(1.0))])
    });
    // The first run never fills the list, and the second begins another fade in every frame.
    for (frames_between, allowed) in [(9, 1e-5), (1, 0.07)] {
        let mut game = Game::new();
        let model = game.add(builder.build().unwrap());
        let dial = game.spawn_model(&model, Vec3::ZERO, Animator::playing(0));
        let mut longest = 0;
        for _ in 0..120 {
            game.ticks(frames_between);
            let before = game.joint(dial, "needle").translation;
            game.animator(dial).crossfade(dice.below(40), 0.2);
            game.step(0.0);
            let after = game.joint(dial, "needle").translation;
            assert!(before.distance(after) < allowed, "{before} popped to {after}");
            assert!(after.x > 3.999, "the weights no longer add up to 1");
            longest = longest.max(game.animator(dial).clips().len());
        }
        assert!(longest <= MAX_LAYER_CLIPS && (frames_between > 1 || longest == MAX_LAYER_CLIPS));
    }
}

#[test]
fn weights_are_scaled_down_to_one_and_filled_up_with_rest() {
    let (mut game, crane) = Game::with_crane(Animator::default());
    for (left, right, x) in [(1.0, 3.0, 0.5), (0.0, 0.25, 0.25), (0.5, 0.0, -0.5), (f32::NAN, -1.0, 0.0)] {
        game.animator(crane).blend("Left", left);
        game.animator(crane).blend("Right", right);
        game.step(TICK);
        game.assert_piece(crane, "base", Vec3::X * x);
    }
}

#[test]
fn rotations_blend_along_the_arc() {
    let (mut game, crane) = Game::with_crane(Animator::default());
    game.animator(crane).blend("Bend", 0.5).once().seek(1.0);
    game.step(TICK);
    game.assert_piece(crane, "hand", Vec3::Y + vec3(-1.0, 1.0, 0.0).normalize());
}

#[test]
fn a_layer_leaves_alone_what_its_mask_or_its_clip_does_not_reach() {
    let (mut game, crane) = Game::with_crane(Animator::playing("Right"));
    game.animator(crane).layer("over").play("Reach").once().seek(1.0);
    game.step(TICK);
    game.assert_piece(crane, "hand", vec3(1.0, 2.0, 1.0));
    game.animator(crane).layer("over").set_weight(0.5).weighted_mask([("base", 1.0), ("hand", 0.5)]);
    game.step(TICK);
    game.assert_piece(crane, "hand", vec3(1.0, 2.0, 0.25));
    game.animator(crane).layer("over").set_weight(1.0).mask(["arm"]).play("Left");
    game.step(TICK);
    game.assert_piece(crane, "base", Vec3::X);
    game.animator(crane).layer("over").unmask();
    game.step(TICK);
    game.assert_piece(crane, "base", Vec3::NEG_X);
    game.animator(crane).layer("over").fade_out(1.0);
    game.step(0.0);
    game.step(0.75);
    game.assert_piece(crane, "base", Vec3::X * 0.5);
}

#[test]
fn an_additive_layer_adds_what_its_clips_do_after_their_start() {
    let (mut game, crane) = Game::with_crane(Animator::playing("Bend").once().with_time(1.0));
    let extra = game.animator(crane).layer("extra").additive();
    extra.blend("Bend", 1.0).once().seek(1.0);
    extra.blend("Slide", 0.5).once().seek(1.0);
    extra.blend("Left", 1.0);
    game.step(TICK);
    game.assert_piece(crane, "hand", vec3(0.5, 0.0, 0.0));
}

#[test]
fn morph_weights_blend_and_can_be_set() {
    let (mut game, source) = (Game::new(), Dice::new(3).source(2));
    let model = Model::compile(&source).unwrap();
    let [a, b] = [0, 1].map(|clip| model.rig.pose(clip, 0.0).morph_weights);
    let (model, mut animator) = (game.add(model), Animator::default());
    animator.pause();
    animator.blend(0, 0.25);
    animator.blend(1, 0.75);
    let entity = game.spawn_model(&model, Vec3::ZERO, animator);
    game.step(TICK);
    assert!((game.drawn_pose(entity).unwrap().1[4] - (0.25 * a[4] + 0.75 * b[4])).abs() < 1e-6);
    for is_change in [true, false] {
        game.get::<Morphs>(entity).set("target 4", 2.0).set(1, -1.0);
        assert_eq!(game.step(TICK), is_change);
    }
    assert_matches!(game.drawn_pose(entity).unwrap().1, [_, -1.0, _, _, 2.0]);
}
