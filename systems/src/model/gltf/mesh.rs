//! Meshes: attributes, indices and morph targets, plain or compressed by Draco.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use glam::Vec3;
use gltf::json::mesh::{Mode, MorphTarget, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Accessor, Index};
use serde::Deserialize;

use super::Reader;
use super::accessor::{Numbers, Subset, normalize};
use super::document::{Document, Element, extension, valid};
use crate::asset::codec::draco::Decoded;
use crate::asset::{Decoders, MorphDelta, Topology, limits};
use crate::model::check::label;
use crate::model::source::{Primitive, SourceMesh};

const DRACO: &str = "KHR_draco_mesh_compression";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Draco {
    buffer_view: usize,
    attributes: BTreeMap<Checked<Semantic>, u32>,
}

/// Where exporters agree to put the morph targets' names.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MeshExtras {
    target_names: Vec<String>,
}

/// One primitive's attributes, wherever they are stored.
struct Attributes<'a> {
    reader: &'a Reader<'a>,
    primitive: &'a json::mesh::Primitive,
    draco: Option<(Draco, Decoded)>,
    subset: Option<Subset>,
}

impl Attributes<'_> {
    /// Makes something of each element, or gives an empty list if there is no such attribute.
    fn read<R>(&self, semantic: Semantic, make: impl FnOnce(Numbers) -> Result<Vec<R>>) -> Result<Vec<R>> {
        let key = Checked::Valid(semantic);
        let Some(&index) = self.primitive.attributes.get(&key) else { return Ok(Vec::new()) };
        let read = match self
            .draco
            .as_ref()
            .and_then(|(draco, decoded)| Some((draco.attributes.get(&key)?, decoded)))
        {
            None => self.reader.some_floats(index, self.subset.as_ref(), make),
            Some((id, decoded)) => self.reader.document.accessors.with(index.value(), |accessor| {
                let attribute =
                    decoded.attributes.get(id).with_context(|| format!("Draco has no attribute {id}"))?;
                self.reader.budget.spend(attribute.values.len() as u64, 4)?;
                let mut values = attribute.values.clone();
                if attribute.is_integer {
                    normalize(accessor, &mut values)?;
                }
                make(Numbers { width: attribute.width, values })
            }),
        };
        read.with_context(|| key.to_string())
    }

    fn arrays<const N: usize>(&self, semantic: Semantic) -> Result<Vec<[f32; N]>> {
        self.read(semantic, |numbers| Ok(numbers.elements()?.to_vec()))
    }

    fn colors(&self) -> Result<Vec<[f32; 4]>> {
        self.read(Semantic::Colors(0), |numbers| match numbers.elements() {
            Ok(opaque) => Ok(opaque.iter().map(|&[r, g, b]| [r, g, b, 1.0]).collect()),
            Err(_) => Ok(numbers.elements()?.to_vec()),
        })
    }

    fn influences(&self) -> Result<Vec<Vec<[(u16, f32); 4]>>> {
        let mut sets = Vec::new();
        loop {
            let set = sets.len() as u32;
            let (joints, weights) =
                (self.arrays::<4>(Semantic::Joints(set))?, self.arrays::<4>(Semantic::Weights(set))?);
            ensure!(joints.len() == weights.len(), "JOINTS_{set} and WEIGHTS_{set} are not of one length");
            if joints.is_empty() {
                return Ok(sets);
            }
            limits::WEIGHTS.check((sets.len() + 1) * 4)?;
            let pair = |(joints, weights): (&[f32; 4], &[f32; 4])| {
                std::array::from_fn(|i| (joints[i] as u16, weights[i]))
            };
            sets.push(joints.iter().zip(&weights).map(pair).collect());
        }
    }
}

/// Some exporters give a whole character one list of vertices, of which each material's primitive uses a little.
pub fn shared_positions(document: &Document) -> BTreeSet<usize> {
    let mut seen = BTreeSet::new();
    let accessors = document.meshes.iter().flat_map(|mesh| &mesh.primitives).filter_map(positions);
    accessors.filter(|&accessor| !seen.insert(accessor)).collect()
}

fn positions(primitive: &json::mesh::Primitive) -> Option<usize> {
    primitive.attributes.get(&Checked::Valid(Semantic::Positions)).map(Index::value)
}

impl Reader<'_> {
    pub fn mesh(&self, mesh: &json::Mesh) -> Result<SourceMesh> {
        let primitives = (mesh.primitives.iter().enumerate()).map(|(index, primitive)| {
            self.primitive(primitive).with_context(|| label("primitive", index, ""))
        });
        // Extras are free in form, so any other shape is no fault.
        let extras =
            mesh.extras.as_ref().and_then(|extras| serde_json::from_str::<MeshExtras>(extras.get()).ok());
        Ok(SourceMesh {
            name: mesh.name().to_owned(),
            primitives: primitives.collect::<Result<_>>()?,
            morph_names: extras.map_or_default(|extras| extras.target_names),
        })
    }

    fn primitive(&self, primitive: &json::mesh::Primitive) -> Result<Primitive> {
        let draco = self.draco(primitive)?;
        let stored = primitive.indices.filter(|_| draco.is_none());
        let mut listed = stored.map(|indices| self.indices(indices)).transpose().context("its indices")?;
        let shared = positions(primitive).filter(|accessor| self.shared_positions.contains(accessor));
        let subset = (listed.as_mut().zip(shared.and_then(|accessor| self.document.accessors.get(accessor))))
            .map(|(indices, accessor)| Subset::of(indices, accessor.count.0))
            .transpose()?;
        let attributes = Attributes { reader: self, primitive, draco, subset };
        let positions: Vec<Vec3> = bytemuck::cast_vec(attributes.arrays::<3>(Semantic::Positions)?);
        let material = primitive.material.map(|material| material.value());
        if positions.is_empty() {
            // The format asks that such a primitive be skipped.
            return Ok(Primitive { material, ..Primitive::default() });
        }

        let mode = valid(&primitive.mode, "mode")?;
        let (topology, indices) = match (&attributes.draco, listed) {
            (Some((_, decoded)), _) => (Topology::Triangles, decoded.indices.clone()),
            (None, Some(indices)) => unroll(mode, indices),
            (None, None) => unroll(mode, (0..positions.len() as u32).collect()),
        };
        self.budget.spend(indices.len() as u64, 4)?;

        let targets = primitive.targets.as_deref().unwrap_or_default();
        limits::MORPH_TARGETS.check(targets.len())?;
        let morphs = (targets.iter().enumerate()).map(|(index, target)| {
            self.morph(target, positions.len(), attributes.subset.as_ref())
                .with_context(|| label("morph target", index, ""))
        });
        Ok(Primitive {
            topology,
            material,
            indices,
            normals: bytemuck::cast_vec(attributes.arrays::<3>(Semantic::Normals)?),
            tangents: attributes.arrays(Semantic::Tangents)?,
            uvs: [attributes.arrays(Semantic::TexCoords(0))?, attributes.arrays(Semantic::TexCoords(1))?],
            colors: attributes.colors()?,
            influences: attributes.influences()?,
            morphs: morphs.collect::<Result<_>>()?,
            positions,
        })
    }

    fn draco(&self, primitive: &json::mesh::Primitive) -> Result<Option<(Draco, Decoded)>> {
        let extensions = primitive.extensions.as_ref().map(|extensions| &extensions.others);
        let Some(draco) = extension::<Draco>(extensions, DRACO)? else { return Ok(None) };
        let Some(decode) = self.file.decoders.draco else {
            let is_stored = |index: &Index<Accessor>| {
                self.document
                    .accessors
                    .get(index.value())
                    .is_some_and(|accessor| accessor.buffer_view.is_some())
            };
            let has_plain_copy = primitive.attributes.values().all(is_stored);
            return if has_plain_copy { Ok(None) } else { Err(Decoders::missing("draco")) };
        };
        let decoded = decode(self.views.get(draco.buffer_view)?, self.budget.left())?;
        Ok(Some((draco, decoded)))
    }

    fn morph(
        &self,
        target: &MorphTarget,
        vertices: usize,
        subset: Option<&Subset>,
    ) -> Result<Vec<MorphDelta>> {
        let mut deltas =
            vec![MorphDelta::default(); self.budget.spend(vertices as u64, size_of::<MorphDelta>())?];
        let mut fill = |index: Option<Index<Accessor>>, field: fn(&mut MorphDelta) -> &mut [f32; 3]| {
            let Some(index) = index else { return Ok(()) };
            self.some_floats(index, subset, |numbers| {
                let values = numbers.elements::<3>()?;
                ensure!(values.len() == vertices, "it has {} deltas for {vertices} vertices", values.len());
                deltas.iter_mut().zip(values).for_each(|(delta, value)| *field(delta) = *value);
                Ok(())
            })
        };
        fill(target.positions, |delta| &mut delta.position)?;
        fill(target.normals, |delta| &mut delta.normal)?;
        Ok(deltas)
    }
}

/// Turns strips, fans and loops into plain lists, and drops an unfinished last element as a GPU does.
fn unroll(mode: Mode, mut indices: Vec<u32>) -> (Topology, Vec<u32>) {
    let topology = match mode {
        Mode::Points => Topology::Points,
        Mode::Lines | Mode::LineLoop | Mode::LineStrip => Topology::Lines,
        Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan => Topology::Triangles,
    };
    if mode == Mode::LineLoop && indices.len() > 1 {
        indices.push(indices[0]);
    }
    let indices = match mode {
        Mode::Points | Mode::Lines | Mode::Triangles => {
            indices.truncate(indices.len() / topology.corners() * topology.corners());
            indices
        }
        Mode::LineLoop | Mode::LineStrip => indices.windows(2).flatten().copied().collect(),
        Mode::TriangleStrip => {
            indices.windows(3).enumerate().flat_map(|(i, c)| [c[0], c[1 + i % 2], c[2 - i % 2]]).collect()
        }
        Mode::TriangleFan => indices.windows(3).flat_map(|c| [c[1], c[2], indices[0]]).collect(),
    };
    (topology, indices)
}
