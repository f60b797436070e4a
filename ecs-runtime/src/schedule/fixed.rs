//! The fixed steps of a frame, and the systems of its phases that run with them.

use anyhow::Result;
use becalm_profiling::now_ns;

use super::config::Escort;
use super::stage::Stage;
use super::system::Frame;
use super::{Schedule, When, clock};
use crate::time::Time;
use crate::world::World;

/// While fixed systems are at work, a resting game lets them fall at most so many game seconds behind.
const LONGEST_REST: f64 = 0.25;

/// What a schedule keeps for its fixed steps.
pub(super) struct Steps {
    /// Whether there is a fixed system that is not passive.
    has_gameplay: bool,
    /// The stage and place of each system that runs before a step, and of those that also run after it.
    before: Vec<(usize, usize)>,
    after: Vec<(usize, usize)>,
    /// The game time of the frame that was booked to give the fixed systems a step.
    pub booked: Option<f64>,
    /// How long this frame's steps took.
    pub ns: i64,
}

impl Steps {
    pub fn new(stages: &[Stage]) -> Self {
        let rules = || stages[When::Fixed.stage()].systems.iter().filter(|system| !system.is_passive);
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for (when, _) in When::REGULAR.into_iter().filter(|(when, _)| matches!(when, When::Frame(_))) {
            for (place, system) in stages[when.stage()].systems.iter().enumerate() {
                let Some(escort) = system.escort else { continue };
                // What a system with the whole world reads cannot be known.
                if rules().any(|rule| {
                    escort == Escort::Around || rule.is_exclusive() || rule.access.depends_on(&system.access)
                }) {
                    before.push((when.stage(), place));
                    after.extend((escort == Escort::Around).then_some((when.stage(), place)));
                }
            }
        }
        Self { has_gameplay: rules().next().is_some(), before, after, booked: None, ns: 0 }
    }
}

impl Schedule {
    /// Whether there is a fixed system that is not passive.
    pub fn has_fixed_gameplay(&self) -> bool {
        self.steps.has_gameplay
    }

    /// For the host: the real seconds that the last frame's fixed steps took, or 0 if all are passive.
    pub fn fixed_seconds(&self) -> f64 {
        self.steps.ns as f64 / 1e9
    }

    /// Runs the steps that have been due for `overdue` real seconds.
    pub(super) fn run_fixed_steps(&mut self, world: &mut World, frame: Frame, overdue: f64) -> Result<()> {
        let started = self.has_fixed_gameplay().then(now_ns);
        if started.is_none() {
            clock(world).skip_steps(u64::from(!self.stages[When::Fixed.stage()].systems.is_empty()));
        }
        let mut outcome = Ok(());
        while clock(world).next_step(overdue) {
            world.begin_event_step();
            outcome = outcome.and(escort(&mut self.stages, &self.steps.before, world, frame));
            outcome = outcome.and(self.run_stage(When::Fixed, world, frame));
            outcome = outcome.and(escort(&mut self.stages, &self.steps.after, world, frame));
        }
        self.steps.ns += started.map_or(0, |started| now_ns() - started);
        outcome
    }

    /// Makes sure that a game which ticks only for its deadlines leaves no step's work undone.
    pub(super) fn book_next_step(&mut self, time: &Time) {
        if !self.has_fixed_gameplay() {
            return;
        }
        // Any other frame may have made a fixed system's condition true, which only a step can find out.
        let was_booked = self.steps.booked.is_some_and(|at| time.elapsed() + time.fixed_step() >= at);
        let mut fixed = self.stages[When::Fixed.stage()].systems.iter();
        let is_wanted = !was_booked || self.is_behind || fixed.any(|system| system.ran && !system.is_passive);
        self.steps.booked = is_wanted.then(|| time.elapsed() + LONGEST_REST.max(time.fixed_step() * 2.0));
        self.steps.booked.inspect(|&at| time.wake_at(at));
    }
}

/// Runs some systems of the phases, whichever fail. Their timings stay those of their own phase.
fn escort(stages: &mut [Stage], systems: &[(usize, usize)], world: &mut World, frame: Frame) -> Result<()> {
    let frame = Frame { is_timed: false, ..frame };
    // SAFETY: the schedule checked the world as the frame began.
    let results =
        systems.iter().map(|&(stage, place)| unsafe { stages[stage].systems[place].run_alone(world, frame) });
    results.fold(Ok(()), Result::and)
}
