//! Bounds never miss, and are tight.

use std::f32::consts::FRAC_PI_2;

use becalm_ecs::prelude::*;
use becalm_profiling::test_data::shared;
use becalm_systems::animation::{pose_from_scratch, skin_positions};
use becalm_systems::asset::{MorphDelta, read_now};
use becalm_systems::frame::Row;
use becalm_systems::model::source::*;
use becalm_systems::picture::Instances;
use becalm_systems::prelude::*;
use becalm_systems::sphere::Sphere;

use crate::game::{Game, crane_builder};
use crate::random::{CLIPS, Dice};

fn vertices(model: &Model, rows: &[Row], weights: &[f32]) -> Vec<Vec3> {
    model.batches.iter().flat_map(|batch| skin_positions(&batch.mesh, rows, weights)).collect()
}

#[track_caller]
fn assert_holds(sphere: Sphere, vertices: &[Vec3]) {
    let outside =
        vertices.iter().find(|vertex| !(0.0..=sphere.radius).contains(&vertex.distance(sphere.center)));
    assert!(sphere.radius.is_finite() && outside.is_none(), "{outside:?} is outside {sphere:?}");
}

/// Asserts that the sphere which visibility uses holds an entity's pose, seen or not.
#[track_caller]
fn assert_bounded(game: &Game, entity: Entity) {
    let instances = game.world.resource::<Instances>();
    let slot = instances.slot_of(entity).unwrap();
    let (model, rest) = (instances.model(slot), instances.model(slot).rig.rest_pose());
    let (rows, weights) =
        pose_from_scratch(&game.world, entity, model).unwrap_or((rest.rows, rest.morph_weights));
    assert_holds(instances.bounds(slot), &vertices(model, &rows, &weights));
}

/// The vertices of a clip at many times, after asserting that its sphere holds them.
#[track_caller]
fn sweep(model: &Model, clip: usize, steps: u16) -> Vec<Vec3> {
    let time = |step| model.rig.clips()[clip].seconds() * f32::from(step) / f32::from(steps);
    let poses = (0..=steps).map(|step| model.rig.pose(clip, time(step)));
    let all: Vec<_> = poses.flat_map(|pose| vertices(model, &pose.rows, &pose.morph_weights)).collect();
    assert_holds(model.rig.clip_sphere(clip), &all);
    all
}

#[test]
fn random_clips_stay_inside_their_spheres() {
    for seed in 0..24 {
        let model = Model::compile(&Dice::new(seed).source(1 + usize::from(seed) % 8)).unwrap();
        (0..CLIPS).for_each(|clip| _ = sweep(&model, clip, 67));
    }
}

#[test]
fn random_blends_layers_and_overrides_stay_inside_their_spheres() {
    for seed in 0..40 {
        let (mut dice, mut game, joints) = (Dice::new(seed), Game::new(), 1 + usize::from(seed) % 10);
        game.world.insert_resource(PoseRate((seed % 2 == 0).then_some(9.0)));
        let model = game.add(Model::compile(&dice.source(joints)).unwrap());
        let entity = game.spawn_model(&model, Vec3::ZERO, Animator::default());
        for _ in 0..100 {
            if dice.one_in(2) {
                dice.meddle(&mut game, entity, joints);
            }
            game.step(dice.between(0.0, 0.08).into());
            assert_bounded(&game, entity);
        }
    }
}

/// The crane with one clip, and how far from the origin that takes it.
fn awkward(edit: impl FnOnce(&mut Source), channel: Channel) -> f32 {
    let mut source = crane_builder().into_source();
    source.clips = vec![SourceClip { name: "Awkward".into(), seconds: 1.0, channels: vec![channel] }];
    edit(&mut source);
    let model = Model::compile(&source).unwrap();
    let all = sweep(&model, 0, 101);
    assert!(model.rig.clip_sphere(0).radius < 1.5 * Sphere::around(all.iter().copied()).unwrap().radius);
    all.iter().map(|vertex| vertex.length()).fold(0.0, f32::max)
}

fn channel(node: usize, property: Property, interpolation: Interpolation, values: &[&[f32]]) -> Channel {
    Channel { node, property, interpolation, times: vec![0.0, 1.0], values: values.concat() }
}

#[test]
fn a_joint_held_far_away_is_inside() {
    let held = channel(2, Property::Translation, Interpolation::Linear, &[&[10.0, 0.0, 0.0][..]; 2]);
    assert!(awkward(|_| {}, held) > 10.0);
}

#[test]
fn a_tiny_turned_armature_is_inside() {
    let shrink = |source: &mut Source| {
        let (scale, rotation) = (Vec3::splat(0.01), Quat::from_rotation_x(FRAC_PI_2));
        source.nodes.push(Node { scale, rotation, ..Node::named("Armature") });
        (source.nodes[0].parent, source.roots) = (Some(source.nodes.len() - 1), vec![source.nodes.len() - 1]);
    };
    let rise = channel(1, Property::Translation, Interpolation::Linear, &[&[0.0; 3], &[0.0, 100.0, 0.0]]);
    assert!((1.0..1.1).contains(&awkward(shrink, rise)));
}

#[test]
fn a_clip_that_scales_the_root_is_inside() {
    assert!(
        awkward(|_| {}, channel(0, Property::Scale, Interpolation::Linear, &[&[1.0; 3], &[5.0; 3]])) > 10.0
    );
}

#[test]
fn a_spline_that_overshoots_its_keys_is_inside() {
    let (still, out, back) = (&[0.0; 3][..], &[80.0, 0.0, 0.0][..], &[-80.0, 0.0, 0.0][..]);
    let arch =
        channel(2, Property::Translation, Interpolation::Cubic, &[still, still, out, back, still, still]);
    assert!(awkward(|_| {}, arch) > 19.0);
}

#[test]
fn a_morph_that_leaves_the_rest_shape_is_inside() {
    let swell = |source: &mut Source| {
        let primitive = &mut source.meshes[source.nodes[0].mesh.unwrap()].primitives[0];
        let delta = |position: &Vec3| MorphDelta { position: (*position * 20.0).into(), normal: [0.0; 3] };
        primitive.morphs = vec![primitive.positions.iter().map(delta).collect()];
        source.nodes[0].morph_weights = vec![0.0];
    };
    assert!(
        awkward(swell, channel(0, Property::MorphWeights, Interpolation::Linear, &[&[0.0], &[1.0]])) > 8.0
    );
}

#[test]
fn a_blend_that_leaves_both_clips_spheres_is_inside() {
    let mut builder = ModelBuilder::new("Pendulum");
    let pivot = builder.joint("pivot", None, Vec3::ZERO);
    builder.add(pivot, Shape::cube(0.1).at(Vec3::Y * 10.0));
    // Both clips put the weight in the same place: one by turning, the other by shifting.
    let turn = Quat::from_rotation_z(2.5);
    builder.clip("Turned", 1.0).turn_keys(pivot, [(0.0, turn)]);
    builder.clip("Shifted", 1.0).shift_keys(pivot, [(0.0, turn * Vec3::Y * 10.0 - Vec3::Y * 10.0)]);
    let (mut game, model) = (Game::new(), builder.build().unwrap());
    let union = model.rig.clip_sphere(0).union(model.rig.clip_sphere(1));
    let model = game.add(model);
    let entity = game.spawn_model(&model, Vec3::ZERO, Animator::playing("Turned"));
    game.step(0.0);
    game.animator(entity).crossfade("Shifted", 1.0);
    let mut strays = 0;
    for _ in 0..12 {
        game.step(0.1);
        assert_bounded(&game, entity);
        let weight = game.joint(entity, "pivot").transform_point3(Vec3::Y * 10.0);
        strays += usize::from(weight.distance(union.center) > union.radius);
    }
    assert!(strays > 0, "the blend never left the union, so this proves nothing");
    let instances = game.world.resource::<Instances>();
    assert!(instances.bounds(instances.slot_of(entity).unwrap()).radius < 1.0, "the fade is over");
}

/// No sphere around `points` is smaller than this: the spread of some that lie on the outside.
fn least_radius(points: &[Vec3]) -> f32 {
    let (mut outermost, mut mean) = (Vec::new(), points[0]);
    for _ in 0..12 {
        let distances = points.iter().map(|point| (point.distance_squared(mean), point));
        outermost.push(*distances.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1);
        mean = outermost.iter().sum::<Vec3>() / outermost.len() as f32;
    }
    (outermost.iter().map(|point| point.distance_squared(mean)).sum::<f32>() / outermost.len() as f32).sqrt()
}

#[test]
fn real_clips_have_tight_spheres() {
    for path in ["models/Knight/Knight.glb", "models/Fox/Fox.glb"] {
        let Some(path) = shared(path) else { return };
        let model: Model = read_now(path, std::fs::read).unwrap();
        for (index, clip) in model.rig.clips().iter().enumerate() {
            let some: Vec<_> = sweep(&model, index, 9).into_iter().step_by(5).collect();
            let ratio = model.rig.clip_sphere(index).radius / least_radius(&some);
            assert!(ratio < 1.5, "the sphere of {} is {ratio} times what it needs", clip.name());
        }
    }
}
