//! The rules that a source obeys before anything trusts it.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};

use super::source::{Channel, Interpolation, Node, Primitive, Property, Skin, Source, SourceMesh};
use crate::asset::limits;

/// Names an element in a message, such as ``node 3 `Head` ``.
pub(super) fn label(kind: &str, index: usize, name: &str) -> String {
    if name.is_empty() { format!("{kind} {index}") } else { format!("{kind} {index} `{name}`") }
}

/// The element at `index`, or an error that says how many there are.
pub(super) fn find<'a, T>(elements: &'a [T], kind: &str, index: usize) -> Result<&'a T> {
    elements
        .get(index)
        .with_context(|| format!("{kind} {index} does not exist (the count is {})", elements.len()))
}

impl Source {
    /// Checks that every index is in range, that the nodes form a forest, and that numbers are finite.
    ///
    /// An error names the element. Reading a file and compiling a model both call it.
    pub fn check(&self) -> Result<()> {
        let mut joints_used = Vec::new();
        for (index, mesh) in self.meshes.iter().enumerate() {
            joints_used.push(self.check_mesh(mesh).with_context(|| label("mesh", index, &mesh.name))?);
        }
        for (index, skin) in self.skins.iter().enumerate() {
            self.check_skin(skin).with_context(|| label("skin", index, ""))?;
        }
        for (index, node) in self.nodes.iter().enumerate() {
            self.check_node(node, &joints_used).with_context(|| self.node_label(index))?;
        }
        self.check_forest()?;
        for (index, clip) in self.clips.iter().enumerate() {
            let checked = clip.channels.iter().try_for_each(|channel| {
                find(&self.nodes, "node", channel.node)?;
                self.check_channel(channel).with_context(|| {
                    format!("the {:?} channel of {}", channel.property, self.node_label(channel.node))
                })
            });
            checked.with_context(|| label("animation", index, &clip.name))?;
        }
        Ok(())
    }

    pub(super) fn node_label(&self, index: usize) -> String {
        label("node", index, &self.nodes[index].name)
    }

    /// Returns how many joints a skin needs for this mesh.
    fn check_mesh(&self, mesh: &SourceMesh) -> Result<usize> {
        let mut joints = 0;
        for (index, primitive) in mesh.primitives.iter().enumerate() {
            self.check_primitive(primitive).with_context(|| label("primitive", index, ""))?;
            let weighted =
                primitive.influences.iter().flatten().flatten().filter(|(_, weight)| *weight > 0.0);
            joints = weighted.fold(joints, |most, (joint, _)| most.max(usize::from(*joint) + 1));
        }
        Ok(joints)
    }

    fn check_primitive(&self, primitive: &Primitive) -> Result<()> {
        let Primitive { positions, normals, tangents, uvs, colors, influences, morphs, indices, .. } =
            primitive;
        primitive.material.map(|material| find(&self.materials, "material", material)).transpose()?;
        limits::WEIGHTS.check(influences.len() * 4)?;
        limits::MORPH_TARGETS.check(morphs.len())?;

        let count = positions.len();
        let optional = [
            ("normals", normals.len()),
            ("tangents", tangents.len()),
            ("texture coordinates", uvs[0].len()),
            ("second texture coordinates", uvs[1].len()),
            ("colours", colors.len()),
        ];
        let lengths = (optional.into_iter().filter(|(_, length)| *length > 0))
            .chain(influences.iter().map(|set| ("sets of joints and weights", set.len())))
            .chain(morphs.iter().map(|target| ("deltas in a morph target", target.len())));
        for (what, length) in lengths {
            ensure!(length == count, "it has {count} positions, but {length} {what}");
        }

        ensure!(
            indices.len() % primitive.topology.corners() == 0,
            "its indices end within a triangle or line"
        );
        if let Some(&index) = indices.iter().max() {
            ensure!((index as usize) < count, "it lists vertex {index}, but has only {count} vertices");
        }
        finite("a position", bytemuck::cast_slice(positions))?;
        morphs.iter().try_for_each(|target| finite("a morph target", bytemuck::cast_slice(target)))?;
        let mut weights = influences.iter().flatten().flatten();
        ensure!(weights.all(|(_, weight)| weight.is_finite()), "a joint's weight is NaN or infinite");
        Ok(())
    }

    fn check_skin(&self, skin: &Skin) -> Result<()> {
        let (joints, matrices) = (skin.joints.len(), skin.inverse_binds.len());
        limits::JOINTS.check(joints)?;
        ensure!(joints > 0, "it has no joints");
        ensure!(joints == matrices, "it has {joints} joints, but {matrices} inverse bind matrices");
        skin.joints.iter().try_for_each(|&joint| find(&self.nodes, "node", joint).map(drop))?;
        finite("an inverse bind matrix", bytemuck::cast_slice(&skin.inverse_binds))
    }

    fn check_node(&self, node: &Node, joints_used: &[usize]) -> Result<()> {
        node.parent.map(|parent| find(&self.nodes, "node", parent)).transpose()?;
        ensure!(node.rest().is_finite(), "its transform is NaN or infinite");
        ensure!(node.rotation.is_normalized(), "its rotation is not a unit quaternion");
        finite("a morph weight", &node.morph_weights)?;
        let skin = node.skin.map(|skin| find(&self.skins, "skin", skin)).transpose()?;
        let Some(index) = node.mesh else { return Ok(()) };
        let mesh = find(&self.meshes, "mesh", index)?;

        let targets = mesh.primitives.iter().map(|primitive| primitive.morphs.len()).max().unwrap_or(0);
        let weights = node.morph_weights.len();
        ensure!(weights == targets, "it has {weights} morph weights, but its mesh has {targets} targets");
        if let Some(skin) = skin {
            ensure!(
                joints_used[index] <= skin.joints.len(),
                "{} is weighted to joint {}, but the skin has only {} joints",
                label("mesh", index, &mesh.name),
                joints_used[index] - 1,
                skin.joints.len()
            );
        }
        Ok(())
    }

    fn check_forest(&self) -> Result<()> {
        let mut is_reached = vec![false; self.nodes.len()];
        self.parents_first().into_iter().for_each(|node| is_reached[node] = true);
        if let Some(below) = is_reached.iter().position(|reached| !reached) {
            // After as many steps as there are nodes, a walk upwards is inside the cycle.
            let inside = self.nodes.iter().fold(below, |node, _| self.nodes[node].parent.unwrap_or(node));
            anyhow::bail!("{} is its own ancestor: the nodes form a cycle", self.node_label(inside));
        }
        for (index, scene) in self.scenes.iter().enumerate() {
            self.check_roots(&scene.roots).with_context(|| label("scene", index, &scene.name))?;
        }
        self.check_roots(&self.roots).context("the scene")?;
        match self.rest_transforms().iter().position(|transform| !transform.is_finite()) {
            Some(node) => {
                anyhow::bail!("{} lies at infinity, with its parents' transforms", self.node_label(node))
            }
            None => Ok(()),
        }
    }

    fn check_roots(&self, roots: &[usize]) -> Result<()> {
        let mut seen = BTreeSet::new();
        for &root in roots {
            let node = find(&self.nodes, "node", root)?;
            ensure!(node.parent.is_none(), "it starts at {}, which has a parent", self.node_label(root));
            ensure!(seen.insert(root), "it lists {} twice", self.node_label(root));
        }
        Ok(())
    }

    fn check_channel(&self, channel: &Channel) -> Result<()> {
        let Channel { times, values, .. } = channel;
        ensure!(!times.is_empty(), "it has no keys");
        finite("a key time", times)?;
        if let Some(key) = times.windows(2).position(|pair| pair[1] < pair[0]) {
            let (earlier, later) = (times[key], times[key + 1]);
            anyhow::bail!("its key times go backwards, from {earlier} s to {later} s at key {}", key + 1);
        }
        ensure!((times[times.len() - 1] - times[0]).is_finite(), "its keys are infinitely far apart");
        let width = match channel.property {
            Property::Translation | Property::Scale => 3,
            Property::Rotation => 4,
            Property::MorphWeights => self.nodes[channel.node].morph_weights.len(),
        };
        ensure!(width > 0, "the node has no morph targets");
        let (parts, value) = if channel.interpolation == Interpolation::Cubic { (3, 1) } else { (1, 0) };
        let needed = times.len().saturating_mul(width * parts);
        ensure!(
            values.len() == needed,
            "its {} keys need {needed} numbers, but it has {}",
            times.len(),
            values.len()
        );
        finite("a key's value", values)?;
        if channel.property == Property::Rotation {
            let mut keys = values.as_chunks::<4>().0.iter().skip(value).step_by(parts);
            ensure!(
                keys.all(|&key| glam::Vec4::from(key).length_squared().is_normal()),
                "a key is not a rotation"
            );
        }
        Ok(())
    }
}

fn finite(what: &str, numbers: &[f32]) -> Result<()> {
    ensure!(numbers.iter().all(|number| number.is_finite()), "{what} is NaN or infinite");
    Ok(())
}
