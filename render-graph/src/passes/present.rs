//! The last node: scales the kept picture onto a surface, under the HUD.
//!
//! It runs whenever the host has a surface to fill, which is also when only the HUD changed or a window was uncovered.

use crate::Resident;
use crate::pipeline::{Recipe, Spec, cleared, switches};
use crate::resident::{Bound, Layout, Slot};

const GROUP: Layout = &[Slot::Image, Slot::Sampler];

/// Without a `picture` the HUD is drawn on black.
pub(crate) fn run(
    resident: &mut Resident,
    picture: Option<&wgpu::TextureView>,
    target: &wgpu::Texture,
    hud: Option<&mut dyn FnMut(&mut wgpu::RenderPass<'static>)>,
) {
    becalm_profiling::scope!("present");
    let view = target.create_view(&Default::default());
    let mut encoder = resident.gpu().device.create_command_encoder(&Default::default());
    let descriptor = wgpu::RenderPassDescriptor {
        label: Some("present"),
        color_attachments: &[Some(cleared(&view))],
        ..Default::default()
    };
    let mut pass = encoder.begin_render_pass(&descriptor).forget_lifetime();
    if let Some(picture) = picture
        && let Some(pipeline) = resident.pipeline(&Recipe::Present(target.format()))
    {
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &resident.bindings.group(GROUP, vec![Bound::Texture(picture.clone())]), &[]);
        pass.draw(0..3, 0..1);
    }
    if let Some(hud) = hud {
        hud(&mut pass);
    }
    drop(pass);
    resident.gpu().queue.submit([encoder.finish()]);
}

pub(crate) fn spec(format: wgpu::TextureFormat) -> Spec {
    let wgsl = switches(&[("TARGET_ENCODES", format.has_srgb_suffix())])
        + super::DECODE_SRGB
        + include_str!("present.wgsl");
    Spec::screen("present", &wgsl, GROUP, format)
}
