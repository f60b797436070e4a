//! Particles, bars and labels: quads that face the camera.

use becalm_systems::frame::{Frame, Sprite};

use super::scene;
use crate::Resident;
use crate::graph::Pass;
use crate::passes::{LIGHT, samples};
use crate::pipeline::{Recipe, Spec};
use crate::resident::{Bound, Layout, Slot, Stream};

const GROUP: Layout = &[Slot::Image, Slot::Sampler];

const QUADS: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Sprite>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Uint32],
};

#[derive(Default)]
pub(super) struct Sprites {
    quads: Stream,
}

impl Sprites {
    /// Draws in a pass whose scene is set.
    pub fn draw(&mut self, frame: &Frame, resident: &mut Resident, pass: &mut Pass) {
        let sprites = &frame.sprites;
        if sprites.quads.is_empty() {
            return;
        }
        let Some(pipeline) = resident.pipeline(&Recipe::Sprites { samples: samples(frame) }) else { return };
        pass.set_pipeline(&pipeline);
        pass.set_vertex_buffer(
            0,
            self.quads.follow(&resident.uploader, sprites.version(), &sprites.quads).slice(..),
        );
        for batch in &sprites.batches {
            let image = batch.texture.as_ref().map(|texture| Bound::Texture(resident.sprite_image(texture)));
            pass.set_bind_group(1, &resident.bindings.group(GROUP, image.into_iter().collect()), &[]);
            pass.draw(0..4, batch.quads.clone());
        }
    }
}

pub(crate) fn spec(samples: u32) -> Spec {
    Spec {
        label: "sprites",
        wgsl: [scene::WGSL, include_str!("sprites.wgsl")].concat(),
        groups: vec![scene::GROUP, GROUP],
        buffers: &[QUADS],
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth: Some(Spec::depth_test(false)),
        samples,
        color: Some(LIGHT),
        blends: true,
        has_fragment: true,
    }
}
