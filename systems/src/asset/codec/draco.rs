//! Meshes compressed by Draco.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};

/// Takes the stream, and the most bytes that it may decode to.
pub type Decode = fn(&[u8], usize) -> Result<Decoded>;

/// A triangle mesh.
pub struct Decoded {
    pub indices: Vec<u32>,
    /// By the id that the stream gives each.
    pub attributes: BTreeMap<u32, Attribute>,
}

/// One attribute of every vertex.
pub struct Attribute {
    pub width: usize,
    /// Whether the values are whole numbers that may still need normalizing.
    pub is_integer: bool,
    pub values: Vec<f32>,
}

pub fn decode(bytes: &[u8], most_bytes: usize) -> Result<Decoded> {
    let mut limits = DecodeLimits::default();
    // Decoding needs several times the memory of its result, and one stored byte becomes a four-byte number.
    limits.max_decoded_bytes = most_bytes as u64 / 4;
    (limits.max_points, limits.max_faces) = (most_bytes as u64 / 64, most_bytes as u64 / 64);
    let mut mesh = Mesh::new();
    MeshDecoder::new()
        .decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh)
        .context("cannot decode its Draco data")?;

    let attributes = (0..mesh.num_attributes()).map(|index| mesh.attribute(index));
    let numbers: usize = attributes.clone().map(|attribute| usize::from(attribute.num_components())).sum();
    anyhow::ensure!(
        mesh.num_points().saturating_mul(numbers * 4) <= most_bytes,
        "its Draco data decodes to more than the {most_bytes} bytes left under the limit"
    );
    let attributes = attributes.map(|attribute| {
        let width = usize::from(attribute.num_components());
        let is_integer = !matches!(attribute.data_type(), DataType::Float32 | DataType::Float64);
        (
            attribute.unique_id(),
            Attribute { width, is_integer, values: attribute.read_f32s(mesh.num_points(), width) },
        )
    });
    Ok(Decoded {
        indices: mesh.faces().iter().flatten().map(|point| point.0).collect(),
        attributes: attributes.collect(),
    })
}
