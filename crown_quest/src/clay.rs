//! The few soft shapes that the court and the scenery are moulded from, each with no more sides than it needs.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use becalm::prelude::*;

/// An sRGB colour, as CSS writes it.
pub type Paint = u32;
/// A point, or three radii.
pub type At = [f32; 3];

pub const GOLD: Paint = 0xf6c13d;
pub const STEEL: Paint = 0xb9c4d0;
pub const WOOD: Paint = 0x8a5a36;
pub const INK: Paint = 0x2a2233;
pub const SNOW: Paint = 0xfaf5ea;
pub const RUBY: Paint = 0xd8344a;
pub const LEAF: Paint = 0x4f9d4d;
pub const ROSE: Paint = 0xf58fa8;

fn sides(radius: f32) -> u32 {
    (6.0 + radius * 70.0).min(28.0) as u32
}

/// A profile of `[radius, height]` points, from the bottom up, spun about Y.
pub fn spun(paint: Paint, profile: &[[f32; 2]]) -> Shape {
    let widest = profile.iter().fold(0.0, |widest, point| point[0].max(widest));
    Shape::lathe(profile.iter().map(|&point| point.into()), sides(widest)).colored(Color::hex(paint))
}

/// Points of a circle about `[radius, height]`, between two angles.
fn arc([x, y]: [f32; 2], radius: f32, from: f32, to: f32) -> impl Iterator<Item = [f32; 2]> {
    let steps = (sides(radius).max(9) as f32 * (to - from) / TAU).ceil();
    (0..=steps as u32).map(move |step| {
        let (sin, cos) = (from + (to - from) * step as f32 / steps).sin_cos();
        [(x + radius * cos).max(0.0), y + radius * sin]
    })
}

pub fn ball(paint: Paint, at: At, radius: f32) -> Shape {
    egg(paint, at, [radius; 3])
}

pub fn egg(paint: Paint, at: At, radii: At) -> Shape {
    let largest = Vec3::from(radii).max_element();
    let profile: Vec<_> = arc([0.0; 2], largest, -FRAC_PI_2, FRAC_PI_2).collect();
    spun(paint, &profile).scaled(Vec3::from(radii) / largest).at(at.into())
}

/// A rod with round ends, which may taper.
pub fn rod(paint: Paint, from: At, from_radius: f32, to: At, to_radius: f32) -> Shape {
    let along = Vec3::from(to) - Vec3::from(from);
    // Rings along its length let it bend.
    let rings = [0.25, 0.5, 0.75].map(|t| [from_radius + (to_radius - from_radius) * t, along.length() * t]);
    let ends =
        [arc([0.0; 2], from_radius, -FRAC_PI_2, 0.0), arc([0.0, along.length()], to_radius, 0.0, FRAC_PI_2)];
    let [bottom, top] = ends;
    let profile: Vec<_> = bottom.chain(rings).chain(top).collect();
    spun(paint, &profile).rotated(Quat::from_rotation_arc(Vec3::Y, along.normalize())).at(from.into())
}

/// Rods from point to point, tapering from the first radius to the last: a horn, a tail or a crook.
pub fn curl(paint: Paint, points: &[At], first: f32, last: f32) -> Shape {
    let radius = |index: usize| first + (last - first) * index as f32 / (points.len() - 1) as f32;
    all((1..points.len()).map(|end| rod(paint, points[end - 1], radius(end - 1), points[end], radius(end))))
}

/// A ring that lies flat at a height.
pub fn ring(paint: Paint, height: f32, radius: f32, thickness: f32) -> Shape {
    spun(paint, &arc([radius, height], thickness, -PI, PI).collect::<Vec<_>>())
}

/// A ring that faces forwards.
pub fn hoop(paint: Paint, at: At, radius: f32, thickness: f32) -> Shape {
    ring(paint, 0.0, radius, thickness).rotated(Quat::from_rotation_x(FRAC_PI_2)).at(at.into())
}

/// A flat outline that faces forwards.
pub fn cutout(paint: Paint, outline: &[[f32; 2]], depth: f32) -> Shape {
    Shape::prism(outline.iter().map(|&point| point.into()), depth).colored(Color::hex(paint))
}

pub fn star(paint: Paint, at: At, radius: f32) -> Shape {
    let point = |index: usize| {
        Vec2::from_angle(FRAC_PI_2 + index as f32 * PI / 5.0) * radius * [1.0, 0.48][index % 2]
    };
    cutout(paint, &std::array::from_fn::<_, 10, _>(|index| point(index).into()), radius * 0.4).at(at.into())
}

pub fn all(shapes: impl IntoIterator<Item = Shape>) -> Shape {
    shapes.into_iter().fold(Shape::default(), Shape::and)
}

/// A box with softened edges.
pub fn block(paint: Paint, at: At, size: At) -> Shape {
    Shape::rounded_cuboid(size.into(), Vec3::from(size).min_element() * 0.2)
        .colored(Color::hex(paint))
        .at(at.into())
}

/// A round slab between two heights.
pub fn drum(paint: Paint, radius: f32, bottom: f32, top: f32) -> Shape {
    let profile = [[0.0, bottom], [radius, bottom], [radius, top], [0.0, top]].map(Vec2::from);
    Shape::lathe(profile, (radius * 60.0) as u32 + 8).colored(Color::hex(paint))
}
