//! A warm frame allocates nothing, from the start of the schedule to the frame.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use becalm_ecs::prelude::*;
use becalm_profiling::test_data::{Metered, Tally};
use becalm_systems::prelude::*;

use crate::scene::{Scene, hatted, shaded};

#[global_allocator]
static ALLOCATOR: Metered = Metered;

/// Everything in the scene repeats after this many frames, so that two rounds have warmed all of it.
const ROUND: u64 = 12;

/// The frame's threads, as they sign up to be counted.
struct Census {
    tally: &'static Tally,
    threads: AtomicUsize,
}

fn enlist(census: Res<Census>, parallel: Parallel) {
    if census.threads.load(SeqCst) < parallel.threads() {
        parallel.for_each_range(32, 1, |_| {
            if !census.tally.is_joined() {
                census.tally.join();
                census.threads.fetch_add(1, SeqCst);
            }
            std::thread::sleep(std::time::Duration::from_micros(100));
        });
    }
}

fn wave(time: &Time) -> f32 {
    (time.frame() % ROUND) as f32 - 6.0
}

/// Carries things, lights and the camera in and out of each other's sight.
fn sway(time: Res<Time>, mut things: Query<(Entity, &mut Transform)>) {
    things.par_for_each(|(entity, transform)| {
        transform.translation.x = wave(&time) * (entity.id() % 5 + 1) as f32
    });
}

fn flicker(time: Res<Time>, mut renderers: Query<&mut ModelRenderer>, mut globals: ResMut<Globals>) {
    for renderer in &mut renderers {
        renderer.tint.r = wave(&time).abs();
    }
    globals.set("glow", wave(&time));
}

/// The most allocations in one warm frame, and whether those frames drew.
fn allocations(threads: Threads, groups: usize, busy_systems: usize) -> (usize, bool) {
    let tally = Tally::start();
    let mut scene = Scene::with(|game| {
        game.insert_resource(Census { tally, threads: AtomicUsize::new(1) }).add_system(enlist);
        for _ in 0..busy_systems {
            game.add_system((sway, flicker));
        }
    });
    let (model, glass) = (scene.add(hatted()), scene.add(Material::from(Color::WHITE.with_alpha(0.5))));
    for _ in 0..groups {
        let parent = scene.cube(Vec3::ZERO);
        let renderer = ModelRenderer::new(model.clone());
        for child in [renderer.clone().without_part("Hat"), renderer.with_material(glass.clone())] {
            scene.world.spawn_child(parent, (child, Transform::IDENTITY)).unwrap();
        }
    }
    let mannequin = scene.add(mannequin());
    for index in 0..groups * busy_systems.min(1) {
        let animator = Animator::playing("Run").with_phase(index as f32 / groups as f32);
        scene.world.spawn((ModelRenderer::new(mannequin.clone()), animator, Transform::IDENTITY));
    }
    let (chest, _) = scene.cube_in(shaded("Chest", "globals.glow"), Vec3::ZERO);
    scene.edit::<Transform>(chest).scale = Vec3::splat(100.0);
    scene.world.spawn((SpotLight::default(), PointLight::default(), Transform::from_xyz(0.0, 0.0, 5.0)));

    scene.threads = threads;
    while scene.world.resource::<Census>().threads.load(SeqCst) < scene.threads.count() {
        scene.step();
    }
    (0..2 * ROUND).for_each(|_| _ = scene.step());
    let (mut most, mut drew) = (0, false);
    for _ in 0..ROUND {
        let before = tally.allocations();
        drew |= scene.step();
        most = most.max(tally.allocations() - before);
    }
    (most, drew)
}

#[test]
fn a_still_frame_allocates_nothing() {
    assert_eq!(allocations(Threads::single(), 30, 0), (0, false));
}

#[test]
fn a_busy_frame_allocates_nothing_on_one_thread() {
    assert_eq!(allocations(Threads::single(), 30, 1), (0, true));
}

#[test]
fn with_a_pool_only_waking_it_allocates_however_much_there_is() {
    // Rayon boxes the one job that each worker is given, and now and then extends its queue.
    let (workers, queue) = (2, 1);
    for (groups, systems) in [(3, 1), (60, 12)] {
        let (most, drew) = allocations(Threads::new(workers + 1).eager(), groups, systems);
        assert!(drew && most <= workers + queue, "{most} allocations with {groups} groups");
    }
}
