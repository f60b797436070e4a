//! Hierarchies, and interpolation between fixed steps.

use becalm_ecs::prelude::*;
use becalm_systems::picture::world_transform;
use becalm_systems::prelude::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::scene::Scene;

fn position(scene: &Scene, entity: Entity) -> Vec3 {
    scene.world.resource::<WorldTransforms>().position(entity)
}

#[test]
fn a_child_is_placed_through_a_parent_with_no_transform() {
    let mut scene = Scene::new();
    let root = scene.world.spawn((Transform::from_xyz(1.0, 0.0, 0.0).with_scale(Vec3::splat(2.0)),));
    let group = scene.world.spawn_child(root, ()).unwrap();
    let leaf = scene.world.spawn_child(group, (Transform::from_xyz(0.0, 1.0, 0.0),)).unwrap();
    scene.step();
    assert_eq!(position(&scene, leaf), vec3(1.0, 2.0, 0.0));
    scene.world.remove::<Transform>(root).unwrap();
    scene.step();
    assert_eq!(position(&scene, leaf), Vec3::Y);
}

#[test]
fn a_chain_of_thirty_thousand_needs_no_stack() {
    let mut scene = Scene::new();
    let root = scene.world.spawn((Transform::IDENTITY,));
    let leaf = (0..30_000).fold(root, |parent, _| {
        scene.world.spawn_child(parent, (Transform::from_translation(Vec3::X),)).unwrap()
    });
    scene.step();
    scene.edit::<Transform>(root).translation.y = 1.0;
    scene.step();
    assert_eq!(position(&scene, leaf), vec3(30_000.0, 1.0, 0.0));
}

#[test]
fn writing_the_same_value_moves_no_descendant() {
    let mut scene = Scene::new();
    let root = scene.world.spawn((Transform::from_translation(Vec3::X),));
    let children = [(); 3].map(|()| scene.world.spawn_child(root, (Transform::IDENTITY,)).unwrap());
    scene.step();
    scene.edit::<Transform>(root).rotate_y(0.0);
    scene.edit::<Transform>(children[1]).translation.y = 1.0;
    scene.step();
    assert_eq!(scene.world.resource::<WorldTransforms>().moved(), [children[1]]);
}

#[test]
fn an_entity_that_takes_over_an_id_inherits_nothing() {
    let mut scene = Scene::new();
    let first = scene.cube(Vec3::X);
    scene.step();
    scene.world.despawn(first).unwrap();
    let second = scene.world.spawn((ModelRenderer::new(scene.cube.clone()),));
    scene.step();
    assert_eq!(second.id(), first.id());
    assert_eq!(scene.drawn(), [Vec3::ZERO]);
}

#[derive(Clone, Debug)]
enum Edit {
    Spawn(usize, Transform),
    Move(usize, Transform),
    Adopt(usize, Option<usize>),
    Strip(usize),
    Despawn(usize),
    Frame,
}

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let transform = || {
        (-2.0f32..2.0, 0.5f32..1.5).prop_map(|(a, scale)| Transform {
            translation: vec3(a, 1.0, -a),
            rotation: Quat::from_rotation_z(a),
            scale: vec3(scale, 1.0, -1.0),
        })
    };
    let edit = prop_oneof![
        4 => (0..64usize, transform()).prop_map(|(at, transform)| Edit::Spawn(at, transform)),
        3 => (0..64usize, transform()).prop_map(|(at, transform)| Edit::Move(at, transform)),
        3 => (0..64usize, prop::option::of(0..64usize)).prop_map(|(at, parent)| Edit::Adopt(at, parent)),
        1 => (0..64usize).prop_map(Edit::Strip),
        1 => (0..64usize).prop_map(Edit::Despawn),
        2 => Just(Edit::Frame),
    ];
    prop::collection::vec(edit, 80)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(3), ..ProptestConfig::default() })]

    #[test]
    fn kept_matrices_equal_those_worked_out_afresh(edits in edits(), threaded: bool) {
        let mut scene = Scene::new();
        if threaded {
            scene.threads = Threads::new(3).eager();
        }
        let mut entities = Vec::new();
        for edit in edits.into_iter().chain([Edit::Frame]) {
            let world = &mut scene.world;
            entities.retain(|entity| world.contains(*entity));
            if entities.is_empty() {
                entities.push(world.spawn(()));
            }
            let pick = |at: usize| entities[at % entities.len()];
            // A parent cycle and a missing transform are refused, and change nothing.
            match edit {
                Edit::Spawn(at, transform) => entities.push(world.spawn_child(pick(at), (transform,)).unwrap()),
                Edit::Move(at, transform) => world.insert(pick(at), (transform,)).unwrap(),
                Edit::Adopt(at, parent) => drop(world.set_parent(pick(at), parent.map(pick))),
                Edit::Strip(at) => drop(world.remove::<Transform>(pick(at))),
                Edit::Despawn(at) => world.despawn(pick(at)).unwrap(),
                Edit::Frame => {
                    scene.step();
                    for entity in &entities {
                        let kept = scene.world.resource::<WorldTransforms>().get(*entity);
                        prop_assert_eq!(kept, world_transform(&scene.world, *entity));
                    }
                }
            }
        }
    }
}

/// A cube that fixed steps of a second carry a metre each, while it has a `Speed`.
fn stepped() -> (Scene, Entity) {
    fn carry(mut things: Query<(&mut Transform, &Speed)>) {
        for (transform, speed) in &mut things {
            transform.translation.x += speed.0;
        }
    }
    let mut scene = Scene::with(|game| _ = game.add_fixed_system(carry));
    scene.set::<Time>().set_fixed_step(1.0);
    let cube = scene.cube(Vec3::ZERO);
    scene.world.insert(cube, (Speed(1.0), Interpolated::default())).unwrap();
    (scene, cube)
}

struct Speed(f32);

#[test]
fn an_interpolated_entity_glides_between_steps_and_then_rests() {
    let (mut scene, cube) = stepped();
    for (seconds, x) in [(1.25, 0.25), (0.5, 0.75), (0.5, 1.25), (2.0, 3.25)] {
        assert!(scene.step_by(seconds));
        assert_eq!(scene.drawn(), [Vec3::X * x]);
    }
    scene.world.remove::<Speed>(cube).unwrap();
    assert!(scene.step_by(1.0));
    assert_eq!(scene.drawn(), [Vec3::X * 4.0]);
    assert!(!scene.step_by(0.3));
}

#[test]
fn a_glide_goes_on_through_many_frames_with_no_step() {
    let (mut scene, _) = stepped();
    scene.step_by(1.0);
    for eighths in 1..8_u8 {
        assert!(scene.step_by(0.125));
        assert_eq!(scene.drawn(), [Vec3::X * f32::from(eighths) / 8.0]);
    }
}

#[test]
fn snapping_skips_the_glide() {
    let (mut scene, cube) = stepped();
    scene.step_by(1.25);
    scene.edit::<Transform>(cube).translation.x = -3.0;
    scene.edit::<Interpolated>(cube).snap();
    scene.step_by(0.25);
    assert_eq!(scene.drawn(), [Vec3::X * -3.0]);
}

#[test]
fn looking_straight_down_gives_a_usable_rotation() {
    let transform = Transform::from_xyz(0.0, 5.0, 0.0).looking_at(Vec3::ZERO);
    assert!(transform.forward().abs_diff_eq(Vec3::NEG_Y, 1e-6));
    assert!(transform.right().abs_diff_eq(Vec3::X, 1e-6));
}
