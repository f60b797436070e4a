//! The components and resources that describe a picture.
//!
//! A game sets them, and nothing more: the systems in [`picture`](crate::picture) work out what changed.

mod camera;
mod light;
mod quality;
mod ray;
mod shading;
mod transform;

pub use camera::{Camera, Projection, Viewpoint};
pub use light::{Environment, PointLight, SpotLight, Sun};
pub use quality::{Canvas, Quality};
pub use ray::Ray;
pub use shading::{GlobalValue, Globals, NodeSlots, Redraw};
pub use transform::{Interpolated, Transform};

pub use crate::frame::{Fog, Post, Sky, ToneMap};

/// What gameplay names every day.
pub mod prelude {
    pub use super::{
        Camera, Canvas, Environment, Fog, Globals, Interpolated, NodeSlots, PointLight, Post, Projection,
        Quality, Ray, Redraw, Sky, SpotLight, Sun, ToneMap, Transform, Viewpoint,
    };
}
