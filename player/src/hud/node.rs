//! One box of the HUD, as the hosts get it. Widgets are built from these, so a host knows no theme.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hash, Hasher};

use serde::{Deserialize, Serialize};

use super::{MediaId, Property};

/// Names a node from frame to frame. It has 53 bits, so that JavaScript holds it exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NodeId(u64);

impl NodeId {
    /// The node that holds every panel.
    pub const ROOT: Self = Self(0);

    pub(super) fn child(self, key: impl Hash) -> Self {
        let mut mixer = Mixer(self.0);
        key.hash(&mut mixer);
        Self(mixer.finish() >> 11)
    }
}

pub(super) type NodeMap<T> = HashMap<NodeId, T, BuildHasherDefault<Mixer>>;

/// A quick hash that mixes well: SplitMix64's finaliser, once a word.
#[derive(Default)]
pub(super) struct Mixer(u64);

impl Hasher for Mixer {
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            self.write_u64(chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
        }
    }

    fn write_u64(&mut self, word: u64) {
        let x = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15).rotate_left(23) ^ word;
        let x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        self.0 = x ^ x >> 31;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// What a node is. Its id fixes the variant, but not the values inside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub enum Kind {
    /// Only holds others.
    #[default]
    Box,
    /// Covers its parent, outside the flow, to anchor one child. Under the root it is padded by the safe area.
    Layer { modal: bool, depth: i32 },
    /// Shows [`Node::text`].
    Text,
    /// Text that screen readers list as a heading.
    Heading,
    /// Draws [`Node::text`] as SVG path data in a square of 24 units.
    Icon { filled: bool },
    /// An image, fitted inside the box.
    Image(MediaId),
    /// Can be pressed.
    Button,
    /// Can be pressed, and is on or off.
    Toggle(bool),
    /// Can be dragged across. Its children draw it. A `step` of 0 is continuous.
    Slider { value: f32, min: f32, max: f32, step: f32 },
    /// Edits [`Node::text`].
    Field { lines: u16 },
    /// Tells screen readers a share between 0 and 1. Its children draw it.
    Progress(f32),
}

impl Kind {
    /// The width of a slider's knob, whose middle travels from half of this to half of this short of the end.
    pub const SLIDER_KNOB: f32 = 22.0;

    pub(super) fn is_pressable(self) -> bool {
        matches!(self, Self::Button | Self::Toggle(_) | Self::Field { lines: 1 })
    }
}

/// One box of the HUD.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Node {
    /// Its name.
    pub id: NodeId,
    /// What it is.
    pub kind: Kind,
    /// What it shows. Never markup.
    pub text: String,
    /// What screen readers and tests call it.
    pub label: String,
    /// What an empty field shows.
    pub placeholder: String,
    /// Its layout, look and motion.
    pub style: Vec<Property>,
    /// Back to front.
    pub children: Vec<NodeId>,
    /// Whether it and its descendants ignore input.
    pub disabled: bool,
    /// Whether the game wants to know where it lies.
    pub measured: bool,
    /// The last of the player's edits that the game has seen. A host keeps its own value while it is ahead.
    pub edit: u32,
}

impl Node {
    /// Makes it a new node, keeping its memory.
    pub(super) fn reset(&mut self, id: NodeId, kind: Kind) {
        (self.id, self.kind, self.disabled, self.measured, self.edit) = (id, kind, false, false, 0);
        self.text.clear();
        self.label.clear();
        self.placeholder.clear();
        self.style.clear();
        self.children.clear();
    }
}
