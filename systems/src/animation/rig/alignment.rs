//! The frames that the kernels work in.
//!
//! A row is a joint's transform times its inverse bind, which is nearly always a turn, a uniform scale and a shift.
//! So each joint's frame is turned and scaled by that much once, in its keys, and a row then costs only the shift.
//! The change is linear, and keeps angles, so interpolating and blending give the same pose in either frame.

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec4};

use crate::model::source::Property;
use crate::scene::Transform;

/// How far a matrix may be from a pure turn, or from the identity, by rounding alone.
const ROUNDING: f32 = 1e-5;

/// Takes one joint's local transforms to the kernels' frames.
#[derive(Clone, Copy, Debug)]
pub struct Alignment {
    /// Undoes its parent's `own`.
    outer: Quat,
    own: Quat,
    /// The length of the kernels' unit.
    size: f32,
}

impl Alignment {
    pub const NONE: Self = Self { outer: Quat::IDENTITY, own: Quat::IDENTITY, size: 1.0 };

    /// That of a joint under this one. One with a scale of its own must keep its axes, and so gives no bind.
    pub fn below(&self, inverse_bind: Option<Affine3A>) -> Self {
        let (own, size) =
            inverse_bind.and_then(|bind| turn_and_size(bind.matrix3)).unwrap_or((Quat::IDENTITY, self.size));
        let size = if (size / self.size - 1.0).abs() < ROUNDING / 2.0 { self.size } else { size };
        Self { outer: self.own.conjugate(), own, size }
    }

    /// A value or a tangent of one of the joint's curves, as the kernels hold it.
    #[inline]
    pub fn apply(&self, property: Property, value: Vec4) -> Vec4 {
        match property {
            Property::Rotation => (self.outer * Quat::from_vec4(value) * self.own).into(),
            Property::Translation => (self.outer * value.truncate() / self.size).extend(0.0),
            _ => value,
        }
    }

    /// The same for a whole transform.
    #[inline]
    pub fn apply_to(&self, local: &Transform) -> Transform {
        Transform {
            rotation: Quat::from_vec4(self.apply(Property::Rotation, local.rotation.into())),
            translation: self.apply(Property::Translation, local.translation.extend(0.0)).truncate(),
            scale: local.scale,
        }
    }

    /// Applying this takes a value back to the model's own frames.
    #[inline]
    pub fn inverse(&self) -> Self {
        Self { outer: self.outer.conjugate(), own: self.own.conjugate(), size: self.size.recip() }
    }

    /// From the joint's own frame to the kernels'.
    pub fn joint_to_kernel(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(
            Vec3::splat(self.size.recip()),
            self.own.conjugate(),
            Vec3::ZERO,
        )
    }

    /// From the frame that the kernels take for its parent's, to its parent's own.
    pub fn kernel_to_parent(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(Vec3::splat(self.size), self.outer.conjugate(), Vec3::ZERO)
    }
}

/// The shift that `affine` is, if it is one but for rounding. It is exact for the point that goes to the origin.
pub fn as_shift(affine: Affine3A) -> Option<Vec3> {
    let is_shift = affine.matrix3.abs_diff_eq(Mat3A::IDENTITY, ROUNDING);
    is_shift.then(|| (affine.matrix3.inverse() * affine.translation).into())
}

fn turn_and_size(matrix: Mat3A) -> Option<(Quat, f32)> {
    let size = matrix.x_axis.length();
    let turn = Quat::from_mat3a(&(matrix / size)).normalize();
    let is_similarity = Mat3A::from_quat(turn).abs_diff_eq(matrix / size, ROUNDING / 2.0);
    (is_similarity && (1e-6..1e6).contains(&size)).then_some((turn, size))
}
