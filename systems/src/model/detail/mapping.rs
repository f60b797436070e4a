//! What a material's textures make of a vertex.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3};

use crate::asset::{Material, SurfaceVertex, Texture, TextureFormat};

/// Which texture coordinates a material reads, and what it does with them.
pub struct Mapping {
    uv_set: usize,
    transform: Affine2,
    base_color: Option<Arc<Texture>>,
}

impl Mapping {
    /// That of a material's first map. A game's own shader is taken to read the first set.
    pub fn of(material: &Material) -> Option<Self> {
        let Some(map) = material.maps().into_iter().flatten().next() else {
            return material.shader.as_ref().map(|_| Self {
                uv_set: 0,
                transform: Affine2::IDENTITY,
                base_color: None,
            });
        };
        let base_color = material.base_color_map.as_ref().map(|map| map.texture.clone());
        Some(Self {
            uv_set: usize::from(map.uv_set.min(1)),
            transform: map.transform,
            base_color: base_color.filter(|texture| texture.format == TextureFormat::Rgba8),
        })
    }

    pub fn uv(&self, vertex: &SurfaceVertex) -> Vec2 {
        self.transform.transform_point2(vertex.uv[self.uv_set].into())
    }

    /// The base colour map around a vertex, in sRGB. A small mip level keeps fine grain from counting as shape.
    pub fn color(&self, vertex: &SurfaceVertex) -> Option<Vec3> {
        const SIDE: u32 = 128;
        let texture = self.base_color.as_ref()?;
        let level = (texture.size[0].max(texture.size[1]) / SIDE).checked_ilog2().unwrap_or(0);
        let size = glam::UVec2::from(texture.size.map(|side| (side >> level).max(1)));
        let at = (self.uv(vertex).fract_gl() * size.as_vec2()).as_uvec2().min(size - 1);
        let &[r, g, b, _] =
            texture.levels.get(level as usize)?.as_chunks().0.get((at.y * size.x + at.x) as usize)?;
        Some(Vec3::from([r, g, b].map(f32::from)) / 255.0)
    }
}
