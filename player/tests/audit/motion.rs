//! What moves is shown whole, however the game rests around it.

use becalm::Harness;
use becalm::prelude::*;

use crate::cast::{OVERHEAD, add, audited, stage};

#[test]
fn a_character_off_screen_keeps_moving_while_its_shadow_is_on_screen() {
    let mut app = stage();
    let model = add(app.world_mut(), mannequin());
    let lying = Transform::from_translation(OVERHEAD).with_rotation(Quat::from_rotation_z(1.5));
    let dancer = app.world_mut().spawn((ModelRenderer::new(model), Animator::playing("Dance"), lying));
    let Some(mut game) = audited(&mut app) else { return };
    let before = game.step().unwrap().screenshot().unwrap();
    assert_eq!(game.run_for(0.1).unwrap().skipped, 0);
    assert_eq!(
        game.resource::<becalm::systems::frame::Frame>().camera.list.instances.len(),
        1,
        "the floor alone"
    );
    assert!(game.screenshot().unwrap() != before);

    game.world_mut().get_mut::<ModelRenderer>(dancer).unwrap().cast_shadows = false;
    assert_eq!(game.run_for(0.1).unwrap().drawn, 1);
    assert_eq!(game.report().skinned.skipped, 1);
}

#[test]
fn tween_wait_tween_plays_both_tweens_whole() {
    for wait in [0.2, 1.0, 3.33] {
        let mut app = stage();
        let model = add(app.world_mut(), Model::from(Shape::cube(1.0)));
        let tween = Tween::new().move_to(Vec3::X, 0.5, Ease::Linear).wait(wait).move_to(
            Vec3::X * 2.0,
            0.5,
            Ease::Linear,
        );
        let cube = app.world_mut().spawn((ModelRenderer::new(model), Transform::IDENTITY, tween));
        let mut game = Harness::without_gpu(&mut app).unwrap();
        let mut shown = vec![0.0];
        let activity = game.run_until(10.0, |world| {
            shown.push(world.resource::<WorldTransforms>().position(cube).x);
            shown.last() == Some(&2.0)
        });
        let longest_stride = shown.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f32::max);
        assert!(longest_stride < 1.05 / 30.0, "after a wait of {wait} s it jumped {longest_stride} m");
        assert!((60..=63).contains(&activity.unwrap().drawn));
    }
}
