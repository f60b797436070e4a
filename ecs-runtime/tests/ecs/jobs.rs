use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use becalm_ecs::prelude::*;

use crate::game::*;

/// A game that logs the events `A`, and how often it has been woken.
fn listening(threads: Threads) -> (Game, Arc<AtomicUsize>) {
    let read = |mut events: EventReader<A>, mut log: ResMut<Log<A>>| log.0.extend(events.read());
    let mut app = Blueprint::new();
    let game =
        Game::on(threads, app.init_resource::<Log<A>>().add_system((read.in_phase(Phase::Input), || ())));
    let wakes = Arc::new(AtomicUsize::new(0));
    let counter = wakes.clone();
    game.world.jobs().set_waker(move || _ = counter.fetch_add(1, SeqCst));
    (game, wakes)
}

#[test]
fn frames_go_on_while_a_job_runs_and_its_end_wakes_the_game() -> Result<()> {
    let (mut game, wakes) = listening(Threads::single());
    let (release, released) = crossbeam_channel::bounded(0);
    game.world.run(|jobs: Jobs| {
        let released = released.clone();
        jobs.spawn(move || A(released.recv().unwrap()));
    })?;
    assert_eq!((game.frame().frame().take::<A>(), game.world.jobs().pending()), (vec![], 1));
    release.send(7)?;
    wait_until(|| wakes.load(SeqCst) == 1);
    assert_eq!((game.frame().frame().take::<A>(), game.world.jobs().pending()), (vec![A(7)], 0));
    Ok(())
}

#[test]
fn a_frame_never_waits_for_a_pool_that_jobs_have_filled() {
    let workers = rayon::current_num_threads();
    let (mut game, wakes) = listening(Threads::global(workers + 1).eager());
    game.world.jobs().set_threads(workers, rayon::spawn);
    let (release, released) = crossbeam_channel::unbounded::<()>();
    let begun = Arc::new(AtomicUsize::new(0));
    for _ in 0..workers + 2 {
        let (released, begun) = (released.clone(), begun.clone());
        game.world.jobs().spawn(move || {
            begun.fetch_add(1, SeqCst);
            A(released.iter().count() as u32)
        });
    }
    wait_until(|| begun.load(SeqCst) == workers);
    (0..20).for_each(|_| _ = game.frame());
    assert_eq!((game.threads.wakes(), begun.load(SeqCst)), (20, workers));
    drop(release);
    wait_until(|| wakes.load(SeqCst) == workers + 2);
    assert_eq!(game.frame().take::<A>().len(), workers + 2);
}

#[test]
fn with_no_threads_the_host_runs_jobs_between_frames() {
    let (mut game, wakes) = listening(Threads::single());
    let jobs = game.world.jobs().clone();
    jobs.set_threads(0, |_| unreachable!());
    jobs.spawn(|| A(1));
    assert_eq!((game.frame().take::<A>(), jobs.has_stranded(), wakes.load(SeqCst)), (vec![], true, 1));
    assert_eq!((jobs.run_stranded(), jobs.run_stranded(), wakes.load(SeqCst)), (true, false, 2));
    assert_eq!(game.frame().take::<A>(), [A(1)]);
}

#[test]
fn any_thread_can_hold_a_sender() {
    let (mut game, wakes) = listening(Threads::single());
    let sender = game.world.jobs().sender();
    std::thread::spawn(move || (0..3).for_each(|value| sender.send(A(value)))).join().unwrap();
    assert_eq!((game.frame().take::<A>(), wakes.load(SeqCst)), (vec![A(0), A(1), A(2)], 3));
}

#[test]
fn a_job_that_panics_names_the_system_that_started_it() -> Result<()> {
    fn generate(jobs: Jobs) {
        jobs.spawn::<A>(|| panic!("no level"));
    }
    let (mut game, wakes) = listening(Threads::single());
    game.world.run(generate)?;
    wait_until(|| wakes.load(SeqCst) == 1);
    assert_mentions(game.try_step(STEP).unwrap_err(), &["`generate`", "job", "no level"]);
    assert_eq!(game.frame().world.jobs().pending(), 0);
    Ok(())
}
