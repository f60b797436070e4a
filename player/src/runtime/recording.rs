//! Turns puffin on and off as the options say, and gives it the GPU's passes.

use std::collections::BTreeMap;
use std::sync::Arc;

use becalm_profiling::ScopeName;
use becalm_render_graph::GpuTimes;

use super::graphics::Graphics;
use super::meter::Meter;
use crate::Options;

#[derive(Default)]
pub(super) struct Recording {
    is_on: bool,
    passes: BTreeMap<Arc<str>, ScopeName>,
}

impl Recording {
    #[inline(never)]
    pub fn follow(&mut self, options: &Options) {
        match (self.is_on, options.is_recorded()) {
            (false, true) => becalm_profiling::start_recording(),
            (true, false) => becalm_profiling::stop_recording(),
            _ => return,
        }
        self.is_on.toggle();
    }

    /// Collects the GPU's times, which come a frame or two late.
    pub fn take_gpu_times(&mut self, graphics: &mut Graphics, meter: &mut Meter) {
        while let Some(times) = graphics.renderer.take_gpu_times() {
            meter.add_gpu_times(&times);
            if self.is_on {
                self.record_passes(&times);
            }
        }
    }

    /// Closes puffin's frame.
    pub fn end_frame(&self) {
        if self.is_on {
            becalm_profiling::end_frame();
        }
    }

    #[inline(never)]
    fn record_passes(&mut self, times: &GpuTimes) {
        for span in &times.spans {
            // Apart from the scope in which the same node is encoded, so that a summary keeps the two apart.
            self.passes
                .entry(span.node.clone())
                .or_insert_with(|| ScopeName::new(format!("GPU {}", span.node)));
        }
        // The GPU's clock has an origin of its own. No pass began before its picture was submitted.
        let shift = times.submitted_ns - times.spans.iter().map(|span| span.begin_ns).min().unwrap_or(0);
        let spans = times.spans.iter();
        let spans = spans.map(|span| (&self.passes[&span.node], span.begin_ns + shift..span.end_ns + shift));
        becalm_profiling::record_track("GPU", spans);
    }
}
