//! One load's tasks, shared among the job threads.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use becalm_ecs::prelude::Jobs;

/// The most tasks that wait for a thread at once. Each holds a copy of its input.
const WAITING: usize = 16;

/// The event of a job that lent a hand.
struct Helped;

/// Runs `tasks` here and on any job threads that are free, and returns their results in order.
///
/// It waits only for tasks that another thread has begun, so it ends even with no other thread.
pub fn spread<R, T>(jobs: Option<&Jobs>, tasks: impl ExactSizeIterator<Item = T>) -> Vec<R>
where
    R: Send + 'static,
    T: FnOnce() -> R + Send + 'static,
{
    let count = tasks.len();
    let Some(jobs) = jobs.filter(|_| count > 1) else { return tasks.map(|task| task()).collect() };
    let ((offers, waiting), (done, results)) =
        (crossbeam_channel::bounded(WAITING), crossbeam_channel::unbounded());
    // A panic belongs to the load, not to the job that helped it.
    let run = move |(index, task): (usize, T)| drop(done.send((index, catch_unwind(AssertUnwindSafe(task)))));
    for offer in tasks.enumerate() {
        if let Err(refused) = offers.try_send(offer) {
            run(refused.into_inner());
            continue;
        }
        let (waiting, run) = (waiting.clone(), run.clone());
        jobs.spawn(move || {
            waiting.try_iter().for_each(run);
            Helped
        });
    }
    waiting.try_iter().for_each(run);
    let mut ordered: Vec<_> = (0..count).map(|_| None).collect();
    for (index, result) in results.iter().take(count) {
        ordered[index] = Some(result.unwrap_or_else(|panic| resume_unwind(panic)));
    }
    ordered.into_iter().flatten().collect()
}
