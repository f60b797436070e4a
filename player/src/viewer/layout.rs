//! Where the copies, the floor and the camera go, for a model of any size.

use becalm_systems::animation::skin_positions;

use crate::prelude::*;

/// Metres between neighbours.
const SPACING: f32 = 2.0;
/// Metres that a model's longest side is scaled to.
const MODEL_SIZE: f32 = 1.8;
/// Metres of floor beyond the outer copies' places.
const BORDER: f32 = 2.5;

#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// Scales the model, and stands its middle on the origin.
    fit: Transform,
    columns: u32,
    /// From the grid's middle to its outer places, along X and Z.
    half_grid: Vec2,
    /// The corners of the box that one copy stays in, about its place.
    reach: [Vec3; 2],
}

impl Layout {
    pub fn new(model: &Model, clip: Option<usize>, count: u32) -> Self {
        let [min, max] = rest_box(model);
        let scale =
            Some(MODEL_SIZE / (max - min).max_element()).filter(|scale| scale.is_normal()).unwrap_or(1.0);
        // A little above the floor, so that a flat model does not fight it for depth.
        let foot = min.midpoint(max).with_y(min.y - 0.005 / scale);
        let fit = Transform::from_translation(-foot * scale).with_scale(Vec3::splat(scale));
        let mut reach = [fit.transform_point(min), fit.transform_point(max)];
        if let Some(sphere) = clip.map(|clip| model.rig.clip_sphere(clip)) {
            // The cube inside the sphere: its own corners are empty, and the margin of the picture covers the rest.
            let (center, half) = (fit.transform_point(sphere.center), sphere.radius * scale / 3_f32.sqrt());
            reach = [reach[0].min(center - half), reach[1].max(center + half)];
        }
        let columns = (count - 1).isqrt() + 1;
        let half_grid = (UVec2::new(columns, count.div_ceil(columns)) - 1).as_vec2() * SPACING / 2.0;
        Self { fit, columns, half_grid, reach }
    }

    /// Rows fill from the back.
    pub fn place(&self, index: u32) -> Transform {
        let place =
            UVec2::new(index % self.columns, index / self.columns).as_vec2() * SPACING - self.half_grid;
        self.fit.with_translation(self.fit.translation + on_floor(place))
    }

    pub fn floor_size(&self) -> Vec2 {
        (self.half_grid + BORDER) * 2.0
    }

    /// As near as shows every copy on a canvas of `size`.
    pub fn orbit(&self, camera: Camera, size: Vec2) -> OrbitCamera {
        let [min, max] = self.crowd_box();
        let (yaw, pitch) = if self.columns > 1 { (0.0, 0.55) } else { (0.3, 0.35) };
        let orbit = OrbitCamera::new(min.midpoint(max), 1.0).with_angles(yaw, pitch);
        let rotation = orbit.transform().rotation;
        let slope = Viewpoint::new(camera, Affine3A::IDENTITY, size).half_extent(1.0) * 0.92;
        // Each edge of the picture is pushed in until it meets a corner, and the eye is where opposite edges cross.
        let edges = |side: f32| {
            let seen = corners(min, max).map(|corner| rotation.inverse() * (corner - orbit.target));
            seen.map(|corner| corner.z + side * corner.truncate() / slope).fold(Vec2::MIN, Vec2::max)
        };
        let (right_and_top, left_and_bottom) = (edges(1.0), edges(-1.0));
        let across = (right_and_top - left_and_bottom) * slope / 2.0;
        let eye = rotation * across.extend(right_and_top.midpoint(left_and_bottom).max_element());
        // The camera turns about the point on its line of sight that is at the crowd's own height.
        let distance = (eye.y / pitch.sin()).max(1.0);
        OrbitCamera {
            target: orbit.target + eye - rotation * Vec3::Z * distance,
            distance,
            distance_limits: [0.3, distance * 10.0],
            pitch_limits: [0.0, 1.5],
            ..orbit
        }
    }

    /// The least and the greatest depth of anything, from `camera`.
    pub fn depths(&self, camera: &Transform) -> [f32; 2] {
        let ([min, max], floor) = (self.crowd_box(), on_floor(self.floor_size() / 2.0));
        let depths = corners(min.min(-floor) - 1.0, max.max(floor) + 1.0);
        let depths = depths.map(|corner| (corner - camera.translation).dot(camera.forward()));
        depths.fold([f32::MAX, f32::MIN], |[least, most], depth| [least.min(depth), most.max(depth)])
    }

    fn crowd_box(&self) -> [Vec3; 2] {
        [self.reach[0] - on_floor(self.half_grid), self.reach[1] + on_floor(self.half_grid)]
    }
}

fn rest_box(model: &Model) -> [Vec3; 2] {
    let (rows, weights) = (model.rig.rest_rows(), model.rig.rest_morph_weights());
    let points = model.batches.iter().flat_map(|batch| skin_positions(&batch.mesh, rows, weights));
    let bounds =
        points.map(|point| [point; 2]).reduce(|[min, max], [point, _]| [min.min(point), max.max(point)]);
    bounds.unwrap_or_default()
}

fn on_floor(place: Vec2) -> Vec3 {
    vec3(place.x, 0.0, place.y)
}

fn corners(min: Vec3, max: Vec3) -> impl Iterator<Item = Vec3> {
    (0..8).map(move |bits| Vec3::select(glam::BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), max, min))
}
