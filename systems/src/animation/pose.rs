//! One character's pose: sampled from a key, then turned into rows.

use glam::{Affine3A, Vec4};

use super::Rig;
use super::animator::Script;
use super::kernel::{self, Batch, Group, LANES, Skinner};
use super::key::{Key, KeySpace};
use super::overrides::{self, Overrides};
use super::rig::LEVELS;
use crate::frame::{Row, RowsMut};

/// How many morph weights a row holds.
const ROW_WEIGHTS: usize = 12;

/// A model's pose, apart from any world.
#[derive(Clone, Debug, PartialEq)]
pub struct Pose {
    /// What [`skin_positions`](super::skin_positions) and the vertex shader index.
    pub rows: Vec<Row>,
    /// One for each morph target of the model.
    pub morph_weights: Vec<f32>,
}

impl Rig {
    /// One moment of one clip, by the kernels that pose characters. The time is clamped, not looped.
    ///
    /// # Panics
    /// If there is no such clip.
    pub fn pose(&self, clip: usize, seconds: f32) -> Pose {
        Pose::new(self, &Script::fixed(self, clip, seconds), &overrides::NONE, 0.0)
    }

    /// The pose of a copy that nothing moves.
    pub fn rest_pose(&self) -> Pose {
        Pose { rows: self.rest_rows().into(), morph_weights: self.rest_morph_weights().into() }
    }

    /// How many rows a pose takes in the table: its joints', then its morph weights'.
    pub(super) fn table_rows(&self) -> usize {
        self.rest_rows().len() + self.morphs.len().div_ceil(ROW_WEIGHTS)
    }

    /// One joint in model space, from the joints above it alone.
    pub(super) fn joint(&self, key: &Key, overrides: &Overrides, joint: usize) -> Affine3A {
        if key.picks.is_empty() && overrides.pieces.is_empty() {
            return self.skeleton.joints[joint].rest_in_model;
        }
        // The chain is found upwards and followed downwards, a stretch at a time so that any depth fits the stack.
        let (mut chain, mut links) = (self.skeleton.chain(joint), [0; 64]);
        let count = links.iter_mut().zip(&mut chain).map(|(link, joint)| *link = joint).count();
        let above = chain.next().map_or(Affine3A::IDENTITY, |above| self.joint(key, overrides, above));
        let (mut sampled, mut group) = (None, [Group::identity()]);
        links[..count].iter().rev().fold(above, |parent, &index| {
            let joint = &self.skeleton.joints[index];
            let local = joint.place.map_or(joint.rest, |place| {
                if sampled.replace(place / LANES) != Some(place / LANES) {
                    group[0] = self.skeleton.groups[place / LANES].rest;
                    kernel::sample(self, key, place / LANES, &mut group);
                }
                group[0].local(place % LANES)
            });
            overrides.in_model(&parent, local, overrides.piece(index))
        })
    }
}

impl Pose {
    /// Bit for bit what the table holds for a character with this script and these overrides.
    pub(super) fn new(rig: &Rig, script: &Script, overrides: &Overrides, time: f64) -> Self {
        let mut local = LocalPose::new(rig);
        local.sample(rig, &KeySpace::default().key(rig, script, time), overrides);
        let (mut rows, mut stamps) = (vec![Row::default(); rig.table_rows()], vec![0; rig.table_rows()]);
        let mut out = RowsMut { rows: &mut rows, stamps: &mut stamps, version: 0 };
        local.start_over(rig, &mut out);
        if overrides.pieces.is_empty() {
            Skinner::default().skin(&Batch::new(rig, &local.groups, out));
        } else {
            local.write_overridden(rig, overrides, &mut out);
        }
        rows.truncate(rig.rest_rows().len());
        Self { rows, morph_weights: local.weights[..rig.morphs.len()].into() }
    }
}

/// What sampling gives and skinning takes.
#[derive(Debug, Default)]
pub struct LocalPose {
    /// The groups that move vertices.
    pub groups: Box<[Group]>,
    /// The morph weights, padded to whole rows, and as much scratch space again.
    weights: Box<[f32]>,
}

impl LocalPose {
    pub fn new(rig: &Rig) -> Self {
        let groups = rig.skeleton.groups[..rig.skeleton.hot_groups].iter().map(|group| group.rest).collect();
        Self { groups, weights: vec![0.0; 2 * rig.morphs.len().next_multiple_of(ROW_WEIGHTS)].into() }
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty() && self.weights.is_empty()
    }

    /// Says whether any joint changed.
    #[inline]
    pub fn sample(&mut self, rig: &Rig, key: &Key, overrides: &Overrides) -> bool {
        if !self.weights.is_empty() {
            self.sample_morphs(rig, key, overrides);
        }
        kernel::sample(rig, key, 0, &mut self.groups)
    }

    fn sample_morphs(&mut self, rig: &Rig, key: &Key, overrides: &Overrides) {
        let (weights, under) = self.weights.split_at_mut(self.weights.len() / 2);
        weights[..rig.morphs.len()].copy_from_slice(rig.rest_morph_weights());
        for picks in key.picks.chunk_by(|a, b| a.layer == b.layer) {
            under.copy_from_slice(weights);
            let layer = key.layer(&picks[0]);
            let (additive, mask) = layer.map_or((false, None), |layer| (layer.additive, layer.mask.as_ref()));
            for pick in picks {
                for (range, curve) in &rig.clips[pick.clip].morphs {
                    let (values, starts) = (
                        curve.sample(pick.cursor.time),
                        if additive { curve.sample(0.0) } else { Vec4::ZERO },
                    );
                    for (lane, index) in range.clone().enumerate() {
                        let from = if additive { starts[lane] } else { under[index] };
                        weights[index] +=
                            (values[lane] - from) * pick.weight * mask.map_or(1.0, |mask| mask.morphs[index]);
                    }
                }
            }
        }
        overrides.set_morphs(weights);
    }

    /// Fills in the rows that no clip moves, and makes the kernel write all the others.
    pub fn start_over(&mut self, rig: &Rig, out: &mut RowsMut) {
        for (index, row) in rig.rest_rows().iter().enumerate() {
            out.set(index, *row);
        }
        self.groups.iter_mut().for_each(|group| group.changed = u8::MAX);
    }

    /// Writes the rows of the morph weights, and says whether one changed.
    #[inline]
    pub fn write_morphs(&self, rig: &Rig, out: &mut RowsMut) -> bool {
        let (rows, _) = self.weights[..self.weights.len() / 2].as_chunks::<ROW_WEIGHTS>();
        let rows = (rig.rest_rows().len()..).zip(rows);
        rows.fold(false, |changed, (index, weights)| out.set(index, bytemuck::cast(*weights)) | changed)
    }

    /// Writes the joints' rows one at a time, obeying `overrides`, and says whether one changed.
    pub fn write_overridden(&self, rig: &Rig, overrides: &Overrides, out: &mut RowsMut) -> bool {
        let (joints, mut pieces) = (&rig.skeleton.joints, overrides.pieces.iter().peekable());
        let (mut levels, mut changed) = ([Affine3A::IDENTITY; LEVELS], false);
        for (index, joint) in joints.iter().enumerate() {
            let piece = pieces.next_if(|(overridden, _)| *overridden == index).map(|(_, piece)| piece);
            if !joint.hot {
                continue;
            }
            let parent = joint.parent.map_or(&Affine3A::IDENTITY, |parent| &levels[joints[parent].level]);
            let local =
                joint.place.map_or(joint.rest, |place| self.groups[place / LANES].local(place % LANES));
            levels[joint.level] = overrides.in_model(parent, local, piece);
            let hidden = piece.is_some_and(|piece| piece.hidden);
            for &(row, inverse_bind) in &rig.skeleton.rows[joint.rows.clone()] {
                // A row of zeros puts all its vertices on one point, where they cover no pixel.
                changed |= out.set(
                    row,
                    if hidden { Row::default() } else { (levels[joint.level] * inverse_bind).into() },
                );
            }
        }
        changed
    }
}
