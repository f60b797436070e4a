//! The player as a game's programmer meets it: through the harness, and in a real window.

mod audit;
mod fight;
mod host;
mod input;
mod live;
mod news;
mod options;
mod orbit;
mod pacer;
mod random;
mod readout;
mod resting;
mod runs;
mod scene;
#[cfg(feature = "viewer")]
mod viewer;
mod week;
#[cfg(target_os = "linux")]
mod window;
