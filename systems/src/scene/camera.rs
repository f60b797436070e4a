//! The player's eye, and the way between the world and the screen.

use glam::camera::rh::proj::directx;
use glam::{Affine3A, Mat4, Quat, Vec2, Vec3, vec2};
use serde::{Deserialize, Serialize};

use super::{Ray, Transform};

/// Shows the world from its entity, looking down −Z. The entity's scale has no effect.
///
/// One camera should be enabled and active at a time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Camera {
    /// Whether it is in use.
    pub enabled: bool,
    /// How much it takes in.
    pub projection: Projection,
    /// Nothing nearer is drawn. In metres.
    pub near: f32,
    /// Nothing farther is drawn. Depth stays precise however large this is.
    pub far: f32,
}

/// How much a camera takes in, from bottom to top. The width follows the canvas.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Projection {
    /// Far things look smaller.
    Perspective {
        /// In radians.
        fov_y: f32,
    },
    /// Size does not depend on distance.
    Orthographic {
        /// In metres.
        height: f32,
    },
}

impl Camera {
    /// With a vertical field of view, in radians.
    pub fn perspective(fov_y: f32) -> Self {
        Self { enabled: true, projection: Projection::Perspective { fov_y }, near: 0.1, far: 10_000.0 }
    }

    /// Showing `height` metres from bottom to top.
    pub fn orthographic(height: f32) -> Self {
        Self { enabled: true, projection: Projection::Orthographic { height }, near: 0.0, far: 1_000.0 }
    }

    /// The same, drawing only what lies between two distances.
    pub fn with_range(self, near: f32, far: f32) -> Self {
        Self { near, far, ..self }
    }

    /// Whether its numbers describe a volume.
    pub(crate) fn is_valid(&self) -> bool {
        let opens = match self.projection {
            Projection::Perspective { fov_y } => {
                fov_y > 0.0 && fov_y < std::f32::consts::PI && self.near > 0.0
            }
            Projection::Orthographic { height } => height > 0.0 && height.is_finite(),
        };
        opens && self.near.is_finite() && self.near < self.far
    }
}

impl Default for Camera {
    /// A perspective of 45°.
    fn default() -> Self {
        Self::perspective(std::f32::consts::FRAC_PI_4)
    }
}

/// A camera at a place, on a canvas. As a resource, it is the one behind the picture that the player last saw.
///
/// Screen positions are logical pixels from the canvas's top left corner, as the pointer's are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    camera: Camera,
    position: Vec3,
    rotation: Quat,
    size: Vec2,
}

impl Viewpoint {
    /// Stands in for an infinite far plane, where corners must be finite.
    const FARTHEST: f32 = 1e9;

    /// `camera` at `world`, on a canvas of `size` logical pixels.
    pub fn new(camera: Camera, world: Affine3A, size: Vec2) -> Self {
        let back = Vec3::from(world.z_axis).normalize_or(Vec3::Z);
        let right = Vec3::from(world.y_axis).cross(back).normalize_or(back.any_orthonormal_vector());
        Self {
            camera: Camera { far: camera.far.min(Self::FARTHEST), ..camera },
            position: world.translation.into(),
            rotation: Quat::from_rotation_axes(right, back.cross(right), back).normalize(),
            size: size.max(Vec2::ONE),
        }
    }

    /// What is shown when the scene has no camera.
    pub(crate) fn fallback(size: Vec2) -> Self {
        Self::new(
            Camera::default(),
            Transform::from_xyz(0.0, 3.0, 8.0).looking_at(Vec3::ZERO).to_affine(),
            size,
        )
    }

    /// The projection and range.
    pub fn camera(&self) -> &Camera {
        &self.camera
    }

    /// Where it is in the world.
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// How it is turned in the world.
    pub fn rotation(&self) -> Quat {
        self.rotation
    }

    /// The way it looks.
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// The canvas's size, in logical pixels.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// Half the width and height of what it sees, in metres, at `depth` metres ahead.
    pub fn half_extent(&self, depth: f32) -> Vec2 {
        let half_height = match self.camera.projection {
            Projection::Perspective { fov_y } => (fov_y / 2.0).tan() * depth,
            Projection::Orthographic { height } => height / 2.0,
        };
        vec2(self.size.x / self.size.y, 1.0) * half_height
    }

    /// Where a point appears, which may be past the canvas's edge; `None` if it is nearer than the near plane.
    pub fn world_to_screen(&self, point: Vec3) -> Option<Vec2> {
        let local = self.rotation.inverse() * (point - self.position);
        (-local.z >= self.camera.near).then(|| {
            let across = local.truncate() / self.half_extent(-local.z);
            (across * vec2(0.5, -0.5) + 0.5) * self.size
        })
    }

    /// The point that appears at `screen`, and lies `depth` metres ahead.
    pub fn screen_to_world(&self, screen: Vec2, depth: f32) -> Vec3 {
        self.position + self.rotation * self.screen_to_view(screen, depth)
    }

    /// The line of sight through a screen position, from the near plane.
    pub fn ray(&self, screen: Vec2) -> Ray {
        let along = self.screen_to_view(screen, 1.0) - self.screen_to_view(screen, 0.0);
        Ray::new(self.screen_to_world(screen, self.camera.near), self.rotation * along)
    }

    fn screen_to_view(&self, screen: Vec2, depth: f32) -> Vec3 {
        ((screen / self.size - 0.5) * vec2(2.0, -2.0) * self.half_extent(depth)).extend(-depth)
    }

    /// The view matrix.
    pub fn view_from_world(&self) -> Mat4 {
        let turn = self.rotation.inverse();
        Mat4::from_rotation_translation(turn, turn * -self.position)
    }

    /// The projection matrix, with depth 1 at the near plane and 0 at the far one.
    pub fn clip_from_view(&self) -> Mat4 {
        let Camera { near, far, projection, .. } = self.camera;
        match projection {
            Projection::Perspective { fov_y } => {
                directx::perspective(fov_y, self.size.x / self.size.y, far, near)
            }
            Projection::Orthographic { .. } => {
                let half = self.half_extent(0.0);
                directx::orthographic(-half.x, half.x, -half.y, half.y, far, near)
            }
        }
    }
}

impl Default for Viewpoint {
    fn default() -> Self {
        Self::fallback(super::Canvas::default().size)
    }
}
