//! How a surface looks.

use std::sync::Arc;

use anyhow::Result;
use glam::Affine2;

use super::{Asset, File, Texture};
use crate::color::Color;
use crate::shader::Shader;

/// Names a material for as long as it is loaded, through every edit of its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MaterialId(pub u64);

/// A metallic-roughness surface, as glTF defines it.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// For messages and look-up.
    pub name: String,
    /// Multiplies the base colour map, the vertex colour and the instance's tint.
    pub base_color: Color,
    /// 0 for a dielectric, 1 for a metal.
    pub metallic: f32,
    /// 0 for a mirror, 1 for chalk.
    pub roughness: f32,
    /// Light given off, with any emissive strength multiplied in.
    pub emissive: Color,
    /// Scales the normal map's slope.
    pub normal_scale: f32,
    /// How much of the occlusion map applies.
    pub occlusion_strength: f32,
    /// sRGB colour and alpha.
    pub base_color_map: Option<Map>,
    /// Roughness in green, metalness in blue.
    pub metallic_roughness_map: Option<Map>,
    /// Tangent-space normals.
    pub normal_map: Option<Map>,
    /// Occlusion in red.
    pub occlusion_map: Option<Map>,
    /// sRGB colour that multiplies `emissive`.
    pub emissive_map: Option<Map>,
    /// What alpha means.
    pub alpha: AlphaMode,
    /// Whether back faces are drawn.
    pub double_sided: bool,
    /// Whether the base colour is shown without lighting.
    pub unlit: bool,
    /// A game's own WGSL, which edits the surface before it is lit.
    pub shader: Option<Arc<Shader>>,
}

impl Material {
    /// Base colour, metallic-roughness, normal, occlusion and emissive.
    pub fn maps(&self) -> [Option<&Map>; 5] {
        [
            &self.base_color_map,
            &self.metallic_roughness_map,
            &self.normal_map,
            &self.occlusion_map,
            &self.emissive_map,
        ]
        .map(Option::as_ref)
    }
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            base_color: Color::WHITE,
            metallic: 0.0,
            roughness: 0.7,
            emissive: Color::BLACK,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            base_color_map: None,
            metallic_roughness_map: None,
            normal_map: None,
            occlusion_map: None,
            emissive_map: None,
            alpha: AlphaMode::Opaque,
            double_sided: false,
            unlit: false,
            shader: None,
        }
    }
}

impl From<Color> for Material {
    fn from(base_color: Color) -> Self {
        let alpha = if base_color.a < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque };
        Self { base_color, alpha, ..Self::default() }
    }
}

impl From<Arc<Texture>> for Material {
    fn from(texture: Arc<Texture>) -> Self {
        Self { base_color_map: Some(texture.into()), ..Self::default() }
    }
}

/// An image file, as the base colour of an opaque material.
impl Asset for Material {
    fn decode(file: &File) -> Result<Self> {
        Ok(Self { name: file.stem().to_owned(), ..Arc::new(Texture::decode(file)?).into() })
    }

    fn same_as(&self, other: &Self) -> bool {
        self == other
    }
}

/// What a material's alpha means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlphaMode {
    /// It is ignored.
    Opaque,
    /// Fragments below this alpha are cut out, of shadows too.
    Mask(f32),
    /// The surface is see-through, and drawn back to front.
    Blend,
}

/// A texture, and how a material lays it on.
#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    /// The image.
    pub texture: Arc<Texture>,
    /// How it is filtered and repeated.
    pub sampler: Sampler,
    /// Which of the vertex's two coordinate sets it uses.
    pub uv_set: u8,
    /// Applied to the coordinates first.
    pub transform: Affine2,
}

impl From<Arc<Texture>> for Map {
    fn from(texture: Arc<Texture>) -> Self {
        Self { texture, sampler: Sampler::default(), uv_set: 0, transform: Affine2::IDENTITY }
    }
}

/// How a texture is filtered and repeated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampler {
    /// When a texel covers many pixels.
    pub magnify: Filter,
    /// When a pixel covers many texels.
    pub minify: Filter,
    /// Along u and v.
    pub wrap: [Wrap; 2],
}

/// How neighbouring texels are mixed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    /// Smoothly.
    #[default]
    Linear,
    /// Not at all.
    Nearest,
}

/// What lies past a texture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The texture again.
    #[default]
    Repeat,
    /// Its mirror image.
    Mirror,
    /// The edge's colour.
    Clamp,
}
