//! Shapes with flat faces.

use glam::{Vec2, Vec3, vec2};

use super::Shape;
use crate::model::source::Primitive;

/// Each face of a box: the ways right and up, as seen from outside.
const FACES: [(Vec3, Vec3); 6] = [
    (Vec3::X, Vec3::Y),
    (Vec3::NEG_X, Vec3::Y),
    (Vec3::NEG_Z, Vec3::Y),
    (Vec3::Z, Vec3::Y),
    (Vec3::X, Vec3::NEG_Z),
    (Vec3::X, Vec3::Z),
];

impl Shape {
    /// A floor that faces up, `size` along X and Z.
    pub fn plane(size: Vec2) -> Self {
        rectangle(size, Vec3::X, Vec3::NEG_Z)
    }

    /// An upright rectangle that faces +Z.
    pub fn quad(size: Vec2) -> Self {
        rectangle(size, Vec3::X, Vec3::Y)
    }

    /// A box with equal sides.
    pub fn cube(side: f32) -> Self {
        Self::cuboid(Vec3::splat(side))
    }

    /// A box. Each face shows the whole of a texture.
    pub fn cuboid(size: Vec3) -> Self {
        Self::rounded_cuboid(size, 0.0)
    }

    /// A box whose edges are rounded off to `radius`.
    pub fn rounded_cuboid(size: Vec3, radius: f32) -> Self {
        let half = size.abs() / 2.0;
        let radius = radius.min(half.min_element()).max(0.0);
        let core = half - radius;
        // A face takes half of each edge's quarter circle. These are the tangents of its steps, to the last at 45°.
        let slopes: &[f32] = if radius > 0.0 { &[0.0, std::f32::consts::SQRT_2 - 1.0, 1.0] } else { &[0.0] };
        let steps: Vec<(f32, f32)> = slopes
            .iter()
            .rev()
            .map(|&slope| (-1.0, -slope))
            .chain(slopes.iter().map(|&slope| (1.0, slope)))
            .collect();

        let mut primitive = Primitive::default();
        for (right, up) in FACES {
            let out = right.cross(up);
            for &(top, rise) in &steps {
                for &(side, run) in &steps {
                    let normal = (out + right * run + up * rise).normalize();
                    let position = (out + right * side + up * top) * core + normal * radius;
                    let across = position / half.max(Vec3::splat(f32::MIN_POSITIVE));
                    primitive.push(
                        position,
                        normal,
                        [0.5 + across.dot(right) / 2.0, 0.5 - across.dot(up) / 2.0],
                    );
                }
            }
            primitive.weave(steps.len() as u32, steps.len() as u32);
        }
        primitive.into()
    }

    /// An outline in X and Y, given `depth` along Z: a star, a blade or a letter. It may bend inwards, but may not
    /// cross itself.
    pub fn prism(outline: impl IntoIterator<Item = Vec2>, depth: f32) -> Self {
        let mut outline: Vec<Vec2> = outline.into_iter().collect();
        if edges(&outline).map(|(a, b)| a.perp_dot(b)).sum::<f32>() < 0.0 {
            outline.reverse();
        }
        let (front, back) =
            (|point: Vec2| point.extend(depth / 2.0), |point: Vec2| point.extend(-depth / 2.0));
        let walls =
            edges(&outline).flat_map(|(a, b)| [[back(a), back(b), front(b)], [back(a), front(b), front(a)]]);
        let caps = fill(outline.clone()).flat_map(|[a, b, c]| [[a, b, c].map(front), [a, c, b].map(back)]);
        Self::triangles(walls.chain(caps))
    }
}

fn rectangle(size: Vec2, right: Vec3, up: Vec3) -> Shape {
    let mut primitive = Primitive::default();
    for corner in [vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(1.0, 1.0)] {
        let offset = (corner - 0.5) * size;
        primitive.push(right * offset.x + up * offset.y, right.cross(up), [corner.x, 1.0 - corner.y]);
    }
    primitive.weave(2, 2);
    primitive.into()
}

fn edges(outline: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}

/// Cuts a counter-clockwise outline into triangles, one ear at a time.
fn fill(mut outline: Vec<Vec2>) -> impl Iterator<Item = [Vec2; 3]> {
    outline.dedup();
    std::iter::from_fn(move || {
        let count = outline.len();
        let corner = |at: usize| [at + count - 1, at, at + 1].map(|index| outline[index % count]);
        let is_ear = |corners @ [a, b, c]: [Vec2; 3]| {
            let covers =
                |point: &Vec2| edges(&corners).all(|(from, to)| (to - from).perp_dot(point - from) >= 0.0);
            (b - a).perp_dot(c - b) > 0.0
                && !outline.iter().filter(|point| !corners.contains(point)).any(covers)
        };
        let ear = (0..count).find(|&at| is_ear(corner(at)))?;
        let triangle = corner(ear);
        outline.remove(ear);
        Some(triangle)
    })
}
