//! The surface of a window or a canvas, kept at the right size.

use anyhow::Result;
use becalm_render_graph::Gpu;
use wgpu::CurrentSurfaceTexture;

/// What asking the surface for a texture gave.
pub(super) enum Acquired {
    Texture(wgpu::SurfaceTexture),
    /// Nothing now. Ask again next frame.
    Later,
    /// The host must make a new surface.
    Lost,
}

pub(super) struct Screen {
    surface: wgpu::Surface<'static>,
    /// The size that the surface is set up for, while that still holds.
    size: Option<[u32; 2]>,
}

impl Screen {
    pub fn new(surface: wgpu::Surface<'static>) -> Self {
        Self { surface, size: None }
    }

    pub fn acquire(&mut self, gpu: &Gpu, size: [u32; 2]) -> Result<Acquired> {
        if self.size.replace(size) != Some(size) {
            self.surface.configure(&gpu.device, &gpu.surface_config(&self.surface, size)?);
        }
        Ok(match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture) => Acquired::Texture(texture),
            CurrentSurfaceTexture::Suboptimal(texture) => {
                self.size = None;
                Acquired::Texture(texture)
            }
            CurrentSurfaceTexture::Outdated => {
                self.size = None;
                Acquired::Later
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => Acquired::Later,
            // A device that has only just been lost fails validation before it says so.
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => Acquired::Lost,
        })
    }
}
