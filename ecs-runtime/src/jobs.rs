//! Long work outside the frame, whose results come back as events.

use std::collections::VecDeque;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use crossbeam_channel::{Receiver, Sender};

use crate::error::{Error, panic_message};
use crate::system::{Init, MissingResource, Param, Run, current_system};
use crate::world::{Component, World};

/// What a job thread should run. It returns when no job is left.
pub type JobThread = Box<dyn FnOnce() + Send>;

type Job = Box<dyn FnOnce() -> Delivery + Send>;
pub(crate) type Delivery = Box<dyn FnOnce(&mut World) -> Result<()> + Send>;

/// Starts background work. It is a system parameter that conflicts with nothing, and a handle that any thread
/// can keep.
///
/// Jobs run on threads of their own, so a frame never picks one up or waits behind one.
#[derive(Clone)]
pub struct Jobs(Arc<Shared>);

struct Shared {
    sender: Sender<Delivery>,

    /// Jobs whose results have not been delivered.
    pending: AtomicUsize,
    runner: Mutex<Runner>,
}

struct Runner {
    waiting: VecDeque<Job>,
    threads: usize,
    /// `None` until the first job asks the platform.
    most_threads: Option<usize>,
    /// False if no thread could be started.
    start: Arc<dyn Fn(JobThread) -> bool + Send + Sync>,
    waker: Arc<dyn Fn() + Send + Sync>,
}

impl Jobs {
    /// The handle, and the world's end of its channel.
    pub(crate) fn new() -> (Self, Receiver<Delivery>) {
        let (sender, receiver) = crossbeam_channel::unbounded();
        let start =
            Arc::new(|work| std::thread::Builder::new().name("becalm-job".into()).spawn(work).is_ok());
        let runner = Runner {
            waiting: VecDeque::new(),
            threads: 0,
            most_threads: None,
            start,
            waker: Arc::new(|| ()),
        };
        let shared = Shared { sender, pending: AtomicUsize::new(0), runner: Mutex::new(runner) };
        (Self(Arc::new(shared)), receiver)
    }

    /// Starts a job. What it returns arrives as an event of that type, as a later frame begins.
    ///
    /// If it panics, that frame fails with an error that names the system that started it.
    pub fn spawn<E: Component>(&self, job: impl FnOnce() -> E + Send + 'static) {
        let system = current_system().unwrap_or("the host");
        self.enqueue(Box::new(move || {
            let result = catch_unwind(AssertUnwindSafe(job));
            Box::new(move |world| {
                world.jobs.0.pending.fetch_sub(1, Relaxed);
                let message = |payload| format!("in a job that it started: {}", panic_message(payload));
                match result {
                    Ok(event) => world.send(event),
                    Err(payload) => {
                        return Err(Error::Panicked { system, message: message(&*payload) }.into());
                    }
                }
                Ok(())
            })
        }));
    }

    /// A way to send events from any thread or callback.
    pub fn sender<E: Component>(&self) -> EventSender<E> {
        EventSender(self.clone(), PhantomData)
    }

    /// How many jobs have not yet delivered their results.
    pub fn pending(&self) -> usize {
        self.0.pending.load(Relaxed)
    }

    /// For the host: `waker` is called, on any thread, when there is a result to deliver or a stranded job.
    pub fn set_waker(&self, waker: impl Fn() + Send + Sync + 'static) {
        self.runner().waker = Arc::new(waker);
    }

    /// For the host: jobs run on up to `most` threads at once, each begun by `start`.
    ///
    /// The default is a system thread for each core but one, where the platform has them. A page with a pool
    /// passes `rayon::spawn`. With no threads, jobs wait for [`Self::run_stranded`].
    pub fn set_threads(&self, most: usize, start: impl Fn(JobThread) + Send + Sync + 'static) {
        let mut runner = self.runner();
        runner.most_threads = Some(most);
        runner.start = Arc::new(move |work| {
            start(work);
            true
        });
    }

    /// For the host: whether jobs are waiting that no thread will take.
    pub fn has_stranded(&self) -> bool {
        let runner = self.runner();
        runner.threads == 0 && !runner.waiting.is_empty()
    }

    /// For the host, between frames: runs one job that no thread will take. False if there is none.
    pub fn run_stranded(&self) -> bool {
        let job =
            Some(self.runner()).filter(|runner| runner.threads == 0).and_then(|mut r| r.waiting.pop_front());
        job.map(|job| self.run(job)).is_some()
    }

    fn runner(&self) -> MutexGuard<'_, Runner> {
        self.0.runner.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn enqueue(&self, job: Job) {
        self.0.pending.fetch_add(1, Relaxed);
        let mut runner = self.runner();
        runner.waiting.push_back(job);
        let spare_cores = || std::thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).max(1));
        let wants_thread = runner.threads < *runner.most_threads.get_or_insert_with(spare_cores);
        runner.threads += usize::from(wants_thread);
        let (start, jobs) = (runner.start.clone(), self.clone());
        drop(runner);
        if wants_thread && !start(Box::new(move || jobs.work())) {
            self.runner().threads -= 1;
        }
        if self.has_stranded() {
            self.wake();
        }
    }

    fn work(&self) {
        loop {
            let mut runner = self.runner();
            let Some(job) = runner.waiting.pop_front() else {
                runner.threads -= 1;
                return;
            };
            drop(runner);
            self.run(job);
        }
    }

    fn run(&self, job: Job) {
        let delivery = {
            becalm_profiling::scope!("job");
            job()
        };
        self.post(delivery);
    }

    fn post(&self, delivery: Delivery) {
        // Once the world is gone, nobody is left to tell.
        if self.0.sender.send(delivery).is_ok() {
            self.wake();
        }
    }

    fn wake(&self) {
        let waker = self.runner().waker.clone();
        waker();
    }
}

impl World {
    /// Turns what has arrived into events. What arrives meanwhile waits, so a busy sender cannot hold a frame.
    #[inline(never)]
    pub(crate) fn deliver_jobs(&mut self) -> Result<()> {
        let mut outcome = Ok(());
        for _ in 0..self.deliveries.len() {
            let Ok(delivery) = self.deliveries.try_recv() else { break };
            outcome = outcome.and(delivery(self));
        }
        outcome
    }
}

/// Sends events into a world from any thread, and wakes it. They arrive as a frame begins.
pub struct EventSender<E>(Jobs, PhantomData<fn(E)>);

impl<E: Component> EventSender<E> {
    /// Never waits for the frame.
    pub fn send(&self, event: E) {
        self.0.post(Box::new(move |world| {
            world.send(event);
            Ok(())
        }));
    }
}

impl<E> Clone for EventSender<E> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

// SAFETY: it reaches only the job queue, which is shared safely.
unsafe impl Param for Jobs {
    type State = ();
    type Item<'w> = Jobs;

    fn init(_: &mut Init) {}

    unsafe fn fetch<'w>(_: &'w mut (), run: &'w Run) -> Result<Jobs, MissingResource> {
        Ok(run.world.jobs.clone())
    }
}
