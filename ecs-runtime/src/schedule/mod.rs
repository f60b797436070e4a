//! Which systems run when: declared in a blueprint, ordered, and run a frame at a time.

mod blueprint;
mod build;
mod config;
mod explain;
mod fixed;
mod graph;
mod order;
mod stage;
mod system;

use anyhow::Result;
use std::mem::DropGuard;

pub use blueprint::{Blueprint, Setup};
pub use config::{IntoLabel, IntoSystems, Phase, Systems, non_send};
pub use explain::SystemCost;
use fixed::Steps;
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
    steps: Steps,
}

impl Schedule {
    fn new(stages: Vec<Stage>, machines: Vec<Box<dyn Machine>>, world: &World) -> Self {
        Self {
            steps: Steps::new(&stages),
            stages,
            machines,
            identity: world.identity,
            frames: 0,
            times_every_frame: false,
            is_behind: false,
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
        let _helpers_go_home = frame.crew.map(|crew| DropGuard::new(crew, |crew| crew.end_frame()));

        if clock(world).take_stir() {
            world.store.log.stirs.stir_alone();
        }
        let mut outcome = Ok(());
        self.steps.ns = 0;
        if let Some(take_in) = take_in {
            if self.frames > 0 && self.has_fixed_gameplay() {
                outcome = self.run_fixed_steps(world, frame, NEWS_LEAD);
            }
            if take_in(world) || !world.deliveries.is_empty() {
                // The booked step may have come before the news.
                self.steps.booked = None;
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
        let has_slept = world.store.log.stirs.end_frame();
        self.is_behind |=
            world.end_event_frame(has_slept) || world.store.log.comings_and_goings != comings_and_goings;
        let time = clock(world);
        if self.is_behind {
            time.wake_in_real(0.0);
        }
        self.book_next_step(time);
        outcome
    }

    /// Times every system in every frame, for [`Self::costs`]. That adds two reads of the clock to each.
    pub fn time_every_frame(&mut self, on: bool) {
        self.times_every_frame = on;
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

/// The world's clock, which the schedule moves without touching it.
fn clock(world: &mut World) -> &mut Time {
    world.resources.get_mut(None).expect("a world keeps its `Time`")
}
