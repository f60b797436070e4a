//! Small glTF files and images, written by the tests themselves.

use std::io::{self, Cursor};

use base64::Engine;
use becalm_systems::asset::{Asset, File};
use serde_json::{Value, json};

pub const TRIANGLE: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];

/// A glTF file with one buffer.
#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Gltf {
    /// One node, `Piece`, that draws [`TRIANGLE`] from accessor 0.
    pub fn triangle() -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "name": "Piece", "mesh": 0 }],
            "meshes": [{ "name": "Shape", "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        });
        let mut gltf = Self { json, binary: Vec::new() };
        gltf.floats("VEC3", &TRIANGLE);
        gltf
    }

    /// The triangle with one of nearly everything: a skin, a morph target, a clip, a texture, a camera and a light.
    pub fn rich() -> Self {
        let mut gltf = Self::triangle();
        gltf.push("nodes", json!({ "name": "Bone", "children": [2], "translation": [0, 1, 0] }));
        gltf.push("nodes", json!({ "name": "Tip", "rotation": [0, 0, 0, 1], "extras": { "hit": 1 } }));
        let lamp = json!({ "KHR_lights_punctual": { "light": 0 } });
        let matrix = glam::Mat4::from_translation(glam::Vec3::Z).to_cols_array();
        gltf.push("nodes", json!({ "name": "Eye", "camera": 0, "matrix": matrix, "extensions": lamp }));
        gltf.json["scenes"][0]["nodes"] = json!([0, 1, 3]);
        gltf.json["cameras"] =
            json!([{ "type": "perspective", "perspective": { "yfov": 0.8, "znear": 0.5 } }]);
        gltf.json["extensions"] =
            json!({ "KHR_lights_punctual": { "lights": [{ "type": "spot", "spot": {} }] } });

        let binds = gltf.floats("MAT4", [glam::Mat4::IDENTITY.to_cols_array(); 2].as_flattened());
        gltf.push("skins", json!({ "joints": [1, 2], "inverseBindMatrices": binds }));
        gltf.json["nodes"][0]["skin"] = 0.into();
        gltf.attribute("JOINTS_0", "VEC4", 5121, &[0_u8, 1, 0, 0].repeat(3));
        gltf.attribute("WEIGHTS_0", "VEC4", 5126, &[0.5_f32, 0.5, 0.0, 0.0].repeat(3));
        gltf.attribute("NORMAL", "VEC3", 5126, &[0.0_f32, 0.0, 1.0].repeat(3));
        gltf.attribute("TEXCOORD_0", "VEC2", 5126, &[0.25_f32; 6]);
        gltf.primitive()["indices"] = gltf.accessor("SCALAR", 5123, &[0_u16, 1, 2]).into();

        let (indices, values) = (gltf.view(&[2]), gltf.view(bytemuck::cast_slice(&[0.0_f32, 0.0, 2.0])));
        let sparse = json!({
            "count": 1,
            "indices": { "bufferView": indices, "componentType": 5121 },
            "values": { "bufferView": values },
        });
        let delta = gltf.push(
            "accessors",
            json!({ "count": 3, "type": "VEC3", "componentType": 5126, "sparse": sparse }),
        );
        gltf.primitive()["targets"] = json!([{ "POSITION": delta }]);

        gltf.clip("Sway", 1, "rotation", &[0.0, 1.0], "VEC4", &[0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 0.0]);
        gltf.clip("Bulge", 0, "weights", &[0.0, 1.0], "SCALAR", &[0.0, 1.0]);
        gltf.texture(&png([4, 4], |x, _| [x as u8 * 60, 0, 0, 255]));
        gltf
    }

    /// Adds to a top-level array, and returns the index.
    pub fn push(&mut self, array: &str, element: Value) -> usize {
        let elements =
            self.json.as_object_mut().unwrap().entry(array).or_insert(json!([])).as_array_mut().unwrap();
        elements.push(element);
        elements.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{ "byteLength": self.binary.len() }]);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: bytemuck::Pod>(&mut self, kind: &str, component: u32, numbers: &[T]) -> usize {
        let width = [("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)]
            .iter()
            .find(|k| k.0 == kind)
            .map_or(1, |k| k.1);
        let (view, count) = (self.view(bytemuck::cast_slice(numbers)), numbers.len() / width);
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": component, "count": count, "type": kind }),
        )
    }

    pub fn floats(&mut self, kind: &str, numbers: &[f32]) -> usize {
        self.accessor(kind, 5126, numbers)
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn attribute<T: bytemuck::Pod>(&mut self, name: &str, kind: &str, component: u32, numbers: &[T]) {
        self.primitive()["attributes"][name] = self.accessor(kind, component, numbers).into();
    }

    pub fn clip(&mut self, name: &str, node: usize, path: &str, times: &[f32], kind: &str, values: &[f32]) {
        let sampler = json!({ "input": self.floats("SCALAR", times), "output": self.floats(kind, values) });
        let channel = json!({ "sampler": 0, "target": { "node": node, "path": path } });
        self.push("animations", json!({ "name": name, "samplers": [sampler], "channels": [channel] }));
    }

    /// Gives the triangle a new material with this image as its base colour.
    pub fn texture(&mut self, image: &[u8]) {
        let view = self.view(image);
        let source = self.push("images", json!({ "bufferView": view }));
        let index = self.push("textures", json!({ "source": source }));
        let material = json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": index } } });
        self.primitive()["material"] = self.push("materials", material).into();
    }

    /// As a `.gltf`, whose buffer is a data URI unless it has been given another.
    pub fn text(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        if json["buffers"][0]["uri"].is_null() {
            let content = base64::engine::general_purpose::STANDARD.encode(&self.binary);
            json["buffers"][0]["uri"] = format!("data:application/octet-stream;base64,{content}").into();
        }
        serde_json::to_vec(&json).unwrap()
    }

    pub fn glb(&self) -> Vec<u8> {
        let header = ::gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        let json = serde_json::to_vec(&self.json).unwrap().into();
        ::gltf::Glb { header, json, bin: Some(self.binary.as_slice().into()) }.to_vec().unwrap()
    }

    pub fn from_glb(bytes: &[u8]) -> Self {
        let glb = ::gltf::Glb::from_slice(bytes).unwrap();
        Self { json: serde_json::from_slice(&glb.json).unwrap(), binary: glb.bin.unwrap().into_owned() }
    }

    pub fn load<T: Asset>(&self) -> T {
        decode(self.glb()).unwrap()
    }
}

/// Decodes bytes as `art/test.glb`, which has no side files.
pub fn decode<T: Asset>(bytes: Vec<u8>) -> anyhow::Result<T> {
    File::new("art/test.glb", bytes).decode(|_| Err(io::ErrorKind::NotFound.into()))
}

pub fn image([width, height]: [u32; 2], texel: impl Fn(u32, u32) -> [u8; 4]) -> image::DynamicImage {
    image::RgbaImage::from_fn(width, height, |x, y| texel(x, y).into()).into()
}

pub fn encode(image: &image::DynamicImage, format: image::ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn png(size: [u32; 2], texel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    encode(&image(size, texel), image::ImageFormat::Png)
}

/// A square KTX2 file. Format 0 is Basis Universal's UASTC.
pub fn ktx2(format: u32, side: u32, levels: &[Vec<u8>]) -> Vec<u8> {
    let descriptor_at = 80 + 24 * levels.len() as u32;
    let model = if format == 0 { 166 } else { 1 };
    let mut words =
        vec![format, 1, side, side, 0, 0, 1, levels.len() as u32, 0, descriptor_at, 44, 0, 0, 0, 0, 0, 0];
    let mut at = descriptor_at + 44;
    for length in levels.iter().map(|level| level.len() as u32) {
        words.extend([at, 0, length, 0, length, 0]);
        at += length;
    }
    words.extend([
        44,
        0,
        2 | 40 << 16,
        model | 1 << 8 | 2 << 16,
        0x0303,
        16,
        0,
        127 << 16 | 3 << 24,
        0,
        0,
        u32::MAX,
    ]);
    [&::ktx2::MAGIC[..], bytemuck::cast_slice(&words), &levels.concat()].concat()
}

/// An 8×8 UASTC texture of one colour, with this many mip levels.
pub fn uastc(color: [u8; 4], levels: usize) -> Vec<u8> {
    // A solid block is the five bits that name mode 8, and then the colour.
    let block = (0x17 | u128::from(u32::from_le_bytes(color)) << 5).to_le_bytes();
    ktx2(0, 8, &[4, 1, 1, 1].map(|blocks| block.repeat(blocks))[..levels])
}

/// Asserts that there was an error, and that its message has all these words.
#[track_caller]
pub fn assert_refused<T>(outcome: anyhow::Result<T>, words: &[&str]) {
    let message =
        format!("{:#}", outcome.err().unwrap_or_else(|| panic!("expected an error with {words:?}")));
    assert!(words.iter().all(|word| message.contains(word)), "expected {words:?} in: {message}");
}
