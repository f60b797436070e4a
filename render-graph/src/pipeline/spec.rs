//! How a pass describes a pipeline, and how that is built and warmed.

use crate::passes::DEPTH;
use crate::resident::{Bindings, Layout, Uploader};

/// A pipeline whose entry points are `vertex_main` and `fragment_main`.
pub(crate) struct Spec {
    pub label: &'static str,
    pub wgsl: String,
    pub groups: Vec<Layout>,
    pub buffers: &'static [wgpu::VertexBufferLayout<'static>],
    pub primitive: wgpu::PrimitiveState,
    pub depth: Option<wgpu::DepthStencilState>,
    pub samples: u32,
    pub color: Option<wgpu::TextureFormat>,
    /// Whether it lays premultiplied colour over what is there.
    pub blends: bool,
    pub has_fragment: bool,
}

impl Spec {
    /// One triangle over the whole target, from the vertex shader of `screen.wgsl`.
    pub fn screen(label: &'static str, wgsl: &str, group: Layout, color: wgpu::TextureFormat) -> Self {
        Self {
            label,
            wgsl: [include_str!("../passes/screen.wgsl"), wgsl].concat(),
            groups: vec![group],
            buffers: &[],
            primitive: wgpu::PrimitiveState::default(),
            depth: None,
            samples: 1,
            color: Some(color),
            blends: false,
            has_fragment: true,
        }
    }

    /// Passes what is at least as near as what is there.
    pub fn depth_test(writes: bool) -> wgpu::DepthStencilState {
        wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(writes),
            depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
            stencil: wgpu::StencilState::default(),
            bias: wgpu::DepthBiasState::default(),
        }
    }

    pub(super) fn module(&self, device: &wgpu::Device) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(self.wgsl.as_str().into());
        device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(self.label), source })
    }

    pub(super) fn build(
        &self,
        device: &wgpu::Device,
        bindings: &mut Bindings,
        module: &wgpu::ShaderModule,
    ) -> wgpu::RenderPipeline {
        let groups: Vec<_> = self.groups.iter().map(|layout| bindings.layout(layout)).collect();
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(self.label),
            bind_group_layouts: &groups.iter().map(Some).collect::<Vec<_>>(),
            immediate_size: 0,
        });
        let target = self.color.map(|format| wgpu::ColorTargetState {
            blend: self.blends.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            ..format.into()
        });
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.label),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("vertex_main"),
                compilation_options: Default::default(),
                buffers: &self.buffers.iter().cloned().map(Some).collect::<Vec<_>>(),
            },
            primitive: self.primitive,
            depth_stencil: self.depth.clone(),
            multisample: wgpu::MultisampleState { count: self.samples, ..Default::default() },
            fragment: self.has_fragment.then(|| wgpu::FragmentState {
                module,
                entry_point: Some("fragment_main"),
                compilation_options: Default::default(),
                targets: if target.is_some() { std::slice::from_ref(&target) } else { &[] },
            }),
            multiview_mask: None,
            cache: None,
        })
    }

    /// Draws once into one texel, as many drivers finish compiling only then.
    pub(super) fn warm(&self, uploader: &Uploader, bindings: &mut Bindings, pipeline: &wgpu::RenderPipeline) {
        let device = &uploader.gpu.device;
        let texel = |format| {
            let texture = device.create_texture(&wgpu::TextureDescriptor {
                label: Some("warm-up"),
                size: wgpu::Extent3d::default(),
                mip_level_count: 1,
                sample_count: self.samples,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
                view_formats: &[],
                texture_binding_view_dimension: None,
            });
            texture.create_view(&Default::default())
        };
        let (color, depth) = (self.color.map(texel), self.depth.as_ref().map(|depth| texel(depth.format)));
        let zeros = uploader.buffer("warm-up", wgpu::BufferUsages::VERTEX, 1024);

        let mut encoder = device.create_command_encoder(&Default::default());
        let color = color.as_ref().map(cleared);
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("warm-up"),
            color_attachments: if color.is_some() { std::slice::from_ref(&color) } else { &[] },
            depth_stencil_attachment: depth.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(wgpu::Operations::default()),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(pipeline);
        for (index, layout) in (0..).zip(&self.groups) {
            pass.set_bind_group(index, &bindings.create(layout, &[]), &[]);
        }
        for slot in 0..self.buffers.len() as u32 {
            pass.set_vertex_buffer(slot, zeros.slice(..));
        }
        pass.draw(0..3, 0..1);
        drop(pass);
        uploader.gpu.queue.submit([encoder.finish()]);
    }
}

/// An attachment that starts black and is stored.
pub(crate) fn cleared(view: &wgpu::TextureView) -> wgpu::RenderPassColorAttachment<'_> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}

/// WGSL that declares these constants. Drivers drop the code behind those that are false.
pub(crate) fn switches(switches: &[(&str, bool)]) -> String {
    switches.iter().map(|(name, value)| format!("const {name} = {value};\n")).collect()
}
