//! How near a point is to a surface.

use glam::Vec3A;

/// The most triangles in a leaf.
const LEAF: usize = 4;

/// Triangles in a balanced tree of boxes. Node `n` has children `2n` and `2n + 1`, each with half of its triangles.
pub struct Surface {
    /// Each with its place in the list that it came from.
    triangles: Vec<([Vec3A; 3], usize)>,
    boxes: Vec<(Vec3A, Vec3A)>,
}

impl Surface {
    pub fn new(positions: &[glam::Vec3], indices: &[u32]) -> Self {
        let corners =
            indices.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|i| positions[i as usize].into()));
        let mut triangles: Vec<_> = corners.zip(0..).collect();
        let mut boxes = vec![Default::default(); 2 * triangles.len().div_ceil(LEAF).next_power_of_two()];
        split(&mut triangles, &mut boxes, 1);
        Self { triangles, boxes }
    }

    /// Some triangle within `reach` of `point`. The search ends at the first.
    pub fn within(&self, point: Vec3A, reach: f32) -> Option<usize> {
        self.search(1, &self.triangles, point, reach * reach)
    }

    fn search(
        &self,
        node: usize,
        triangles: &[([Vec3A; 3], usize)],
        point: Vec3A,
        reach: f32,
    ) -> Option<usize> {
        let (min, max) = self.boxes[node];
        if point.distance_squared(point.max(min).min(max)) > reach {
            None
        } else if triangles.len() <= LEAF {
            triangles
                .iter()
                .find(|(corners, _)| distance_squared(point, *corners) <= reach)
                .map(|found| found.1)
        } else {
            let (low, high) = triangles.split_at(triangles.len() / 2);
            self.search(2 * node, low, point, reach).or_else(|| self.search(2 * node + 1, high, point, reach))
        }
    }
}

fn split(triangles: &mut [([Vec3A; 3], usize)], boxes: &mut [(Vec3A, Vec3A)], node: usize) {
    let (mut min, mut max) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
    for &([a, b, c], _) in &*triangles {
        (min, max) = (min.min(a).min(b).min(c), max.max(a).max(b).max(c));
    }
    boxes[node] = (min, max);
    if triangles.len() > LEAF {
        let (axis, half) = ((max - min).max_position(), triangles.len() / 2);
        let middle = |[a, b, c]: &[Vec3A; 3]| a[axis] + b[axis] + c[axis];
        triangles.select_nth_unstable_by(half, |a, b| middle(&a.0).total_cmp(&middle(&b.0)));
        let (low, high) = triangles.split_at_mut(half);
        split(low, boxes, 2 * node);
        split(high, boxes, 2 * node + 1);
    }
}

fn distance_squared(point: Vec3A, [a, b, c]: [Vec3A; 3]) -> f32 {
    let normal = (b - a).cross(c - a);
    let is_inside = |from: Vec3A, to: Vec3A| (to - from).cross(point - from).dot(normal) > 0.0;
    if is_inside(a, b) && is_inside(b, c) && is_inside(c, a) {
        return (point - a).dot(normal).powi(2) / normal.length_squared();
    }
    let to_edge = |from: Vec3A, to: Vec3A| {
        let along = (point - from).dot(to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE);
        point.distance_squared(from.lerp(to, along.clamp(0.0, 1.0)))
    };
    to_edge(a, b).min(to_edge(b, c)).min(to_edge(c, a))
}
