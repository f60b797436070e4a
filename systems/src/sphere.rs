//! Bounding spheres.

use glam::{Affine3A, Mat3A, Vec3};

/// A ball that holds something.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sphere {
    /// Its middle.
    pub center: Vec3,
    /// Its reach from the middle.
    pub radius: f32,
}

impl Sphere {
    /// A sphere that holds `points`, about the middle of their box. `None` if there are none.
    pub fn around(points: impl Iterator<Item = Vec3> + Clone) -> Option<Self> {
        let corners = points.clone().map(|point| (point, point));
        let (min, max) = corners.reduce(|(min, max), (point, _)| (min.min(point), max.max(point)))?;
        let center = min.midpoint(max);
        let radius = points.map(|point| point.distance_squared(center)).fold(0.0, f32::max).sqrt();
        Some(Self { center, radius })
    }

    /// The smallest sphere that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        let distance = self.center.distance(other.center);
        if distance + other.radius <= self.radius {
            self
        } else if distance + self.radius <= other.radius {
            other
        } else {
            let radius = (distance + self.radius + other.radius) / 2.0;
            Self { center: self.center.lerp(other.center, (radius - self.radius) / distance), radius }
        }
    }

    /// A sphere that holds this one after `transform`, which may shear or mirror.
    #[must_use]
    #[inline]
    pub fn transformed(self, transform: &Affine3A) -> Self {
        Self {
            center: transform.transform_point3(self.center),
            radius: self.radius * stretch(&transform.matrix3),
        }
    }
}

/// An upper bound on how much `matrix` lengthens a vector, which is exact unless it shears.
#[inline]
pub fn stretch(matrix: &Mat3A) -> f32 {
    // The largest row sum of MᵀM bounds its largest eigenvalue.
    let square = matrix.transpose() * *matrix;
    (square.x_axis.abs() + square.y_axis.abs() + square.z_axis.abs()).max_element().sqrt()
}
