//! A camera that the player pans, zooms and orbits.

use std::f32::consts::FRAC_PI_2;

use becalm_ecs::prelude::*;
use becalm_systems::scene::{Camera, Canvas, Projection, Transform, Viewpoint};
use glam::{Affine3A, EulerRot, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{Input, MouseButton};

/// Radians for a drag as long as the canvas is high.
const TURN: f32 = 4.0;
/// Pixels of wheel that double the distance.
const DOUBLING: f32 = 500.0;

/// Places its entity's [`Camera`] to look at a point, and lets the player move it. It stops when they do.
///
/// | the player | with a mouse | with fingers |
/// |---|---|---|
/// | orbits | drags | drags one |
/// | pans | drags with the right or middle button, or with Shift | drags two |
/// | zooms | turns the wheel | pinches |
///
/// Spawn it [`with_camera`](Self::with_camera). A system may change any field, and the camera follows in the same frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OrbitCamera {
    /// The point in the middle of the picture.
    pub target: Vec3,
    /// From the camera to the target, in metres.
    pub distance: f32,
    /// Radians round the target. At 0 the camera is on its +Z side, and at π/2 on its +X side.
    pub yaw: f32,
    /// Radians above the target's level.
    pub pitch: f32,
    /// The nearest and farthest that the player can zoom.
    pub distance_limits: [f32; 2],
    /// The lowest and highest that the player can orbit.
    pub pitch_limits: [f32; 2],
    /// Whether the player can orbit. If not, every drag pans, as on a map.
    pub orbits: bool,
    /// Whether the player can pan.
    pub pans: bool,
    /// Whether the player can zoom. An orthographic camera's height is scaled along with the distance.
    pub zooms: bool,
    /// Whether a pan slides the target over level ground, and not across the picture.
    pub pans_on_ground: bool,
}

impl Default for OrbitCamera {
    fn default() -> Self {
        Self::new(Vec3::ZERO, 10.0)
    }
}

impl OrbitCamera {
    /// Looks at `target` from 30° above it, and can zoom by a factor of 20 each way.
    pub fn new(target: Vec3, distance: f32) -> Self {
        Self {
            target,
            distance,
            yaw: 0.0,
            pitch: 30_f32.to_radians(),
            distance_limits: [distance / 20.0, distance * 20.0],
            pitch_limits: [-FRAC_PI_2, FRAC_PI_2],
            orbits: true,
            pans: true,
            zooms: true,
            pans_on_ground: false,
        }
    }

    /// The same, from another direction.
    pub fn with_angles(self, yaw: f32, pitch: f32) -> Self {
        Self { yaw, pitch, ..self }
    }

    /// This, `camera` and a transform: all that the entity needs.
    pub fn with_camera(self, camera: Camera) -> (Self, Camera, Transform) {
        (self, camera, self.transform())
    }

    /// Where this puts the camera.
    pub fn transform(&self) -> Transform {
        let rotation = Quat::from_euler(EulerRot::YXZ, self.yaw, -self.pitch, 0.0);
        Transform::from_translation(self.target + rotation * Vec3::Z * self.distance).with_rotation(rotation)
    }

    /// The same after a frame's input, for `camera` on a canvas of `size`.
    fn steered(mut self, input: &Input, camera: Camera, size: Vec2) -> Self {
        let (mut turn, mut slide) = (Vec2::ZERO, input.pinch().map_or(Vec2::ZERO, |pinch| pinch.pan));
        for drag in input.drags() {
            let is_orbit = self.orbits && drag.button == MouseButton::Left && !input.shift();
            *if is_orbit { &mut turn } else { &mut slide } += drag.delta;
        }
        if turn != Vec2::ZERO {
            let [lowest, highest] = self.pitch_limits;
            self.yaw -= turn.x * TURN / size.y;
            self.pitch = (self.pitch + turn.y * TURN / size.y).max(lowest).min(highest);
        }
        if self.pans && slide != Vec2::ZERO {
            let half_height = Viewpoint::new(camera, Affine3A::IDENTITY, size).half_extent(self.distance).y;
            let metres = slide * 2.0 * half_height / size.y;
            let view = self.transform();
            // Ground that is seen at a slant is foreshortened. The floor keeps a level view from flying off.
            let up = match self.pans_on_ground {
                true => Vec3::Y.cross(view.right()) / self.pitch.sin().max(0.2),
                false => view.up(),
            };
            self.target += up * metres.y - view.right() * metres.x;
        }
        let zoom = (input.wheel().y / DOUBLING).exp2() / input.pinch().map_or(1.0, |pinch| pinch.scale);
        if self.zooms && zoom != 1.0 {
            let [nearest, farthest] = self.distance_limits;
            self.distance = (self.distance * zoom).max(nearest).min(farthest);
        }
        self
    }
}

/// The system that moves every [`OrbitCamera`] in use, first in the picture phase.
pub fn orbit_camera(
    input: Res<Input>,
    canvas: Res<Canvas>,
    mut cameras: Query<(Entity, &mut OrbitCamera, &mut Camera, &mut Transform), Without<Inactive>>,
    mut moves: Local<Vec<(Entity, OrbitCamera)>>,
) {
    // Read first, so that a camera at rest is not touched.
    for (entity, orbit, camera, transform) in cameras.iter() {
        let steered = if camera.enabled { orbit.steered(&input, *camera, canvas.size) } else { *orbit };
        if steered != *orbit || *transform != steered.transform() {
            moves.push((entity, steered));
        }
    }
    for (entity, steered) in moves.drain(..) {
        let Some((_, orbit, camera, transform)) = cameras.find_mut(entity) else { continue };
        if let Projection::Orthographic { height } = &mut camera.projection
            && steered.distance != orbit.distance
        {
            *height *= steered.distance / orbit.distance;
        }
        *orbit = steered;
        *transform = steered.transform();
    }
}

/// Warns of an [`OrbitCamera`] that has nothing to move.
pub(super) fn lone_orbit_camera(
    added: Query<(Entity, Option<&Camera>, Option<&Transform>), Added<OrbitCamera>>,
    hierarchy: Hierarchy,
) {
    for (entity, ..) in added.iter().filter(|(_, camera, transform)| camera.is_none() || transform.is_none())
    {
        tracing::warn!(
            "the `OrbitCamera` of {} needs a `Camera` and a `Transform` beside it: spawn it with `with_camera`",
            hierarchy.describe(entity)
        );
    }
}
