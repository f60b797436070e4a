//! All that a model needs in order to be posed, compiled once at load.

mod alignment;
mod bounds;
mod clip;
mod curve;
mod skeleton;
mod sway;
mod timeline;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

pub(super) use alignment::as_shift;
use bounds::Reach;
pub use clip::Clip;
pub(super) use clip::{ClipGroup, Track};
use glam::Mat4;
pub(super) use skeleton::{GroupLayout, Joint, LEVELS, Skeleton};
use smol_str::SmolStr;

use super::kernel::{Lanes, Palette};
use super::picking::Surface;
use super::{AnimationError, NameOrIndex, skin_positions};
use crate::asset::Mesh;
use crate::frame::Row;
use crate::model::source::Source;
use crate::sphere::Sphere;

/// What one pose row holds: a node's model-space transform times an inverse bind matrix.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RowSource {
    /// An index into the source's nodes.
    pub node: usize,
    /// Takes a vertex into the node's space. The identity, for a rigid piece.
    pub inverse_bind: Mat4,
}

/// Where one node's morph weights lie among a model's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MorphSlot {
    /// An index into the source's nodes. It has as many weights as its `morph_weights`.
    pub node: usize,
    /// The place of its first weight.
    pub first_weight: u32,
}

/// A model's joints, clips and bounds, compiled for posing.
#[derive(Debug)]
pub struct Rig {
    /// Tells rigs apart. Never 0.
    pub(super) serial: u64,
    pub(super) skeleton: Skeleton,
    pub(super) clips: Vec<Clip>,
    /// Every group's rest planes, then every clip's tracks.
    pub(super) keys: Vec<Lanes>,
    pub(super) palette: Palette,
    /// The joint and the name of each morph weight.
    pub(super) morphs: Vec<(usize, SmolStr)>,
    pub(super) surfaces: Vec<Surface>,
    reach: Reach,
    skin_joints: usize,
    rest_rows: Vec<Row>,
    rest_morph_weights: Vec<f32>,
    rest_sphere: Sphere,
}

impl Rig {
    /// Compiles a checked source, whose merged `meshes` index `rows` and `morphs`. Row `i` is piece number `i`.
    ///
    /// Takes time and memory in proportion to the source's nodes, keys and vertices.
    pub fn compile(source: &Source, rows: &[RowSource], morphs: &[MorphSlot], meshes: &[Arc<Mesh>]) -> Self {
        static SERIAL: AtomicU64 = AtomicU64::new(1);
        becalm_profiling::scope!("compile rig");
        let skeleton = Skeleton::new(source, rows);
        let (spans, morphs, rest_morph_weights) = gather_morphs(source, &skeleton, morphs);
        let mut keys: Vec<Lanes> = skeleton.groups.iter().flat_map(|group| group.rest.planes).collect();
        let clips: Vec<_> =
            source.clips.iter().map(|clip| Clip::compile(clip, &skeleton, &spans, &mut keys)).collect();
        keys.shrink_to_fit();

        let mut rest_rows = vec![Row::default(); rows.len()];
        for &(row, inverse_bind) in &skeleton.rows {
            rest_rows[row] = (skeleton.joints[skeleton.by_row[row]].rest_in_model * inverse_bind).into();
        }
        let positions = meshes.iter().flat_map(|mesh| skin_positions(mesh, &rest_rows, &rest_morph_weights));
        let rest_sphere = Sphere::around(positions.collect::<Vec<_>>().iter().copied()).unwrap_or_default();
        let mut skin_joints: Vec<_> = source.skins.iter().flat_map(|skin| &skin.joints).collect();
        skin_joints.sort_unstable();
        skin_joints.dedup();
        Self {
            serial: SERIAL.fetch_add(1, Ordering::Relaxed),
            palette: Palette::new(&skeleton),
            reach: Reach::new(&skeleton, rows, meshes, &clips, &keys, &rest_morph_weights),
            surfaces: meshes.iter().cloned().map(Surface::new).collect(),
            skin_joints: skin_joints.len(),
            rest_sphere: bounds::padded(rest_sphere),
            skeleton,
            clips,
            keys,
            morphs,
            rest_rows,
            rest_morph_weights,
        }
    }

    /// The animations, in the model's order.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// The index of a clip. A name that no clip has is read as an index, if it is a number.
    pub fn find_clip(&self, clip: impl Into<NameOrIndex>) -> Result<usize, AnimationError> {
        let clip = clip.into();
        let index = match &clip {
            NameOrIndex::Name(name) => {
                self.clips.iter().position(|clip| clip.name == *name).or_else(|| name.parse().ok())
            }
            NameOrIndex::Index(index) => Some(*index),
        };
        let index = index.filter(|&index| index < self.clips.len());
        index.ok_or_else(|| AnimationError::new("clip", &clip, self.clips.iter().map(Clip::name)))
    }

    /// How many nodes its skins use as joints.
    pub fn joint_count(&self) -> usize {
        self.skin_joints
    }

    /// The name of each piece, by index: one for every joint or rigid part that vertices follow.
    pub fn piece_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.skeleton.by_row.iter().map(|&joint| self.skeleton.joints[joint].name.as_str())
    }

    /// The pose rows of a copy that nothing moves.
    pub fn rest_rows(&self) -> &[Row] {
        &self.rest_rows
    }

    /// The morph weights of a copy that nothing moves.
    pub fn rest_morph_weights(&self) -> &[f32] {
        &self.rest_morph_weights
    }

    /// Holds a copy that nothing moves, in model space.
    pub fn rest_sphere(&self) -> Sphere {
        self.rest_sphere
    }

    /// Any node by its name, or a piece by its index.
    pub(super) fn find_joint(&self, joint: &NameOrIndex) -> Result<usize, AnimationError> {
        let Skeleton { by_name, by_row, .. } = &self.skeleton;
        match joint {
            NameOrIndex::Name(name) => (by_name.get(name).copied())
                .ok_or_else(|| AnimationError::new("joint", joint, by_name.keys().map(SmolStr::as_str))),
            NameOrIndex::Index(index) => by_row
                .get(*index)
                .copied()
                .ok_or_else(|| AnimationError::new("piece", joint, self.piece_names())),
        }
    }
}

/// The span of each joint that has morph weights, the joint and name of each weight, and its value at rest.
fn gather_morphs(
    source: &Source,
    skeleton: &Skeleton,
    slots: &[MorphSlot],
) -> (BTreeMap<usize, Range<usize>>, Vec<(usize, SmolStr)>, Vec<f32>) {
    let (mut spans, mut morphs, mut rest) = (BTreeMap::new(), Vec::new(), Vec::new());
    for slot in slots {
        let (node, joint) = (&source.nodes[slot.node], skeleton.by_node[slot.node]);
        let weights = slot.first_weight as usize..slot.first_weight as usize + node.morph_weights.len();
        rest.resize(weights.end.max(rest.len()), 0.0);
        rest[weights.clone()].copy_from_slice(&node.morph_weights);
        morphs.resize(rest.len(), (joint, SmolStr::default()));
        for (target, morph) in morphs[weights.clone()].iter_mut().enumerate() {
            let name = node.mesh.and_then(|mesh| source.meshes[mesh].morph_names.get(target));
            *morph = (joint, name.map_or_default(SmolStr::from));
        }
        spans.insert(joint, weights);
    }
    (spans, morphs, rest)
}
