//! Files to load, of which no two are alike.

use std::path::Path;

use becalm::prelude::*;
use serde_json::json;

/// Writes a textured triangle, whose buffer and picture are files of their own. Returns the model's and the
/// picture's name.
pub fn write(folder: &Path, serial: usize) -> Result<[String; 2]> {
    let [model, buffer, picture] = ["gltf", "bin", "png"].map(|kind| format!("{serial:06}.{kind}"));
    let height = 1.0 + serial as f32 / 4096.0;
    let corners = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, height, 0.0];
    let uvs = [0.0, 0.0, 1.0, 0.0, 0.0, 1.0];
    let bytes: Vec<_> = corners.into_iter().chain(uvs).flat_map(f32::to_le_bytes).collect();
    let document = json!({
        "asset": { "version": "2.0" },
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": picture }],
        "buffers": [{ "uri": buffer, "byteLength": bytes.len() }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }, { "buffer": 0, "byteOffset": 36, "byteLength": 24 }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, height, 0] },
            { "bufferView": 1, "componentType": 5126, "count": 3, "type": "VEC2" },
        ],
    });
    std::fs::write(folder.join(&model), document.to_string())?;
    std::fs::write(folder.join(buffer), bytes)?;
    let [low, high, ..] = serial.to_le_bytes();
    image::RgbImage::from_pixel(32, 32, image::Rgb([low, high, 200])).save(folder.join(&picture))?;
    Ok([model, picture])
}
