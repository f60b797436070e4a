//! Half-lines, for pointing at things.

use glam::Vec3;

/// A start and a direction in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Of unit length.
    pub direction: Vec3,
}

impl Ray {
    /// From `origin` along a direction of any length. A zero direction hits nothing.
    pub fn new(origin: Vec3, direction: Vec3) -> Self {
        Self { origin, direction: direction.normalize_or_zero() }
    }

    /// The point `distance` metres along.
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// Where it meets the plane through `point`, from either side; `None` if it runs along it or away from it.
    pub fn hit_plane(&self, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let distance = (point - self.origin).dot(normal) / self.direction.dot(normal);
        (distance.is_finite() && distance >= 0.0).then(|| self.at(distance))
    }

    /// Where it meets the level plane at `height`.
    pub fn hit_ground(&self, height: f32) -> Option<Vec3> {
        self.hit_plane(Vec3::Y * height, Vec3::Y)
    }
}
