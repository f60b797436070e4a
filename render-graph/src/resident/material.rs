//! A material's numbers and maps.

use std::rc::Rc;

use becalm_systems::asset::{AlphaMode, Digest, Map, Material, Sampler};
use bytemuck::{Pod, Zeroable};
use glam::{Vec4, vec4};

use super::{Bindings, Bound, GpuTexture, Layout, Slot, Textures, Uniform, Uploader};

/// `MaterialNumbers` of `material.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Numbers {
    base_color: [f32; 4],
    emissive: [f32; 3],
    cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    /// One bit for each map that is there.
    maps: u32,
    unlit: u32,
    padding: [u32; 2],
    placements: [[Vec4; 2]; 5],
}

#[derive(Default)]
pub(crate) struct GpuMaterial {
    numbers: Uniform,
    bound: Option<BoundMaps>,
}

struct BoundMaps {
    names: [Option<(Digest, Sampler)>; 5],
    group: wgpu::BindGroup,
    _images: Vec<Rc<GpuTexture>>,
}

impl GpuMaterial {
    /// Group 2 of every pipeline that reads a material.
    #[rustfmt::skip]
    pub const GROUP: Layout = &[
        Slot::Uniform,
        Slot::Image, Slot::Sampler,
        Slot::Image, Slot::Sampler,
        Slot::Image, Slot::Sampler,
        Slot::Image, Slot::Sampler,
        Slot::Image, Slot::Sampler,
    ];

    /// Whether these are the maps that it holds.
    pub fn has_maps_of(&self, material: &Material) -> bool {
        self.bound.as_ref().is_some_and(|bound| bound.names == map_names(material))
    }

    /// Uploads whatever differs from what it holds.
    pub fn follow(
        &mut self,
        uploader: &Uploader,
        bindings: &mut Bindings,
        textures: &mut Textures,
        material: &Material,
    ) -> wgpu::BindGroup {
        let numbers = self.numbers.set(uploader, &numbers(material));
        let names = map_names(material);
        if let Some(bound) = self.bound.as_ref().filter(|bound| bound.names == names) {
            return bound.group.clone();
        }

        let (mut bound, mut images) = (vec![Bound::Buffer(numbers)], Vec::new());
        for map in material.maps() {
            bound.extend(map.map_or([Bound::Default, Bound::Default], |map| {
                let image = textures.image(uploader, &map.texture);
                let view = Bound::Texture(image.view.clone());
                images.push(image);
                [view, Bound::Sampler(textures.sampler(&uploader.gpu, map.sampler))]
            }));
        }
        let group = bindings.create(Self::GROUP, &bound);
        self.bound = Some(BoundMaps { names, group: group.clone(), _images: images });
        group
    }
}

fn map_names(material: &Material) -> [Option<(Digest, Sampler)>; 5] {
    material.maps().map(|map| map.map(|map| (map.texture.digest, map.sampler)))
}

fn numbers(material: &Material) -> Numbers {
    let maps = material.maps();
    let placement = |map: &Map| {
        let [ux, uy, vx, vy, x, y] = map.transform.to_cols_array();
        [vec4(ux, uy, vx, vy), vec4(x, y, f32::from(map.uv_set), 0.0)]
    };
    Numbers {
        base_color: material.base_color.to_array(),
        emissive: [material.emissive.r, material.emissive.g, material.emissive.b],
        cutoff: if let AlphaMode::Mask(cutoff) = material.alpha { cutoff } else { 0.0 },
        metallic: material.metallic,
        roughness: material.roughness,
        normal_scale: material.normal_scale,
        occlusion_strength: material.occlusion_strength,
        maps: (0..).zip(maps).map(|(bit, map)| u32::from(map.is_some()) << bit).sum(),
        unlit: material.unlit.into(),
        padding: [0; 2],
        placements: maps.map(|map| map.map_or_default(placement)),
    }
}
