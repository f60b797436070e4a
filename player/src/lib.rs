//! A game runtime for the browser and the desktop that does only the work a player can see.

pub mod audio;
pub mod host;
pub mod http;
pub mod hud;
pub mod input;
pub mod options;
pub mod pacer;
pub mod save;

#[cfg(not(target_arch = "wasm32"))]
mod native;
#[cfg(target_arch = "wasm32")]
mod web;

pub use options::Options;
