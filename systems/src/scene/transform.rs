//! Where an entity is.

use glam::{Affine3A, Quat, Vec3};
use serde::{Deserialize, Serialize};

/// An entity's place, relative to its parent. An entity without one sits at its parent's origin.
///
/// Y is up, X is right, and cameras and lights look down −Z. Lengths are metres, and angles radians.
///
/// ```
/// # use becalm_systems::prelude::*;
/// let camera = Transform::from_xyz(0.0, 0.0, 5.0).looking_at(Vec3::ZERO);
/// assert!(camera.forward().abs_diff_eq(Vec3::NEG_Z, 1e-6));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Transform {
    /// Applied last.
    pub translation: Vec3,
    /// Of unit length.
    pub rotation: Quat,
    /// Applied first. A negative factor mirrors.
    pub scale: Vec3,
}

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self = Self::from_translation(Vec3::ZERO);

    /// At a point, unturned.
    pub const fn from_xyz(x: f32, y: f32, z: f32) -> Self {
        Self::from_translation(Vec3::new(x, y, z))
    }

    /// At a point, unturned.
    pub const fn from_translation(translation: Vec3) -> Self {
        Self { translation, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }

    /// At the origin, turned.
    pub const fn from_rotation(rotation: Quat) -> Self {
        Self::IDENTITY.with_rotation(rotation)
    }

    /// At the origin, resized.
    pub const fn from_scale(scale: Vec3) -> Self {
        Self::IDENTITY.with_scale(scale)
    }

    /// The same, somewhere else.
    pub const fn with_translation(self, translation: Vec3) -> Self {
        Self { translation, ..self }
    }

    /// The same, with another rotation.
    pub const fn with_rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// The same, with another scale.
    pub const fn with_scale(self, scale: Vec3) -> Self {
        Self { scale, ..self }
    }

    /// The same, after [`look_at`](Self::look_at).
    pub fn looking_at(mut self, target: Vec3) -> Self {
        self.look_at(target);
        self
    }

    /// Turns −Z towards a point, upright. A target at the entity's own position leaves it as it is.
    pub fn look_at(&mut self, target: Vec3) {
        self.look_to(target - self.translation);
    }

    /// Turns −Z along a direction, upright. Looking straight up or down, X stays right.
    pub fn look_to(&mut self, direction: Vec3) {
        if let Some(back) = (-direction).try_normalize() {
            let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
            self.rotation = Quat::from_rotation_axes(right, back.cross(right), back).normalize();
        }
    }

    /// Turns about the parent's axes. Any number of small turns keeps the rotation at unit length.
    pub fn rotate(&mut self, rotation: Quat) {
        // Normalizing may alter the last bit, and a turn by nothing must be no change.
        if rotation != Quat::IDENTITY {
            self.rotation = (rotation * self.rotation).normalize();
        }
    }

    /// Turns about the parent's X axis.
    pub fn rotate_x(&mut self, angle: f32) {
        self.rotate(Quat::from_rotation_x(angle));
    }

    /// Turns about the parent's Y axis.
    pub fn rotate_y(&mut self, angle: f32) {
        self.rotate(Quat::from_rotation_y(angle));
    }

    /// Turns about the parent's Z axis.
    pub fn rotate_z(&mut self, angle: f32) {
        self.rotate(Quat::from_rotation_z(angle));
    }

    /// Where its −Z points. A glTF character faces the other way.
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// Where its X points.
    pub fn right(&self) -> Vec3 {
        self.rotation * Vec3::X
    }

    /// Where its Y points.
    pub fn up(&self) -> Vec3 {
        self.rotation * Vec3::Y
    }

    /// Takes a point from the entity's space to its parent's.
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        self.rotation * (self.scale * point) + self.translation
    }

    /// The place that is `t` of the way to `other`. Parts that are equal stay exactly so.
    pub fn lerp(&self, other: &Self, t: f32) -> Self {
        let turns = self.rotation != other.rotation;
        Self {
            translation: self.translation + (other.translation - self.translation) * t,
            rotation: if turns { self.rotation.slerp(other.rotation, t) } else { self.rotation },
            scale: self.scale + (other.scale - self.scale) * t,
        }
    }

    /// The same as a matrix.
    #[inline]
    pub fn to_affine(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<Affine3A> for Transform {
    /// Loses any shear.
    fn from(affine: Affine3A) -> Self {
        let (scale, rotation, translation) = affine.to_scale_rotation_translation();
        Self { translation, rotation, scale }
    }
}

/// Smooths an entity that fixed steps move: it is drawn between its last two steps.
///
/// Its [`Transform`] stays that of the last step, so gameplay is unaffected.
#[derive(Clone, Copy, Debug, Default)]
pub struct Interpolated {
    /// Where the last step found it.
    pub(crate) previous: Option<Transform>,
}

impl Interpolated {
    /// Shows the entity where it is, with no glide: for a teleport.
    pub fn snap(&mut self) {
        self.previous = None;
    }
}
