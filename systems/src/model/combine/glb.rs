//! Writes a boned mesh as a GLB.

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, cast_slice};
use glam::Vec3;
use serde_json::{Value, json};

use super::{ALPHA_ATTRIBUTE, EXTENSION, Merged, Tags, materials};
use crate::asset::{Topology, limits};
use crate::model::source::{Channel, Interpolation, Property, Source, SourceClip};

const VERTICES: u32 = 34_962;
const INDICES: u32 = 34_963;
const U16: u32 = 5123;
const U32: u32 = 5125;
const F32: u32 = 5126;

/// A file, as it grows.
pub struct Writer {
    root: Value,
    binary: Vec<u8>,
}

impl Writer {
    /// Adds an element to a top-level array, and returns its index.
    pub fn push(&mut self, array: &str, element: Value) -> usize {
        let mut elements = match self.root[array].take() {
            Value::Array(elements) => elements,
            _ => Vec::new(),
        };
        elements.push(element);
        let index = elements.len() - 1;
        self.root[array] = elements.into();
        index
    }

    /// Like [`Self::push`], but an equal element is used again.
    pub fn share(&mut self, array: &str, element: Value) -> usize {
        let known =
            self.root[array].as_array().and_then(|all| all.iter().position(|known| *known == element));
        known.unwrap_or_else(|| self.push(array, element))
    }

    pub fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len(), "target": target });
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    fn accessor<T: Pod>(&mut self, elements: &[T], component: u32, target: Option<u32>) -> usize {
        let width = size_of::<T>() / if component == U16 { 2 } else { 4 };
        let accessor = json!({
            "bufferView": self.view(cast_slice(elements), target),
            "componentType": component,
            "count": elements.len(),
            "type": (["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1]),
        });
        self.push("accessors", accessor)
    }

    fn bound(&mut self, accessor: usize, min: &[f32], max: &[f32]) {
        self.root["accessors"][accessor]["min"] = min.into();
        self.root["accessors"][accessor]["max"] = max.into();
    }

    fn attribute<T: Pod>(&mut self, elements: &[T]) -> Option<usize> {
        (!elements.is_empty()).then(|| self.accessor(elements, F32, Some(VERTICES)))
    }

    fn primitive(&mut self, merged: &Merged) -> Result<Value> {
        let Merged { primitive, tags } = merged;
        ensure!(primitive.positions.iter().all(|position| position.is_finite()), "a vertex lies at infinity");
        let positions = self.accessor(&primitive.positions, F32, Some(VERTICES));
        let extreme = |pick: fn(Vec3, Vec3) -> Vec3| {
            primitive.positions.iter().copied().reduce(pick).unwrap_or_default()
        };
        self.bound(positions, &extreme(Vec3::min).to_array(), &extreme(Vec3::max).to_array());

        let whole = |channel: f32| (channel * 65_535.0).round() as u16;
        let tagged: Vec<[u16; 4]> = primitive
            .colors
            .iter()
            .zip(tags)
            .map(|(&[r, g, b, _], &tag)| [whole(r), whole(g), whole(b), tag])
            .collect();
        let colors = self.accessor(&tagged, U16, Some(VERTICES));
        self.root["accessors"][colors]["normalized"] = true.into();
        let alphas: Option<Vec<f32>> =
            merged.has_alpha().then(|| primitive.colors.iter().map(|color| color[3]).collect());

        // The largest number of each type is reserved.
        let indices = if primitive.positions.len() < usize::from(u16::MAX) {
            self.accessor(
                &primitive.indices.iter().map(|&index| index as u16).collect::<Vec<_>>(),
                U16,
                Some(INDICES),
            )
        } else {
            self.accessor(&primitive.indices, U32, Some(INDICES))
        };
        Ok(json!({
            "attributes": {
                "POSITION": positions,
                "NORMAL": self.attribute(&primitive.normals),
                "TANGENT": self.attribute(&primitive.tangents),
                "TEXCOORD_0": self.attribute(&primitive.uvs[0]),
                "TEXCOORD_1": self.attribute(&primitive.uvs[1]),
                "COLOR_0": colors,
                format!("_{ALPHA_ATTRIBUTE}"): self.attribute(&alphas.unwrap_or_default()),
            },
            "indices": indices,
            "material": primitive.material,
            "mode": match primitive.topology {
                Topology::Points => 0,
                Topology::Lines => 1,
                Topology::Triangles => 4,
            },
        }))
    }

    fn clip(&mut self, clip: &SourceClip) -> Value {
        let (mut samplers, mut channels) = (Vec::new(), Vec::new());
        for Channel { node, property, interpolation, times, values } in &clip.channels {
            let (path, output) = match property {
                Property::Translation => ("translation", self.accessor(values.as_chunks::<3>().0, F32, None)),
                Property::Rotation => ("rotation", self.accessor(values.as_chunks::<4>().0, F32, None)),
                Property::Scale => ("scale", self.accessor(values.as_chunks::<3>().0, F32, None)),
                Property::MorphWeights => continue,
            };
            let input = self.accessor(times, F32, None);
            self.bound(input, &times[..1], &times[times.len() - 1..]);
            let interpolation = match interpolation {
                Interpolation::Step => "STEP",
                Interpolation::Linear => "LINEAR",
                Interpolation::Cubic => "CUBICSPLINE",
            };
            channels.push(json!({ "sampler": samplers.len(), "target": { "node": node, "path": path } }));
            samplers.push(json!({ "input": input, "output": output, "interpolation": interpolation }));
        }
        json!({ "name": clip.name, "samplers": samplers, "channels": channels })
    }
}

/// `source` gives the nodes, materials and clips, and `pieces` the node for each tag.
pub fn write(source: &Source, merged: &[Merged], pieces: &[usize]) -> Result<Vec<u8>> {
    let generator = concat!("becalm combine ", env!("CARGO_PKG_VERSION"));
    let root = json!({ "asset": { "version": "2.0", "generator": generator }, "extensionsUsed": [EXTENSION], "scene": 0 });
    let mut writer = Writer { root, binary: Vec::new() };

    materials::write(&mut writer, &source.materials)?;
    let primitives = merged.iter().map(|merged| writer.primitive(merged)).collect::<Result<Vec<_>>>()?;
    writer.push("meshes", json!({ "name": "Combined", "primitives": primitives }));
    for clip in &source.clips {
        let animation = writer.clip(clip);
        writer.push("animations", animation);
    }
    for (node, children) in source.nodes.iter().zip(source.children()) {
        let node = json!({
            "name": node.name,
            "translation": node.translation.to_array(),
            "rotation": node.rotation.to_array(),
            "scale": node.scale.to_array(),
            "children": (!children.is_empty()).then_some(children),
        });
        writer.push("nodes", node);
    }
    let tags = Tags { version: Tags::VERSION, pieces: pieces.to_vec() };
    let holder =
        writer.push("nodes", json!({ "name": "Combined", "mesh": 0, "extensions": { EXTENSION: tags } }));
    writer.push("scenes", json!({ "nodes": ([&source.roots[..], &[holder]].concat()) }));
    writer.push("buffers", json!({ "byteLength": writer.binary.len() }));

    let Writer { mut root, binary } = writer;
    drop_nulls(&mut root);
    for (&node, fixtures) in &source.fixtures {
        if let Some(extras) = &fixtures.extras {
            root["nodes"][node]["extras"] = extras.read()?;
        }
    }
    let json = serde_json::to_vec(&root)?;
    limits::FILE_BYTES.check(json.len() + binary.len()).context("the result could not be loaded")?;
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    Ok(gltf::Glb { header, json: json.into(), bin: Some(binary.into()) }.to_vec()?)
}

/// The format wants a missing property left out.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(properties) => {
            properties.retain(|_, value| !value.is_null());
            properties.values_mut().for_each(drop_nulls);
        }
        Value::Array(elements) => elements.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}
