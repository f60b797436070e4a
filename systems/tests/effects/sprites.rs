use std::assert_matches;

use becalm_ecs::prelude::*;
use becalm_systems::picture::{Awake, audit_frame};
use becalm_systems::prelude::*;

use crate::Game;

#[test]
fn a_burst_is_one_draw_until_it_is_spent() {
    let mut game = Game::new();
    let sparks =
        game.world.spawn((Transform::IDENTITY, Particles::burst(50).with_lifetime(0.5..0.6).then_despawn()));
    assert!(game.step(3.0) && game.step(0.1));
    assert_eq!((game.frame().sprites.quads.len(), game.frame().sprites.batches.len()), (50, 1));
    assert!(game.step(0.6) && game.frame().sprites.quads.is_empty() && !game.world.contains(sparks));
    assert!(!game.step(0.1) && game.deadline().is_none());
}

#[test]
fn a_stream_is_the_same_at_any_frame_rate() {
    let [slow, fast] = [3, 50].map(|frames| {
        let mut game = Game::new();
        game.world.spawn((
            Transform::IDENTITY,
            Particles::stream(20.0).with_lifetime(2.0..3.0).with_speed(0.1..0.5),
        ));
        game.step(0.0);
        (0..frames).for_each(|_| _ = game.step(0.51 / f64::from(frames)));
        game.frame().sprites.quads.iter().map(|quad| Vec3::from(quad.position)).collect::<Vec<_>>()
    });
    assert_eq!((slow.len(), fast.len()), (10, 10));
    assert!(slow.iter().zip(fast).all(|(slow, fast)| slow.abs_diff_eq(fast, 1e-4)));
}

#[test]
fn paused_or_unseen_particles_draw_nothing() {
    let mut game = Game::new();
    game.world.spawn((Transform::from_xyz(0.0, 0.0, 100.0), Particles::stream(100.0)));
    assert_eq!([0.1; 3].map(|step| game.step(step)), [false; 3]);
    game.world.spawn((Transform::IDENTITY, Particles::burst(5)));
    game.world.resource_mut::<Time>().pause();
    assert_eq!([0.1; 3].map(|step| game.step(step)), [true, false, false]);
}

#[test]
fn eighty_bars_and_their_labels_are_one_draw() {
    let mut game = Game::new();
    for index in 0..80 {
        let place = Transform::from_xyz(0.0, 0.0, -(index as f32));
        game.world.spawn((place, Bar::above(1.0), Label::above(1.3, "Orc")));
    }
    game.step(0.1);
    assert_eq!((game.frame().sprites.quads.len(), game.frame().sprites.batches.len()), (80 * 5, 1));
    assert_eq!(game.frame().sprites.quads[0].position[2], -79.0, "the farthest is drawn first");
}

#[test]
fn a_bar_follows_its_parent_and_only_a_new_value_draws() {
    let mut game = Game::new();
    let orc = game.world.spawn((Transform::IDENTITY,));
    let bar = game.world.spawn_child(orc, (Bar::above(1.0),)).unwrap();
    game.step(0.1);
    for (value, draws) in [(1.0, false), (0.5, true), (0.5, false)] {
        game.world.get_mut::<Bar>(bar).unwrap().value = value;
        assert_eq!(game.step(0.1), draws);
    }
    assert_eq!(game.frame().sprites.quads[1].rect[2], 0.0);
    game.world.get_mut::<Transform>(orc).unwrap().translation.x = 2.0;
    assert!(game.step(0.1) && game.frame().sprites.quads[0].position == [2.0, 1.0, 0.0]);
    game.world.set_active(orc, false).unwrap();
    assert!(game.step(0.1) && game.frame().sprites.quads.is_empty());
}

#[test]
fn the_built_in_font_has_a_different_picture_for_all_of_ascii() {
    let mut game = Game::new();
    game.world.spawn((Label { height: 0.01, ..Label::above(0.0, String::from_iter(' '..='~')) },));
    game.step(0.1);
    let sprites = &game.frame().sprites;
    let atlas = sprites.batches[0].texture.as_ref().unwrap();
    let picture = |quad: &becalm_systems::frame::Sprite| {
        let [x, y] =
            [quad.uv[0] * atlas.size[0] as f32, quad.uv[3] * atlas.size[1] as f32].map(|at| at as usize);
        (y..y + 64)
            .flat_map(|row| &atlas.levels[0][(row * atlas.size[0] as usize + x) * 4..][..256])
            .collect::<Vec<_>>()
    };
    assert_eq!(sprites.quads.iter().map(picture).collect::<std::collections::HashSet<_>>().len(), 95);
}

#[test]
fn gizmos_last_one_frame_and_the_same_lines_are_no_change() {
    let mut game = Game::new();
    let draws = [true, true, false, false].map(|has_box| {
        if has_box {
            game.world.resource_mut::<Gizmos>().cuboid(Transform::IDENTITY, Color::WHITE);
        }
        (game.step(0.1), game.frame().lines.len())
    });
    assert_eq!(draws, [(true, 24), (false, 24), (true, 0), (false, 0)]);
}

#[test]
fn the_audit_gathers_sprites_from_the_components() {
    let mut game = Game::new();
    let orc = game.world.spawn((Transform::IDENTITY, Bar::above(1.0), Label::above(1.3, "Orc")));
    game.step(0.1);
    game.world.get_mut::<Label>(orc).unwrap().text = "Elf".into();
    game.step(0.1);
    assert!(*audit_frame(&mut game.world).sprites == *game.frame().sprites);

    game.world.get_mut::<Bar>(orc).unwrap().value = 0.5;
    game.world.get_mut::<Transform>(orc).unwrap().translation.x = 2.0;
    let fill = audit_frame(&mut game.world).sprites.quads[1];
    assert_eq!((fill.position, fill.rect[2]), ([2.0, 1.0, 0.0], 0.0));
}

#[test]
fn a_line_or_a_sprite_that_is_not_a_number_keeps_nothing_awake() {
    let mut game = Game::new();
    let sickly = Color::linear(f32::NAN, 0.0, 0.0);
    game.world.spawn((Transform::IDENTITY, Bar { fill: sickly, ..Bar::above(1.0) }));
    let drew = [(); 3].map(|()| {
        game.world.resource_mut::<Gizmos>().line(Vec3::NAN, Vec3::X, sickly);
        game.world.query::<&mut Bar>().iter_mut().for_each(|bar| bar.value = 0.5);
        game.step(0.1)
    });
    assert_eq!(drew, [true, false, false]);
}

#[test]
fn the_audit_takes_no_line_from_the_overlay() {
    let mut game = Game::new();
    game.world.resource_mut::<Gizmos>().line(Vec3::ZERO, Vec3::X, Color::WHITE);
    game.step(0.1);
    game.world.insert_resource(becalm_systems::picture::Overlay::default());
    assert_eq!(audit_frame(&mut game.world).lines.len(), 2);
    game.step(0.1);
    assert!(audit_frame(&mut game.world).lines.is_empty());
}

fn causes(game: &mut Game) -> Vec<String> {
    assert!(game.step(0.1));
    game.world.resource::<Awake>().last().iter().map(ToString::to_string).collect()
}

#[test]
fn only_the_sprites_that_are_seen_to_change_are_blamed() {
    fn bleed(mut bars: Query<&mut Bar>) {
        bars.iter_mut().for_each(|bar| bar.value *= 0.9);
    }
    let mut game = Game::with(|app| _ = app.add_system(bleed));
    game.world.spawn((Transform::from_xyz(0.0, 0.0, 100.0), Particles::stream(100.0), Bar::above(1.0)));
    let sign = game.world.spawn((Name::new("Sign"), Transform::IDENTITY, Label::above(0.0, "Inn")));
    let orc = game.world.spawn((Name::new("Orc"), Transform::IDENTITY, Bar::above(1.0)));
    game.step(0.1);
    assert_eq!(causes(&mut game), ["Bar of Orc, touched by bleed"]);

    game.world.despawn(orc).unwrap();
    game.step(0.1);
    game.world.get_mut::<Transform>(sign).unwrap().translation.x = 0.5;
    assert_matches!(&causes(&mut game)[..], [cause] if cause.starts_with("Transform of Sign"));
}

#[test]
fn the_system_that_draws_changing_gizmos_is_named() {
    fn sweep(time: Res<Time>, mut gizmos: ResMut<Gizmos>) {
        gizmos.line(Vec3::ZERO, Vec3::X * time.elapsed() as f32, Color::WHITE);
    }
    assert_eq!(causes(&mut Game::with(|app| _ = app.add_system(sweep))), ["Gizmos, touched by sweep"]);
}
