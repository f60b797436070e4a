//! The desktop host: a window, or none.

mod audio;
mod flags;
mod http;
mod hud;
mod store;
