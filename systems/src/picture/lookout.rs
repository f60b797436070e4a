//! One view as visibility sees it: what is inside, and how much detail shows.

use glam::camera::rh::proj::directx;
use glam::{Mat4, Quat, Vec2, Vec3, Vec4};

use super::instances::{Body, Sight};
use super::kinds::Kind;
use super::sets::{CAMERA, VIEWS, ViewSet};
use super::volume::{Frustum, Volume};
use crate::frame::{Eye, LocalLight, Spot};
use crate::scene::{Transform, Viewpoint};
use crate::sphere::{Sphere, stretch};

/// How far from a lit point its shadow look-up may reach, with the filter and the offset along the normal.
pub(super) const SHADOW_MARGIN_TEXELS: f32 = 6.0;
/// Points and lines are a pixel wide, however small they are in the world.
const CAMERA_MARGIN_PIXELS: f32 = 2.0;
/// A spot light's near plane, as a share of its range.
const SPOT_NEAR: f32 = 0.002;

/// A view's eye, what it must draw, and how finely.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Lookout {
    pub eye: Eye,
    pub volume: Volume,
    pub detail: Detail,
}

/// How far a surface may stray unnoticed, in metres, which grows with its depth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Detail {
    depth: Vec4,
    base: f32,
    per_metre: f32,
}

impl Detail {
    pub fn uniform(base: f32) -> Self {
        Self { depth: Vec4::ZERO, base, per_metre: 0.0 }
    }

    fn new(position: Vec3, forward: Vec3, at: impl Fn(f32) -> f32) -> Self {
        Self { depth: forward.extend(-forward.dot(position)), base: at(0.0), per_metre: at(1.0) - at(0.0) }
    }

    /// At the sphere's nearest point.
    #[inline]
    fn tolerance(&self, sphere: Sphere) -> f32 {
        self.base + self.per_metre * (self.depth.dot(sphere.center.extend(1.0)) - sphere.radius).max(0.0)
    }
}

/// All that can put a fragment in a picture of `size` pixels.
pub(super) fn camera_frustum(viewpoint: &Viewpoint, size: [u32; 2]) -> Frustum {
    let widen = 1.0 + 2.0 * CAMERA_MARGIN_PIXELS / glam::UVec2::from(size).as_vec2();
    let camera = viewpoint.camera();
    Frustum::new(viewpoint.position(), viewpoint.rotation(), camera.near, camera.far, |depth| {
        viewpoint.half_extent(depth) * widen
    })
}

impl Lookout {
    /// The camera, for a picture that is `height` pixels high.
    pub fn camera(viewpoint: &Viewpoint, frustum: &Frustum, height: u32, error: f32) -> Self {
        let pixel = |depth| 2.0 * viewpoint.half_extent(depth).y / height as f32;
        let eye = Eye {
            view_from_world: viewpoint.view_from_world(),
            clip_from_view: viewpoint.clip_from_view(),
            reach: 0.0,
        };
        let detail = Detail::new(viewpoint.position(), viewpoint.forward(), |depth| pixel(depth) * error);
        Self { eye, volume: frustum.volume(), detail }
    }

    /// A spot light with a map of `side` texels, which holds what can shadow something in `seen`.
    pub fn spot(light: &LocalLight, spot: &Spot, seen: &Frustum, side: u32, error: f32) -> Self {
        let rotation: Quat = Transform::IDENTITY.looking_at(spot.direction).rotation;
        let slope = spot.outer.tan() / (1.0 - 2.0 * SHADOW_MARGIN_TEXELS / side as f32);
        let texel = |depth: f32| 2.0 * slope * depth / side as f32;
        let near = light.range * SPOT_NEAR;
        let cone =
            Frustum::new(light.position, rotation, near, light.range, |depth| Vec2::splat(slope * depth));
        let mut volume = cone.volume();
        // Light from inside one of the camera's planes stays inside it on its way to anything seen.
        for plane in seen.planes.iter().filter(|plane| plane.dot(light.position.extend(1.0)) >= 0.0) {
            volume.cut(*plane, texel(light.range) * SHADOW_MARGIN_TEXELS);
        }
        let turn = rotation.inverse();
        let eye = Eye {
            view_from_world: Mat4::from_rotation_translation(turn, turn * -light.position),
            clip_from_view: directx::perspective(2.0 * slope.atan(), 1.0, light.range, near),
            reach: 0.0,
        };
        Self {
            eye,
            volume,
            detail: Detail::new(light.position, spot.direction, |depth| texel(depth) * error),
        }
    }
}

/// The views there are, by number.
pub(super) type Lookouts = [Option<Lookout>; VIEWS];

/// Renews what the views in `which` see of an instance that is shown.
#[inline]
pub(super) fn look(lookouts: &Lookouts, which: ViewSet, body: &Body, kind: &Kind, sight: &mut Sight) {
    let scale = stretch(&body.world.matrix3);
    let center = body.world.transform_point3(body.bounds.center);
    let sphere = Sphere { center, radius: body.bounds.radius * scale };
    let casts = body.casts && kind.casts;
    let mut views = sight.views ^ (sight.views & which);
    for view in which.iter() {
        let guess = std::mem::take(&mut sight.grades[view]);
        if let Some(lookout) = &lookouts[view]
            && (casts || view == CAMERA)
            && lookout.volume.reaches(sphere)
        {
            views |= ViewSet::of(view);
            sight.grades[view] = kind.grade(lookout.detail.tolerance(sphere) / scale, guess);
        }
    }
    (sight.views, sight.mirrored) = (views, !views.is_empty() && body.world.matrix3.determinant() < 0.0);
}
