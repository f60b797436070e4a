//! The HUD, audio, saves and requests, as a game's programmer meets them.

mod allocation;
mod audio;
mod http;
mod hud;
mod save;
