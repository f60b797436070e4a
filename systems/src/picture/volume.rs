//! Convex volumes, for culling.

use glam::{Quat, Vec2, Vec3, Vec4, vec2};

use crate::sphere::Sphere;

/// The eight corners of a frustum. Bit 0 of the index picks right, bit 1 top, and bit 2 far.
pub(super) type Corners = [Vec3; 8];

/// What lies inside all of up to twelve planes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Volume {
    /// The x, y, z and w of four planes at a time. A spare plane is all zero, and keeps everything.
    planes: [[Vec4; 4]; 3],
    count: usize,
}

impl Volume {
    /// Keeps only where `plane · (point, 1)` is at least `-margin`. A plane past the twelfth is left out.
    pub fn cut(&mut self, plane: Vec4, margin: f32) {
        if let Some([x, y, z, w]) = self.planes.get_mut(self.count / 4).filter(|_| plane.is_finite()) {
            let lane = self.count % 4;
            (x[lane], y[lane], z[lane], w[lane]) = (plane.x, plane.y, plane.z, plane.w + margin);
            self.count += 1;
        }
    }

    /// Whether some of a sphere may be inside. One that is not a number is not.
    #[inline]
    pub fn reaches(&self, sphere: Sphere) -> bool {
        let [a, b, c] = &self.planes;
        let holds = |group| heights(group, sphere.center).cmpge(Vec4::splat(-sphere.radius));
        (holds(a) & holds(b)).all() && (self.count <= 8 || holds(c).all())
    }

    /// Whether some of a line may be inside.
    pub fn reaches_line(&self, from: Vec3, to: Vec3) -> bool {
        let mut groups = self.planes.iter().take(self.count.div_ceil(4));
        groups.all(|group| heights(group, from).max(heights(group, to)).cmpge(Vec4::ZERO).all())
    }
}

/// How far a point is inside each of four planes.
#[inline]
fn heights([x, y, z, w]: &[Vec4; 4], point: Vec3) -> Vec4 {
    *x * point.x + *y * point.y + *z * point.z + *w
}

/// A frustum, with its planes pointing inwards. Plane `2 × axis + side` holds the corners with that bit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frustum {
    pub planes: [Vec4; 6],
    pub corners: Corners,
}

impl Frustum {
    /// The frustum that runs from `near` to `far` metres ahead of an eye, and is `half_extent(depth)` across.
    pub fn new(
        position: Vec3,
        rotation: Quat,
        near: f32,
        far: f32,
        half_extent: impl Fn(f32) -> Vec2,
    ) -> Self {
        let (base, slope) = (half_extent(0.0), half_extent(1.0) - half_extent(0.0));
        let planes = [
            Vec4::new(1.0, 0.0, -slope.x, base.x),
            Vec4::new(-1.0, 0.0, -slope.x, base.x),
            Vec4::new(0.0, 1.0, -slope.y, base.y),
            Vec4::new(0.0, -1.0, -slope.y, base.y),
            Vec4::new(0.0, 0.0, -1.0, -near),
            Vec4::new(0.0, 0.0, 1.0, far),
        ]
        .map(|plane| {
            let plane = plane / plane.truncate().length();
            let normal = rotation * plane.truncate();
            normal.extend(plane.w - normal.dot(position))
        });
        let corners = std::array::from_fn(|corner| {
            let sign = |bit: usize| if corner >> bit & 1 == 1 { 1.0 } else { -1.0 };
            let depth = if sign(2) > 0.0 { far } else { near };
            position + rotation * (half_extent(depth) * vec2(sign(0), sign(1))).extend(-depth)
        });
        Self { planes, corners }
    }

    pub fn volume(&self) -> Volume {
        let mut volume = Volume::default();
        self.planes.iter().for_each(|plane| volume.cut(*plane, 0.0));
        volume
    }

    /// All that light along `direction` passes through on its way into the frustum, or within `margin` of it.
    pub fn swept(&self, direction: Vec3, margin: f32) -> Volume {
        let mut volume = Volume::default();
        let is_exit = self.planes.map(|plane| plane.truncate().dot(direction) <= 0.0);
        let middle = self.corners.iter().sum::<Vec3>() / 8.0;
        // The outline as the light sees it: the edges between a face that it enters by and one that it leaves by.
        for corner in 0..8 {
            for axis in (0..3).filter(|axis| corner >> axis & 1 == 0) {
                let face = |other: usize| is_exit[other % 3 * 2 + (corner >> (other % 3) & 1)];
                if face(axis + 1) == face(axis + 2) {
                    continue;
                }
                let edge = self.corners[corner | 1 << axis] - self.corners[corner];
                if let Some(normal) = edge.cross(direction).try_normalize() {
                    let normal = normal * normal.dot(middle - self.corners[corner]).signum();
                    // Measured over every corner, so that an edge nearly along the light cuts nothing off.
                    let least = self.corners.iter().map(|c| normal.dot(*c)).fold(f32::INFINITY, f32::min);
                    volume.cut(normal.extend(-least), margin);
                }
            }
        }
        for (plane, _) in self.planes.iter().zip(is_exit).filter(|(_, is_exit)| *is_exit) {
            volume.cut(*plane, margin);
        }
        volume
    }
}
