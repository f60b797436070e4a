//! Bind groups and their layouts, made once for each distinct content.

use std::collections::HashMap;

use super::{Patch, Uploader};
use crate::owned::Owned;

/// The slots of one bind group, numbered from 0.
pub(crate) type Layout = &'static [Slot];

/// What a shader expects at one binding.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Slot {
    /// No shader stage may read its fourth: Mesa 22's software Vulkan driver can crash on a branch that does.
    Uniform,
    /// One that only vertex shaders see.
    VertexUniform,
    /// `texture_2d<u32>`: what stands in for a storage buffer, which WebGL2 lacks.
    Words,
    Image,
    Cube,
    ShadowMaps,
    Sampler,
    ShadowSampler,
}

/// What is put in a slot.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Bound {
    Buffer(wgpu::Buffer),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
    /// White for an image, a linear sampler that clamps, and zeros for the rest.
    Default,
}

/// How many frames a cached group may go unused.
const GROUP_LIFE: u64 = 16;
/// At least the largest uniform block of any shader.
const DEFAULT_UNIFORM_BYTES: usize = 8192;

pub(crate) struct Bindings {
    device: wgpu::Device,
    layouts: HashMap<Layout, wgpu::BindGroupLayout>,
    /// With the frame in which each was last used.
    groups: HashMap<(Layout, Vec<Bound>), (wgpu::BindGroup, u64)>,
    frame: u64,
    zeros: Owned<wgpu::Buffer>,
    /// For `Words`, `Image`, `Cube` and `ShadowMaps`.
    textures: [(wgpu::TextureView, Owned<wgpu::Texture>); 4],
    linear: wgpu::Sampler,
    shadow: wgpu::Sampler,
}

impl Bindings {
    pub fn new(uploader: &Uploader) -> Self {
        use wgpu::{TextureFormat as Format, TextureViewDimension as Dimension};

        let device = uploader.gpu.device.clone();
        let textures = [
            (Format::Rgba32Uint, Dimension::D2, 1),
            (Format::Rgba8Unorm, Dimension::D2, 1),
            (Format::Rgba8Unorm, Dimension::Cube, 6),
            (Format::Depth32Float, Dimension::D2Array, 2),
        ]
        .map(|(format, dimension, layers)| {
            let texture = uploader.texture("default", format, [1, 1, layers], 1);
            if (format, dimension) == (Format::Rgba8Unorm, Dimension::D2) {
                uploader.write_patch(&texture, Patch { size: [1, 1], ..Patch::default() }, &[255; 4]);
            }
            let descriptor = wgpu::TextureViewDescriptor { dimension: Some(dimension), ..Default::default() };
            (texture.create_view(&descriptor), texture)
        });
        let sampler = |compare: Option<_>| {
            device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: compare
                    .map_or(wgpu::MipmapFilterMode::Linear, |_| wgpu::MipmapFilterMode::Nearest),
                compare,
                ..Default::default()
            })
        };
        Self {
            layouts: HashMap::new(),
            groups: HashMap::new(),
            frame: 0,
            zeros: uploader.buffer("default", wgpu::BufferUsages::UNIFORM, DEFAULT_UNIFORM_BYTES),
            textures,
            linear: sampler(None),
            // Depth is reversed, so a tap gives 1 in shadow and exactly 0 on a cleared map.
            shadow: sampler(Some(wgpu::CompareFunction::Less)),
            device,
        }
    }

    pub fn layout(&mut self, layout: Layout) -> wgpu::BindGroupLayout {
        let make = || {
            let entry = |(binding, slot): (u32, &Slot)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility: slot.visibility(),
                ty: slot.binding_type(),
                count: None,
            };
            let entries: Vec<_> = (0..).zip(layout).map(entry).collect();
            self.device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        };
        self.layouts.entry(layout).or_insert_with(make).clone()
    }

    /// A new group, for a caller who keeps it. Slots past the end of `bound` get their default.
    pub fn create(&mut self, layout: Layout, bound: &[Bound]) -> wgpu::BindGroup {
        let raw = self.layout(layout);
        let entry = |(index, slot): (usize, &Slot)| wgpu::BindGroupEntry {
            binding: index as u32,
            resource: match bound.get(index).unwrap_or(&Bound::Default) {
                Bound::Buffer(buffer) => buffer.as_entire_binding(),
                Bound::Texture(view) => wgpu::BindingResource::TextureView(view),
                Bound::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
                Bound::Default => self.default_for(*slot),
            },
        };
        let entries: Vec<_> = layout.iter().enumerate().map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &raw,
            entries: &entries,
        })
    }

    /// The same group as a recent frame got for this content, or a new one.
    pub fn group(&mut self, layout: Layout, bound: Vec<Bound>) -> wgpu::BindGroup {
        let key = (layout, bound);
        if let Some((group, used)) = self.groups.get_mut(&key) {
            *used = self.frame;
            return group.clone();
        }
        let group = self.create(layout, &key.1);
        self.groups.insert(key, (group.clone(), self.frame));
        group
    }

    pub fn next_frame(&mut self) {
        self.frame += 1;
        self.groups.retain(|_, (_, used)| *used + GROUP_LIFE > self.frame);
    }

    fn default_for(&self, slot: Slot) -> wgpu::BindingResource<'_> {
        let texture = |index: usize| wgpu::BindingResource::TextureView(&self.textures[index].0);
        match slot {
            Slot::Uniform | Slot::VertexUniform => self.zeros.as_entire_binding(),
            Slot::Words => texture(0),
            Slot::Image => texture(1),
            Slot::Cube => texture(2),
            Slot::ShadowMaps => texture(3),
            Slot::Sampler => wgpu::BindingResource::Sampler(&self.linear),
            Slot::ShadowSampler => wgpu::BindingResource::Sampler(&self.shadow),
        }
    }
}

impl Slot {
    fn visibility(self) -> wgpu::ShaderStages {
        match self {
            Self::Uniform => wgpu::ShaderStages::VERTEX_FRAGMENT,
            Self::VertexUniform | Self::Words => wgpu::ShaderStages::VERTEX,
            _ => wgpu::ShaderStages::FRAGMENT,
        }
    }

    fn binding_type(self) -> wgpu::BindingType {
        use wgpu::{BindingType, TextureSampleType as Sample, TextureViewDimension as Dimension};

        let texture = |sample_type, view_dimension| BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled: false,
        };
        match self {
            Self::Uniform | Self::VertexUniform => BindingType::Buffer {
                ty: wgpu::BufferBindingType::Uniform,
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            Self::Words => texture(Sample::Uint, Dimension::D2),
            Self::Image => texture(Sample::Float { filterable: true }, Dimension::D2),
            Self::Cube => texture(Sample::Float { filterable: true }, Dimension::Cube),
            Self::ShadowMaps => texture(Sample::Depth, Dimension::D2Array),
            Self::Sampler => BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
            Self::ShadowSampler => BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
        }
    }
}
