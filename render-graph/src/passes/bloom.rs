//! Makes bright things glow: picks them out at half size, then blurs them down a chain of levels and back up.

use becalm_systems::frame::Frame;

use super::{BLOOM, HDR, LIGHT, draw_screen, size};
use crate::graph::{Declaration, Recorder, Target};
use crate::pipeline::{Recipe, Spec};
use crate::resident::{Bound, Layout, Slot, Uniform};
use crate::{Node, Resident};

const GROUP: Layout = &[Slot::Uniform, Slot::Image, Slot::Image, Slot::Sampler];
/// Each is half the size of the one before. The first is the bright pass's.
const DOWN: [&str; 5] = ["bright", "bloom down 1", "bloom down 2", "bloom down 3", "bloom down 4"];
const UP: [&str; 4] = [BLOOM, "bloom up 1", "bloom up 2", "bloom up 3"];
/// How much of each level comes from the coarser ones.
const SPREAD: f32 = 0.7;

#[derive(Default)]
pub(crate) struct Bright {
    step: Uniform,
}

impl Node for Bright {
    fn name(&self) -> &str {
        "bloom bright"
    }

    fn declare(&self, frame: &Frame, resident: &Resident, node: &mut Declaration) {
        node.need("bloom intensity", frame.post.bloom > 0.0)
            .watch(frame.post.bloom_threshold.to_bits())
            .read(HDR)
            .write(DOWN[0], level(frame, resident, 0));
    }

    fn run(&mut self, frame: &Frame, resident: &mut Resident, recorder: &mut Recorder) {
        let step = self.step.set(&resident.uploader, &[frame.post.bloom_threshold.max(0.0), 0.0, 0.0, 0.0]);
        draw(recorder, resident, &step, &[HDR], DOWN[0]);
    }
}

#[derive(Default)]
pub(crate) struct Blur {
    down: Uniform,
    up: Uniform,
}

impl Node for Blur {
    fn name(&self) -> &str {
        "bloom blur"
    }

    fn declare(&self, frame: &Frame, resident: &Resident, node: &mut Declaration) {
        node.read_needed(DOWN[0]);
        for (index, up) in UP.into_iter().enumerate() {
            node.write(up, level(frame, resident, index))
                .write(DOWN[index + 1], level(frame, resident, index + 1));
        }
    }

    fn run(&mut self, _: &Frame, resident: &mut Resident, recorder: &mut Recorder) {
        let down = self.down.set(&resident.uploader, &[0.0_f32; 4]);
        let up = self.up.set(&resident.uploader, &[0.0, SPREAD, 0.0, 0.0]);
        for index in 0..UP.len() {
            draw(recorder, resident, &down, &[DOWN[index]], DOWN[index + 1]);
        }
        for index in (0..UP.len()).rev() {
            let coarser = UP.get(index + 1).unwrap_or(&DOWN[UP.len()]);
            draw(recorder, resident, &up, &[coarser, DOWN[index]], UP[index]);
        }
    }
}

fn level(frame: &Frame, resident: &Resident, index: usize) -> Target {
    Target::transient(size(frame, resident).map(|side| side.div_ceil(2 << index)), LIGHT)
}

fn draw(
    recorder: &mut Recorder,
    resident: &mut Resident,
    step: &wgpu::Buffer,
    inputs: &[&str],
    output: &str,
) {
    let inputs = inputs.iter().map(|name| Bound::Texture(recorder.view(name)));
    let bound = std::iter::once(Bound::Buffer(step.clone())).chain(inputs).collect();
    draw_screen(recorder, resident, &Recipe::Bloom, (GROUP, bound), output);
}

pub(crate) fn spec() -> Spec {
    Spec::screen("bloom", include_str!("bloom.wgsl"), GROUP, LIGHT)
}
