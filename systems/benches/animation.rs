//! Benchmarks of animation: `cargo bench -p becalm-systems --bench animation`.
//!
//! Each times one whole frame of the schedule, on one thread unless it says otherwise. A crowd stands 2 m apart, all
//! in view, and no two of its characters share a pose.

use becalm_ecs::prelude::*;
use becalm_profiling::test_data::shared;
use becalm_systems::animation::{Characters, Rig};
use becalm_systems::asset::{Asset, read_now};
use becalm_systems::model::source::Source;
use becalm_systems::prelude::*;
use divan::Bencher;

const KNIGHT: &str = "models/Knight/Knight.glb";
const FOX: &str = "models/Fox/Fox.glb";

fn main() {
    divan::main();
}

struct Crowd {
    world: World,
    schedule: Schedule,
    threads: Threads,
    characters: Vec<Entity>,
}

impl Crowd {
    /// Character number `n` is a copy of model `n` modulo their count, with the animator that `animate` gives it.
    fn new(paths: &[&str], count: usize, animate: impl Fn(usize, &Rig) -> Animator) -> Option<Self> {
        let models: Option<Vec<Model>> = paths.iter().map(|path| load(path)).collect();
        Some(Self::of(models?, count, animate))
    }

    fn of(models: Vec<Model>, count: usize, animate: impl Fn(usize, &Rig) -> Animator) -> Self {
        let (mut world, schedule) =
            Blueprint::new().add_plugin(becalm_systems::picture::plugin).build().unwrap();
        let assets = world.resource_mut::<Assets>();
        let models: Vec<_> = models.into_iter().map(|model| (model.rig.clone(), assets.add(model))).collect();
        let side = (count as f32).sqrt().ceil();
        let eye = Transform::from_xyz(side, 4.0 * side + 500.0, side).looking_at(vec3(side, 0.0, side));
        world.spawn((Camera::default().with_range(1.0, 1e5), eye));
        let mut spawn = |index: usize| {
            let (rig, model) = &models[index % models.len()];
            let place =
                Transform::from_xyz(index as f32 % side * 2.0, 0.0, (index as f32 / side).floor() * 2.0);
            let animator = animate(index, rig).with_phase(index as f32 / count as f32);
            world.spawn((place, ModelRenderer::new(model.clone()), animator))
        };
        let characters = (0..count).map(&mut spawn).collect();
        Self { world, schedule, threads: Threads::single(), characters }
    }

    fn knights(count: usize) -> Option<Self> {
        Self::new(&[KNIGHT], count, |_, _| Animator::playing("Running_A"))
    }

    fn step(&mut self) {
        self.world.resource_mut::<Time>().advance(1.0 / 60.0);
        self.schedule.run(&mut self.world, &self.threads).unwrap();
    }

    /// Times frames, each after `edit`, which is timed too. So many characters must be out of sight.
    fn bench(mut self, bencher: Bencher, skipped: usize, mut edit: impl FnMut(&mut Self, usize)) {
        let mut frames = 0..;
        let mut frame = |crowd: &mut Self| {
            edit(crowd, frames.next().unwrap());
            crowd.step();
        };
        (0..40).for_each(|_| frame(&mut self));
        assert_eq!(self.world.resource::<Characters>().counts().skipped as usize, skipped);
        bencher.bench_local(|| frame(&mut self));
    }

    fn run(self, bencher: Bencher) {
        self.bench(bencher, 0, |_, _| {});
    }
}

fn load<T: Asset>(path: &str) -> Option<T> {
    Some(read_now(shared(path)?, std::fs::read).unwrap())
}

#[divan::bench(args = [1_000, 10_000, 100_000])]
fn knights(bencher: Bencher, count: usize) {
    let Some(crowd) = Crowd::knights(count) else { return };
    crowd.run(bencher);
}

#[divan::bench]
fn knights_on_two_threads(bencher: Bencher) {
    let Some(crowd) = Crowd::knights(1_000) else { return };
    Crowd { threads: Threads::new(2), ..crowd }.run(bencher);
}

#[divan::bench]
fn foxes(bencher: Bencher) {
    let Some(crowd) = Crowd::new(&[FOX], 1_000, |_, _| Animator::playing("Run")) else { return };
    crowd.run(bencher);
}

/// All but one are switched off, so that the frame is not idle.
#[divan::bench]
fn hidden_knights(bencher: Bencher) {
    let Some(mut crowd) = Crowd::knights(1_000) else { return };
    for &knight in &crowd.characters[1..] {
        crowd.world.get_mut::<ModelRenderer>(knight).unwrap().enabled = false;
    }
    crowd.bench(bencher, 999, |_, _| {});
}

#[divan::bench]
fn mixed_models_and_clips(bencher: Bencher) {
    let any_clip = |index: usize, rig: &Rig| Animator::playing(index / 2 % rig.clips().len());
    let Some(crowd) = Crowd::new(&[KNIGHT, FOX], 1_000, any_clip) else { return };
    crowd.run(bencher);
}

/// Every knight is always in the midst of a crossfade, and begins another twice a second.
#[divan::bench]
fn crossfading_knights(bencher: Bencher) {
    let Some(crowd) = Crowd::knights(1_000) else { return };
    crowd.bench(bencher, 0, |crowd, frame| {
        for &knight in crowd.characters.iter().skip(frame % 30).step_by(30) {
            let clip = ["Walking_A", "Running_A"][frame / 30 % 2];
            crowd.world.get_mut::<Animator>(knight).unwrap().crossfade(clip, 0.5);
        }
    });
}

#[divan::bench]
fn knights_with_a_masked_layer(bencher: Bencher) {
    let cheering = |_, _: &Rig| {
        let mut animator = Animator::playing("Running_A");
        animator.layer("arms").mask(["chest"]).play("Cheer");
        animator
    };
    let Some(crowd) = Crowd::new(&[KNIGHT], 1_000, cheering) else { return };
    crowd.run(bencher);
}

/// Two frames, of which one has a beat.
#[divan::bench]
fn knights_posed_at_30_hz(bencher: Bencher) {
    let Some(mut crowd) = Crowd::knights(1_000) else { return };
    crowd.world.insert_resource(PoseRate(Some(30.0)));
    crowd.bench(bencher, 0, |crowd, _| crowd.step());
}

/// Gameplay asks each for the clip that it is playing already.
#[divan::bench]
fn knights_told_to_play_every_frame(bencher: Bencher) {
    let Some(crowd) = Crowd::knights(1_000) else { return };
    crowd.bench(bencher, 0, |crowd, _| {
        for &knight in &crowd.characters {
            crowd.world.get_mut::<Animator>(knight).unwrap().play("Running_A");
        }
    });
}

#[divan::bench]
fn knights_that_look_about(bencher: Bencher) {
    let Some(mut crowd) = Crowd::knights(1_000) else { return };
    crowd.characters.iter().for_each(|&knight| crowd.world.insert(knight, (Pieces::default(),)).unwrap());
    crowd.bench(bencher, 0, |crowd, frame| {
        let glance = Quat::from_rotation_y((frame as f32 * 0.1).sin());
        for &knight in &crowd.characters {
            crowd.world.get_mut::<Pieces>(knight).unwrap().piece("head").set_turn(glance);
        }
    });
}

#[divan::bench]
fn morphs(bencher: Bencher) {
    let path = "models/MorphStressTest/MorphStressTest.glb";
    let Some(crowd) = Crowd::new(&[path], 1_000, |_, _| Animator::playing(0)) else { return };
    crowd.run(bencher);
}

/// 10,000 pieces in all, each moved every frame.
#[divan::bench(args = [1, 500])]
fn flying_pieces(bencher: Bencher, models: usize) {
    let (mut builder, pieces) = (ModelBuilder::new("Rubble"), 10_000 / models);
    for index in 0..pieces {
        let joint = builder.joint(format!("Stone {index}"), None, Vec3::ZERO);
        builder.add(joint, Shape::cube(0.1));
    }
    let mut crowd = Crowd::of(vec![builder.build().unwrap()], models, |_, _| Animator::default());
    crowd.characters.iter().for_each(|&model| crowd.world.insert(model, (Pieces::default(),)).unwrap());
    crowd.bench(bencher, 0, |crowd, frame| {
        let turn = Quat::from_rotation_x(frame as f32);
        for &model in &crowd.characters {
            let stones = crowd.world.get_mut::<Pieces>(model).unwrap();
            for index in 0..pieces {
                let position = vec3(index as f32 * 1e-3, (frame % 10) as f32, 0.0);
                stones.piece(index).set_position(Space::Model, position).set_rotation(Space::Model, turn);
            }
        }
    });
}

/// One pick, with no frame.
#[divan::bench(args = [1_000, 100_000])]
fn pick_among_knights(bencher: Bencher, count: usize) {
    let Some(mut crowd) = Crowd::knights(count) else { return };
    crowd.step();
    let side = (count as f32).sqrt();
    let ray =
        |index: usize| Ray::new(vec3((index % 97) as f32 / 50.0 * side, 9.0, side), vec3(0.1, -1.0, 0.6));
    let mut bencher = Some(bencher);
    let bench = |picker: Picker| {
        assert!((0..100).filter_map(|index| picker.pick(ray(index))).count() > 10);
        let mut rays = (0..).map(ray);
        bencher.take().unwrap().bench_local(|| picker.pick(rays.next().unwrap()));
    };
    crowd.world.run(bench).unwrap();
}

/// From the parsed file to meshes, rig and 76 clips.
#[divan::bench(sample_count = 20)]
fn compile_knight(bencher: Bencher) {
    let Some(source) = load::<Source>(KNIGHT) else { return };
    bencher.bench_local(|| Model::compile(&source));
}
