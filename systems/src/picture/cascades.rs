//! The sun's shadow views, fitted to the camera alone, so that nothing in the scene can make them move.

use glam::camera::rh::proj::directx;
use glam::{Mat4, Vec3};

use super::lookout::{Detail, Lookout, SHADOW_MARGIN_TEXELS};
use super::sets::MAX_CASCADES;
use super::volume::Frustum;
use crate::frame::Eye;
use crate::scene::{Projection, Quality, Transform, Viewpoint};

/// A cascade also covers the one before it from this share of that one's reach, where the two may be blended.
const OVERLAP_FROM: f32 = 0.85;
/// How far the splits lean from even steps towards even ratios, which give every cascade the same texels a pixel.
const RATIO_SHARE: f32 = 0.8;
/// The first cascade reaches at least this share of the shadow distance, wherever the near plane is.
const LEAST_REACH: f32 = 0.004;
/// How far towards the sun casters keep their true depth, in metres. Any beyond are pressed flat, and still cast.
const CASTER_DEPTH: f32 = 500.0;

/// The cascades for light along `direction`, nearest first, with maps of `side` texels.
pub(super) fn fit(
    viewpoint: &Viewpoint,
    direction: Vec3,
    quality: &Quality,
    side: u32,
) -> impl Iterator<Item = Lookout> {
    let camera = viewpoint.camera();
    let (near, far) = (camera.near, camera.far.min(quality.shadow_distance));
    let count =
        if quality.shadow_distance > near.max(0.0) { quality.cascades.min(MAX_CASCADES as u32) } else { 0 };
    let split = move |index: u32| {
        let share = index as f32 / count as f32;
        let even = near + (far - near) * share;
        match camera.projection {
            Projection::Perspective { .. } if index < count => {
                let first = near.max(far * LEAST_REACH);
                even + (first * (far / first).powf(share) - even) * RATIO_SHARE
            }
            _ => even,
        }
    };
    (0..count).map(move |index| {
        let start = if index == 0 {
            near
        } else {
            near.max(split(index) - split(index).abs() * (1.0 - OVERLAP_FROM))
        };
        cascade(viewpoint, start, split(index + 1), direction, quality, side as f32)
    })
}

fn cascade(
    viewpoint: &Viewpoint,
    near: f32,
    far: f32,
    direction: Vec3,
    quality: &Quality,
    side: f32,
) -> Lookout {
    // The least sphere round the slice is the same size however the camera turns, so the texels are too.
    let [near_corner, far_corner] = [near, far].map(|depth| viewpoint.half_extent(depth).length_squared());
    let depth = (near.midpoint(far) + (far_corner - near_corner) / (2.0 * (far - near))).min(far);
    let radius = (far_corner + (far - depth).powi(2)).max(near_corner + (depth - near).powi(2)).sqrt();
    let texel = 2.0 * radius / (side - 2.0 * (SHADOW_MARGIN_TEXELS + 1.0));
    let half = texel * side / 2.0;

    // Moving by whole texels keeps a shadow's edge from crawling.
    let sun_from_world = Transform::IDENTITY.looking_at(direction).rotation.inverse();
    let center = sun_from_world * (viewpoint.position() + viewpoint.forward() * depth);
    let center = (center / texel).round() * texel;

    let towards_sun = half + CASTER_DEPTH;
    let eye = Eye {
        view_from_world: Mat4::from_rotation_translation(sun_from_world, -center),
        clip_from_view: directx::orthographic(-half, half, -half, half, half, -towards_sun),
        reach: far,
    };
    let slice =
        Frustum::new(viewpoint.position(), viewpoint.rotation(), near, far, |d| viewpoint.half_extent(d));
    Lookout {
        eye,
        volume: slice.swept(direction, texel * SHADOW_MARGIN_TEXELS),
        detail: Detail::uniform(texel * quality.detail_error),
    }
}
