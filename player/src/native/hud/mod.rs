//! The HUD outside a page. taffy lays its nodes out as CSS would, and egui draws them and takes their input.

mod controls;
mod document;
mod fonts;
mod gpu;
mod look;
mod motion;
mod painter;
mod pass;
mod pictures;
mod shapes;
mod surface;
mod window;

pub use surface::Surface;
pub use window::WindowHud;
