//! Runs systems on several threads, each as soon as those that it waits for have ended.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, PoisonError};

use anyhow::Result;

use super::stage::Wait;
use super::system::{Frame, System, run_each};
use crate::threads::{Crew, Work};
use crate::world::World;

/// The counters of one stage's graph, made once and reset for each run.
pub(super) struct Graph {
    nodes: Vec<Node>,
    /// One bit for each system that can start and that no thread has claimed.
    ready: Vec<AtomicU32>,
    /// One bit for each system that must run on the frame's thread.
    pinned: Vec<u32>,
}

#[derive(Default)]
struct Node {
    successors: Vec<usize>,
    has_commands: bool,
    /// The systems that it still waits for.
    blockers: AtomicU32,
    has_ended: AtomicBool,
}

fn word_and_bit(index: usize) -> (usize, u32) {
    (index / 32, 1 << (index % 32))
}

impl Graph {
    pub fn new(systems: &[System], waits: &[Vec<Wait>]) -> Self {
        let node = |system: &System| Node { has_commands: system.access.has_commands, ..Node::default() };
        let mut nodes: Vec<_> = systems.iter().map(node).collect();
        let mut pinned = vec![0; systems.len().div_ceil(32)];
        for (index, system) in systems.iter().enumerate() {
            waits[index].iter().for_each(|wait| nodes[wait.on].successors.push(index));
            let (word, bit) = word_and_bit(index);
            pinned[word] |= if system.access.on_frame_thread { bit } else { 0 };
        }
        Self { nodes, ready: pinned.iter().map(|_| AtomicU32::new(0)).collect(), pinned }
    }

    /// Runs `part` of the systems that the graph was made from, and returns the failure that is first in order.
    ///
    /// # Safety
    /// The world is the one that they were built for, nothing else uses it, and `part` is within one stretch.
    #[inline(never)]
    pub unsafe fn run(
        &mut self,
        systems: &mut [System],
        part: Range<usize>,
        helpers: usize,
        world: &World,
        crew: &Crew,
    ) -> Result<()> {
        for index in part.clone() {
            *self.nodes[index].has_ended.get_mut() = false;
            if *self.nodes[index].blockers.get_mut() == 0 {
                let (word, bit) = word_and_bit(index);
                *self.ready[word].get_mut() |= bit;
            }
            // Successors come later, so each count is whole by the time that the loop reaches it.
            let (earlier, later) = self.nodes.split_at_mut(index + 1);
            for successor in earlier[index].successors.iter().take_while(|&&successor| successor < part.end) {
                *later[successor - index - 1].blockers.get_mut() += 1;
            }
        }
        let pass = Pass {
            graph: self,
            systems: systems.as_mut_ptr(),
            unfinished: AtomicUsize::new(part.len()),
            part,
            world,
            crew,
            failure: Mutex::new(None),
        };
        let work = || pass.run_ready(pass.part.end, true) || crew.visit_stalls(Some(&pass));
        crew.share(&pass, helpers, || crew.work_until(|| pass.unfinished.load(SeqCst) == 0, work));
        pass.failure
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .map_or(Ok(()), |(_, error)| Err(error))
    }
}

/// One run of a graph.
struct Pass<'a> {
    graph: &'a Graph,
    systems: *mut System,
    part: Range<usize>,
    world: &'a World,
    crew: &'a Crew,
    unfinished: AtomicUsize,
    failure: Mutex<Option<(usize, anyhow::Error)>>,
}

// SAFETY: a system is claimed by one thread, which is the frame's unless all that it holds is `Send`, and it
// reaches only the parts of the world that the graph keeps other threads from.
unsafe impl Sync for Pass<'_> {}

impl Pass<'_> {
    /// Takes the earliest ready system before `end` that this thread may run. The frame's thread puts first
    /// what only it can do.
    fn claim(&self, end: usize, is_frame_thread: bool) -> Option<usize> {
        let among = |pinned: bool| {
            (self.part.start / 32..end.div_ceil(32)).find_map(|word| {
                let kind = if pinned { self.graph.pinned[word] } else { !self.graph.pinned[word] };
                loop {
                    let offset = (self.graph.ready[word].load(SeqCst) & kind).trailing_zeros() as usize;
                    if offset == 32 || word * 32 + offset >= end {
                        return None;
                    }
                    if self.graph.ready[word].fetch_and(!(1 << offset), SeqCst) & (1 << offset) != 0 {
                        return Some(word * 32 + offset);
                    }
                }
            })
        };
        is_frame_thread.then(|| among(true)).flatten().or_else(|| among(false))
    }

    /// Runs one ready system before `end`, if there is one.
    fn run_ready(&self, end: usize, is_frame_thread: bool) -> bool {
        let Some(index) = self.claim(end, is_frame_thread) else { return false };
        let node = &self.graph.nodes[index];
        let frame = Frame { crew: Some(self.crew), is_timed: true };
        let await_spawners = || self.await_spawners(index, is_frame_thread);
        // SAFETY: the claim is this thread's alone and respects pinning. Every earlier system that conflicts
        // has ended, and every later one waits for this.
        let result = unsafe {
            run_each(
                std::slice::from_mut(&mut *self.systems.add(index)),
                self.world,
                frame,
                Some(&await_spawners),
            )
        };
        if let Err(error) = result
            && let Ok(mut failure) = self.failure.lock()
            && failure.as_ref().is_none_or(|(first, _)| index < *first)
        {
            *failure = Some((index, error));
        }
        node.has_ended.store(true, SeqCst);
        let mut is_news = node.has_commands;
        for &successor in node.successors.iter().take_while(|&&successor| successor < self.part.end) {
            if self.graph.nodes[successor].blockers.fetch_sub(1, SeqCst) == 1 {
                let (word, bit) = word_and_bit(successor);
                self.graph.ready[word].fetch_or(bit, SeqCst);
                is_news = true;
            }
        }
        if self.unfinished.fetch_sub(1, SeqCst) == 1 || is_news {
            self.crew.announce();
        }
        true
    }

    /// Waits until `index` may reserve ids, so that they come out as they would on one thread.
    ///
    /// Meanwhile it runs earlier systems only. The earliest unfinished system therefore never waits, is never
    /// buried under another, and is never short of a thread.
    fn await_spawners(&self, index: usize, is_frame_thread: bool) {
        let earlier = &self.graph.nodes[self.part.start..index];
        let is_turn = || earlier.iter().rev().all(|node| !node.has_commands || node.has_ended.load(SeqCst));
        self.crew.work_until(is_turn, || self.run_ready(index, is_frame_thread));
    }
}

impl Work for Pass<'_> {
    fn help(&self) -> bool {
        let mut helped = false;
        while self.run_ready(self.part.end, false) {
            helped = true;
        }
        helped
    }
}
