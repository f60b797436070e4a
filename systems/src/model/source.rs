//! A model as it was authored: what the glTF reader and the builder both produce.
//!
//! Every index is in range, nodes form a forest, and numbers are finite, once a source has been checked.

use std::collections::BTreeMap;

use glam::{Affine3A, Mat4, Quat, Vec3};

use super::{Extras, Fixtures};
use crate::asset::{Material, MorphDelta, Topology};

/// Everything in one model file.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// The file's name without its extension, or what the builder was given.
    pub name: String,
    /// The nodes, in the file's order.
    pub nodes: Vec<Node>,
    /// The top nodes of the scene that is shown.
    pub roots: Vec<usize>,
    /// What nodes draw.
    pub meshes: Vec<SourceMesh>,
    /// What bends meshes.
    pub skins: Vec<Skin>,
    /// The animations, in the file's order.
    pub clips: Vec<SourceClip>,
    /// What primitives look like.
    pub materials: Vec<Material>,
    /// Every scene of the file, the one that is shown among them.
    pub scenes: Vec<SourceScene>,
    /// Cameras, lights and extras, by node.
    pub fixtures: BTreeMap<usize, Fixtures>,
    /// What the file has and this lacks. Loading logs each as a warning.
    pub notes: Vec<String>,
}

/// A choice of top nodes.
#[derive(Clone, Debug, Default)]
pub struct SourceScene {
    /// May be empty, or repeat.
    pub name: String,
    /// Nodes with no parent.
    pub roots: Vec<usize>,
    /// The scene's custom properties.
    pub extras: Option<Extras>,
}

impl Source {
    /// Every node's children, in the order of their indices.
    pub fn children(&self) -> Vec<Vec<usize>> {
        let mut children = vec![Vec::new(); self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            if let Some(parent) = node.parent {
                children[parent].push(index);
            }
        }
        children
    }

    /// The nodes of the scene that is shown, each before its children.
    pub fn shown(&self) -> Vec<usize> {
        depth_first(&self.children(), &self.roots)
    }

    /// Every node that is in no cycle, each before its children.
    pub fn parents_first(&self) -> Vec<usize> {
        let tops: Vec<_> = (0..self.nodes.len()).filter(|&node| self.nodes[node].parent.is_none()).collect();
        depth_first(&self.children(), &tops)
    }

    /// Every node's transform in model space, at rest.
    pub fn rest_transforms(&self) -> Vec<Affine3A> {
        let mut transforms = vec![Affine3A::IDENTITY; self.nodes.len()];
        for index in self.parents_first() {
            let node = &self.nodes[index];
            transforms[index] = node.parent.map_or(node.rest(), |parent| transforms[parent] * node.rest());
        }
        transforms
    }
}

/// `roots` and all below them. It keeps its own stack, as a file may nest a million deep.
fn depth_first(children: &[Vec<usize>], roots: &[usize]) -> Vec<usize> {
    let mut order = Vec::new();
    let mut stack: Vec<usize> = roots.iter().rev().copied().collect();
    while let Some(node) = stack.pop() {
        order.push(node);
        stack.extend(children[node].iter().rev());
    }
    order
}

/// A place in the hierarchy. Any node can be a joint.
#[derive(Clone, Debug)]
pub struct Node {
    /// May be empty, or repeat.
    pub name: String,
    /// The node that it moves with.
    pub parent: Option<usize>,
    /// At rest, relative to the parent.
    pub translation: Vec3,
    /// At rest, relative to the parent; unit length.
    pub rotation: Quat,
    /// At rest, relative to the parent.
    pub scale: Vec3,
    /// What it draws.
    pub mesh: Option<usize>,
    /// What bends its mesh, in place of the node's own transform.
    pub skin: Option<usize>,
    /// At rest, one for each morph target of its mesh.
    pub morph_weights: Vec<f32>,
}

impl Node {
    /// At the origin, with no parent and nothing to draw.
    pub fn named(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            parent: None,
            translation: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            scale: Vec3::ONE,
            mesh: None,
            skin: None,
            morph_weights: Vec::new(),
        }
    }

    /// At rest, relative to the parent.
    pub fn rest(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

/// The geometry of one node.
#[derive(Clone, Debug, Default)]
pub struct SourceMesh {
    /// May be empty, or repeat.
    pub name: String,
    /// One for each material.
    pub primitives: Vec<Primitive>,
    /// The morph targets' names, where the file has them.
    pub morph_names: Vec<String>,
}

/// Geometry with one material. An attribute is either empty or as long as `positions`.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct Primitive {
    pub topology: Topology,
    pub material: Option<usize>,
    pub indices: Vec<u32>,
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub tangents: Vec<[f32; 4]>,
    pub uvs: [Vec<[f32; 2]>; 2],
    pub colors: Vec<[f32; 4]>,
    /// Sets of four (index into the skin's joints, weight) for each vertex.
    pub influences: Vec<Vec<[(u16, f32); 4]>>,
    /// For each morph target, a delta for each vertex.
    pub morphs: Vec<Vec<MorphDelta>>,
}

/// The joints that bend a mesh.
#[derive(Clone, Debug, Default)]
pub struct Skin {
    /// Nodes.
    pub joints: Vec<usize>,
    /// One for each joint.
    pub inverse_binds: Vec<Mat4>,
}

/// One animation.
#[derive(Clone, Debug, Default)]
pub struct SourceClip {
    /// May be empty, or repeat.
    pub name: String,
    /// The time of its last key.
    pub seconds: f32,
    /// What it moves.
    pub channels: Vec<Channel>,
}

/// The keys of one property of one node.
#[derive(Clone, Debug)]
pub struct Channel {
    /// The node that it moves.
    pub node: usize,
    /// What about the node it moves.
    pub property: Property,
    /// What happens between keys.
    pub interpolation: Interpolation,
    /// In seconds. Never empty, and never decreasing.
    pub times: Vec<f32>,
    /// Key after key. A cubic key is its in-tangent, value and out-tangent.
    pub values: Vec<f32>,
}

/// What a channel moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Property {
    /// Three numbers.
    Translation,
    /// A quaternion, as x, y, z, w.
    Rotation,
    /// Three numbers.
    Scale,
    /// One number for each morph target.
    MorphWeights,
}

/// What happens between keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// The earlier key holds.
    Step,
    /// A straight line, or the shortest arc.
    Linear,
    /// A Hermite spline.
    Cubic,
}
