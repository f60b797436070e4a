//! A frame's nodes, and the difference between two frames.

use std::mem::discriminant;

use super::node::NodeMap;
use super::{Command, Kind, Node, NodeId};

/// Nodes with each after its parent, the root first. Clearing keeps all memory for the next frame.
#[derive(Default)]
pub(super) struct Tree {
    slots: Vec<Node>,
    len: usize,
    /// How many siblings have asked for each id, so that twins get ids of their own.
    claims: NodeMap<u32>,
    /// The root's children, and their indices.
    layers: Vec<usize>,
}

impl Tree {
    pub const ROOT: usize = 0;

    pub fn nodes(&self) -> &[Node] {
        &self.slots[..self.len]
    }

    pub fn node(&mut self, index: usize) -> &mut Node {
        &mut self.slots[index]
    }

    /// Leaves only a bare root.
    pub fn clear(&mut self) {
        self.len = 0;
        self.claims.clear();
        self.layers.clear();
        self.append(NodeId::ROOT, Kind::Box);
    }

    /// Adds a last child, known by its kind, its key, and its rank among siblings that share both.
    pub fn push(&mut self, parent: usize, kind: Kind, key: NodeId) -> usize {
        let wanted = self.slots[parent].id.child((discriminant(&kind), key));
        let twins = self.claims.entry(wanted).and_modify(|twins| *twins += 1).or_default();
        let id = wanted.child(*twins);
        if parent == Self::ROOT {
            self.layers.push(self.len);
        } else {
            self.slots[parent].children.push(id);
        }
        self.append(id, kind)
    }

    fn append(&mut self, id: NodeId, kind: Kind) -> usize {
        if self.len == self.slots.len() {
            self.slots.push(Node::default());
        }
        self.slots[self.len].reset(id, kind);
        self.len += 1;
        self.len - 1
    }

    /// Stacks the panels by depth, and disables those under the topmost modal one.
    #[inline(never)]
    pub fn stack_layers(&mut self) {
        let layer = |node: &Node| match node.kind {
            Kind::Layer { modal, depth } => (depth, modal),
            _ => (0, false),
        };
        self.layers.sort_unstable_by_key(|&index| (layer(&self.slots[index]).0, index));
        let covered = self.layers.iter().rposition(|&index| layer(&self.slots[index]).1).unwrap_or(0);
        for (rank, &index) in self.layers.iter().enumerate() {
            self.slots[index].disabled = rank < covered;
            let id = self.slots[index].id;
            self.slots[Self::ROOT].children.push(id);
        }
    }

    /// For every node, whether it or an ancestor is disabled.
    pub fn disabled(&self) -> NodeMap<bool> {
        let mut disabled = NodeMap::default();
        for node in self.nodes() {
            let off = node.disabled || disabled.get(&node.id) == Some(&true);
            disabled.extend(node.children.iter().chain([&node.id]).map(|&id| (id, off)));
        }
        disabled
    }

    /// What turns `old` into this tree, if they differ.
    #[inline(never)]
    pub fn patch_from(&mut self, old: &Self) -> Option<Command> {
        let same = self.nodes().iter().zip(old.nodes()).take_while(|(new, old)| new == old).count();
        let (new, old) = (&mut self.slots[same..self.len], &old.nodes()[same..]);
        new.iter_mut().for_each(drop_nan);

        // Most changes leave the shape alone, and need no look-up.
        let aligned = new.iter().zip(old).take_while(|(new, old)| new.id == old.id).count();
        let mut unmatched: NodeMap<&Node> = old[aligned..].iter().map(|node| (node.id, node)).collect();
        let mut set = Vec::new();
        for (index, node) in new.iter().enumerate() {
            let before = if index < aligned { Some(&old[index]) } else { unmatched.remove(&node.id) };
            if before != Some(node) {
                set.push(node.clone());
            }
        }
        let remove: Vec<_> =
            old[aligned..].iter().map(|node| node.id).filter(|id| unmatched.contains_key(id)).collect();
        (!set.is_empty() || !remove.is_empty()).then_some(Command::Patch { set, remove })
    }
}

/// A NaN differs from itself, so it would be sent again every frame.
#[allow(clippy::eq_op)]
fn drop_nan(node: &mut Node) {
    static WARNED: std::sync::Once = std::sync::Once::new();
    let Node { style, label, text, .. } = node;
    style.retain(|property| {
        if property != property {
            let name = if label.is_empty() { &text } else { &label };
            WARNED
                .call_once(|| tracing::warn!("a style of the HUD element \"{name}\" is NaN, and is ignored"));
        }
        property == property
    });
}
