//! Rigged, animated models made in code.

use anyhow::{Context, Result};
use glam::{Mat4, Quat, Vec3};

use super::source::{
    Channel, Interpolation, Node, Primitive, Property, Skin, Source, SourceClip, SourceMesh,
};
use super::{Model, Shape};

/// How often a function of time becomes a key.
const KEYS_A_SECOND: f32 = 30.0;

/// Makes a model from joints, shapes and clips.
///
/// Every position is in model space at rest, with Y up and the front towards +Z, and every joint starts unturned.
/// So a shape goes where it should be seen, and a clip's X axis is the model's.
///
/// ```
/// # use becalm_systems::prelude::*;
/// let mut builder = ModelBuilder::new("Windmill");
/// let tower = builder.joint("Tower", None, Vec3::ZERO);
/// let sails = builder.joint("Sails", tower, vec3(0.0, 3.0, 0.7));
/// builder.add(tower, Shape::frustum(1.0, 0.5, 3.6).at(vec3(0.0, 1.8, 0.0)));
/// builder.add(sails, Shape::cuboid(vec3(4.0, 0.4, 0.05)).at(vec3(0.0, 3.0, 0.7)));
/// builder.clip("Turn", 4.0).turn(sails, |phase| Quat::from_rotation_z(phase * std::f32::consts::TAU));
/// let windmill = builder.build()?;
/// # anyhow::Ok(())
/// ```
#[derive(Clone, Debug)]
pub struct ModelBuilder {
    source: Source,
    /// Each node's place in model space.
    positions: Vec<Vec3>,
}

/// A joint of the [`ModelBuilder`] that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JointId(usize);

impl JointId {
    /// Its index among the source's nodes.
    pub fn node(self) -> usize {
        self.0
    }
}

impl ModelBuilder {
    /// An empty model.
    pub fn new(name: impl Into<String>) -> Self {
        Self { source: Source { name: name.into(), ..Source::default() }, positions: Vec::new() }
    }

    /// Adds a joint that pivots at `position`, under a parent or `None`.
    pub fn joint(
        &mut self,
        name: impl Into<String>,
        parent: impl Into<Option<JointId>>,
        position: Vec3,
    ) -> JointId {
        let (parent, index) = (parent.into(), self.source.nodes.len());
        let translation = position - parent.map_or(Vec3::ZERO, |parent| self.position(parent));
        self.source.nodes.push(Node { parent: parent.map(JointId::node), translation, ..Node::named(name) });
        self.positions.push(position);
        if parent.is_none() {
            self.source.roots.push(index);
        }
        JointId(index)
    }

    /// Where a joint pivots.
    pub fn position(&self, joint: JointId) -> Vec3 {
        self.positions[joint.0]
    }

    /// Fixes a shape to a joint. A joint's shapes are one piece, which a game moves or hides by the joint's name.
    pub fn add(&mut self, joint: JointId, shape: Shape) -> &mut Self {
        self.mesh(joint, shape.at(-self.position(joint)));
        self
    }

    /// Adds a part that bends smoothly along a chain of joints, such as shoulder, elbow and wrist.
    pub fn skin(&mut self, name: impl Into<String>, chain: &[JointId], mut shape: Shape) -> &mut Self {
        let points: Vec<Vec3> = chain.iter().map(|&joint| self.position(joint)).collect();
        for (primitive, _) in &mut shape.surfaces {
            primitive.influences = vec![primitive.positions.iter().map(|&at| weights(&points, at)).collect()];
        }
        let part = self.joint(name, None, Vec3::ZERO);
        self.source.nodes[part.0].skin = Some(self.source.skins.len());
        self.source.skins.push(Skin {
            joints: chain.iter().map(|joint| joint.0).collect(),
            inverse_binds: points.iter().map(|&point| Mat4::from_translation(-point)).collect(),
        });
        self.mesh(part, shape);
        self
    }

    /// Starts a clip. A joint that it leaves alone stays at rest.
    pub fn clip(&mut self, name: impl Into<String>, seconds: f32) -> ClipBuilder<'_> {
        let clip =
            self.source.clips.push_mut(SourceClip { name: name.into(), seconds, channels: Vec::new() });
        ClipBuilder { clip, nodes: &self.source.nodes }
    }

    /// Compiles the model. Fails, naming the joint or clip, on a NaN or on keys out of order.
    pub fn build(&self) -> Result<Model> {
        Model::compile(&self.source).with_context(|| format!("cannot build the model `{}`", self.source.name))
    }

    /// What has been built, as a file would hold it: for [`combine`](super::combine()), or to edit by hand.
    pub fn into_source(self) -> Source {
        self.source
    }

    fn mesh(&mut self, joint: JointId, shape: Shape) {
        let Source { nodes, meshes, materials, .. } = &mut self.source;
        let node = &mut nodes[joint.0];
        let mesh = *node.mesh.get_or_insert(meshes.len());
        if mesh == meshes.len() {
            meshes.push(SourceMesh { name: node.name.clone(), ..SourceMesh::default() });
        }
        for (primitive, material) in shape.surfaces {
            let material = material.map(|material| {
                materials.iter().position(|known| *known == material).unwrap_or_else(|| {
                    materials.push(material);
                    materials.len() - 1
                })
            });
            meshes[mesh].primitives.push(Primitive { material, ..primitive });
        }
    }
}

/// A vertex follows the nearest stretch of the chain, and hands over to the next around the joint between them.
fn weights(chain: &[Vec3], vertex: Vec3) -> [(u16, f32); 4] {
    /// The share of a stretch, at each end, over which two joints mix.
    const BLEND: f32 = 0.3;
    let along = |index: usize| {
        let (start, stretch) = (chain[index], chain[index + 1] - chain[index]);
        let t = (vertex - start).dot(stretch) / stretch.length_squared().max(f32::MIN_POSITIVE);
        (vertex.distance_squared(start + stretch * t.clamp(0.0, 1.0)), index, t)
    };
    let nearest = (0..chain.len().saturating_sub(1)).map(along).min_by(|a, b| a.0.total_cmp(&b.0));
    let (from, past) = match nearest {
        None => return [(0, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)],
        Some((_, index, t)) if t < 0.5 && index > 0 => (index - 1, t),
        Some((_, index, t)) => (index, t - 1.0),
    };
    let x = (0.5 + past / (2.0 * BLEND)).clamp(0.0, 1.0);
    let share = x * x * (3.0 - 2.0 * x);
    [(from as u16, 1.0 - share), (from as u16 + 1, share), (0, 0.0), (0, 0.0)]
}

/// Says how joints move in one clip. Saying it again for the same joint and property replaces the earlier motion.
///
/// A function takes the clip's phase, from 0 at its start to 1 at its end. Keys are (seconds, value), with straight
/// lines between them.
#[derive(Debug)]
pub struct ClipBuilder<'a> {
    clip: &'a mut SourceClip,
    nodes: &'a [Node],
}

impl ClipBuilder<'_> {
    /// Turns a joint about its pivot.
    pub fn turn(&mut self, joint: JointId, rotation: impl Fn(f32) -> Quat) -> &mut Self {
        self.turn_keys(joint, self.sample(rotation))
    }

    /// Moves a joint away from its rest position.
    pub fn shift(&mut self, joint: JointId, offset: impl Fn(f32) -> Vec3) -> &mut Self {
        self.shift_keys(joint, self.sample(offset))
    }

    /// Scales a joint, and all below it, about its pivot.
    pub fn scale(&mut self, joint: JointId, scale: impl Fn(f32) -> Vec3) -> &mut Self {
        self.scale_keys(joint, self.sample(scale))
    }

    /// [`Self::turn`], by keys.
    pub fn turn_keys(&mut self, joint: JointId, keys: impl IntoIterator<Item = (f32, Quat)>) -> &mut Self {
        self.channel(
            joint,
            Property::Rotation,
            keys.into_iter().map(|(time, key)| (time, key.normalize().to_array())),
        )
    }

    /// [`Self::shift`], by keys.
    pub fn shift_keys(&mut self, joint: JointId, keys: impl IntoIterator<Item = (f32, Vec3)>) -> &mut Self {
        let rest = self.nodes[joint.0].translation;
        self.channel(
            joint,
            Property::Translation,
            keys.into_iter().map(|(time, key)| (time, (rest + key).to_array())),
        )
    }

    /// [`Self::scale`], by keys.
    pub fn scale_keys(&mut self, joint: JointId, keys: impl IntoIterator<Item = (f32, Vec3)>) -> &mut Self {
        self.channel(joint, Property::Scale, keys.into_iter().map(|(time, key)| (time, key.to_array())))
    }

    fn sample<T>(&self, value: impl Fn(f32) -> T) -> Vec<(f32, T)> {
        let steps = ((self.clip.seconds * KEYS_A_SECOND).ceil() as u16).max(1);
        let phases = (0..=steps).map(|step| f32::from(step) / f32::from(steps));
        phases.map(|phase| (phase * self.clip.seconds, value(phase))).collect()
    }

    fn channel<const N: usize>(
        &mut self,
        JointId(node): JointId,
        property: Property,
        keys: impl Iterator<Item = (f32, [f32; N])>,
    ) -> &mut Self {
        let (times, values): (Vec<f32>, Vec<[f32; N]>) = keys.unzip();
        self.clip.seconds = times.iter().copied().fold(self.clip.seconds, f32::max);
        self.clip.channels.retain(|channel| (channel.node, channel.property) != (node, property));
        let values = values.into_flattened();
        self.clip.channels.push(Channel {
            node,
            property,
            interpolation: Interpolation::Linear,
            times,
            values,
        });
        self
    }
}
