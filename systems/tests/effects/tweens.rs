use becalm_ecs::prelude::*;
use becalm_systems::prelude::*;

use crate::Game;

fn start(tween: Tween) -> (Game, Entity) {
    let mut game = Game::new();
    let entity = game.world.spawn((Transform::IDENTITY, tween));
    // However long the gap before it, a tween begins at its beginning.
    game.step(5.0);
    (game, entity)
}

fn x_after(game: &mut Game, entity: Entity, seconds: f64) -> f32 {
    game.step(seconds);
    (game.world.get::<Transform>(entity).unwrap().translation.x * 1e3).round() / 1e3
}

fn slide(tween: Tween, x: f32) -> Tween {
    tween.move_to(Vec3::X * x, 1.0, Ease::Linear)
}

#[test]
fn steps_follow_one_another_and_a_wait_books_its_end() {
    let (mut game, entity) = start(slide(slide(Tween::new(), 2.0).wait(3.0), 0.0));
    assert_eq!([0.0, 0.5, 0.75].map(|step| x_after(&mut game, entity, step)), [0.0, 1.0, 2.0]);
    assert!((game.deadline().unwrap() - 2.75).abs() < 1e-5);
    assert_eq!([2.75, 0.25, 0.75].map(|step| x_after(&mut game, entity, step)), [2.0, 1.5, 0.0]);
    assert_eq!(game.world.events::<TweenFinished>(), [TweenFinished(entity)]);
    assert!(!game.world.has::<Tween>(entity));
}

#[test]
fn one_long_frame_ends_where_many_short_ones_do() {
    let tween = || slide(slide(Tween::new(), 2.0).and().scale_to(Vec3::ZERO, 1.5, Ease::OutBack), 7.0);
    let [long, short] = [1, 137].map(|frames| {
        let (mut game, entity) = start(tween());
        (0..frames).for_each(|_| _ = game.step(3.0 / f64::from(frames)));
        *game.world.get::<Transform>(entity).unwrap()
    });
    assert_eq!([long, short], [Transform::from_xyz(7.0, 0.0, 0.0).with_scale(Vec3::ZERO); 2]);
}

#[test]
fn each_lap_starts_from_the_first_values() {
    let (mut game, entity) = start(slide(Tween::new(), 4.0).repeat(3).then_despawn());
    assert_eq!([0.5, 0.75, 1.5].map(|step| x_after(&mut game, entity, step)), [2.0, 1.0, 3.0]);
    game.step(0.25);
    assert!(!game.world.contains(entity));
}

#[test]
fn a_pause_holds_a_tween_unless_it_is_in_real_time() {
    let (mut game, held) = start(slide(Tween::new(), 4.0));
    game.world.resource_mut::<Time>().pause();
    assert_eq!((x_after(&mut game, held, 0.5), game.deadline()), (0.0, None));
    let free = game.world.spawn((Transform::IDENTITY, slide(Tween::new(), 4.0).in_real_time()));
    assert_eq!([0.0, 0.5].map(|step| x_after(&mut game, free, step)), [0.0, 2.0]);
}

#[test]
fn a_step_can_replace_its_own_tween() {
    let next = |world: &mut World, entity, _| Ok(world.insert(entity, (slide(Tween::new(), 4.0),))?);
    let (mut game, entity) = start(Tween::new().step(0.0, Ease::Linear, next).then_despawn());
    assert_eq!([0.0, 0.5].map(|step| x_after(&mut game, entity, step)), [0.0, 2.0]);
}

#[test]
fn tweening_a_missing_component_fails_once_and_names_it() {
    let mut game = Game::new();
    game.world.spawn((Name::new("Ghost"), Tween::new().tint_to(Color::BLACK, 1.0, Ease::Out)));
    let error = format!("{:#}", game.try_step(0.1).unwrap_err());
    assert!(error.contains("Ghost") && error.contains("ModelRenderer"), "{error}");
    assert!(game.try_step(0.1).is_ok());
}

/// A model whose one piece, `Lid`, rests at X = 1.
fn lidded(game: &mut Game) -> Handle<Model> {
    let mut builder = ModelBuilder::new("Box");
    let lid = builder.joint("Lid", None, Vec3::X);
    let model = builder.add(lid, Shape::cube(0.2).at(Vec3::X)).build().unwrap();
    game.world.resource_mut::<Assets>().add(model)
}

#[test]
fn a_tween_that_is_spawned_with_its_model_waits_for_the_pieces() {
    let mut game = Game::new();
    let (model, mut pieces) = (lidded(&mut game), Pieces::default());
    pieces.piece("Lid").set_position(Space::Model, Vec3::X * 8.0);
    let drop = Tween::new().piece_to("Lid", Space::Model, Transform::IDENTITY, 1.0, Ease::Linear);
    let entity = game.world.spawn((ModelRenderer::new(model), pieces, drop));
    game.step(0.1);
    assert_eq!(game.deadline(), Some(0.0));
    game.step(0.1);
    game.step(0.25);
    let place = game.world.run(move |joints: Joints| joints.position(entity, "Lid")).unwrap().unwrap();
    assert!(place.abs_diff_eq(Vec3::X * 6.0, 1e-4), "{place}");
}

#[test]
fn a_piece_glides_from_where_it_rests_and_back_from_where_it_was_left() {
    let mut game = Game::new();
    let model = lidded(&mut game);
    let entity =
        game.world.spawn((ModelRenderer::new(model), Transform::from_xyz(1.0, 0.0, 0.0), Pieces::default()));
    game.step(0.1);
    let to = |tween: Tween, x| {
        tween.piece_to("Lid", Space::World, Transform::from_xyz(x, 0.0, 0.0), 1.0, Ease::Linear)
    };
    game.world.insert(entity, (to(to(Tween::new(), 4.0), 0.0),)).unwrap();
    let places = [0.0, 0.5, 1.25].map(|step| {
        game.step(step);
        game.world.run(move |joints: Joints| joints.position(entity, "Lid")).unwrap().unwrap().x
    });
    assert!(Vec3::from(places).abs_diff_eq(vec3(2.0, 3.0, 1.0), 1e-4), "{places:?}");
}
