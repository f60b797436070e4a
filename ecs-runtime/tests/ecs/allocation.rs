use std::sync::Mutex;

use becalm_ecs::prelude::*;
use becalm_profiling::test_data::{Metered, Tally};

use crate::game::*;

#[global_allocator]
static ALLOCATOR: Metered = Metered;

/// Held by a test that counts allocations, or that makes every thread allocate.
pub static COUNTING: Mutex<()> = Mutex::new(());

const FRAMES: usize = 64;

/// A game that uses every part of a frame, with `scale` times the entities and systems.
fn busy_game(threads: Threads, scale: u32, tally: &'static Tally) -> Game {
    fn write(
        mut all: Query<&mut A>,
        mut events: EventWriter<A>,
        parallel: Parallel,
        tally: Res<&'static Tally>,
    ) {
        let tally = *tally;
        all.par_for_each(|a| {
            tally.join();
            a.0 += 1;
        });
        parallel.for_each(&mut [0; 64], |item| *item += 1);
        events.send(A(0));
    }
    fn read(
        touched: Touched<A>,
        all: Query<&A, Changed<A>>,
        mut events: EventReader<A>,
        family: Hierarchy,
        tally: Res<&'static Tally>,
    ) {
        tally.join();
        assert!(touched.iter().all(|entity| all.contains(entity) && family.descendants(entity).count() == 0));
        assert!(events.read().count() > 0);
    }
    fn churn(mut commands: Commands, mut last: Local<Option<Entity>>, time: Res<Time>) {
        if let Some(old) = last.replace(commands.spawn((B(0),))) {
            commands.despawn(old);
        }
        Timer::repeating(1.0).tick(&time);
    }
    let mut app = Blueprint::new();
    for _ in 0..scale {
        app.add_system((write, read, churn.run_if(in_state(true)), |_: Removed<B>| ()));
        (0..20).for_each(|_| _ = app.world_mut().spawn((A(0),)));
    }
    app.add_system(|world: &mut World| world.query::<&mut B>().iter_mut().for_each(|b| b.0 += 1));
    Game::on(threads, app.insert_resource(tally).add_state(true).add_fixed_system(write))
}

/// In warm frames, on every thread that takes part.
fn allocations(threads: Threads, scale: u32) -> usize {
    let _alone = COUNTING.lock();
    let tally = Tally::start();
    let mut game = busy_game(threads, scale, tally);
    (0..8).for_each(|_| _ = game.frame());
    let before = tally.allocations();
    (0..FRAMES).for_each(|_| _ = game.frame());
    tally.allocations() - before
}

#[test]
fn a_warm_frame_on_one_thread_allocates_nothing() {
    assert_eq!(allocations(Threads::single(), 3), 0);
}

#[test]
fn with_a_pool_only_its_calls_for_workers_allocate() {
    // Rayon boxes each call, and now and then adds a block to its queue or meets a new thread.
    for scale in [1, 8] {
        let count = allocations(Threads::new(3).eager(), scale);
        assert!(count <= 2 * FRAMES + 8, "{count} allocations at scale {scale}");
    }
}
