//! Gizmo lines, hidden by the scene but not tone-mapped with it.
//!
//! WebGL2 cannot sample multisampled depth. So they are drawn against it into a layer of their own, which the tone
//! map lays on top.

use becalm_systems::frame::{Eye, Frame, LineVertex};
use glam::{Mat4, Vec3};

use super::{Antialiased, LIGHT, OVERLAY, SCENE_DEPTH, is_orthographic, samples, size};
use crate::graph::{Declaration, Recorder, Target};
use crate::pipeline::{Recipe, Spec};
use crate::resident::{Bound, Layout, Slot, Stream, Uniform};
use crate::{Node, Resident, Stage};

const GROUP: Layout = &[Slot::Uniform];
const COLOR: Antialiased = Antialiased { resolved: OVERLAY, samples: "overlay samples" };
/// The share of their distance by which lines come forward, so that one which lies on a surface shows.
const LIFT: f32 = 0.01;

const VERTICES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<LineVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x4],
};

#[derive(Default)]
pub(crate) struct Overlay {
    eye: Uniform,
    vertices: Stream,
}

impl Node for Overlay {
    fn name(&self) -> &str {
        "overlay"
    }

    fn declare(&self, frame: &Frame, resident: &Resident, node: &mut Declaration) {
        node.stage(Stage::Overlay)
            .need("lines", !frame.lines.is_empty())
            .watch((frame.lines.version(), frame.camera.eye.version()))
            .read(SCENE_DEPTH);
        COLOR.declare(frame, node, Target::transient(size(frame, resident), LIGHT));
    }

    fn run(&mut self, frame: &Frame, resident: &mut Resident, recorder: &mut Recorder) {
        let Some(pipeline) = resident.pipeline(&Recipe::Overlay { samples: samples(frame) }) else { return };
        let eye = self.eye.set(&resident.uploader, &lifted(&frame.camera.eye));
        let vertices = self.vertices.follow(&resident.uploader, frame.lines.version(), &frame.lines);

        let mut pass = recorder.begin(COLOR.attachments(frame));
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &resident.bindings.group(GROUP, vec![Bound::Buffer(eye)]), &[]);
        pass.set_vertex_buffer(0, vertices.slice(..));
        pass.draw(0..frame.lines.len() as u32, 0..1);
    }
}

/// From the world to clip space, a little nearer along each line of sight.
fn lifted(eye: &Eye) -> Mat4 {
    let lift = if is_orthographic(eye) {
        Mat4::from_translation(Vec3::Z * 2.0 * LIFT / eye.clip_from_view.y_axis.y)
    } else {
        Mat4::from_scale(Vec3::splat(1.0 - LIFT))
    };
    eye.clip_from_view * lift * eye.view_from_world
}

pub(crate) fn spec(samples: u32) -> Spec {
    Spec {
        label: "overlay",
        wgsl: include_str!("overlay.wgsl").to_owned(),
        groups: vec![GROUP],
        buffers: &[VERTICES],
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::LineList, ..Default::default() },
        depth: Some(Spec::depth_test(false)),
        samples,
        color: Some(LIGHT),
        blends: true,
        has_fragment: true,
    }
}
