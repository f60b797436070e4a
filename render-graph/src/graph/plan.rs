//! What the graph decided for one frame.

use std::fmt;
use std::sync::Arc;

use super::Target;
use crate::Stage;

/// The nodes in order, each with its verdict, and the textures between them.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// Every writer comes before its readers.
    pub steps: Vec<Step>,
    /// What the steps' `reads` and `writes` index.
    pub outputs: Vec<Output>,
    /// The output that is presented.
    pub shown: usize,
}

/// One node's part in a frame.
#[derive(Clone, Debug)]
pub struct Step {
    /// Its place among the declarations.
    pub node: usize,
    /// Its name.
    pub name: Arc<str>,
    /// What it counts towards.
    pub stage: Stage,
    /// Whether it runs, or why not.
    pub verdict: Verdict,
    /// What it reads, the originals of its edits included.
    pub reads: Vec<usize>,
    /// What it writes.
    pub writes: Vec<usize>,
    /// What it took, once the plan has been executed.
    pub cost: Cost,
}

/// Whether a node runs, or why it skips itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It draws.
    Run,
    /// The named input is empty, so it yields its neutral value.
    Empty(&'static str),
    /// Nothing that runs reads it.
    Unread,
    /// Its inputs are as they were, and its output is kept.
    Unchanged,
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Run => write!(out, "runs"),
            Self::Empty(input) => write!(out, "skipped: no {input}"),
            Self::Unread => write!(out, "skipped: nothing reads it"),
            Self::Unchanged => write!(out, "skipped: unchanged and kept"),
        }
    }
}

/// What a node took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// Render passes begun, a clear to the neutral value included.
    pub passes: u32,
    /// Draw calls.
    pub draws: u32,
    /// Time spent recording.
    pub cpu_ns: i64,
}

/// One texture as one node leaves it.
#[derive(Clone, Debug)]
pub struct Output {
    /// What nodes ask for it by.
    pub name: &'static str,
    /// How many edits lie between it and the first texture of that name.
    pub edition: u32,
    /// What it is.
    pub target: Target,
    /// Its writer's place among the declarations.
    pub writer: usize,
    /// Equal stamps mean equal texels.
    pub stamp: u64,
    /// Whether its writer is empty, so that it holds its neutral value.
    pub is_neutral: bool,
    /// Whether it must be cleared to that value in this frame.
    pub needs_clear: bool,
    /// The last step that runs and reads it.
    pub last_read: Option<usize>,
}

impl Output {
    /// Whether its texels must still be there after `step`. If not, the GPU need never write them to memory.
    pub fn outlives(&self, step: usize) -> bool {
        self.target.is_kept || self.is_neutral || self.last_read.is_some_and(|last| last > step)
    }
}

impl Plan {
    /// The step of the node with this name, if it is in the graph.
    pub fn step(&self, node: &str) -> Option<&Step> {
        self.steps.iter().find(|step| &*step.name == node)
    }

    /// The verdict on the node with this name, if it is in the graph.
    pub fn verdict(&self, node: &str) -> Option<Verdict> {
        self.step(node).map(|step| step.verdict)
    }

    /// Whether the output with this name outlives its first writer.
    pub fn stores(&self, name: &str) -> bool {
        self.outputs.iter().any(|output| output.name == name && output.outlives(self.step_writing(output)))
    }

    pub(super) fn step_writing(&self, output: &Output) -> usize {
        self.steps.iter().position(|step| step.node == output.writer).expect("every writer has a step")
    }
}
