//! Keys, pointers and gestures.

mod event;
mod key;

pub use event::{InputEvent, MouseButton, PointerAction, PointerId, PointerKind, PointerSample};
pub use key::Key;
