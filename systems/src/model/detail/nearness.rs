//! How near a point is to a surface.

use glam::Vec3;
use optimesh::spatialorder::spatial_sort_triangles;

/// The most triangles in a leaf.
const LEAF: usize = 4;

/// Triangles along a space-filling curve, in a full tree of boxes. Node `n` has children `2n` and `2n + 1`.
pub struct Surface<'a> {
    positions: &'a [Vec3],
    triangles: Vec<[u32; 3]>,
    /// The leaves are the second half.
    boxes: Vec<(Vec3, Vec3)>,
    /// The triangle that was found last. The next point is seldom far from it.
    latest: usize,
}

impl<'a> Surface<'a> {
    pub fn new(positions: &'a [Vec3], indices: &[u32]) -> Self {
        let mut triangles = vec![[0; 3]; indices.len() / 3];
        if !triangles.is_empty() {
            let (numbers, stride) = (bytemuck::cast_slice(positions), size_of::<Vec3>());
            spatial_sort_triangles(triangles.as_flattened_mut(), indices, numbers, positions.len(), stride);
        }
        let leaves = triangles.len().div_ceil(LEAF).next_power_of_two();
        let mut boxes = vec![(Vec3::INFINITY, Vec3::NEG_INFINITY); 2 * leaves];
        for ((min, max), leaf) in boxes[leaves..].iter_mut().zip(triangles.chunks(LEAF)) {
            for &corner in leaf.as_flattened() {
                (*min, *max) = (min.min(positions[corner as usize]), max.max(positions[corner as usize]));
            }
        }
        for node in (1..leaves).rev() {
            let (low, high) = (boxes[2 * node], boxes[2 * node + 1]);
            boxes[node] = (low.0.min(high.0), low.1.max(high.1));
        }
        Self { positions, triangles, boxes, latest: 0 }
    }

    /// Some triangle within `reach` of `point`. The search widens from the last one found, and ends at the first.
    pub fn within(&mut self, point: Vec3, reach: f32) -> Option<[u32; 3]> {
        let mut node = self.boxes.len() / 2 + self.latest / LEAF;
        let mut found = self.search(node, point, reach);
        while found.is_none() && node > 1 {
            found = self.search(node ^ 1, point, reach);
            node /= 2;
        }
        self.latest = found?;
        Some(self.triangles[self.latest])
    }

    fn search(&self, node: usize, point: Vec3, reach: f32) -> Option<usize> {
        let (min, max) = &self.boxes[node];
        let is_clear = point.x + reach < min.x
            || point.y + reach < min.y
            || point.z + reach < min.z
            || point.x - reach > max.x
            || point.y - reach > max.y
            || point.z - reach > max.z;
        if is_clear {
            return None;
        }
        let Some(leaf) = node.checked_sub(self.boxes.len() / 2) else {
            return self.search(2 * node, point, reach).or_else(|| self.search(2 * node + 1, point, reach));
        };
        (leaf * LEAF..self.triangles.len().min((leaf + 1) * LEAF)).find(|&index| {
            let ([a, b, c], at) = (self.triangles[index], self.positions);
            is_near(at[a as usize] - point, at[b as usize] - point, at[c as usize] - point, reach * reach)
        })
    }
}

/// Whether a triangle comes within a squared distance of the origin.
fn is_near(a: Vec3, b: Vec3, c: Vec3, reach: f32) -> bool {
    let (ab, bc, ca) = (b - a, c - b, a - c);
    let normal = ab.cross(bc);
    let (height, area) = (a.dot(normal), normal.length_squared());
    if area.is_normal() && height / area * height > reach {
        return false;
    }
    let is_inside = |from: Vec3, edge: Vec3| from.cross(edge).dot(normal) > 0.0;
    let is_by_edge = |from: Vec3, edge: Vec3| {
        let along = -from.dot(edge) / edge.length_squared().max(f32::MIN_POSITIVE);
        (from + edge * along.clamp(0.0, 1.0)).length_squared() <= reach
    };
    area.is_normal() && is_inside(a, ab) && is_inside(b, bc) && is_inside(c, ca)
        || is_by_edge(a, ab)
        || is_by_edge(b, bc)
        || is_by_edge(c, ca)
}
