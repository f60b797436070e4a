//! How far one joint can stray, and where that can take whatever hangs on it.

use std::f32::consts::FRAC_1_SQRT_2;
use std::ops::Range;

use glam::{Quat, Vec3, Vec4};

use super::curve::Curve;
use crate::scene::Transform;
use crate::sphere::Sphere;

/// A set of local transforms: a box of translations, a cone of rotations and a box of scales.
#[derive(Clone, Copy, Debug)]
pub struct Sway {
    pub middle: Transform,
    /// Half the size of the box of translations.
    pub shift: Vec3,
    /// The cosine of the furthest turn from the middle, or 0 if any rotation is possible.
    pub steadiness: f32,
    /// Half the size of the box of scales.
    pub growth: Vec3,
}

impl Sway {
    /// One transform.
    pub fn fixed(middle: Transform) -> Self {
        Self { middle, shift: Vec3::ZERO, steadiness: 1.0, growth: Vec3::ZERO }
    }

    /// All that a joint's curves do during `span`. `points` is scratch space.
    pub fn during(
        [rotation, translation, scale]: &[Curve; 3],
        span: Range<f32>,
        points: &mut Vec<Vec4>,
    ) -> Self {
        let mut sway = Self::shifting(translation, scale, span.clone(), points);
        rotation.hull(span, points);
        points.iter_mut().for_each(|point| *point = point.normalize_or_zero());
        let axis = middle_and_half(points).0.normalize_or(Vec4::W);
        let nearness = points.iter().map(|point| point.dot(axis)).fold(1.0, f32::min);
        sway.middle.rotation = Quat::from_vec4(axis);
        // A quaternion's angle is half its rotation's. The cosine is blunted, as it hides tiny angles.
        sway.steadiness = if nearness > FRAC_1_SQRT_2 { 2.0 * nearness * nearness - 1.0 - 1e-6 } else { 0.0 };
        sway
    }

    /// The translations and scales of `span`, with any rotation.
    pub fn shifting(translation: &Curve, scale: &Curve, span: Range<f32>, points: &mut Vec<Vec4>) -> Self {
        let [(translation, shift), (scale, growth)] = [translation, scale].map(|curve| {
            curve.hull(span.clone(), points);
            let (middle, half) = middle_and_half(points);
            (middle.truncate(), half.truncate())
        });
        Self {
            middle: Transform { translation, rotation: Quat::IDENTITY, scale },
            shift,
            steadiness: 0.0,
            growth,
        }
    }

    /// Both, and every blend of them.
    pub fn union(self, other: Self) -> Self {
        let both = |a: Vec3, a_half: Vec3, b: Vec3, b_half: Vec3| {
            let (min, max) = ((a - a_half).min(b - b_half), (a + a_half).max(b + b_half));
            (min.midpoint(max), (max - min) / 2.0)
        };
        let (translation, shift) =
            both(self.middle.translation, self.shift, other.middle.translation, other.shift);
        let (scale, growth) = both(self.middle.scale, self.growth, other.middle.scale, other.growth);
        Self {
            middle: Transform { translation, rotation: Quat::IDENTITY, scale },
            shift,
            steadiness: 0.0,
            growth,
        }
    }

    /// The most that it lengthens anything.
    pub fn stretch(&self) -> f32 {
        (self.middle.scale.abs() + self.growth).max_element()
    }

    /// A sphere in the parent's space that holds `sphere`, given in the joint's, under any of its transforms.
    pub fn carry(&self, sphere: Sphere) -> Sphere {
        let arm = self.middle.scale * sphere.center;
        // The points that a turn within the cone can take `arm` to form a cap, which its own rim's ball holds.
        let rim = (1.0 - self.steadiness * self.steadiness).sqrt() * arm.length();
        Sphere {
            center: self.middle.translation + self.middle.rotation * arm * self.steadiness,
            radius: sphere.radius * self.stretch()
                + (self.growth * sphere.center).length()
                + rim
                + self.shift.length(),
        }
    }
}

fn middle_and_half(points: &[Vec4]) -> (Vec4, Vec4) {
    let (min, max) =
        points.iter().fold((Vec4::MAX, Vec4::MIN), |(min, max), &point| (min.min(point), max.max(point)));
    (min.midpoint(max), (max - min) / 2.0)
}
