//! Lines for debugging and for guides.

use std::f32::consts::TAU;

use becalm_ecs::prelude::*;
use glam::{Vec3, vec3};

use crate::color::Color;
use crate::frame::LineVertex;
use crate::picture::Overlay;
use crate::scene::Transform;

/// The resource that draws lines for one frame. Drawing the same lines every frame is no change.
///
/// Draw from an ordinary system: a fixed one does not run in every frame, so its lines would flicker.
#[derive(Debug, Default)]
pub struct Gizmos {
    vertices: Vec<LineVertex>,
    /// What the game drew in the last frame that has ended, which the audit reads.
    pub(crate) drawn: Vec<LineVertex>,
}

impl Gizmos {
    /// A straight line.
    pub fn line(&mut self, from: Vec3, to: Vec3, color: Color) {
        self.vertices
            .extend([from, to].map(|end| LineVertex { position: end.into(), color: color.to_array() }));
    }

    /// Lines from each point to the next.
    pub fn path(&mut self, points: impl IntoIterator<Item = Vec3>, color: Color) {
        points.into_iter().reduce(|from, to| {
            self.line(from, to, color);
            to
        });
    }

    /// A line with a head at `to`.
    pub fn arrow(&mut self, from: Vec3, to: Vec3, color: Color) {
        self.line(from, to, color);
        let back = (from - to) * 0.2;
        let (side, up) = back.normalize_or(Vec3::Y).any_orthonormal_pair();
        for barb in [side, -side, up, -up] {
            self.line(to, to + back + barb * back.length() * 0.4, color);
        }
    }

    /// A circle that faces along `normal`.
    pub fn circle(&mut self, center: Vec3, normal: Vec3, radius: f32, color: Color) {
        const SIDES: u8 = 48;
        let (side, up) = normal.normalize_or(Vec3::Y).any_orthonormal_pair();
        let angles = (0..=SIDES).map(|corner| (f32::from(corner % SIDES) / f32::from(SIDES) * TAU).sin_cos());
        self.path(angles.map(|(sin, cos)| center + (side * cos + up * sin) * radius), color);
    }

    /// Three circles around a ball.
    pub fn sphere(&mut self, center: Vec3, radius: f32, color: Color) {
        for axis in Vec3::AXES {
            self.circle(center, axis, radius, color);
        }
    }

    /// The edges of a cube of side 1, moved, turned and stretched by `place`.
    pub fn cuboid(&mut self, place: Transform, color: Color) {
        let corner = |bits: u8| {
            place.transform_point(vec3((bits & 1).into(), (bits >> 1 & 1).into(), (bits >> 2).into()) - 0.5)
        };
        for (bits, axis) in (0..8).flat_map(|bits| [1, 2, 4].map(|axis| (bits, axis))) {
            if bits & axis == 0 {
                self.line(corner(bits), corner(bits | axis), color);
            }
        }
    }

    /// The X, Y and Z axes of `place`, in red, green and blue.
    pub fn axes(&mut self, place: Transform, length: f32) {
        for axis in Vec3::AXES {
            self.arrow(
                place.translation,
                place.transform_point(axis * length),
                Color::linear(axis.x, axis.y, axis.z),
            );
        }
    }
}

/// The system that hands this frame's [`Gizmos`] to the overlay.
pub fn gizmo_lines(mut gizmos: ResMut<Gizmos>, mut overlay: ResMut<Overlay>) {
    if gizmos.vertices != overlay.lines {
        overlay.lines.clone_from(&gizmos.vertices);
    }
    if !(gizmos.vertices.is_empty() && gizmos.drawn.is_empty()) {
        let Gizmos { vertices, drawn } = &mut *gizmos;
        drawn.clear();
        // The lists take turns, so both get their room at once.
        drawn.reserve(vertices.len());
        std::mem::swap(vertices, drawn);
    }
}
