//! Materials, and the images that they use.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::{Affine2, Vec2};
use gltf::json::extensions::texture::TextureTransform;
use gltf::json::texture::{Info, MagFilter, MinFilter, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};
use serde::Deserialize;

use super::Reader;
use super::buffers::{inline, resolve, side_file};
use super::document::{Document, Element, extension, valid};
use crate::asset::codec::Encoded;
use crate::asset::fitting::Fitting;
use crate::asset::spread::spread;
use crate::asset::{AlphaMode, File, Filter, Map, Material, Sampler, Texture, Wrap};
use crate::color::Color;
use crate::model::check::{find, label};
use crate::model::source::Source;

/// An image's index, and whether it is read as sRGB.
type ImageUse = (usize, bool);

/// One of a material's five maps, before its image is decoded.
struct Slot {
    image: ImageUse,
    sampler: Sampler,
    uv_set: u32,
    transform: Affine2,
}

/// Asks for the side files of the images in use, so that they are read along with the buffers.
pub fn ask_for_images(document: &Document, file: &File) {
    let slots =
        document.materials.iter().flat_map(|material| slots(document, file, material)).flatten().flatten();
    let uris = slots.filter_map(|slot| document.images.get(slot.image.0)?.uri.as_deref());
    for uri in uris.filter(|uri| inline(uri).is_none()) {
        // Any error comes again, with its element's name, when the image is read.
        let _ = side_file(uri, file);
    }
}

impl Reader<'_> {
    /// Needs the source's meshes.
    pub fn read_materials(&self, source: &mut Source) -> Result<()> {
        let document = self.document;
        let slots = document.materials.try_map(|material| slots(document, self.file, material))?;
        let textures = self.textures(&slots.iter().flatten().flatten().map(|slot| slot.image).collect())?;
        let mut maps = slots.into_iter().map(|slots| {
            slots.map(|slot| {
                let Slot { image, sampler, uv_set, transform } = slot?;
                if uv_set > 1 {
                    let image = image.0;
                    source.notes.push(format!(
                        "a map of image {image} is left out, as it uses TEXCOORD_{uv_set}; use set 0 or 1"
                    ));
                    return None;
                }
                Some(Map { texture: textures[&image].clone(), sampler, uv_set: uv_set as u8, transform })
            })
        });
        source.materials =
            document.materials.try_map(|json| material(json, maps.next().unwrap_or_default()))?;

        // An index one past the file's materials must stay an error when the default one is added.
        let primitives = || document.meshes.iter().flat_map(|mesh| &mesh.primitives);
        let count = source.materials.len();
        let is_sound =
            primitives().all(|primitive| primitive.material.is_none_or(|index| index.value() < count));
        if is_sound && primitives().any(|primitive| primitive.material.is_none()) {
            source.materials.push(material(&json::Material::default(), Default::default())?);
            for primitive in source.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
                primitive.material.get_or_insert(count);
            }
        }
        Ok(())
    }

    fn textures(&self, uses: &BTreeSet<ImageUse>) -> Result<BTreeMap<ImageUse, Arc<Texture>>> {
        let images = &self.document.images;
        let bytes = uses.iter().map(|&(index, _)| {
            images.with(index, |image| match (&image.uri, image.buffer_view) {
                (_, Some(view)) => self.views.get(view.value()).map(Into::into),
                (uri, None) => resolve(uri.as_ref().context("it has no URI and no buffer view")?, self.file),
            })
        });
        let bytes = bytes.collect::<Result<Vec<_>>>()?;
        let encoded = (uses.iter().zip(&bytes))
            .map(|(&(index, _), bytes)| images.with(index, |_| Encoded::open(bytes, &self.file.decoders)))
            .collect::<Result<Vec<_>>>()?;
        let fitting = Fitting::plan(self.file, encoded.iter().map(|image| image.size))?;
        let tasks = uses.iter().zip(&encoded).map(|(&(index, srgb), encoded)| {
            let (fitting, encoded) = (fitting.clone(), encoded.detach());
            let name = label("image", index, images[index].name());
            move || {
                let texture = fitting.texture(&encoded, &name, srgb).context(name)?;
                anyhow::Ok(((index, srgb), Arc::new(texture)))
            }
        });
        spread(self.file.jobs.as_ref(), tasks).into_iter().collect()
    }
}

fn material(material: &json::Material, maps: [Option<Map>; 5]) -> Result<Material> {
    let [base_color_map, metallic_roughness_map, normal_map, occlusion_map, emissive_map] = maps;
    let (pbr, extensions) = (&material.pbr_metallic_roughness, material.extensions.as_ref());
    let strength =
        extensions.and_then(|e| e.emissive_strength.as_ref()).map_or(1.0, |e| e.emissive_strength.0);
    let [r, g, b] = material.emissive_factor.0.map(|channel| channel * strength);
    let cutoff = material.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0);
    let normal_scale = material.normal_texture.as_ref().map_or(1.0, |map| map.scale);
    let mut numbers = pbr.base_color_factor.0.into_iter().chain([r, g, b, cutoff, normal_scale]);
    ensure!(numbers.all(f32::is_finite), "a factor is infinite");
    Ok(Material {
        name: material.name().to_owned(),
        base_color: pbr.base_color_factor.0.into(),
        metallic: pbr.metallic_factor.0.clamp(0.0, 1.0),
        roughness: pbr.roughness_factor.0.clamp(0.0, 1.0),
        emissive: Color::linear(r, g, b),
        normal_scale,
        occlusion_strength: material
            .occlusion_texture
            .as_ref()
            .map_or(1.0, |map| map.strength.0.clamp(0.0, 1.0)),
        base_color_map,
        metallic_roughness_map,
        normal_map,
        occlusion_map,
        emissive_map,
        alpha: match valid(&material.alpha_mode, "alphaMode")? {
            json::material::AlphaMode::Opaque => AlphaMode::Opaque,
            json::material::AlphaMode::Mask => AlphaMode::Mask(cutoff),
            json::material::AlphaMode::Blend => AlphaMode::Blend,
        },
        double_sided: material.double_sided,
        unlit: extensions.is_some_and(|extensions| extensions.unlit.is_some()),
        ..Material::default()
    })
}

/// Base colour, metallic-roughness, normal, occlusion and emissive.
fn slots(document: &Document, file: &File, material: &json::Material) -> Result<[Option<Slot>; 5]> {
    let slot = |texture, uv_set, transform: Option<TextureTransform>, srgb| {
        slot(document, file, texture, uv_set, &transform.unwrap_or_default(), srgb)
    };
    let plain = |info: &Option<Info>, srgb| {
        let Some(info) = info else { return Ok(None) };
        slot(
            info.index,
            info.tex_coord,
            info.extensions.as_ref().and_then(|e| e.texture_transform.clone()),
            srgb,
        )
    };
    let special = |texture, uv_set, extensions| {
        slot(texture, uv_set, extension(extensions, "KHR_texture_transform")?, false)
    };
    let (normal, occlusion) = (material.normal_texture.as_ref(), material.occlusion_texture.as_ref());
    Ok([
        plain(&material.pbr_metallic_roughness.base_color_texture, true)?,
        plain(&material.pbr_metallic_roughness.metallic_roughness_texture, false)?,
        normal.map_or(Ok(None), |map| {
            special(map.index, map.tex_coord, map.extensions.as_ref().map(|e| &e.others))
        })?,
        occlusion.map_or(Ok(None), |map| {
            special(map.index, map.tex_coord, map.extensions.as_ref().map(|e| &e.others))
        })?,
        plain(&material.emissive_texture, true)?,
    ])
}

fn slot(
    document: &Document,
    file: &File,
    texture: Index<json::Texture>,
    uv_set: u32,
    placing: &TextureTransform,
    srgb: bool,
) -> Result<Option<Slot>> {
    let uv_set = placing.tex_coord.unwrap_or(uv_set);
    // The angle is counter-clockwise on the image, whose v points down.
    let transform = Affine2::from_scale_angle_translation(
        placing.scale.0.into(),
        -placing.rotation.0,
        Vec2::from(placing.offset.0),
    );
    ensure!(transform.is_finite(), "a texture transform is infinite");
    document.textures.with(texture.value(), |texture| {
        let sampler =
            texture.sampler.map(|index| document.samplers.with(index.value(), sampler)).transpose()?;
        let sampler = sampler.unwrap_or_default();
        let image = image_of(texture, file)?;
        image.map(|image| find(&document.images, "image", image)).transpose()?;
        Ok(image.map(|image| Slot { image: (image, srgb), sampler, uv_set, transform }))
    })
}

/// The best image that the game can decode. Failing that, one whose error will name the decoder.
pub fn image_of(texture: &json::Texture, file: &File) -> Result<Option<usize>> {
    #[derive(Deserialize)]
    struct Other {
        source: usize,
    }
    let extensions = texture.extensions.as_ref().map(|extensions| &extensions.others);
    let other = |name| anyhow::Ok(extension::<Other>(extensions, name)?.map(|other| other.source));
    let (ktx2, webp) = (other("KHR_texture_basisu")?, other("EXT_texture_webp")?);
    // The `gltf` crate stands the largest index in for a missing one.
    let plain = Some(texture.source.value()).filter(|&source| source != u32::MAX as usize);
    Ok(file.decoders.ktx2.and(ktx2).or(file.decoders.webp.and(webp)).or(plain).or(webp).or(ktx2))
}

fn sampler(sampler: &json::texture::Sampler) -> Result<Sampler> {
    let wrap = |mode, field| {
        anyhow::Ok(match valid(mode, field)? {
            WrappingMode::Repeat => Wrap::Repeat,
            WrappingMode::MirroredRepeat => Wrap::Mirror,
            WrappingMode::ClampToEdge => Wrap::Clamp,
        })
    };
    // Exporters put all kinds of numbers here, and any but these means smooth.
    let magnify =
        if sampler.mag_filter == Some(Valid(MagFilter::Nearest)) { Filter::Nearest } else { Filter::Linear };
    let minify = match sampler.min_filter {
        Some(Valid(
            MinFilter::Nearest | MinFilter::NearestMipmapNearest | MinFilter::NearestMipmapLinear,
        )) => Filter::Nearest,
        _ => Filter::Linear,
    };
    Ok(Sampler { magnify, minify, wrap: [wrap(&sampler.wrap_s, "wrapS")?, wrap(&sampler.wrap_t, "wrapT")?] })
}
