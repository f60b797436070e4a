//! One step of the render graph, the engine's or a game's.

use becalm_systems::frame::Frame;

use crate::Resident;
use crate::graph::{Declaration, Recorder};

/// One step of the render graph. It says what it depends on, and the graph decides whether it runs.
///
/// ```
/// use becalm_render_graph::graph::{Attachments, Declaration, Recorder};
/// use becalm_render_graph::{Node, Resident, passes};
/// use becalm_systems::frame::Frame;
///
/// /// Turns the picture black while the game has put something in the slot "blackout".
/// struct Blackout;
///
/// impl Node for Blackout {
///     fn name(&self) -> &str {
///         "blackout"
///     }
///
///     fn declare(&self, frame: &Frame, _: &Resident, node: &mut Declaration) {
///         node.need_slot(frame, "blackout").edit(passes::HDR);
///     }
///
///     fn run(&mut self, _: &Frame, _: &mut Resident, recorder: &mut Recorder) {
///         recorder.begin(Attachments::color(passes::HDR));
///     }
/// }
/// ```
pub trait Node {
    /// What the profiler, the graph's picture and error messages call it.
    fn name(&self) -> &str;

    /// Says what it reads, writes and watches in this frame. All that [`run`](Self::run) looks at must be declared.
    fn declare(&self, frame: &Frame, resident: &Resident, node: &mut Declaration);

    /// Draws every output that it declared.
    fn run(&mut self, frame: &Frame, resident: &mut Resident, recorder: &mut Recorder);
}

impl Declaration {
    /// Watches one of [`Frame::slots`], and skips the node while that is missing or empty. It is never run without its
    /// data, not even in an audit.
    pub fn need_slot(&mut self, frame: &Frame, name: &'static str) -> &mut Self {
        let slot = frame.slots.get(name).filter(|slot| !slot.is_empty());
        self.missing = self.missing.or(slot.is_none().then_some(name));
        self.watch(slot.map(|slot| slot.version()))
    }
}
