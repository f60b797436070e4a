//! egui's triangles, blended over a picture.

use std::collections::HashMap;

use becalm_render_graph::Gpu;
use egui::epaint::{ClippedPrimitive, ImageDelta};
use egui::{TextureId, TexturesDelta};
use egui_wgpu::{Renderer, RendererOptions, ScreenDescriptor};

/// The last pass's triangles and textures. It needs no device until it paints, and outlives a lost one.
#[derive(Default)]
pub struct Triangles {
    pub primitives: Vec<ClippedPrimitive>,
    pub pixel_ratio: f32,
    /// Each texture's writes since it was last written whole, and how many of them the device has.
    textures: HashMap<TextureId, (Vec<ImageDelta>, usize)>,
    freed: Vec<TextureId>,
    renderer: Option<(Renderer, Gpu, wgpu::TextureFormat)>,
    size: [u32; 2],
}

impl Triangles {
    pub fn update_textures(&mut self, mut delta: TexturesDelta) {
        for (id, writes) in delta.set.drain() {
            let (kept, uploaded) = self.textures.entry(id).or_default();
            if writes.first().is_some_and(ImageDelta::is_whole) {
                (*kept, *uploaded) = (Vec::new(), 0);
            }
            kept.extend(writes);
        }
        for id in delta.free.drain() {
            self.freed.extend(self.textures.remove(&id).filter(|_| self.renderer.is_some()).map(|_| id));
        }
    }

    pub fn prepare(&mut self, gpu: &Gpu, target: &wgpu::Texture) {
        if self.primitives.is_empty() {
            return;
        }
        let (Gpu { device, queue, .. }, format) = (gpu, target.format());
        if self
            .renderer
            .take_if(|(_, old, old_format)| old.lost().is_some() || *old_format != format)
            .is_some()
        {
            self.textures.values_mut().for_each(|(_, uploaded)| *uploaded = 0);
        }
        let new = || (Renderer::new(device, format, RendererOptions::default()), gpu.clone(), format);
        let (renderer, ..) = self.renderer.get_or_insert_with(new);
        self.freed.drain(..).for_each(|id| renderer.free_texture(&id));
        for (&id, (writes, uploaded)) in &mut self.textures {
            for write in &writes[std::mem::replace(uploaded, writes.len())..] {
                renderer.update_texture(device, queue, id, write);
            }
        }

        self.size = [target.width(), target.height()];
        let screen = ScreenDescriptor { size_in_pixels: self.size, pixels_per_point: self.pixel_ratio };
        let mut encoder = device.create_command_encoder(&Default::default());
        renderer.update_buffers(device, queue, &mut encoder, &self.primitives, &screen);
        queue.submit([encoder.finish()]);
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'static>) {
        if let Some((renderer, ..)) = &self.renderer {
            let screen = ScreenDescriptor { size_in_pixels: self.size, pixels_per_point: self.pixel_ratio };
            renderer.render(pass, &self.primitives, &screen);
        }
    }
}
