//! Bounding spheres.

use glam::Vec3;

/// A ball that holds something.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sphere {
    /// Its middle.
    pub center: Vec3,
    /// Its reach from the middle.
    pub radius: f32,
}
