//! The HUD, as what the runtime draws over its picture.

use becalm_render_graph::Gpu;

use super::hud::{Surface, WindowHud};
use crate::runtime::Overlay;

impl Overlay for Surface {
    fn prepare(&mut self, gpu: &Gpu, target: &wgpu::Texture) {
        Self::prepare(self, gpu, target);
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'static>) {
        Self::draw(self, pass);
    }
}

impl Overlay for WindowHud {
    fn prepare(&mut self, gpu: &Gpu, target: &wgpu::Texture) {
        Self::prepare(self, gpu, target);
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'static>) {
        Self::draw(self, pass);
    }
}
