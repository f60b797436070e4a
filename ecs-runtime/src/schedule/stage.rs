//! The systems of one phase or group, and how to get through them.

use std::ops::Range;

use anyhow::Result;

use super::graph::Graph;
use super::system::{Frame, System, run_each};
use crate::threads::WAKE_PAYS_NS;
use crate::world::{Type, World};

/// What handing one system through the graph costs, against calling it inline.
const DISPATCH_NS: f32 = 250.0;
/// Cheaper systems run inline at either end of a stretch.
const CHEAP_NS: f32 = 2_000.0;

/// Why one system waits for an earlier one.
#[derive(Clone, Copy)]
pub(super) enum Reason {
    Ordered,
    ReadAfterWrite(Type),
    WriteAfterRead(Type),
    WriteAfterWrite(Type),
}

/// An edge of the dependency graph.
#[derive(Clone, Copy)]
pub(super) struct Wait {
    /// The earlier system's place in the stage.
    pub on: usize,
    pub reason: Reason,
}

/// Systems that share the world, followed by their commands and then an exclusive system or the stage's end.
pub(super) struct Stretch {
    pub systems: Range<usize>,
    with_commands: Vec<usize>,
    /// The part that runs as a graph on several threads. What is around it runs inline.
    shared: Range<usize>,
    /// How many helpers that part has use for.
    helpers: usize,
}

pub(super) struct Stage {
    pub title: String,
    /// In the total order.
    pub systems: Vec<System>,
    /// For each system, those of its stretch that it waits for directly.
    pub waits: Vec<Vec<Wait>>,
    pub stretches: Vec<Stretch>,
    graph: Graph,
    /// Scratch for planning.
    finish_ns: Vec<f32>,
    /// The latest timings hint that threads would pay, so more are wanted soon.
    is_in_doubt: bool,
}

impl Stage {
    pub fn new(title: String, systems: Vec<System>, waits: Vec<Vec<Wait>>) -> Self {
        let mut start = 0;
        let ends = (0..systems.len()).filter(|&index| systems[index].is_exclusive()).chain([systems.len()]);
        let stretches = ends.map(|end| {
            let range = std::mem::replace(&mut start, end + 1)..end;
            let with_commands = range.clone().filter(|&index| systems[index].access.has_commands).collect();
            Stretch { systems: range, with_commands, shared: end..end, helpers: 0 }
        });
        let (stretches, graph) = (stretches.collect(), Graph::new(&systems, &waits));
        Self {
            title,
            finish_ns: vec![0.0; systems.len()],
            systems,
            waits,
            stretches,
            graph,
            is_in_doubt: false,
        }
    }

    /// Runs every system, whichever fail, and returns the failure that is first in order.
    ///
    /// # Safety
    /// The world is the one that the systems were built for.
    pub unsafe fn run(&mut self, world: &mut World, mut frame: Frame) -> Result<()> {
        if self.systems.is_empty() {
            return Ok(());
        }
        frame.is_timed |= self.is_in_doubt;
        let mut outcome = Ok(());
        let mut note = |result: Result<()>| {
            if result.is_err() && outcome.is_ok() {
                outcome = result;
            }
        };
        for stretch in &self.stretches {
            let Range { start, end } = stretch.systems;
            let shared = match frame.crew {
                Some(crew) if crew.is_eager => start..end,
                Some(_) => stretch.shared.clone(),
                None => end..end,
            };
            // SAFETY: the caller's promise. This is the world's own thread, and nothing else is running.
            unsafe {
                note(run_each(&mut self.systems[start..shared.start], world, frame, None));
                if let Some(crew) = frame.crew.filter(|_| !shared.is_empty()) {
                    note(self.graph.run(&mut self.systems, shared.clone(), stretch.helpers, world, crew));
                }
                note(run_each(&mut self.systems[shared.end..end], world, frame, None));
            }
            stretch.with_commands.iter().for_each(|&index| note(self.systems[index].apply(world)));
            if let Some(exclusive) = self.systems.get_mut(end) {
                // SAFETY: the caller's promise.
                note(unsafe { exclusive.run_alone(world, frame) });
            }
        }
        if let Some(crew) = frame.crew.filter(|_| frame.is_timed) {
            self.plan(crew.threads);
        }
        outcome
    }

    /// Decides from the timings which part of each stretch is worth threads.
    #[inline(never)]
    fn plan(&mut self, threads: usize) {
        self.is_in_doubt = false;
        for index in 0..self.stretches.len() {
            let all = self.stretches[index].systems.clone();
            let steady = self.part_that_pays(all.clone(), threads, System::steady_ns);
            // Sharing is timed too, so that it stops as soon as the work does.
            let latest = self.part_that_pays(all.clone(), threads, |system| system.timings[0].unwrap_or(0.0));
            self.is_in_doubt |= latest.is_some() || steady.is_some();
            let stretch = &mut self.stretches[index];
            (stretch.shared, stretch.helpers) = steady.unwrap_or((all.end..all.end, 0));
        }
    }

    /// The part of a stretch to run as a graph, and how many helpers would pay for themselves.
    fn part_that_pays(
        &mut self,
        all: Range<usize>,
        threads: usize,
        cost: fn(&System) -> f32,
    ) -> Option<(Range<usize>, usize)> {
        let is_dear = |&index: &usize| cost(&self.systems[index]) >= CHEAP_NS;
        let part = all.clone().find(is_dear)?..all.clone().rfind(is_dear)? + 1;
        let total: f32 = self.systems[part.clone()].iter().map(cost).sum();
        let mut finish_ns = std::mem::take(&mut self.finish_ns);
        let longest_path = self.finish_times(part.clone(), cost, &mut finish_ns);
        self.finish_ns = finish_ns;
        let saving = total - longest_path.max(total / threads as f32);
        let helpers = (part.len() - 1).min((saving / (WAKE_PAYS_NS / 4.0)) as usize);
        (saving > WAKE_PAYS_NS / 2.0 + DISPATCH_NS * part.len() as f32).then_some((part, helpers))
    }

    /// Fills in when each system of `part` would end on unlimited threads, and returns the latest.
    pub fn finish_times(&self, part: Range<usize>, cost: fn(&System) -> f32, finish_ns: &mut [f32]) -> f32 {
        let mut latest = 0.0f32;
        for index in part.clone() {
            let waits = self.waits[index].iter().filter(|wait| part.contains(&wait.on));
            finish_ns[index] =
                waits.map(|wait| finish_ns[wait.on]).fold(0.0, f32::max) + cost(&self.systems[index]);
            latest = latest.max(finish_ns[index]);
        }
        latest
    }
}
