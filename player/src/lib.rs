//! A game runtime for the browser and the desktop that does only the work a player can see.
//!
//! ```no_run
//! use becalm::prelude::*;
//!
//! struct Spin(f32); // any Send + Sync + 'static type is a component
//!
//! fn spin(time: Res<Time>, mut things: Query<(&Spin, &mut Transform)>) {
//!     for (spin, transform) in &mut things {
//!         transform.rotate_y(spin.0 * time.delta());
//!     }
//! }
//!
//! fn main() -> Result<()> {
//!     App::new("Demo").add_system(spin).run()
//! }
//! ```
//!
//! The same `main` runs in a window and in a page. What a frame meets, in order:
//!
//! | module | holds |
//! |---|---|
//! | [`App`], [`Options`] | the game, and how it was launched |
//! | [`host`] | what crosses between a game and its window or page |
//! | [`input`] | keys, pointers, gestures and the orbit camera |
//! | [`ecs`] | the world, systems and the schedule |
//! | [`systems`] | assets, the scene, animation and effects |
//! | [`hud`], [`audio`], [`save`], [`http`] | what a game shows, plays, keeps and asks for |
//! | [`render`] | the render graph, for a game's own nodes |
//! | [`pacer`] | when the next frame runs |
//! | [`runtime`], [`report`] | the one frame loop, and what it cost |
//!
//! On the desktop, `Harness` steps a game in a test.

// A page has no standard streams but those that it captures. Its builds may use unstable features.
#![cfg_attr(target_arch = "wasm32", feature(internal_output_capture), allow(internal_features))]

mod app;
pub mod audio;
pub mod host;
pub mod http;
pub mod hud;
pub mod input;
mod options;
pub mod pacer;
mod random;
mod readout;
pub mod report;
pub mod runtime;
pub mod save;
#[cfg(feature = "viewer")]
pub mod viewer;

#[cfg(not(target_arch = "wasm32"))]
mod native;
#[cfg(target_arch = "wasm32")]
mod web;

pub use app::App;
pub use becalm_ecs as ecs;
pub use becalm_profiling as profiling;
pub use becalm_render_graph as render;
pub use becalm_systems as systems;
#[cfg(not(target_arch = "wasm32"))]
use native as platform;
#[cfg(not(target_arch = "wasm32"))]
pub use native::{Activity, Harness};
pub use options::Options;
pub use random::Random;
pub use report::Report;
#[cfg(target_arch = "wasm32")]
use web as platform;

/// What gameplay names every day.
pub mod prelude {
    pub use becalm_ecs::prelude::*;
    pub use becalm_profiling::scope;
    pub use becalm_systems::prelude::*;

    pub use crate::audio::prelude::*;
    pub use crate::host::{Cursor, Lifecycle, Message, Outbox, Pasted, Platform, Refused};
    pub use crate::http::prelude::*;
    pub use crate::hud::prelude::*;
    pub use crate::input::prelude::*;
    pub use crate::pacer::Rest;
    pub use crate::save::prelude::*;
    pub use crate::{App, Options, Random};
}
