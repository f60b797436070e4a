use std::cell::Cell;
use std::collections::HashSet;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};
use std::time::Duration;

use becalm_ecs::prelude::*;

use crate::game::*;

/// Holds its callers until so many threads have come.
#[derive(Default)]
pub struct Meeting(Mutex<HashSet<ThreadId>>);

impl Meeting {
    pub fn of(&self, threads: usize) {
        self.0.lock().unwrap().insert(thread::current().id());
        wait_until(|| self.0.lock().unwrap().len() >= threads);
    }
}

#[test]
fn independent_systems_run_at_once_even_with_commands() {
    let meet = |meeting: Res<Meeting>, _: Query<&A>, mut commands: Commands| {
        meeting.of(4);
        commands.spawn((A(0),));
    };
    let mut app = Blueprint::new();
    let mut game = Game::on(
        Threads::new(4).eager(),
        app.init_resource::<Meeting>().add_system((meet, meet, meet, meet)),
    );
    assert_eq!(game.frame().world.entity_count(), 4);
}

#[test]
fn what_is_not_send_stays_on_the_frame_thread() {
    let (home, runs) = (thread::current().id(), Rc::new(Cell::new(0)));
    let mut app = Blueprint::new();
    for _ in 0..4 {
        let runs = runs.clone();
        app.add_system((
            || thread::sleep(Duration::from_micros(200)),
            move |held: NonSend<Rc<Cell<u32>>>| {
                held.set(held.get() + u32::from(thread::current().id() == home));
            },
        ));
        app.add_system(non_send(move || runs.set(runs.get() + u32::from(thread::current().id() == home))));
    }
    let mut game = Game::on(Threads::new(4).eager(), app.insert_resource(runs.clone()));
    (0..20).for_each(|_| _ = game.frame());
    assert_eq!(runs.get(), 160);
}

#[test]
fn a_parallel_query_lends_each_row_once_under_its_system_name() {
    fn grow(mut all: Query<&mut A>, meeting: Res<Meeting>) {
        all.par_for_each(|a| {
            meeting.of(3);
            assert_eq!(becalm_ecs::current_system(), Some("grow"));
            a.0 += 1;
        });
    }
    let mut game =
        Game::on(Threads::new(3).eager(), Blueprint::new().init_resource::<Meeting>().add_system(grow));
    for index in 0..1_000 {
        _ = if index % 3 == 0 { game.world.spawn((A(0), B(0))) } else { game.world.spawn((A(0),)) };
    }
    assert!(game.frame().frame().world.iter::<&A>().all(|a| a.0 == 2));
}

#[test]
fn chunks_cover_a_slice_on_their_grain_and_may_nest() {
    fn fill(parallel: Parallel) {
        for len in [0, 1, 7, 8, 9, 1_001] {
            let mut items = vec![0; len];
            parallel.for_each_chunk(&mut items, 8, |first, chunk| {
                assert_eq!(first % 8, 0);
                chunk.iter_mut().zip(first..).for_each(|(item, index)| *item += index);
                parallel.for_each(chunk, |item| *item += 1);
            });
            assert!(items.into_iter().eq(1..=len));
        }
    }
    for threads in [Threads::single(), Threads::new(3), Threads::new(3).eager()] {
        Game::on(threads, Blueprint::new().add_system((fill, fill))).frame().frame();
    }
}

#[test]
fn workers_are_woken_for_heavy_work_and_left_asleep_after_it() {
    fn toil(is_busy: &bool) {
        if *is_busy {
            thread::sleep(Duration::from_micros(500));
        }
    }
    let system = |is_busy: Res<bool>| toil(&is_busy);
    let chunks = |is_busy: Res<bool>, parallel: Parallel| {
        parallel.for_each_range(4, 1, |range| range.for_each(|_| toil(&is_busy)));
    };
    for systems in [(system, system).into_systems(), chunks.into_systems()] {
        let mut game = Game::on(Threads::new(2), Blueprint::new().insert_resource(true).add_system(systems));
        wait_until(|| game.frame().threads.wakes() >= 5);
        game.world.insert_resource(false);
        wait_until(|| {
            let wakes = game.threads.wakes();
            (0..100).all(|_| game.frame().threads.wakes() == wakes)
        });
    }
}

#[test]
fn a_chain_of_heavy_systems_wakes_nobody() {
    let heavy = |_: ResMut<Time>| thread::sleep(Duration::from_micros(300));
    let mut game = Game::on(Threads::new(4), Blueprint::new().add_system((heavy, heavy, heavy)));
    assert!((0..10).all(|_| game.frame().threads.wakes() == 0));
}

#[test]
fn a_spawn_that_waits_for_a_frame_thread_system_hangs_nothing() {
    let order = Arc::new(AtomicUsize::new(0));
    let mut app = Blueprint::new();
    for index in 0..12 {
        let order = order.clone();
        let spawn = move |mut commands: Commands| {
            commands.spawn((A(index),));
            assert_eq!(order.fetch_add(1, SeqCst) % 12, index as usize);
        };
        app.add_system(if index % 3 == 0 { non_send(spawn) } else { spawn.into_systems() });
    }
    let mut game = Game::on(Threads::new(3).eager(), &mut app);
    (0..50).for_each(|_| _ = game.frame());
    assert!(game.world.iter::<(Entity, &A)>().all(|(entity, a)| entity.id() % 12 == a.0));
}

#[test]
fn systems_and_chunks_have_profiler_scopes() {
    fn profiled(parallel: Parallel, meeting: Res<Meeting>) {
        parallel.for_each_range(2, 1, |_| meeting.of(2));
    }
    fn profiled_alone(_: &mut World) {}
    let mut app = Blueprint::new();
    app.init_resource::<Meeting>().add_system((profiled, profiled_alone));

    // Recording allocates, and is on for the whole process.
    let _alone = crate::allocation::COUNTING.lock();
    becalm_profiling::start_recording();
    Game::on(Threads::new(2).eager(), &mut app).frame();
    becalm_profiling::end_frame();
    becalm_profiling::stop_recording();
    let summary = becalm_profiling::Summary::of(&becalm_profiling::last_frames()).unwrap();
    let threads = |name| summary.scope(name).map(|scope| scope.threads.len());
    assert_eq!(["profiled", "profiled chunk", "profiled_alone"].map(threads), [Some(1), Some(2), Some(1)]);
}
