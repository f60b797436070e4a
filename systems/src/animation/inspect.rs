//! Describing a model, and one pose of it, in numbers.

use glam::{DVec3, Vec3};
use serde::Serialize;

use super::vertices::triangles;
use super::{AnimationError, NameOrIndex, Pose, skin_positions};
use crate::model::Model;

/// What `becalm inspect` prints.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Inspection {
    /// How many nodes its skins use as joints.
    pub joints: usize,
    /// How many draws it takes in a pass, for any number of copies.
    pub draws: usize,
    /// Its animations, in order.
    pub clips: Vec<ClipSummary>,
    /// Its triangles in the pose that was asked for.
    pub pose: PoseSummary,
    /// What the visibility test uses for that clip.
    pub sphere: SphereSummary,
}

/// One animation.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ClipSummary {
    /// Empty if it has none.
    pub name: String,
    /// The time of its last key.
    pub seconds: f32,
}

/// A model's triangles, in its own space. All zero if it has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct PoseSummary {
    /// The low corner of their box.
    pub min: Vec3,
    /// The high corner of their box.
    pub max: Vec3,
    /// Their total area.
    pub area: f64,
    /// Their middle, weighted by area; that of the box if they have none.
    pub centroid: Vec3,
}

/// A bounding sphere.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct SphereSummary {
    /// Its middle.
    pub center: Vec3,
    /// Its reach from the middle.
    pub radius: f32,
}

/// Describes a model at rest, or at a time in a clip, through the sampling and skinning that draw it.
///
/// The time is clamped, not looped. Fails if there is no such clip.
pub fn inspect(model: &Model, moment: Option<(NameOrIndex, f32)>) -> Result<Inspection, AnimationError> {
    let rig = &model.rig;
    let (pose, sphere) = match moment {
        Some((clip, seconds)) => {
            let clip = rig.find_clip(clip)?;
            (rig.pose(clip, seconds), rig.clip_sphere(clip))
        }
        None => (rig.rest_pose(), rig.rest_sphere()),
    };
    Ok(Inspection {
        joints: rig.joint_count(),
        draws: model.batches.len(),
        clips: rig
            .clips()
            .iter()
            .map(|clip| ClipSummary { name: clip.name().into(), seconds: clip.seconds() })
            .collect(),
        pose: summarize(model, &pose),
        sphere: SphereSummary { center: sphere.center, radius: sphere.radius },
    })
}

fn summarize(model: &Model, pose: &Pose) -> PoseSummary {
    let (mut min, mut max, mut area, mut moment) = (Vec3::MAX, Vec3::MIN, 0.0, DVec3::ZERO);
    for mesh in model.batches.iter().map(|batch| &batch.mesh) {
        let positions: Vec<Vec3> = skin_positions(mesh, &pose.rows, &pose.morph_weights).collect();
        for triangle in triangles(mesh) {
            let corners = triangle.map(|index| positions[index as usize]);
            (min, max) =
                corners.iter().fold((min, max), |(min, max), &corner| (min.min(corner), max.max(corner)));
            let [a, b, c] = corners.map(|corner| corner.as_dvec3());
            let own = (b - a).cross(c - a).length() / 2.0;
            area += own;
            moment += (a + b + c) / 3.0 * own;
        }
    }
    if min.x > max.x {
        return PoseSummary::default();
    }
    PoseSummary {
        min,
        max,
        area,
        centroid: if area > 0.0 { (moment / area).as_vec3() } else { min.midpoint(max) },
    }
}
