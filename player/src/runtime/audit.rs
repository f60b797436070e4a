//! Proof that skipping is invisible: every picture against one drawn from scratch.

use std::collections::VecDeque;

use anyhow::Result;
use becalm_render_graph::{Gpu, Picture, Readback, Renderer};
use becalm_systems::frame::Frame;

/// The first frame whose picture was not the one that a run with every skip turned off would show.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error(
    "the audit found frame {frame} different from one drawn with every skip off: {}. If a game's own node \
     changed, call `Redraw::request_draw`; anything else is a bug in Becalm",
    self.difference()
)]
pub struct AuditError {
    /// Counted from 1.
    pub frame: u64,
    /// What the player saw.
    pub shown: Picture,
    /// What they should have seen.
    pub expected: Picture,
}

impl AuditError {
    fn difference(&self) -> String {
        let [width, height] = self.shown.size;
        if self.shown.size != self.expected.size {
            return format!(
                "it is {width}x{height}, not {}x{}",
                self.expected.size[0], self.expected.size[1]
            );
        }
        let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let differing = places.filter(|&(x, y)| self.shown.pixel(x, y) != self.expected.pixel(x, y));
        let (x, y) = differing.clone().next().unwrap_or_default();
        let (shown, expected) = (self.shown.pixel(x, y), self.expected.pixel(x, y));
        format!(
            "{} pixels differ, first at ({x}, {y}), which is {shown:?} and not {expected:?}",
            differing.count()
        )
    }
}

impl std::fmt::Debug for AuditError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{self}")
    }
}

/// A second renderer, and the pairs of pictures that are on their way back from the GPU.
pub(super) struct Audit {
    renderer: Renderer,
    checks: VecDeque<(u64, [Readback; 2])>,
}

impl Audit {
    /// How often to let the renderer prepare before a frame is passed over. In a page, a shader is not ready
    /// until the browser has had its turn, however often one asks.
    const PATIENCE: u32 = 256;

    pub fn new(mut renderer: Renderer) -> Self {
        renderer.set_skipping(false);
        Self { renderer, checks: VecDeque::new() }
    }

    /// Draws `fresh`, and starts to compare it with the picture that `shown` keeps.
    pub fn check(&mut self, gpu: &Gpu, number: u64, fresh: &Frame, shown: &Renderer) -> Result<()> {
        if (0..Self::PATIENCE).any(|_| !self.renderer.prepare(fresh)) {
            self.renderer.render(fresh);
            self.checks.push_back((number, [shown.read_picture()?, self.renderer.read_picture()?]));
            gpu.wait();
        }
        Ok(())
    }

    /// Compares the pairs that have arrived, and counts them. On the desktop that is all of them.
    #[inline(never)]
    pub fn collect(&mut self) -> Result<u64> {
        let mut compared = 0;
        while let Some(&(frame, [ref shown, ref expected])) = self.checks.front() {
            let (Some(expected), Some(shown)) = (expected.poll(), shown.poll()) else { break };
            self.checks.pop_front();
            let (shown, expected) = (shown?, expected?);
            if shown != expected {
                return Err(AuditError { frame, shown, expected }.into());
            }
            compared += 1;
        }
        Ok(compared)
    }

    pub fn is_waiting(&self) -> bool {
        !self.checks.is_empty()
    }
}
