//! egui's triangles, blended over a picture.

use std::collections::HashMap;

use becalm_render_graph::Gpu;
use egui::epaint::{ClippedPrimitive, ImageDelta};
use egui::{TextureId, TexturesDelta};

use super::painter::Painter;

/// The last pass's triangles and textures. It needs no device until it paints, and outlives a lost one.
#[derive(Default)]
pub struct Triangles {
    pub primitives: Vec<ClippedPrimitive>,
    pub pixel_ratio: f32,
    /// Each texture's writes since it was last written whole, and how many of them the device has.
    textures: HashMap<TextureId, (Vec<ImageDelta>, usize)>,
    painter: Option<Painter>,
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
            self.textures.remove(&id);
            if let Some(painter) = &mut self.painter {
                painter.free_texture(id);
            }
        }
    }

    pub fn prepare(&mut self, gpu: &Gpu, target: &wgpu::Texture) {
        if self.painter.take_if(|painter| !painter.can_draw_on(gpu, target)).is_some() {
            self.textures.values_mut().for_each(|(_, uploaded)| *uploaded = 0);
        }
        if self.primitives.is_empty() && self.painter.is_none() {
            return;
        }
        let painter = self.painter.get_or_insert_with(|| Painter::new(gpu, target.format()));
        for (&id, (writes, uploaded)) in &mut self.textures {
            for write in &writes[std::mem::replace(uploaded, writes.len())..] {
                painter.write_texture(id, write);
            }
        }
        painter.upload(&self.primitives, self.pixel_ratio, target);
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'static>) {
        if let Some(painter) = &self.painter {
            painter.draw(pass);
        }
    }
}

#[cfg(test)]
mod tests {
    use becalm_render_graph::{Readback, Renderer};
    use egui::epaint::Primitive;
    use egui::{Color32, ColorImage, Mesh, Rect, TextureOptions, pos2};

    use super::*;

    /// A window whose surface fails opens a second device, though the first is sound.
    #[test]
    fn it_moves_to_another_device_with_its_textures() {
        let (mut mesh, unit) = (Mesh::default(), Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)));
        mesh.add_rect_with_uv(unit, unit, Color32::WHITE);
        let red = ImageDelta::full(ColorImage::filled([1, 1], Color32::RED), TextureOptions::LINEAR);
        let mut triangles = Triangles {
            primitives: vec![ClippedPrimitive { clip_rect: unit, primitive: Primitive::Mesh(mesh) }],
            pixel_ratio: 1.0,
            textures: [(TextureId::default(), (vec![red], 0))].into(),
            painter: None,
        };
        for _ in 0..2 {
            let gpu = pollster::block_on(Gpu::headless()).unwrap();
            let target = Readback::target(&gpu, [1, 1], wgpu::TextureFormat::Rgba8Unorm);
            triangles.prepare(&gpu, &target);
            Renderer::new(&gpu).present(&target, Some(&mut |pass| triangles.draw(pass)));
            assert_eq!(Readback::start(&gpu, &target).wait().unwrap().pixel(0, 0), [255, 0, 0, 255]);
        }
    }
}
