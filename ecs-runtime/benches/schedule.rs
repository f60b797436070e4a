//! What a schedule costs, on one thread and on all of them.

use becalm_ecs::prelude::*;
use divan::{Bencher, black_box};

fn main() {
    divan::main();
}

fn thread_counts() -> Vec<usize> {
    vec![1, std::thread::available_parallelism().map_or(2, usize::from)]
}

/// Times warm frames.
fn frames(bencher: Bencher, app: &mut Blueprint, threads: usize) {
    let (mut world, mut schedule) = app.build().unwrap();
    let threads = Threads::new(threads);
    let mut frame = || {
        world.resource_mut::<Time>().advance(1.0 / 60.0);
        schedule.run(&mut world, &threads).unwrap();
    };
    (0..8).for_each(|_| frame());
    bencher.bench_local(frame);
}

struct Counter<const TENS: usize, const UNITS: usize>(f32);
struct Position([f32; 10]);

/// About 2 ns a round, which no compiler can shorten.
fn toil(mut value: f32, rounds: u32) -> f32 {
    (0..black_box(rounds)).for_each(|_| value = value * 0.999 + 0.5);
    value
}

/// Adds 100 systems, each of which writes one entity's component of a type of its own.
fn add_hundred(app: &mut Blueprint, work: impl Fn(f32) -> f32 + Copy + Send + 'static) -> &mut Blueprint {
    macro_rules! add {
        ($($tens:literal)*) => { $(add!($tens: 0 1 2 3 4 5 6 7 8 9);)* };
        ($tens:literal: $($units:literal)*) => {$(
            app.world_mut().spawn((Counter::<$tens, $units>(0.0),));
            app.add_system(move |mut all: Query<&mut Counter<$tens, $units>>| {
                for counter in &mut all {
                    counter.0 = work(counter.0);
                }
            });
        )*};
    }
    add!(0 1 2 3 4 5 6 7 8 9);
    app
}

fn add_one(value: f32) -> f32 {
    value + 1.0
}

fn with_props(count: usize) -> Blueprint {
    let mut app = Blueprint::new();
    (0..count).for_each(|_| _ = app.world_mut().spawn((Position([0.0; 10]),)));
    app
}

#[divan::bench(args = thread_counts(), sample_size = 64, sample_count = 400)]
fn hundred_one_entity_systems(bencher: Bencher, threads: usize) {
    frames(bencher, add_hundred(&mut Blueprint::new(), add_one), threads);
}

#[divan::bench(args = thread_counts(), sample_size = 32)]
fn thousand_one_entity_systems(bencher: Bencher, threads: usize) {
    frames(bencher, &mut thousand_systems(), threads);
}

fn thousand_systems() -> Blueprint {
    let mut app = Blueprint::new();
    (0..10).for_each(|_| _ = add_hundred(&mut app, add_one));
    let entities: Vec<_> = app.world_mut().iter::<Entity>().filter(|entity| entity.id() >= 100).collect();
    entities.into_iter().for_each(|entity| app.world_mut().despawn(entity).unwrap());
    app
}

#[divan::bench(sample_count = 20)]
fn build_thousand_systems(bencher: Bencher) {
    bencher.with_inputs(thousand_systems).bench_local_refs(|app| app.build().unwrap());
}

/// 100 independent systems of so many rounds each, around and far past the point where threads begin to pay.
#[divan::bench(consts = [500, 2_000, 50_000], args = thread_counts())]
fn heavy_systems<const ROUNDS: u32>(bencher: Bencher, threads: usize) {
    frames(bencher, add_hundred(&mut Blueprint::new(), |value| toil(value, ROUNDS)), threads);
}

#[divan::bench(consts = [10, 300, 1_000, 100_000], args = thread_counts())]
fn big_query<const ENTITIES: usize>(bencher: Bencher, threads: usize) {
    let work = |mut all: Query<&mut Position>| all.par_for_each(|at| at.0[0] = toil(at.0[0], 100));
    frames(bencher, with_props(ENTITIES).add_system(work), threads);
}

fn drift(mut all: Query<&mut Position>) {
    for position in &mut all {
        position.0[0] += 1.0;
    }
}

fn follow(touched: Touched<Position>, all: Query<&Position>) {
    black_box(touched.iter().filter_map(|entity| all.find(entity)).map(|at| at.0[0]).sum::<f32>());
}

/// 100,000 entities are written, then also logged, and then also looked up one by one.
#[divan::bench(args = ["written", "logged", "looked up"])]
fn moving_props(bencher: Bencher, how: &str) {
    let mut app = with_props(100_000);
    app.add_system(drift);
    match how {
        "logged" => _ = app.add_system(|touched: Touched<Position>| _ = black_box(touched.len())),
        "looked up" => _ = app.add_system(follow),
        _ => {}
    }
    frames(bencher, &mut app, 1);
}

#[divan::bench(args = [100, 100_000], sample_size = 256)]
fn idle_tick(bencher: Bencher, entities: usize) {
    let changed = |all: Query<&Position, Changed<Position>>| _ = black_box(all.iter().count());
    frames(bencher, with_props(entities).add_system((follow, changed)), 2);
}

/// Spawns so many children through commands, and despawns them one by one.
#[divan::bench(args = [10_000, 100_000], sample_count = 10)]
fn spawn_and_despawn(bencher: Bencher, count: usize) {
    let mut app = Blueprint::new();
    let root = app.world_mut().spawn(());
    app.add_system(move |mut commands: Commands, family: Hierarchy| {
        family.children(root).for_each(|child| commands.despawn(child));
        (0..count).for_each(|_| _ = commands.spawn_child(root, (Position([0.0; 10]),)));
    });
    frames(bencher, app.add_system(follow), 1);
}
