//! Rules in fixed steps that lean on clips, tweens and the picture's places, however the frames fall.

use becalm::Harness;
use becalm::prelude::*;

use crate::scene::{cube, live, resting};

const FAR_AWAY: Vec3 = Vec3::new(500.0, 0.0, 500.0);
const SECONDS: f64 = 6.0;

/// Everything that the rules saw, with the step that saw it.
#[derive(Default)]
struct Annals(Vec<String>);

impl Annals {
    fn note(&mut self, time: &Time, what: impl std::fmt::Debug) {
        if time.elapsed() < SECONDS {
            self.0.push(format!("{:.0}: {what:?}", time.elapsed() * 60.0));
        }
    }
}

struct Figure(Handle<Model>);
struct Arrow;

/// Sends in a fighter now and then, and has each strike whenever it is free and feels like it.
fn command(
    (figure, mut random): (Res<Figure>, ResMut<Random>),
    mut fighters: Query<(Entity, &mut Animator)>,
    mut commands: Commands,
) {
    if random.below(12) == 0 {
        let place = Transform::from_translation(FAR_AWAY + random.direction() * 3.0);
        let animator =
            Animator::playing("Run").once().with_event("Run", 0.03, "shout").with_event("Wave", 0.5, "blow");
        let fighter = commands.spawn((ModelRenderer::new(figure.0.clone()), place, animator));
        commands.spawn_child(fighter, (AttachedTo::joint("Hand.R"), Transform::IDENTITY));
        let doff = Tween::new().piece_to("Head", Space::World, place, 0.1, Ease::Linear);
        commands.spawn((ModelRenderer::new(figure.0.clone()), place, Pieces::default(), doff.then_despawn()));
    }
    for (fighter, animator) in &mut fighters {
        if animator.is_finished() && random.below(6) == 0 {
            animator.crossfade("Wave", 0.1).once().set_speed(1.0 + 4.0 * random.unit());
        } else if random.below(50) == 0 {
            animator.layer("legs").mask(["Hip.L"]).play("Walk").once().set_speed(7.0);
        } else if random.below(200) == 0 {
            commands.despawn(fighter);
        }
    }
}

/// Answers each blow with arrows, several of which land between the same two steps.
fn answer(
    (time, mut random, mut annals): (Res<Time>, ResMut<Random>, ResMut<Annals>),
    (mut events, mut finishes, mut landings): (
        EventReader<ClipEvent>,
        EventReader<ClipFinished>,
        EventReader<TweenFinished>,
    ),
    arrows: Query<&Transform, With<Arrow>>,
    mut commands: Commands,
) {
    for event in events.read() {
        annals.note(&time, event);
        for _ in 0..3 {
            let flight = Tween::new().move_to(
                random.direction(),
                0.04 + f64::from(random.unit()) * 0.03,
                Ease::Linear,
            );
            commands.spawn((Arrow, Transform::IDENTITY, flight.then_despawn()));
        }
    }
    finishes.read().for_each(|finish| annals.note(&time, finish));
    landings.read().for_each(|landing| annals.note(&time, landing));
    arrows.iter().for_each(|arrow| annals.note(&time, arrow.translation));
}

/// Reads what the picture phase works out.
fn watch(
    (time, mut random, mut annals): (Res<Time>, ResMut<Random>, ResMut<Annals>),
    (joints, picker, places): (Joints, Picker, Res<WorldTransforms>),
    (fighters, swords): (Query<Entity, With<Animator>>, Query<Entity, With<AttachedTo>>),
) {
    for fighter in fighters.iter().filter(|&fighter| joints.is_loaded(fighter)) {
        let head = joints.position(fighter, "Head").unwrap();
        annals.note(&time, head);
        // Posing a whole model for a ray is slow in a debug build.
        if random.below(40) == 0 {
            annals
                .note(&time, picker.pick_where(Ray::new(head + Vec3::Y, Vec3::NEG_Y), |hit| hit == fighter));
        }
    }
    swords.iter().for_each(|sword| annals.note(&time, places.position(sword)));
}

fn fight(seed: u64, is_watched: bool, rest: Rest, max_frame_rate: Option<f32>) -> (Vec<String>, u64) {
    let mut app = cube();
    let figure = Figure(app.world_mut().resource_mut::<Assets>().add(mannequin()));
    app.world_mut().resource_mut::<Quality>().max_frame_rate = max_frame_rate;
    app.insert_resource(figure)
        .insert_resource(Random::new(seed))
        .insert_resource(rest)
        .init_resource::<Annals>();
    app.insert_resource(PoseRate(seed.is_multiple_of(2).then_some(10.0))).add_fixed_system((command, answer));
    if is_watched {
        app.add_fixed_system(watch);
    }
    let mut game = Harness::without_gpu(&mut app).unwrap();
    let activity = game.run_for(SECONDS + 1.0).unwrap();
    assert_eq!(activity.drawn, 1, "the fight is out of sight");
    (std::mem::take(&mut game.world_mut().resource_mut::<Annals>().0), activity.ticks)
}

#[test]
fn a_fight_of_clips_and_tweens_goes_the_same_at_any_frame_rate_and_however_the_game_rests() {
    for (seed, is_watched) in [(1, false), (2, false), (3, true), (4, true)] {
        let (expected, _) = fight(seed, is_watched, Rest::Never, None);
        for kind in
            ["shout", "blow", "ClipFinished", "TweenFinished"].into_iter().chain(is_watched.then_some("Hit"))
        {
            assert!(expected.iter().filter(|line| line.contains(kind)).count() > 10, "too few of {kind}");
        }
        for (rest, rate) in [
            (Rest::Ticks, None),
            (Rest::Deadlines, None),
            (Rest::Never, Some(7.0)),
            (Rest::Never, Some(47.0)),
        ] {
            let (annals, ticks) = fight(seed, is_watched, rest, rate);
            assert_eq!(ticks > 0, rest != Rest::Never);
            let difference = std::iter::zip(&annals, &expected).find(|(seen, expected)| seen != expected);
            assert_eq!(
                (difference, annals.len()),
                (None, expected.len()),
                "seed {seed}, {rest:?} at {rate:?}"
            );
        }
    }
}

#[test]
fn a_model_spawned_in_a_step_is_not_read_before_it_has_its_place() {
    let enlist = |figure: Res<Figure>, mut commands: Commands| {
        commands.spawn((
            ModelRenderer::new(figure.0.clone()),
            Transform::from_translation(FAR_AWAY),
            Animator::default(),
        ));
    };
    let check =
        |joints: Joints, picker: Picker, fighters: Query<Entity, With<Animator>>, mut read: ResMut<u32>| {
            assert_eq!(
                picker.pick_where(Ray::new(Vec3::Y * 5.0, Vec3::NEG_Y), |hit| fighters.contains(hit)),
                None
            );
            for fighter in fighters.iter().filter(|&fighter| joints.is_loaded(fighter)) {
                assert!(joints.position(fighter, "Head").unwrap().distance(FAR_AWAY) < 2.0);
                *read += 1;
            }
        };
    let mut app = cube();
    let figure = Figure(app.world_mut().resource_mut::<Assets>().add(mannequin()));
    app.insert_resource(figure).insert_resource(0_u32).add_fixed_system(enlist).add_system(check);
    assert_eq!(*Harness::without_gpu(&mut app).unwrap().steps(5).unwrap().resource::<u32>(), 1 + 2 + 3);
}

#[test]
fn a_step_picks_what_an_earlier_step_of_its_frame_moved() {
    let rules =
        |picker: Picker, mut cubes: Query<&mut Transform, With<ModelRenderer>>, mut hits: ResMut<u32>| {
            for cube in &mut cubes {
                // So many picks make the picker put its models in a tree.
                let from_above = Ray::new(cube.translation + Vec3::Y * 5.0, Vec3::NEG_Y);
                let is_hit = (0..2).all(|_| picker.pick(from_above).is_some());
                *hits += u32::from(is_hit);
                cube.translation.x += 10.0;
            }
        };
    let mut app = cube();
    let model = app.world_mut().resource_mut::<Assets>().add(Model::from(Shape::cube(1.0)));
    for row in 1..40_u8 {
        app.world_mut()
            .spawn((ModelRenderer::new(model.clone()), Transform::from_xyz(0.0, 0.0, f32::from(row) * 3.0)));
    }
    app.insert_resource(0_u32).add_fixed_system(rules);
    let mut game = live(app, Options::default());
    [0.0, 4.5 / 60.0].into_iter().for_each(|now| _ = game.step(now).unwrap());
    assert_eq!(*game.world().resource::<u32>(), 4 * 40);
}

fn slide() -> Tween {
    Tween::new().move_to(Vec3::X, 1.0, Ease::Linear)
}

fn slid(world: &World) -> f32 {
    world.get::<Transform>(world.find("Cube").unwrap()).unwrap().translation.x
}

#[test]
fn a_tween_that_a_test_adds_during_a_rest_starts_at_its_beginning() {
    let mut game =
        resting(cube().insert_resource(Rest::Deadlines).add_fixed_system((|| ()).run_if(|| false)));
    game.run_for(60.0).unwrap();
    let cube = game.world().find("Cube").unwrap();
    game.world_mut().insert(cube, (slide(),)).unwrap();
    assert!(slid(game.step().unwrap().world()) < 0.02);
    assert!((slid(game.steps(30).unwrap().world()) - 0.5).abs() < 0.02);
}

#[test]
fn a_tween_that_comes_with_the_frame_after_a_hitch_starts_at_its_beginning() {
    let start = |time: Res<Time>, hierarchy: Hierarchy, mut commands: Commands| {
        if time.frame() == 2 {
            commands.insert(hierarchy.find("Cube").unwrap(), (slide(),));
        }
    };
    let mut app = cube();
    app.add_fixed_system(|| ()).add_system(start.in_phase(Phase::Input));
    let mut game = live(app, Options::default());
    [0.0, 0.5].into_iter().for_each(|now| _ = game.step(now).unwrap());
    assert!(slid(game.world()) < 0.02);
    game.step(1.0).unwrap();
    assert!((slid(game.world()) - 0.5).abs() < 0.02);
}
