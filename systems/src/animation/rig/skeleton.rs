//! A model's nodes, ordered so that a pose is one walk with a tiny stack.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{Affine3A, Vec3, Vec4};
use smol_str::SmolStr;

use super::alignment::Alignment;
use super::{RowSource, curve};
use crate::animation::kernel::{Group, LANES, planes};
use crate::model::source::{Channel, Property, Source};
use crate::scene::Transform;

/// More than any joint's [`Joint::level`]: a level is only added where a subtree at least halves.
pub const LEVELS: usize = 32;

/// The properties that a joint has, in the order of a [`Group`]'s planes.
pub const PROPERTIES: [Property; 3] = [Property::Rotation, Property::Translation, Property::Scale];

/// Every node of a model, depth first, with the largest child last.
#[derive(Debug)]
pub struct Skeleton {
    pub joints: Vec<Joint>,
    /// The joint made of each source node.
    pub by_node: Vec<usize>,
    pub by_name: BTreeMap<SmolStr, usize>,
    /// The pose rows, joint by joint, each with its inverse bind.
    pub rows: Vec<(usize, Affine3A)>,
    /// The joint of each pose row.
    pub by_row: Vec<usize>,
    /// The joints that clips move, eight to a group. Those that move a vertex come first.
    pub groups: Vec<GroupLayout>,
    /// How many groups hold joints that move a vertex.
    pub hot_groups: usize,
}

/// One node.
#[derive(Clone, Debug)]
pub struct Joint {
    pub name: SmolStr,
    pub parent: Option<usize>,
    /// Its descendants are the joints between it and this one.
    pub end: usize,
    /// Where a walk keeps its transform. A last child takes its parent's, which nothing needs after it.
    pub level: usize,
    pub rest: Transform,
    pub rest_in_model: Affine3A,
    /// Its stretch of [`Skeleton::rows`].
    pub rows: Range<usize>,
    /// Whether it or a descendant has a row.
    pub hot: bool,
    /// `group × 8 + lane`, if a clip moves it.
    pub place: Option<usize>,
    /// How its lane of a [`Group`] differs from its local transform.
    pub alignment: Alignment,
}

/// What all clips have in common about eight joints.
#[derive(Clone, Debug)]
pub struct GroupLayout {
    pub rest: Group,
    /// Whether a clip takes one of them off its rest translation.
    pub translates: bool,
    /// Whether one of them ever has a scale other than 1.
    pub scales: bool,
}

impl Joint {
    /// Its local transform, from its lane of a group.
    #[inline]
    pub fn read(&self, group: &Group, lane: usize) -> Transform {
        self.alignment.inverse().apply_to(&group.local(lane))
    }
}

impl GroupLayout {
    /// How many of a group's planes, from the first, differ from the identity's or from rest.
    #[inline]
    pub fn planes(&self) -> usize {
        PROPERTIES.map(|property| planes(property).end)[if self.scales { 2 } else { self.translates.into() }]
    }
}

impl Skeleton {
    pub fn new(source: &Source, rows: &[RowSource]) -> Self {
        let (joints, by_node) = order(source);
        let by_row: Vec<usize> = rows.iter().map(|row| by_node[row.node]).collect();
        let mut rows: Vec<_> =
            rows.iter().map(|row| Affine3A::from_mat4(row.inverse_bind)).enumerate().collect();
        rows.sort_by_key(|(row, _)| by_row[*row]);
        let (by_name, groups) = Default::default();
        let mut skeleton = Self { joints, by_node, by_name, rows, by_row, groups, hot_groups: 0 };
        skeleton.attach_rows();
        skeleton.index_names();
        skeleton.form_groups(source);
        skeleton
    }

    /// A joint, then its parent, and so on to the top.
    pub fn chain(&self, joint: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(joint), |&joint| self.joints[joint].parent)
    }

    /// Whether a channel ever takes its joint away from rest.
    pub fn leaves_rest(&self, channel: &Channel) -> bool {
        let rest = part(&self.joints[self.by_node[channel.node]].rest, channel.property);
        !curve::constant(channel).is_some_and(|value| curve::alike(channel.property, value, rest))
    }

    fn attach_rows(&mut self) {
        let mut end = self.rows.len();
        for index in (0..self.joints.len()).rev() {
            let count =
                self.rows[..end].iter().rev().take_while(|(row, _)| self.by_row[*row] == index).count();
            let joint = &mut self.joints[index];
            joint.rows = end - count..end;
            joint.hot |= count > 0;
            end -= count;
            if let (true, Some(parent)) = (joint.hot, joint.parent) {
                self.joints[parent].hot = true;
            }
        }
    }

    /// Where names repeat, the first joint that moves a vertex wins: a bone over the mesh named after it.
    fn index_names(&mut self) {
        for &joint in self.by_node.iter().filter(|&&joint| !self.joints[joint].name.is_empty()) {
            let holder = self.by_name.entry(self.joints[joint].name.clone()).or_insert(joint);
            if self.joints[joint].hot && !self.joints[*holder].hot {
                *holder = joint;
            }
        }
    }

    /// `moved` says which of each joint's [`PROPERTIES`] a clip moves.
    fn align(&mut self, moved: &[[bool; 3]]) {
        for (index, moved @ [.., scales]) in moved.iter().enumerate() {
            let joint = &self.joints[index];
            let above = joint.parent.map_or(Alignment::NONE, |parent| self.joints[parent].alignment);
            let bind = self.rows[joint.rows.clone()].first().map(|(_, inverse_bind)| *inverse_bind);
            self.joints[index].alignment = match (joint.hot, moved.contains(&true)) {
                (true, true) => above.below(bind.filter(|_| !scales && joint.rest.scale == Vec3::ONE)),
                (true, false) => above,
                (false, _) => Alignment::NONE,
            };
        }
    }

    fn form_groups(&mut self, source: &Source) {
        let mut moved = vec![[false; 3]; self.joints.len()];
        for channel in source.clips.iter().flat_map(|clip| &clip.channels) {
            if let Some(property) = PROPERTIES.iter().position(|&property| property == channel.property) {
                let moved = &mut moved[self.by_node[channel.node]][property];
                *moved = *moved || self.leaves_rest(channel);
            }
        }
        self.align(&moved);
        for hot in [true, false] {
            self.hot_groups = self.groups.len();
            let members = self.joints.iter_mut().zip(&moved);
            let members = members.filter(|(joint, moved)| joint.hot == hot && moved.contains(&true));
            for (count, (joint, &[_, translates, scales])) in members.enumerate() {
                if count % LANES == 0 {
                    self.groups.push(GroupLayout {
                        rest: Group::identity(),
                        translates: false,
                        scales: false,
                    });
                }
                let (index, lane) = (self.groups.len() - 1, count % LANES);
                let group = &mut self.groups[index];
                group.rest.set_local(lane, &joint.alignment.apply_to(&joint.rest));
                group.translates |= translates;
                group.scales |= scales || joint.rest.scale != Vec3::ONE;
                joint.place = Some(index * LANES + lane);
            }
        }
    }
}

/// One property of a transform, as a curve gives it.
pub fn part(transform: &Transform, property: Property) -> Vec4 {
    match property {
        Property::Rotation => transform.rotation.into(),
        Property::Translation => transform.translation.extend(0.0),
        _ => transform.scale.extend(0.0),
    }
}

/// The joints in their order, and the joint made of each node.
fn order(source: &Source) -> (Vec<Joint>, Vec<usize>) {
    let nodes = &source.nodes;
    let mut children = vec![Vec::new(); nodes.len()];
    let mut downwards = Vec::with_capacity(nodes.len());
    for (index, node) in nodes.iter().enumerate() {
        node.parent.map_or(&mut downwards, |parent| &mut children[parent]).push(index);
    }
    let mut stack: Vec<usize> = downwards.iter().rev().copied().collect();
    for next in 0..nodes.len() {
        downwards.extend_from_slice(&children[downwards[next]]);
    }
    let mut sizes = vec![1; nodes.len()];
    for &node in downwards.iter().rev() {
        sizes[node] += children[node].iter().map(|&child| sizes[child]).sum::<usize>();
        children[node].sort_by_key(|&child| sizes[child]);
    }

    let mut joints: Vec<Joint> = Vec::with_capacity(nodes.len());
    let mut by_node = vec![0; nodes.len()];
    while let Some(index) = stack.pop() {
        let node = &nodes[index];
        let unscaled = curve::alike(Property::Scale, node.scale.extend(1.0), Vec4::ONE);
        let scale = if unscaled { Vec3::ONE } else { node.scale };
        let rest = Transform { translation: node.translation, rotation: node.rotation, scale };
        let parent = node.parent.map(|parent| by_node[parent]);
        let above = parent.map(|parent| &joints[parent]);
        let end = joints.len() + sizes[index];
        by_node[index] = joints.len();
        joints.push(Joint {
            name: node.name.as_str().into(),
            parent,
            end,
            level: above.map_or(0, |above| above.level + usize::from(end < above.end)),
            rest,
            rest_in_model: above.map_or(rest.to_affine(), |above| above.rest_in_model * rest.to_affine()),
            rows: 0..0,
            hot: false,
            place: None,
            alignment: Alignment::NONE,
        });
        stack.extend(children[index].iter().rev());
    }
    (joints, by_node)
}
