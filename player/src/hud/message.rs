//! What passes between the game's HUD and the host that shows it.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Node, NodeId};

/// Names a font, or an image in one tint, that a host holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct MediaId(pub u32);

/// From the game to the host.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Command {
    /// What differs from the last frame.
    Patch {
        /// Nodes that are new or changed, each after its parent.
        set: Vec<Node>,
        /// Nodes that are gone, each after its parent.
        remove: Vec<NodeId>,
    },
    /// An image, with its tint baked in. It replaces any of that id.
    Image {
        /// What nodes call it.
        id: MediaId,
        /// Width and height.
        size: [u32; 2],
        /// sRGB with straight alpha, row by row from the top.
        #[serde(skip)]
        pixels: Arc<[u8]>,
    },
    /// A font. It replaces any of that id.
    Font {
        /// What nodes call it.
        id: MediaId,
        /// Whether it is bold or has a weight axis, so that the host need not fake bold.
        bold: bool,
        /// The file.
        #[serde(skip)]
        file: Arc<[u8]>,
    },
    /// An image or a font is no longer needed.
    Release(MediaId),
}

impl Command {
    /// The bulk that serde leaves out.
    pub fn bytes(&self) -> Option<&[u8]> {
        match self {
            Self::Image { pixels: bytes, .. } | Self::Font { file: bytes, .. } => Some(bytes),
            Self::Patch { .. } | Self::Release(_) => None,
        }
    }
}

/// From the host to the game.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Reply {
    /// A button or toggle was pressed, or Enter in a one-line field.
    Press(NodeId),
    /// A slider was moved to this value. The count is for [`Node::edit`].
    Slide(NodeId, f32, u32),
    /// A field now holds this text. The count is for [`Node::edit`].
    Type(NodeId, String, u32),
    /// A measured node has a new place.
    Placed(NodeId, Rect),
}

impl Reply {
    /// Whether the player did it.
    pub fn is_input(&self) -> bool {
        !matches!(self, Self::Placed(..))
    }
}

/// A part of the canvas, in logical pixels from its top left corner, as the pointer's position is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

impl Rect {
    /// Width and height.
    pub fn size(&self) -> Vec2 {
        self.max - self.min
    }

    /// The middle.
    pub fn center(&self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    /// Whether a point lies in it.
    pub fn contains(&self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }
}
