//! All that a model needs in order to be posed.

use std::sync::Arc;

use glam::{Affine3A, Mat4};

use super::skin_positions;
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
    rest_rows: Vec<Row>,
    rest_morph_weights: Vec<f32>,
    rest_sphere: Sphere,
}

impl Rig {
    /// Compiles a checked source, whose merged `meshes` index `rows` and `morphs`.
    pub fn compile(source: &Source, rows: &[RowSource], morphs: &[MorphSlot], meshes: &[Arc<Mesh>]) -> Self {
        let in_model = |node: usize| {
            std::iter::successors(Some(&source.nodes[node]), |node| Some(&source.nodes[node.parent?]))
                .map(|node| {
                    Affine3A::from_scale_rotation_translation(node.scale, node.rotation, node.translation)
                })
                .fold(Affine3A::IDENTITY, |below, local| local * below)
        };
        let rest_rows: Vec<Row> = rows
            .iter()
            .map(|row| (in_model(row.node) * Affine3A::from_mat4(row.inverse_bind)).into())
            .collect();
        let mut rest_morph_weights = Vec::new();
        for slot in morphs {
            let weights = &source.nodes[slot.node].morph_weights;
            let range = slot.first_weight as usize..slot.first_weight as usize + weights.len();
            rest_morph_weights.resize(range.end.max(rest_morph_weights.len()), 0.0);
            rest_morph_weights[range].copy_from_slice(weights);
        }
        let positions = meshes.iter().flat_map(|mesh| skin_positions(mesh, &rest_rows, &rest_morph_weights));
        let rest_sphere = Sphere::around(positions).unwrap_or_default();
        Self { rest_rows, rest_morph_weights, rest_sphere }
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
}
