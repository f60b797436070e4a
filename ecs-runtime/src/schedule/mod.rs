//! Which systems run when: declared in a blueprint, ordered, and run a frame at a time.

mod blueprint;
mod build;
mod config;
mod explain;
mod graph;
mod order;
mod stage;
mod system;

use anyhow::Result;
use becalm_profiling::now_ns;
pub use blueprint::{Blueprint, Setup};
pub use config::{IntoLabel, IntoSystems, Phase, Systems, non_send};
pub use explain::SystemCost;
use stage::Stage;
use system::Frame;

use crate::error::Error;
use crate::state::Machine;
use crate::threads::Threads;
use crate::time::Time;
use crate::world::World;

/// Systems are timed in the first few frames, and then in one of so many.
const FRAMES_A_TIMING: u64 = 32;
/// The most changes of one state at one point in a frame.
const MOST_TRANSITIONS: usize = 64;
/// While fixed systems are at work, a resting game lets them fall at most so many game seconds behind.
const LONGEST_FIXED_REST: f64 = 0.25;
/// Real seconds before its frame that news which ends a rest counts from, as it would at the display's rate.
const NEWS_LEAD: f64 = 1.0 / 60.0;

/// The group of systems that one belongs to.
#[derive(Clone, Copy, PartialEq)]
enum When {
    Startup,
    Frame(Phase),
    Fixed,
    /// The numbered group of enter or exit systems.
    Transition(usize),
}

impl When {
    /// The stages that every schedule has, in the order that they run. Transitions follow them in its list.
    const REGULAR: [(Self, &str); 5] = [
        (Self::Startup, "start-up"),
        (Self::Frame(Phase::Input), "the input phase"),
        (Self::Fixed, "the fixed-step group"),
        (Self::Frame(Phase::Gameplay), "the gameplay phase"),
        (Self::Frame(Phase::Picture), "the picture phase"),
    ];

    fn stage(self) -> usize {
        match self {
            Self::Transition(group) => Self::REGULAR.len() + group,
            _ => Self::REGULAR.iter().position(|(when, _)| *when == self).expect("the rest are all listed"),
        }
    }

    fn can_precede(self, other: Self) -> bool {
        let is_transition = |when| matches!(when, Self::Transition(_));
        self == other || self == Self::Startup || self.stage() < other.stage() && !is_transition(other)
    }
}

/// A world's systems, in order and with their dependencies. [`Blueprint::build`] makes one.
pub struct Schedule {
    stages: Vec<Stage>,
    machines: Vec<Box<dyn Machine>>,
    /// That of its world.
    identity: u64,
    frames: u64,
    times_every_frame: bool,
    /// Since the gameplay phase began, something has happened that its systems have yet to see.
    is_behind: bool,
    /// The game time of the frame that was booked to give the fixed systems a step.
    booked_step: Option<f64>,
    fixed_ns: i64,
}

impl Schedule {
    fn new(stages: Vec<Stage>, machines: Vec<Box<dyn Machine>>, world: &World) -> Self {
        Self {
            stages,
            machines,
            identity: world.identity,
            frames: 0,
            times_every_frame: false,
            is_behind: false,
            booked_step: None,
            fixed_ns: 0,
        }
    }

    /// Runs one frame, after the host has called [`Time::advance`].
    ///
    /// A system that fails or panics does not stop the others. The error is that of the first, and names it.
    ///
    /// # Panics
    /// If the world is not the one that was built with this schedule.
    pub fn run(&mut self, world: &mut World, threads: &Threads) -> Result<()> {
        self.run_frame(world, threads, None)
    }

    /// As [`run`](Self::run), for a frame that follows a rest, so that what has only just happened does not reach
    /// the fixed steps of the past.
    ///
    /// All but the last 1/60 s of them run first. Then `take_in` gives the world the host's news, and says whether
    /// there was any. Finished jobs, the input phase and the other steps follow.
    pub fn run_after_rest(
        &mut self,
        world: &mut World,
        threads: &Threads,
        take_in: &mut dyn FnMut(&mut World) -> bool,
    ) -> Result<()> {
        self.run_frame(world, threads, Some(take_in))
    }

    fn run_frame(
        &mut self,
        world: &mut World,
        threads: &Threads,
        take_in: Option<&mut dyn FnMut(&mut World) -> bool>,
    ) -> Result<()> {
        assert!(world.identity == self.identity, "a schedule runs only on the world that was built with it");
        let is_timed =
            self.times_every_frame || self.frames < 3 || self.frames.is_multiple_of(FRAMES_A_TIMING);
        let frame = Frame { crew: threads.0.as_deref(), is_timed };
        let _dismiss = Dismiss(frame);

        let mut outcome = Ok(());
        self.fixed_ns = 0;
        if let Some(take_in) = take_in {
            if self.frames > 0 && self.has_fixed_gameplay() {
                outcome = self.run_fixed_steps(world, frame, NEWS_LEAD);
            }
            if take_in(world) || !world.deliveries.is_empty() {
                // The booked step may have come before the news.
                self.booked_step = None;
            }
        }
        outcome = outcome.and(world.deliver_jobs());
        if self.frames == 0 {
            outcome = outcome.and(self.run_stage(When::Startup, world, frame));
        }
        self.frames += 1;
        outcome = outcome.and(self.run_stage(When::Frame(Phase::Input), world, frame));
        outcome = outcome.and(self.run_fixed_steps(world, frame, 0.0));
        self.is_behind = false;
        let comings_and_goings = world.store.log.comings_and_goings;
        outcome = outcome.and(self.run_stage(When::Frame(Phase::Gameplay), world, frame));
        outcome = outcome.and(self.run_stage(When::Frame(Phase::Picture), world, frame));
        self.is_behind |= world.end_event_frame() || world.store.log.comings_and_goings != comings_and_goings;
        self.book_next_frame(world);
        outcome
    }

    /// Makes sure that a game which ticks only for its deadlines leaves nothing half done.
    fn book_next_frame(&mut self, world: &World) {
        let mut fixed = self.stages[When::Fixed.stage()].systems.iter().filter(|system| !system.is_passive);
        if self.is_behind {
            world.resource::<Time>().wake_in_real(0.0);
        }
        if fixed.clone().next().is_none() {
            return;
        }
        // Any other frame may have made a fixed system's condition true, which only a step can find out.
        let time = world.resource::<Time>();
        let was_booked = self.booked_step.is_some_and(|at| time.elapsed() + time.fixed_step() >= at);
        let is_wanted = !was_booked || self.is_behind || fixed.any(|system| system.ran);
        self.booked_step =
            is_wanted.then(|| time.elapsed() + LONGEST_FIXED_REST.max(time.fixed_step() * 2.0));
        self.booked_step.inspect(|&at| time.wake_at(at));
    }

    /// Times every system in every frame, for [`Self::costs`]. That adds two reads of the clock to each.
    pub fn time_every_frame(&mut self, on: bool) {
        self.times_every_frame = on;
    }

    /// Whether there is a fixed system that is not passive.
    pub fn has_fixed_gameplay(&self) -> bool {
        self.stages[When::Fixed.stage()].systems.iter().any(|system| !system.is_passive)
    }

    /// For the host: the real seconds that the last frame's fixed steps took, or 0 if all are passive.
    pub fn fixed_seconds(&self) -> f64 {
        self.fixed_ns as f64 / 1e9
    }

    /// Runs the steps that have been due for `overdue` real seconds.
    fn run_fixed_steps(&mut self, world: &mut World, frame: Frame, overdue: f64) -> Result<()> {
        fn time(world: &mut World) -> &mut Time {
            world.resources.get_mut(None).expect("a world keeps its `Time`")
        }
        let started = self.has_fixed_gameplay().then(now_ns);
        if started.is_none() {
            time(world).skip_steps(u64::from(!self.stages[When::Fixed.stage()].systems.is_empty()));
        }
        let mut outcome = Ok(());
        while time(world).next_step(overdue) {
            world.begin_event_step();
            outcome = outcome.and(self.run_stage(When::Fixed, world, frame));
        }
        self.fixed_ns += started.map_or(0, |started| now_ns() - started);
        outcome
    }

    /// Runs a stage, and then the changes of state that are waiting.
    fn run_stage(&mut self, when: When, world: &mut World, frame: Frame) -> Result<()> {
        // SAFETY: `run` checked the world, and no system can replace it unnoticed.
        let mut outcome = unsafe { self.stages[when.stage()].run(world, frame) };
        for round in 0.. {
            let mut run_group = |world: &mut World, group| {
                // SAFETY: as above.
                let result = unsafe { self.stages[When::Transition(group).stage()].run(world, frame) };
                outcome = std::mem::replace(&mut outcome, Ok(())).and(result);
            };
            let stepped = self.machines.iter_mut().filter_map(|m| m.step(world, &mut run_group).then_some(m));
            match stepped.last() {
                None => break,
                Some(machine) if round == MOST_TRANSITIONS => {
                    return outcome.and(Err(Error::RestlessState(machine.state_type().name()).into()));
                }
                Some(_) => self.is_behind = true,
            }
        }
        outcome
    }
}

/// Sends a frame's helpers home however it ends.
struct Dismiss<'a>(Frame<'a>);

impl Drop for Dismiss<'_> {
    fn drop(&mut self) {
        self.0.crew.inspect(|crew| crew.end_frame());
    }
}
