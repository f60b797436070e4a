//! Writes materials, with their images as PNG.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use glam::{Affine2, Vec3};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use serde_json::{Value, json};

use super::glb::Writer;
use crate::asset::{AlphaMode, Digest, Filter, Map, Material, Texture, TextureFormat, Wrap};

pub fn write(writer: &mut Writer, materials: &[Material]) -> Result<()> {
    let mut writer = MaterialWriter { writer, images: BTreeMap::new() };
    for material in materials {
        let json = writer.material(material).with_context(|| format!("the material `{}`", material.name))?;
        writer.writer.push("materials", json);
    }
    Ok(())
}

struct MaterialWriter<'a> {
    writer: &'a mut Writer,
    images: BTreeMap<Digest, usize>,
}

impl MaterialWriter<'_> {
    fn material(&mut self, material: &Material) -> Result<Value> {
        ensure!(material.shader.is_none(), "glTF cannot hold its shader; set that after loading");
        let [base_color, metallic_roughness, normal, occlusion, emissive] =
            material.maps().map(|map| map.map(|map| self.map(map)).transpose());
        let with = |map: Option<Value>, key: &str, value: f32| {
            map.map(|mut map| {
                map[key] = value.into();
                map
            })
        };
        let glow = Vec3::from_slice(&material.emissive.to_array());
        let strength = glow.max_element().max(1.0);
        let (mode, cutoff) = match material.alpha {
            AlphaMode::Opaque => ("OPAQUE", None),
            AlphaMode::Mask(cutoff) => ("MASK", Some(cutoff)),
            AlphaMode::Blend => ("BLEND", None),
        };
        let mut json = json!({
            "name": material.name,
            "pbrMetallicRoughness": {
                "baseColorFactor": material.base_color.to_array().map(|channel| channel.clamp(0.0, 1.0)),
                "baseColorTexture": base_color?,
                "metallicFactor": material.metallic,
                "roughnessFactor": material.roughness,
                "metallicRoughnessTexture": metallic_roughness?,
            },
            "normalTexture": with(normal?, "scale", material.normal_scale),
            "occlusionTexture": with(occlusion?, "strength", material.occlusion_strength),
            "emissiveTexture": emissive?,
            "emissiveFactor": (glow / strength).to_array(),
            "alphaMode": mode,
            "alphaCutoff": cutoff,
            "doubleSided": material.double_sided,
        });
        if strength > 1.0 {
            self.extend(
                &mut json,
                "KHR_materials_emissive_strength",
                json!({ "emissiveStrength": strength }),
            );
        }
        if material.unlit {
            self.extend(&mut json, "KHR_materials_unlit", json!({}));
        }
        Ok(json)
    }

    fn extend(&mut self, owner: &mut Value, extension: &str, content: Value) {
        owner["extensions"][extension] = content;
        self.writer.share("extensionsUsed", extension.into());
    }

    fn map(&mut self, map: &Map) -> Result<Value> {
        let [wrap_s, wrap_t] = map.sampler.wrap.map(|wrap| match wrap {
            Wrap::Repeat => 10_497,
            Wrap::Mirror => 33_648,
            Wrap::Clamp => 33_071,
        });
        let sampler = json!({
            "magFilter": if map.sampler.magnify == Filter::Nearest { 9728 } else { 9729 },
            "minFilter": if map.sampler.minify == Filter::Nearest { 9986 } else { 9987 },
            "wrapS": wrap_s,
            "wrapT": wrap_t,
        });
        let texture =
            json!({ "source": self.image(&map.texture)?, "sampler": self.writer.share("samplers", sampler) });
        let mut json = json!({ "index": self.writer.share("textures", texture), "texCoord": map.uv_set });
        if map.transform != Affine2::IDENTITY {
            let (scale, angle, offset) = map.transform.to_scale_angle_translation();
            let placing =
                json!({ "offset": offset.to_array(), "rotation": -angle, "scale": scale.to_array() });
            self.extend(&mut json, "KHR_texture_transform", placing);
        }
        Ok(json)
    }

    fn image(&mut self, texture: &Texture) -> Result<usize> {
        if let Some(&image) = self.images.get(&texture.digest) {
            return Ok(image);
        }
        ensure!(
            texture.format == TextureFormat::Rgba8,
            "a texture was compressed for a device; read it with `read_now`"
        );
        let mut png = Vec::new();
        let encoder = PngEncoder::new_with_quality(&mut png, CompressionType::Default, FilterType::Adaptive);
        encoder.write_image(
            &texture.levels[0],
            texture.size[0],
            texture.size[1],
            ExtendedColorType::Rgba8,
        )?;
        let image = json!({ "bufferView": self.writer.view(&png, None), "mimeType": "image/png" });
        Ok(*self.images.entry(texture.digest).or_insert(self.writer.push("images", image)))
    }
}
