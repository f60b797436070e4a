//! Shapes that are turned about an axis.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Quat, Vec2, Vec3, vec2, vec3};

use super::Shape;
use crate::model::source::Primitive;

/// Enough for a close look. Levels of detail take them away again at a distance.
const SIDES: u32 = 24;
/// The cosine of the sharpest bend in a profile that is still shaded smooth.
const CREASE: f32 = 0.7;

impl Shape {
    /// A ball.
    pub fn sphere(radius: f32) -> Self {
        Self::lathe(arc(Vec2::ZERO, radius, -FRAC_PI_2, FRAC_PI_2), SIDES)
    }

    /// The upper half of a ball, closed below, standing on the origin.
    pub fn dome(radius: f32) -> Self {
        Self::lathe([Vec2::ZERO].into_iter().chain(arc(Vec2::ZERO, radius, 0.0, FRAC_PI_2)), SIDES)
    }

    /// A closed cylinder.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Self::frustum(radius, radius, height)
    }

    /// A closed cone, point up.
    pub fn cone(radius: f32, height: f32) -> Self {
        Self::frustum(radius, 0.0, height)
    }

    /// A closed cylinder with a different radius at each end.
    pub fn frustum(bottom: f32, top: f32, height: f32) -> Self {
        let half = height / 2.0;
        Self::lathe([vec2(0.0, -half), vec2(bottom, -half), vec2(top, half), vec2(0.0, half)], SIDES)
    }

    /// A cylinder with round ends. `length` is that of its straight part.
    pub fn capsule(radius: f32, length: f32) -> Self {
        Self::limb(Vec3::Y * -length / 2.0, radius, Vec3::Y * length / 2.0, radius)
    }

    /// The skin around two balls: an arm, a horn or a tail. It has rings along its length, so that it can bend.
    pub fn limb(from: Vec3, from_radius: f32, to: Vec3, to_radius: f32) -> Self {
        const RINGS: u32 = 10;
        let length = from.distance(to);
        if length <= (from_radius - to_radius).abs() {
            return Self::sphere(from_radius.max(to_radius)).at(if from_radius > to_radius {
                from
            } else {
                to
            });
        }
        // Where the side touches each ball.
        let slope = ((from_radius - to_radius) / length).asin();
        let (near, far) =
            (Vec2::from_angle(slope) * from_radius, Vec2::from_angle(slope) * to_radius + Vec2::Y * length);
        let profile = arc(Vec2::ZERO, from_radius, -FRAC_PI_2, slope)
            .chain((1..RINGS).map(|ring| near.lerp(far, ring as f32 / RINGS as f32)))
            .chain(arc(Vec2::Y * length, to_radius, slope, FRAC_PI_2));
        Self::lathe(profile, SIDES * 2 / 3)
            .rotated(Quat::from_rotation_arc(Vec3::Y, (to - from) / length))
            .at(from)
    }

    /// A ring that lies flat. `radius` reaches the middle of its tube.
    pub fn torus(radius: f32, tube_radius: f32) -> Self {
        let ring = |step: u32| {
            vec2(radius, 0.0) + Vec2::from_angle(TAU * (step % 12) as f32 / 12.0 - PI) * tube_radius
        };
        Self::lathe((0..=12).map(ring), SIDES)
    }

    /// Turns a profile of (radius, height) points about Y: a vase, a chess piece or a gown.
    ///
    /// List the points from bottom to top, and start and end at radius 0 to close it. Bends sharper than 45° keep
    /// their edge.
    pub fn lathe(profile: impl IntoIterator<Item = Vec2>, sides: u32) -> Self {
        // Rounding must not open a hole at a pole.
        let on_axis =
            |point: Vec2| if point.x.abs() <= point.y.abs() * 1e-6 { point.with_x(0.0) } else { point };
        let mut points: Vec<Vec2> = profile.into_iter().map(on_axis).collect();
        points.dedup();
        let faces: Vec<Vec2> =
            points.windows(2).map(|pair| -(pair[1] - pair[0]).perp().normalize()).collect();
        let length: f32 = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        let is_loop = points.first() == points.last();

        let sides = sides.max(3);
        let (mut primitive, mut rings, mut travelled) = (Primitive::default(), 0, 0.0);
        for (index, &point) in points.iter().enumerate() {
            let before = index.checked_sub(1).map(|index| &faces[index]).or(faces.last().filter(|_| is_loop));
            let after = faces.get(index).or(faces.first().filter(|_| is_loop));
            let normals = match (before.copied(), after.copied()) {
                (Some(before), Some(after)) if before.dot(after) < CREASE => [Some(before), Some(after)],
                (Some(before), Some(after)) => [Some((before + after).normalize()), None],
                // A blunt pole is round, and a sharp one is a point.
                (before, after) => {
                    let round = |face: Vec2| {
                        if point.x == 0.0 && face.y.abs() > 0.95 { Vec2::Y * face.y.signum() } else { face }
                    };
                    [before.or(after).map(round), None]
                }
            };
            travelled += point.distance(points[index.saturating_sub(1)]);
            for normal in normals.into_iter().flatten() {
                for side in 0..=sides {
                    // The seam is at the back.
                    let (sin, cos) = (TAU * (side % sides) as f32 / sides as f32 - PI).sin_cos();
                    let turned = |v: Vec2| vec3(v.x * sin, v.y, v.x * cos);
                    primitive.push(
                        turned(point),
                        turned(normal),
                        [side as f32 / sides as f32, 1.0 - travelled / length],
                    );
                }
                rings += 1;
            }
        }
        primitive.weave(rings, sides + 1);
        primitive.into()
    }
}

/// Points on a circle, between two angles up from level.
fn arc(center: Vec2, radius: f32, from: f32, to: f32) -> impl Iterator<Item = Vec2> {
    let steps = ((to - from) / TAU * SIDES as f32).round().max(1.0) as u32;
    (0..=steps)
        .map(move |step| center + Vec2::from_angle(from + (to - from) * step as f32 / steps as f32) * radius)
}
