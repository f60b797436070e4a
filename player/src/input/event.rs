//! Input as a host reports it.

use glam::Vec2;
use serde::Deserialize;

use super::Key;

/// One thing that the player did.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum InputEvent {
    /// A key went down, or repeated while held.
    KeyDown(Key),
    /// A key came up.
    KeyUp(Key),
    /// What a key typed, in the player's layout.
    Text(String),
    /// What a key would have typed, had Control or Command not been down.
    Shortcut(String),
    /// A mouse, finger or pen did something. A host sends one for every coalesced move.
    Pointer(PointerSample),
    /// The wheel turned, by logical pixels: positive scrolls right and down.
    Wheel(Vec2),
    /// A pinch on a trackpad, as a factor: above 1 the fingers part.
    Magnify(f32),
    /// The keyboard went elsewhere, so everything held is let go.
    FocusLost,
}

/// One position of one pointer.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct PointerSample {
    /// Which pointer.
    pub id: PointerId,
    /// What it is.
    pub kind: PointerKind,
    /// What it did here.
    pub action: PointerAction,
    /// Logical pixels from the canvas's top left corner.
    pub position: Vec2,
}

/// Tells apart the pointers that exist at one time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
pub struct PointerId(pub i64);

/// What points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PointerKind {
    /// A mouse or trackpad.
    Mouse,
    /// A finger, which exists only while it is down.
    Touch,
    /// A stylus.
    Pen,
}

/// What a pointer did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PointerAction {
    /// A button went down. A finger or pen presses the left one.
    Down(MouseButton),
    /// It moved, pressed or not.
    Move,
    /// A button came up.
    Up(MouseButton),
    /// It left the canvas with no button held.
    Leave,
    /// The system took it away: its press ends without a tap.
    Cancel,
}

/// A pointer's button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MouseButton {
    /// The main button, and any finger or pen.
    Left,
    /// The wheel, pressed.
    Middle,
    /// The second button.
    Right,
    /// The rear side button.
    Back,
    /// The front side button.
    Forward,
}
