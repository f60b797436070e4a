//! What a running node draws with.

use std::ops::{Deref, DerefMut, Range};

use super::textures::Views;
use super::timer::Timer;
use super::{Cost, Plan};

/// Gives one node the textures that it declared, and begins its passes.
///
/// # Panics
/// Every method that takes a name panics if the node did not declare it.
pub struct Recorder<'a> {
    pub(super) encoder: &'a mut wgpu::CommandEncoder,
    pub(super) plan: &'a Plan,
    pub(super) step: usize,
    pub(super) views: &'a [Option<Views>],
    pub(super) timer: Option<&'a mut Timer>,
    pub(super) cost: Cost,
}

/// The names of what a pass draws into. The node's own outputs start cleared to their neutral value.
#[derive(Clone, Copy, Debug, Default)]
pub struct Attachments<'a> {
    /// An output of the node.
    pub color: Option<&'a str>,
    /// A multisampled output to draw into instead, which is resolved into `color` and never stored.
    pub samples: Option<&'a str>,
    /// An output of the node, or an input to test against.
    pub depth: Option<&'a str>,
}

impl<'a> Attachments<'a> {
    /// One colour output and no depth.
    pub fn color(name: &'a str) -> Self {
        Self { color: Some(name), ..Self::default() }
    }
}

impl<'a> Recorder<'a> {
    /// A texture that the node reads, the original of one that it edits, or one that it wrote in an earlier pass.
    pub fn view(&self, name: &str) -> wgpu::TextureView {
        self.views(self.readable(name)).whole.clone()
    }

    /// Whether an input holds nothing but its neutral value, because its writer skipped itself.
    pub fn is_neutral(&self, name: &str) -> bool {
        self.plan.outputs[self.readable(name)].is_neutral
    }

    /// Begins a pass that is timed and counted, and that stores only what will be read.
    pub fn begin(&mut self, attachments: Attachments) -> Pass<'_> {
        let step = &self.plan.steps[self.step];
        let color = attachments.color.map(|name| self.find(step.writes.iter(), name));
        let samples = attachments.samples.map(|name| self.find(step.writes.iter(), name));
        let depth = attachments.depth.map(|name| self.find(step.writes.iter().chain(&step.reads), name));
        self.begin_on(color, samples, depth)
    }

    /// The frame's encoder, for copies and for passes of the node's own making.
    pub fn encoder(&mut self) -> &mut wgpu::CommandEncoder {
        self.encoder
    }

    /// Fills an output with its neutral value.
    pub(super) fn clear(&mut self, output: usize) {
        let is_color = self.plan.outputs[output].target.format.has_color_aspect();
        self.begin_on(is_color.then_some(output), None, (!is_color).then_some(output));
    }

    fn begin_on(&mut self, color: Option<usize>, samples: Option<usize>, depth: Option<usize>) -> Pass<'_> {
        let (plan, step) = (self.plan, &self.plan.steps[self.step]);
        let store = |stored| if stored { wgpu::StoreOp::Store } else { wgpu::StoreOp::Discard };
        let color = color.map(|color| {
            let [r, g, b, a] = plan.outputs[color].target.neutral.map(f64::from);
            wgpu::RenderPassColorAttachment {
                view: &self.views(samples.unwrap_or(color)).attachment,
                depth_slice: None,
                resolve_target: samples.map(|_| &self.views(color).attachment),
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
                    store: store(samples.is_none()),
                },
            }
        });
        let depth = depth.map(|depth| {
            let output = &plan.outputs[depth];
            let cleared = wgpu::LoadOp::Clear(output.target.neutral[0]);
            wgpu::RenderPassDepthStencilAttachment {
                view: &self.views(depth).attachment,
                depth_ops: Some(wgpu::Operations {
                    load: if output.writer == step.node { cleared } else { wgpu::LoadOp::Load },
                    store: store(output.outlives(self.step)),
                }),
                stencil_ops: None,
            }
        });
        let raw = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(&step.name),
            color_attachments: if color.is_some() { std::slice::from_ref(&color) } else { &[] },
            depth_stencil_attachment: depth,
            timestamp_writes: self.timer.as_mut().and_then(|timer| timer.time(step)),
            ..Default::default()
        });
        self.cost.passes += 1;
        Pass { raw, draws: &mut self.cost.draws }
    }

    fn readable(&self, name: &str) -> usize {
        let step = &self.plan.steps[self.step];
        self.find(step.reads.iter().chain(&step.writes), name)
    }

    fn find<'i>(&self, among: impl Iterator<Item = &'i usize>, name: &str) -> usize {
        among.copied().find(|&output| self.plan.outputs[output].name == name).unwrap_or_else(|| {
            panic!(
                "the node `{}` uses `{name}` in a way that it did not declare",
                self.plan.steps[self.step].name
            )
        })
    }

    fn views(&self, output: usize) -> &'a Views {
        self.views[output].as_ref().expect("what a running node reads or writes has a texture")
    }
}

/// A render pass that counts its draws.
pub struct Pass<'a> {
    raw: wgpu::RenderPass<'a>,
    draws: &'a mut u32,
}

impl Pass<'_> {
    /// As [`wgpu::RenderPass::draw`].
    pub fn draw(&mut self, vertices: Range<u32>, instances: Range<u32>) {
        *self.draws += 1;
        self.raw.draw(vertices, instances);
    }

    /// As [`wgpu::RenderPass::draw_indexed`], without the base vertex that WebGL2 lacks.
    pub fn draw_indexed(&mut self, indices: Range<u32>, instances: Range<u32>) {
        *self.draws += 1;
        self.raw.draw_indexed(indices, 0, instances);
    }
}

impl<'a> Deref for Pass<'a> {
    type Target = wgpu::RenderPass<'a>;

    fn deref(&self) -> &Self::Target {
        &self.raw
    }
}

impl DerefMut for Pass<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.raw
    }
}
