//! Sends bytes to the GPU, and counts them.

use std::cell::Cell;

use crate::Gpu;
use crate::owned::Owned;

/// The only way that the renderer writes GPU memory.
pub(crate) struct Uploader {
    pub gpu: Gpu,
    /// Whether a version that was seen before means a value that was seen before.
    pub trusts_versions: bool,
    bytes: Cell<u64>,
}

/// A rectangle of one level of one layer of a texture.
#[derive(Clone, Copy, Default)]
pub(crate) struct Patch {
    pub level: u32,
    pub origin: wgpu::Origin3d,
    pub size: [u32; 2],
}

impl Uploader {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), trusts_versions: true, bytes: Cell::new(0) }
    }

    /// Bytes sent since the count was last taken.
    pub fn bytes(&self) -> u64 {
        self.bytes.get()
    }

    pub fn take_bytes(&self) -> u64 {
        self.bytes.take()
    }

    /// Whether `version` is news to whoever remembers `seen`, which is brought up to date.
    pub fn is_news(&self, seen: &mut Option<u64>, version: u64) -> bool {
        std::mem::replace(seen, self.trusts_versions.then_some(version)) != Some(version)
            || !self.trusts_versions
    }

    /// A buffer of zeros.
    pub fn buffer(&self, label: &str, usage: wgpu::BufferUsages, size: usize) -> Owned<wgpu::Buffer> {
        Owned(self.gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size: (size as u64).max(1).next_multiple_of(16),
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        }))
    }

    pub fn filled_buffer(&self, label: &str, usage: wgpu::BufferUsages, bytes: &[u8]) -> Owned<wgpu::Buffer> {
        let buffer = self.buffer(label, usage, bytes.len());
        self.write(&buffer, bytes);
        buffer
    }

    pub fn write(&self, buffer: &wgpu::Buffer, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.bytes.update(|count| count + bytes.len() as u64);
            self.gpu.queue.write_buffer(buffer, 0, bytes);
        }
    }

    /// A texture of zeros, to sample. `size` ends with its number of layers, and six make a cube.
    pub fn texture(
        &self,
        label: &str,
        format: wgpu::TextureFormat,
        size: [u32; 3],
        levels: u32,
    ) -> Owned<wgpu::Texture> {
        Owned(self.gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: size[2] },
            mip_level_count: levels,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING
                | if format.has_color_aspect() {
                    wgpu::TextureUsages::COPY_DST
                } else {
                    wgpu::TextureUsages::RENDER_ATTACHMENT
                },
            view_formats: &[],
            texture_binding_view_dimension: (size[2] == 6).then_some(wgpu::TextureViewDimension::Cube),
        }))
    }

    /// Writes tightly packed texels.
    pub fn write_patch(&self, texture: &wgpu::Texture, patch: Patch, bytes: &[u8]) {
        self.bytes.update(|count| count + bytes.len() as u64);
        let [width, height] = patch.size;
        let lines = height / texture.format().block_dimensions().1;
        self.gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo {
                mip_level: patch.level,
                origin: patch.origin,
                ..texture.as_image_copy()
            },
            bytes,
            wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(bytes.len() as u32 / lines),
                ..Default::default()
            },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
    }
}

/// A uniform buffer that is written only when its value changes. It holds one value a frame.
#[derive(Default)]
pub(crate) struct Uniform {
    buffer: Option<Owned<wgpu::Buffer>>,
    held: Vec<u8>,
}

impl Uniform {
    pub fn set<T: bytemuck::Pod>(&mut self, uploader: &Uploader, value: &T) -> wgpu::Buffer {
        self.set_start(uploader, size_of::<T>(), bytemuck::bytes_of(value))
    }

    /// Sets the first bytes of a buffer whose `size` never changes.
    pub fn set_start(&mut self, uploader: &Uploader, size: usize, bytes: &[u8]) -> wgpu::Buffer {
        let buffer =
            self.buffer.get_or_insert_with(|| uploader.buffer("uniform", wgpu::BufferUsages::UNIFORM, size));
        if self.held != bytes {
            bytes.clone_into(&mut self.held);
            uploader.write(buffer, bytes);
        }
        buffer.0.clone()
    }
}

/// A vertex buffer that follows one versioned list. It holds one list a frame.
#[derive(Default)]
pub(crate) struct Stream {
    buffer: Option<Owned<wgpu::Buffer>>,
    seen: Option<u64>,
}

impl Stream {
    pub fn follow<T: bytemuck::Pod>(
        &mut self,
        uploader: &Uploader,
        version: u64,
        list: &[T],
    ) -> wgpu::Buffer {
        let bytes: &[u8] = bytemuck::cast_slice(list);
        let room = bytes.len().max(1024).next_power_of_two();
        // Some slack, so that a list whose length hovers does not get a new buffer each time.
        self.buffer.take_if(|buffer| !(room..=room * 8).contains(&(buffer.size() as usize)));
        let buffer = self.buffer.get_or_insert_with(|| {
            self.seen = None;
            uploader.buffer("stream", wgpu::BufferUsages::VERTEX, room)
        });
        if uploader.is_news(&mut self.seen, version) {
            becalm_profiling::scope!("upload list");
            uploader.write(buffer, bytes);
        }
        buffer.0.clone()
    }
}
