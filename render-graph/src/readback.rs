//! Bringing the picture back from the GPU.

use std::sync::{Arc, OnceLock};

use crate::Gpu;

/// A picture in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// Width and height, in pixels.
    pub size: [u32; 2],
    /// sRGB bytes, four a pixel, from the top left.
    pub rgba: Vec<u8>,
}

impl Picture {
    /// The pixel `x` from the left and `y` from the top.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        self.rgba.as_chunks().0[(y * self.size[0] + x) as usize]
    }
}

/// Why a picture could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    /// There is no picture yet.
    #[error("nothing has been drawn yet: render a frame before reading the picture")]
    NothingDrawn,
    /// The copy failed.
    #[error("the GPU did not hand the picture back; the device may have been lost")]
    Failed,
}

/// A picture on its way back from the GPU.
#[derive(Debug)]
pub struct Readback {
    gpu: Gpu,
    buffer: wgpu::Buffer,
    size: [u32; 2],
    mapped: Arc<OnceLock<bool>>,
}

impl Readback {
    /// A texture to present to in place of a surface, and then to read back.
    pub fn target(gpu: &Gpu, [width, height]: [u32; 2], format: wgpu::TextureFormat) -> wgpu::Texture {
        gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("readback"),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
            texture_binding_view_dimension: None,
        })
    }

    /// Starts to copy a texture of four bytes a pixel.
    pub fn start(gpu: &Gpu, texture: &wgpu::Texture) -> Self {
        let size = [texture.width(), texture.height()];
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("readback"),
            size: u64::from(stride(size[0])) * u64::from(size[1]),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride(size[0])), ..Default::default() };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        gpu.queue.submit([encoder.finish()]);

        let mapped = Arc::new(OnceLock::new());
        let report = mapped.clone();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = report.set(result.is_ok()));
        Self { gpu: gpu.clone(), buffer, size, mapped }
    }

    /// The picture if it has arrived. Never blocks; a page must return to its event loop between tries.
    pub fn poll(&self) -> Option<Result<Picture, ReadError>> {
        self.gpu.poll();
        let bytes = self.mapped.get()?.then(|| self.buffer.get_mapped_range(..).ok()).flatten();
        Some(bytes.ok_or(ReadError::Failed).map(|bytes| {
            let rows =
                bytes.chunks(stride(self.size[0]) as usize).map(|row| &row[..self.size[0] as usize * 4]);
            Picture { size: self.size, rgba: rows.collect::<Vec<_>>().concat() }
        }))
    }

    /// Blocks until the picture has arrived, which a page cannot do.
    pub fn wait(self) -> Result<Picture, ReadError> {
        self.gpu.wait();
        // Another thread that polls the same device may be the one to deliver it.
        while self.mapped.get().is_none() && self.gpu.lost().is_none() {
            std::thread::yield_now();
            self.gpu.wait();
        }
        self.poll().unwrap_or(Err(ReadError::Failed))
    }
}

fn stride(width: u32) -> u32 {
    (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}
