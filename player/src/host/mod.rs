//! What crosses between a game and its host, which is a window, a page or a test.
//!
//! A host is thin. It turns what its platform reports into [`HostEvent`]s, and carries out [`HostCommand`]s.
//! As JSON, each is its variant's name in snake case: `"hidden"`, `{"fullscreen": true}`.

mod command;
mod event;
mod message;
mod platform;

use std::sync::Arc;

use becalm_ecs::Threads;
use becalm_systems::asset::Files;
pub use command::{Cursor, HostCommand, Outbox};
pub use event::HostEvent;
pub use message::Message;
pub use platform::{Lifecycle, Pasted, Platform, Refused};

use crate::Options;

/// Asks a host, from any thread, to call [`Runtime::wake`](crate::runtime::Runtime::wake) on the frame's.
pub type Waker = Arc<dyn Fn() + Send + Sync>;

/// What a host passes down to the runtime.
pub struct Host {
    /// How the game was launched.
    pub options: Options,
    /// Where systems and jobs run.
    pub threads: Threads,
    /// Where the game's assets are.
    pub files: Arc<dyn Files>,
    /// Called when a job or a load ends, and when the GPU is lost.
    pub waker: Waker,
}
