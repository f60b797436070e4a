//! One character's pose, or one joint of it, from a key.

use glam::Affine3A;

use super::Rig;
use super::animator::Script;
use super::kernel::{self, Batch, Group, LANES, Skinner};
use super::key::{Key, KeySpace};
use super::morph_weights::{MorphWeights, ROW_WEIGHTS};
use super::overrides::{self, Overrides};
use super::rig::{Joint, LEVELS};
use crate::frame::{Row, RowsMut};
use crate::scene::Transform;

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
        let mut locals = JointSampler::new(self, key);
        links[..count].iter().rev().fold(above, |parent, &index| {
            overrides.in_model(&parent, locals.of(&self.skeleton.joints[index]), overrides.piece(index))
        })
    }

    /// Writes the rows that no clip moves, and says whether one changed.
    pub(super) fn write_still_rows(&self, out: &mut RowsMut) -> bool {
        self.palette
            .still_rows
            .iter()
            .fold(false, |changed, &row| out.set(row, self.rest_rows()[row]) | changed)
    }

    /// Writes the joints' rows one at a time, obeying any overrides, and says whether one changed.
    pub(super) fn walk(&self, key: &Key, overrides: &Overrides, out: &mut RowsMut) -> bool {
        let (joints, mut pieces) = (&self.skeleton.joints, overrides.pieces.iter().peekable());
        let (mut locals, mut levels, mut changed) =
            (JointSampler::new(self, key), [Affine3A::IDENTITY; LEVELS], false);
        for (index, joint) in joints.iter().enumerate() {
            let piece = pieces.next_if(|(overridden, _)| *overridden == index).map(|(_, piece)| piece);
            if !joint.hot {
                continue;
            }
            let parent = joint.parent.map_or(&Affine3A::IDENTITY, |parent| &levels[joints[parent].level]);
            let in_model = overrides.in_model(parent, locals.of(joint), piece);
            levels[joint.level] = in_model;
            let hidden = piece.is_some_and(|piece| piece.hidden);
            for &(row, inverse_bind) in &self.skeleton.rows[joint.rows.clone()] {
                // A row of zeros puts all its vertices on one point, where they cover no pixel.
                changed |=
                    out.set(row, if hidden { Row::default() } else { (in_model * inverse_bind).into() });
            }
        }
        changed
    }
}

/// Samples joints one at a time, keeping the last one's group.
struct JointSampler<'a> {
    rig: &'a Rig,
    key: &'a Key<'a>,
    sampled: Option<usize>,
    group: Group,
}

impl<'a> JointSampler<'a> {
    fn new(rig: &'a Rig, key: &'a Key) -> Self {
        Self { rig, key, sampled: None, group: Group::default() }
    }

    #[inline]
    fn of(&mut self, joint: &Joint) -> Transform {
        let Some(place) = joint.place else { return joint.rest };
        if self.sampled.replace(place / LANES) != Some(place / LANES) {
            kernel::sample(self.rig, self.key, place / LANES, &mut self.group);
        }
        joint.read(&self.group, place % LANES)
    }
}

impl Pose {
    /// Bit for bit what the table holds for a character with this script and these overrides.
    pub(super) fn new(rig: &Rig, script: &Script, overrides: &Overrides, time: f64) -> Self {
        let (mut rows, mut stamps) = (vec![Row::default(); rig.table_rows()], vec![0; rig.table_rows()]);
        let mut out = RowsMut { rows: &mut rows, stamps: &mut stamps, version: 0 };
        let (mut space, mut weights) = (KeySpace::default(), MorphWeights::new(rig));
        let key = space.key(rig, script, time);
        weights.sample(rig, &key, overrides);
        if overrides.needs_walk {
            rig.walk(&key, overrides, &mut out);
        } else {
            rig.write_still_rows(&mut out);
            let (mut is_posed, mut batch) = (false, Batch::default());
            batch.restart(rig);
            batch.push((script, time), &overrides.pieces, out, &mut is_posed);
            Skinner::default().skin(&batch, None);
        }
        rows.truncate(rig.rest_rows().len());
        Self { rows, morph_weights: weights.get(rig).into() }
    }
}
