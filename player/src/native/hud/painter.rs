//! What a device holds of the HUD: one pipeline, one buffer and its textures.

use std::collections::HashMap;
use std::ops::Range;

use becalm_render_graph::Gpu;
use egui::epaint::{ClippedPrimitive, ImageData, ImageDelta, Primitive, Vertex};
use egui::{Rect, TextureId, vec2};

/// Draws egui's meshes on targets of one format.
pub struct Painter {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    pipeline: wgpu::RenderPipeline,
    sampler: wgpu::Sampler,
    textures: HashMap<TextureId, (wgpu::Texture, wgpu::BindGroup)>,
    /// The canvas's size in points, then each mesh's vertices and indices.
    bytes: Vec<u8>,
    buffer: Option<wgpu::Buffer>,
    draws: Vec<Draw>,
}

struct Draw {
    texture: TextureId,
    /// In whole pixels of the target.
    clip: Rect,
    vertices: Range<u64>,
    indices: Range<u64>,
    index_count: u32,
}

impl Painter {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let linear = wgpu::FilterMode::Linear;
        let smooth = wgpu::SamplerDescriptor { mag_filter: linear, min_filter: linear, ..Default::default() };
        Self {
            gpu: gpu.clone(),
            format,
            pipeline: pipeline(&gpu.device, format),
            sampler: gpu.device.create_sampler(&smooth),
            textures: HashMap::new(),
            bytes: Vec::new(),
            buffer: None,
            draws: Vec::new(),
        }
    }

    pub fn can_draw_on(&self, gpu: &Gpu, target: &wgpu::Texture) -> bool {
        self.gpu.device == gpu.device && self.format == target.format()
    }

    /// Replaces a texture, or a patch of one.
    pub fn write_texture(&mut self, id: TextureId, write: &ImageDelta) {
        let ImageData::Color(image) = &write.image;
        let [width, height] = write.image.resolution().map(|side| side as u32);
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        if write.is_whole() {
            self.textures.insert(id, self.blank_texture(size));
        }
        let [x, y] = write.pos.unwrap_or_default().map(|texel| texel as u32);
        self.gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x, y, z: 0 },
                ..self.textures[&id].0.as_image_copy()
            },
            image.as_raw(),
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(width * 4), ..Default::default() },
            size,
        );
    }

    pub fn free_texture(&mut self, id: TextureId) {
        self.textures.remove(&id);
    }

    /// Uploads what the next [`draw`](Self::draw) shows.
    pub fn upload(&mut self, primitives: &[ClippedPrimitive], pixel_ratio: f32, target: &wgpu::Texture) {
        let pixels =
            Rect::from_min_size(egui::Pos2::ZERO, vec2(target.width() as f32, target.height() as f32));
        self.bytes.clear();
        self.draws.clear();
        let mut append = |more: &[u8]| {
            let start = self.bytes.len() as u64;
            self.bytes.extend_from_slice(more);
            start..self.bytes.len() as u64
        };
        append(bytemuck::bytes_of(&(pixels.size() / pixel_ratio)));
        for ClippedPrimitive { clip_rect, primitive } in primitives {
            let clip = (*clip_rect * pixel_ratio).intersect(pixels);
            let clip = Rect::from_min_max(clip.min.round(), clip.max.round());
            if let Primitive::Mesh(mesh) = primitive
                && clip.is_positive()
                && !mesh.indices.is_empty()
            {
                self.draws.push(Draw {
                    texture: mesh.texture_id,
                    clip,
                    vertices: append(bytemuck::cast_slice(&mesh.vertices)),
                    indices: append(bytemuck::cast_slice(&mesh.indices)),
                    index_count: mesh.indices.len() as u32,
                });
            }
        }

        let needed = self.bytes.len() as u64;
        self.buffer.take_if(|buffer| buffer.size() < needed);
        let buffer = self.buffer.get_or_insert_with(|| {
            self.gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("HUD"),
                size: needed.next_power_of_two(),
                usage: wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::INDEX | wgpu::BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        });
        self.gpu.queue.write_buffer(buffer, 0, &self.bytes);
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'static>) {
        let Some(buffer) = &self.buffer else { return };
        pass.set_pipeline(&self.pipeline);
        pass.set_vertex_buffer(1, buffer.slice(..));
        for Draw { texture, clip, vertices, indices, index_count } in &self.draws {
            let Some((_, group)) = self.textures.get(texture) else { continue };
            pass.set_scissor_rect(
                clip.left() as u32,
                clip.top() as u32,
                clip.width() as u32,
                clip.height() as u32,
            );
            pass.set_bind_group(0, group, &[]);
            pass.set_vertex_buffer(0, buffer.slice(vertices.clone()));
            pass.set_index_buffer(buffer.slice(indices.clone()), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..*index_count, 0, 0..1);
        }
    }

    fn blank_texture(&self, size: wgpu::Extent3d) -> (wgpu::Texture, wgpu::BindGroup) {
        let texture = self.gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("HUD"),
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        let view = texture.create_view(&Default::default());
        let group = self.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("HUD"),
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &[
                wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) },
                wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(&self.sampler) },
            ],
        });
        (texture, group)
    }
}

fn pipeline(device: &wgpu::Device, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
    let wgsl = [becalm_render_graph::passes::DECODE_SRGB, include_str!("painter.wgsl")].concat();
    let source = wgpu::ShaderSource::Wgsl(wgsl.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("HUD"), source });
    let constants = &[("TARGET_ENCODES", f64::from(format.has_srgb_suffix()))];
    let options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
    let corners = wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Unorm8x4],
    };
    let canvas = wgpu::VertexBufferLayout {
        array_stride: size_of::<egui::Vec2>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![3 => Float32x2],
    };
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("HUD"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: options.clone(),
            buffers: &[Some(corners), Some(canvas)],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: options,
            targets: &[Some(wgpu::ColorTargetState { blend, ..format.into() })],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

#[cfg(test)]
mod tests {
    use becalm_render_graph::{Readback, Renderer};
    use egui::{Color32, ColorImage, Mesh, TextureOptions, pos2};

    use super::*;

    #[test]
    fn a_patched_texture_is_tinted_and_clipped_alike_on_plain_and_encoding_targets() {
        let gpu = pollster::block_on(Gpu::headless()).unwrap();
        for format in [wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureFormat::Rgba8UnormSrgb] {
            let target = Readback::target(&gpu, [8, 4], format);
            let (mut painter, id) = (Painter::new(&gpu, format), TextureId::default());
            let (white, yellow) =
                (ColorImage::filled([2, 1], Color32::WHITE), ColorImage::filled([1, 1], Color32::YELLOW));
            painter.write_texture(id, &ImageDelta::full(white, TextureOptions::LINEAR));
            painter.write_texture(id, &ImageDelta::partial([1, 0], yellow, TextureOptions::LINEAR));

            let to = |x, y| Rect::from_min_max(pos2(0.0, 0.0), pos2(x, y));
            let mut mesh = Mesh::default();
            mesh.add_rect_with_uv(to(4.0, 2.0), to(1.0, 1.0), Color32::from_rgb(200, 100, 50));
            let clipped =
                |clip_rect| ClippedPrimitive { clip_rect, primitive: Primitive::Mesh(mesh.clone()) };
            let beyond_the_target = to(4.0, 2.0).translate(vec2(9.0, 0.0));
            painter.upload(&[clipped(to(f32::INFINITY, 1.0)), clipped(beyond_the_target)], 2.0, &target);
            Renderer::new(&gpu).present(&target, Some(&mut |pass| painter.draw(pass)));

            let picture = Readback::start(&gpu, &target).wait().unwrap();
            let seen = [picture.pixel(0, 1), picture.pixel(7, 1), picture.pixel(0, 2)];
            assert_eq!(seen, [[200, 100, 50, 255], [200, 100, 0, 255], [0, 0, 0, 255]], "{format:?}");
        }
    }
}
