//! Turns linear light, its bloom and the overlay into the picture.

use becalm_systems::frame::{self, Frame};

use super::{BLOOM, DISPLAY, HDR, OVERLAY, PICTURE, draw_screen, size};
use crate::graph::{Declaration, Recorder, Target};
use crate::pipeline::{Recipe, Spec};
use crate::resident::{Bound, Layout, Slot, Uniform};
use crate::{Node, Resident};

const GROUP: Layout = &[Slot::Uniform, Slot::Image, Slot::Image, Slot::Image, Slot::Sampler];
const INPUTS: [&str; 3] = [HDR, BLOOM, OVERLAY];

#[derive(Default)]
pub(crate) struct ToneMap {
    grading: Uniform,
}

impl Node for ToneMap {
    fn name(&self) -> &str {
        "tone map"
    }

    fn declare(&self, frame: &Frame, resident: &Resident, node: &mut Declaration) {
        node.watch(frame.post.version())
            .write(PICTURE, Target::transient(size(frame, resident), DISPLAY).kept());
        for input in INPUTS {
            node.read(input);
        }
    }

    fn run(&mut self, frame: &Frame, resident: &mut Resident, recorder: &mut Recorder) {
        let shoulder = match frame.post.tone_map {
            frame::ToneMap::Soft => 0.8,
            frame::ToneMap::Clamp => f32::MAX,
        };
        let grading = [frame.post.exposure, frame.post.bloom.max(0.0), shoulder, 0.0];
        let mut bound = vec![Bound::Buffer(self.grading.set(&resident.uploader, &grading))];
        bound.extend(INPUTS.map(|name| Bound::Texture(recorder.view(name))));
        draw_screen(recorder, resident, &Recipe::ToneMap, (GROUP, bound), PICTURE);
    }
}

pub(crate) fn spec() -> Spec {
    Spec::screen("tone map", include_str!("tone_map.wgsl"), GROUP, DISPLAY)
}
