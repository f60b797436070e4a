//! Rays hit what is drawn.

use becalm_ecs::prelude::*;
use becalm_systems::animation::{pose_from_scratch, skin_positions};
use becalm_systems::picture::Instances;
use becalm_systems::prelude::*;

use crate::game::{Game, TICK, assert_near};
use crate::random::{CLIPS, Dice};

fn pick(game: &mut Game, origin: Vec3, direction: Vec3) -> Option<Hit> {
    game.world.run(move |picker: Picker| picker.pick(Ray::new(origin, direction))).unwrap()
}

#[test]
fn a_pick_gives_entity_piece_point_and_normal() {
    let (mut game, crane) = Game::with_crane(Animator::playing("Bend").once().with_time(1.0));
    game.get::<Transform>(crane).scale = vec3(-2.0, 1.0, 4.0);
    game.step(TICK);
    let hit = pick(&mut game, vec3(2.0, 1.0, 10.0), Vec3::NEG_Z).unwrap();
    assert_eq!((hit.entity, hit.piece, &*hit.piece_name, &*hit.part_name), (crane, 2, "hand", "hand"));
    assert_near(hit.point, vec3(2.0, 1.0, 1.0));
    assert_near(hit.normal, Vec3::Z);
    assert!((hit.distance - 9.0).abs() < 1e-5);
    assert_eq!(pick(&mut game, vec3(0.0, 2.0, 10.0), Vec3::NEG_Z), None, "the hand has left its rest");
    assert_eq!(pick(&mut game, vec3(2.0, 1.0, 10.0), Vec3::Z), None);
    assert_eq!(pick(&mut game, Vec3::ZERO, Vec3::ZERO), None);

    let middle = game.world.resource::<Viewpoint>().size() / 2.0;
    assert_eq!(game.world.run(move |picker: Picker| picker.pick_at(middle)).unwrap().unwrap().piece, 0);
}

#[test]
fn a_ray_goes_through_what_is_filtered_or_hidden() {
    let (mut game, crane) = Game::with_crane(Animator::default());
    let lower = game.spawn(Vec3::Y * -10.0, Animator::default());
    game.step(TICK);
    let ray = Ray::new(Vec3::Y * 9.0, Vec3::NEG_Y);
    let hit = game.world.run(move |picker: Picker| picker.pick_where(ray, |entity| entity != crane)).unwrap();
    assert_eq!(hit.unwrap().entity, lower);

    let hides: [(fn(&mut Game, Entity), _); 3] = [
        (|game, crane| _ = game.get::<Pieces>(crane).piece("hand").hide(), (crane, 1)),
        (|game, crane| game.get::<ModelRenderer>(crane).hide("arm"), (crane, 0)),
        (|game, crane| game.world.set_active(crane, false).unwrap(), (lower, 2)),
    ];
    for (hide, expected) in hides {
        hide(&mut game, crane);
        game.step(TICK);
        assert_eq!(
            pick(&mut game, ray.origin, ray.direction).map(|hit| (hit.entity, hit.piece)),
            Some(expected)
        );
    }
}

/// Every triangle of every entity, in the world.
fn triangles(game: &Game, crowd: &[Entity]) -> Vec<(Entity, [Vec3; 3])> {
    let (instances, mut all) = (game.world.resource::<Instances>(), Vec::new());
    for &entity in crowd {
        let slot = instances.slot_of(entity).unwrap();
        let (model, rest) = (instances.model(slot), instances.model(slot).rig.rest_pose());
        let (rows, weights) =
            pose_from_scratch(&game.world, entity, model).unwrap_or((rest.rows, rest.morph_weights));
        for mesh in model.batches.iter().map(|batch| &batch.mesh) {
            let points: Vec<_> = skin_positions(mesh, &rows, &weights)
                .map(|point| instances.world(slot).transform_point3(point))
                .collect();
            let indices =
                &mesh.indices[mesh.levels[0].indices.start as usize..mesh.levels[0].indices.end as usize];
            all.extend(
                indices
                    .as_chunks()
                    .0
                    .iter()
                    .map(|corners: &[u32; 3]| (entity, corners.map(|index| points[index as usize]))),
            );
        }
    }
    all
}

#[test]
fn the_indices_never_change_an_answer() {
    let (mut dice, mut game) = (Dice::new(5), Game::new());
    let models = [Model::compile(&dice.source(6)).unwrap(), Model::from(Shape::torus(1.0, 0.3))]
        .map(|model| game.add(model));
    // Some are out of the camera's sight, where rows are stale.
    let spawn = |game: &mut Game, dice: &mut Dice| {
        let (is_prop, place) = (dice.one_in(8), dice.point(15.0) + Vec3::Z * 300.0);
        let animator = if is_prop { Animator::default() } else { Animator::playing(dice.below(CLIPS)) };
        game.spawn_model(&models[usize::from(is_prop)], place, animator)
    };
    let mut crowd: Vec<_> = (0..70).map(|_| spawn(&mut game, &mut dice)).collect();
    for _ in 0..8 {
        let [moved, replaced, changed] = [0; 3].map(|_| dice.below(crowd.len()));
        game.get::<Transform>(crowd[moved]).translation += dice.point(20.0);
        game.get::<Pieces>(crowd[changed]).piece(0).set_position(Space::Model, dice.point(30.0));
        game.world.despawn(crowd[replaced]).unwrap();
        crowd[replaced] = spawn(&mut game, &mut dice);
        game.step(0.1);
        let all = triangles(&game, &crowd);
        for aim in [moved, replaced, changed].into_iter().chain([0; 17].map(|_| dice.below(crowd.len()))) {
            let [a, b, c] = all.iter().find(|(entity, _)| *entity == crowd[aim]).unwrap().1;
            let origin = dice.point(30.0) + Vec3::Z * 300.0;
            let ray = Ray::new(origin, (a + b + c) / 3.0 - origin);
            let meets = |&(entity, [a, b, c]): &(Entity, [Vec3; 3])| {
                let normal = (b - a).cross(c - a);
                let point = ray.hit_plane(a, normal)?;
                let is_inside = [(a, b), (b, c), (c, a)]
                    .iter()
                    .all(|&(from, to)| (to - from).cross(point - from).dot(normal) > 0.0);
                is_inside.then(|| (entity, point.distance(origin)))
            };
            let (entity, distance) = all.iter().filter_map(meets).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
            let hit = pick(&mut game, ray.origin, ray.direction).unwrap();
            assert!(
                hit.entity == entity && (hit.distance - distance).abs() < 0.01,
                "{hit:?} is not at {distance}"
            );
            assert!(hit.normal.dot(ray.direction) < 0.0);
        }
    }
}
