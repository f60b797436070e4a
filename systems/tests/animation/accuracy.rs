//! Poses are what the glTF specification says.

use std::path::{Path, PathBuf};

use becalm_profiling::test_data::shared;
use becalm_systems::animation::inspect;
use becalm_systems::asset::read_now;
use becalm_systems::model::source::*;
use becalm_systems::prelude::*;
use serde::Deserialize;

use crate::game::{Game, crane_builder};
use crate::random::{CLIPS, Dice};
use crate::reference;

#[derive(Deserialize)]
struct Expected {
    model: String,
    samples: Vec<Sample>,
}

#[derive(Debug, Deserialize)]
struct Sample {
    clip: Option<usize>,
    time: f32,
    min: Vec3,
    max: Vec3,
    area: f64,
    centroid: Vec3,
}

fn expectations(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let is_expectation = |path: &PathBuf| path.to_str().unwrap().ends_with(".expected.json");
    paths
        .flat_map(|path| if path.is_dir() { expectations(&path) } else { vec![path] })
        .filter(is_expectation)
        .collect()
}

#[test]
fn inspect_matches_every_reference_file() {
    let Some(folder) = shared("models") else { return };
    let (mut checked, mut failures) = (0, Vec::new());
    for path in expectations(&folder) {
        let expected: Expected = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        let model: Model = match read_now(path.with_file_name(&expected.model), std::fs::read) {
            Ok(model) => model,
            Err(error) => {
                failures.push(format!("{error:#}"));
                continue;
            }
        };
        for sample in &expected.samples {
            let found = inspect(&model, sample.clip.map(|clip| (clip.into(), sample.time))).unwrap();
            let (pose, tolerance) = (found.pose, 1e-3 * sample.min.distance(sample.max));
            let points = [(pose.min, sample.min), (pose.max, sample.max), (pose.centroid, sample.centroid)];
            let is_right = points.iter().all(|(found, expected)| found.distance(*expected) <= tolerance)
                && (pose.area - sample.area).abs() <= 0.002 * sample.area;
            if !is_right {
                failures.push(format!("{}: {pose:?} is not {sample:?}", expected.model));
            }
            checked += 1;
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(checked > 200, "only {checked} samples were found");
}

#[track_caller]
fn assert_matches(found: Affine3A, expected: becalm_systems::glam::DAffine3) {
    let size = expected.to_cols_array().iter().fold(1.0, |size, number| number.abs().max(size));
    assert!(found.as_daffine3().abs_diff_eq(expected, 2e-4 * size), "{found} is not {expected}");
}

#[test]
fn random_rigs_follow_the_specification() {
    for (seed, joints) in (0..12).zip([1, 2, 7, 8, 9, 16, 17, 30, 40, 5, 12, 300]) {
        let mut dice = Dice::new(seed);
        let source = dice.source(joints);
        let rig = Model::compile(&source).unwrap().rig;
        for (index, clip) in source.clips.iter().enumerate() {
            let key = clip.channels[0].times[dice.below(clip.channels[0].times.len())];
            for time in [-1.0, key, dice.between(0.0, 0.4), dice.between(0.0, 1.0), clip.seconds, 99.0] {
                let pose = rig.pose(index, time);
                let time = time.clamp(0.0, clip.seconds);
                for (row, name) in pose.rows.iter().zip(rig.piece_names()) {
                    let node: usize = name.parse().unwrap();
                    let inverse_bind = Affine3A::from_mat4(source.skins[0].inverse_binds[node]);
                    let found = Affine3A::from(*row) * inverse_bind.inverse();
                    assert_matches(found, reference::node(&source, index, time, node));
                }
                let weights = reference::sample(clip.channels.last().unwrap(), time);
                assert_eq!(pose.morph_weights.len(), weights.len());
                assert!(
                    pose.morph_weights.iter().zip(weights).all(|(&a, b)| (f64::from(a) - b).abs() < 1e-5)
                );
            }
        }
    }
}

#[test]
fn every_joint_can_be_read_even_if_it_moves_no_vertex() {
    let (mut dice, mut game) = (Dice::new(40), Game::new());
    let source = dice.source(20);
    let model = game.add(Model::compile(&source).unwrap());
    for clip in 0..CLIPS {
        let time = dice.between(0.0, 1.0) * source.clips[clip].seconds;
        let entity =
            game.spawn_model(&model, crate::game::OUT_OF_SIGHT, Animator::playing(clip).with_time(time));
        game.step(0.0);
        for node in 0..23 {
            assert_matches(game.joint(entity, &node.to_string()), reference::node(&source, clip, time, node));
        }
    }
}

/// Joints are read in the model's own frames, and rows are made in the kernels'.
#[test]
fn rows_agree_with_joints_under_blends_root_motion_and_overrides() {
    for seed in 0..8 {
        let (mut dice, mut game) = (Dice::new(seed), Game::new());
        let mut source = dice.source(10);
        if seed % 2 == 0 {
            // As from an exporter that works in centimetres.
            source.skins[0]
                .inverse_binds
                .iter_mut()
                .for_each(|bind| *bind *= Mat4::from_scale(Vec3::splat(0.01)));
        }
        let model = Model::compile(&source).unwrap();
        let nodes: Vec<usize> = model.rig.piece_names().map(|name| name.parse().unwrap()).collect();
        let model = game.add(model);
        let (entity, mut compared) = (game.spawn_model(&model, Vec3::ZERO, Animator::playing(0)), 0);
        for _ in 0..150 {
            dice.meddle(&mut game, entity, 10);
            game.get::<Transform>(entity).translation = Vec3::ZERO;
            game.step(0.03);
            let rows = game.drawn_pose(entity).map_or(Vec::new(), |(rows, _)| rows.to_vec());
            for (row, &node) in rows.into_iter().zip(&nodes).filter(|(row, _)| *row != Default::default()) {
                let joint = game.joint(entity, &node.to_string());
                let inverse_bind = Affine3A::from_mat4(source.skins[0].inverse_binds[node]);
                assert_matches(Affine3A::from(row) * inverse_bind.inverse(), joint.as_daffine3());
                compared += 1;
            }
        }
        assert!(compared > 500, "{compared}");
    }
}

/// The crane, with one clip of these channels on its base and arm.
fn crane_with(channels: Vec<Channel>) -> Source {
    let seconds = channels.iter().flat_map(|channel| &channel.times).copied().fold(0.0, f32::max);
    Source {
        clips: vec![SourceClip { name: "Test".into(), seconds, channels }],
        ..crane_builder().into_source()
    }
}

fn linear(node: usize, property: Property, times: Vec<f32>, values: Vec<f32>) -> Channel {
    Channel { node, property, interpolation: Interpolation::Linear, times, values }
}

#[test]
fn keys_far_apart_turn_at_an_even_pace() {
    for degrees in [1.0_f32, 30.0, 90.0, 150.0, 179.0] {
        let values =
            [Quat::IDENTITY, -Quat::from_rotation_y(degrees.to_radians())].map(|key| key.to_array()).concat();
        let rig = Model::compile(&crane_with(vec![linear(0, Property::Rotation, vec![0.0, 1.0], values)]))
            .unwrap()
            .rig;
        for time in (0..=20).map(|step| step as f32 / 20.0) {
            let axis = Affine3A::from(rig.pose(0, time).rows[0]).matrix3.z_axis;
            assert!(
                (axis.x.atan2(axis.z) - degrees.to_radians() * time).abs() < 2e-5,
                "{degrees}° at {time}"
            );
        }
    }
}

#[test]
fn repeated_key_times_jump_and_unrelated_timelines_stay_exact() {
    let jump = linear(
        0,
        Property::Translation,
        vec![0.0, 1.0, 1.0, 2.0],
        [[0.0; 3], [1.0; 3], [5.0; 3], [6.0; 3]].concat(),
    );
    let times: Vec<f32> = (0..3000).map(|key| (key as f32 / 2000.0).powi(2)).collect();
    let values = times.iter().flat_map(|time| [(time * 40.0).sin(), 1.0, 0.0]).collect();
    let sparse = linear(2, Property::Scale, vec![0.1234, 1.777], [[1.0; 3], [2.0; 3]].concat());
    let source = crane_with(vec![jump, linear(1, Property::Translation, times, values), sparse]);
    let rig = Model::compile(&source).unwrap().rig;
    for time in [0.0, 0.013, 0.5, 0.999, 1.0, 1.5, 2.2] {
        assert_matches(rig.pose(0, time).rows[2].into(), reference::node(&source, 0, time, 2));
    }
}

#[test]
fn a_chain_of_a_thousand_joints_is_posed_and_read() {
    let mut builder = ModelBuilder::new("Rope");
    let mut links = Vec::new();
    for index in 0..1000 {
        links.push(builder.joint(index.to_string(), links.last().copied(), Vec3::Y * index as f32 * 0.01));
        let tassel = builder.joint("tassel", links[index], Vec3::ZERO);
        builder.add(tassel, Shape::quad(Vec2::ONE));
    }
    let mut clip = builder.clip("Stretch", 1.0);
    links.iter().for_each(|&link| _ = clip.shift_keys(link, [(0.0, Vec3::ZERO), (1.0, Vec3::X * 0.02)]));
    let mut game = Game::new();
    let model = game.add(builder.build().unwrap());
    let rope = game.spawn_model(&model, Vec3::ZERO, Animator::playing(0).with_time(0.5));
    game.step(0.0);
    assert!(game.joint(rope, "999").translation.abs_diff_eq([10.0, 9.99, 0.0].into(), 1e-3));
    let last = Affine3A::from(game.drawn_pose(rope).unwrap().0[999]);
    assert!((last.translation.x - 10.0).abs() < 1e-3);
}

#[test]
fn an_unknown_clip_lists_the_ones_there_are() {
    let crane = crane_builder().build().unwrap();
    let error = inspect(&crane, Some(("Slid".into(), 0.0))).unwrap_err().to_string();
    assert!(error.starts_with("there is no clip `Slid`; the model has: Slide, Lift, Left"), "{error}");
    assert_eq!(crane.rig.find_clip("1"), Ok(1));
    assert!(crane.rig.find_clip(99).is_err());
    let error = Model::from(Shape::cube(1.0)).rig.find_clip("Run").unwrap_err();
    assert_eq!(error.to_string(), "there is no clip `Run`; the model has no clips");
}
