//! What crosses between a game and its host, which is a window, a page or a test.
//!
//! A host is thin. It turns what its platform reports into [`HostEvent`]s, and carries out [`HostCommand`]s.
//! As JSON, each is its variant's name in snake case: `"hidden"`, `{"fullscreen": true}`.

mod command;
mod event;
mod message;

pub use command::{Cursor, HostCommand, Outbox};
pub use event::HostEvent;
pub use message::Message;
