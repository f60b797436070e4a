//! A bounding volume hierarchy, and the ray that walks it.

use glam::{Affine3A, Vec3, Vec3A};

use crate::sphere::Sphere;

/// The most items in a leaf.
const LEAF: usize = 8;

/// A ray that is cut short at each hit.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    pub origin: Vec3,
    pub direction: Vec3,
    /// How far it goes, in lengths of `direction`.
    pub reach: f32,
}

impl Probe {
    /// `None` if it has no direction, or is not finite.
    pub fn new(origin: Vec3, direction: Vec3, reach: f32) -> Option<Self> {
        (origin.is_finite() && direction.is_finite() && direction != Vec3::ZERO).then_some(Self {
            origin,
            direction,
            reach,
        })
    }

    /// The same points, in the space that `transform` maps from. `None` if that flattens space.
    pub fn within(&self, transform: &Affine3A) -> Option<Self> {
        let inverse = (transform.matrix3.determinant() != 0.0).then(|| transform.inverse())?;
        Self::new(
            inverse.transform_point3(self.origin),
            inverse.transform_vector3(self.direction),
            self.reach,
        )
    }

    /// Whether it may pass through a sphere. `direction` must be of unit length.
    #[inline]
    pub fn meets(&self, sphere: Sphere) -> bool {
        let offset = sphere.center - self.origin;
        let along = offset.dot(self.direction).max(0.0).min(self.reach);
        let radius = sphere.radius * 1.001 + along * 1e-6;
        (offset - self.direction * along).length_squared() <= radius * radius
    }
}

/// A box along the axes.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Bounds {
    /// Where a ray enters it, if within `reach`.
    #[inline]
    fn entry(&self, origin: Vec3A, inverse_direction: Vec3A, reach: f32) -> Option<f32> {
        let (a, b) = ((self.min - origin) * inverse_direction, (self.max - origin) * inverse_direction);
        let (enters, leaves) = (a.min(b).max_element().max(0.0), a.max(b).min_element().min(reach));
        (enters <= leaves * 1.0001).then_some(enters)
    }
}

/// Items in nested boxes.
#[derive(Debug)]
pub struct Tree<T> {
    /// A complete binary tree: the children of box `n` are `2n + 1` and `2n + 2`, and each holds half its items.
    boxes: Vec<Bounds>,
    items: Vec<T>,
}

impl<T> Default for Tree<T> {
    fn default() -> Self {
        Self { boxes: Vec::new(), items: Vec::new() }
    }
}

impl<T: Copy> Tree<T> {
    pub fn new(mut items: Vec<(Bounds, T)>) -> Self {
        let Some(&(any, _)) = items.first() else { return Self::default() };
        let mut boxes = vec![any; 2 * items.len().div_ceil(LEAF).next_power_of_two() - 1];
        split(&mut items, 0, &mut boxes);
        Self { boxes, items: items.into_iter().map(|(_, item)| item).collect() }
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Calls `visit` on the items whose boxes `probe` passes, roughly nearest first. It returns the reach left.
    pub fn visit(&self, probe: Probe, visit: &mut dyn FnMut(T) -> f32) {
        // A ray along a face must give neither 0 × ∞ nor miss the box, so boxes are padded and this is finite.
        let inverse = Vec3A::from(probe.direction).recip().clamp(Vec3A::splat(-1e30), Vec3A::splat(1e30));
        if !self.items.is_empty() {
            self.descend(0, &self.items, (probe.origin.into(), inverse), &mut { probe.reach }, visit);
        }
    }

    fn descend(
        &self,
        node: usize,
        items: &[T],
        ray: (Vec3A, Vec3A),
        reach: &mut f32,
        visit: &mut dyn FnMut(T) -> f32,
    ) {
        if items.len() <= LEAF {
            return items.iter().for_each(|&item| *reach = visit(item));
        }
        let (low, high) = items.split_at(items.len() / 2);
        let mut halves = [(2 * node + 1, low), (2 * node + 2, high)]
            .map(|(node, items)| (self.boxes[node].entry(ray.0, ray.1, *reach), node, items));
        if halves[1].0 < halves[0].0 {
            halves.swap(0, 1);
        }
        for (entry, node, items) in halves {
            if entry.is_some_and(|entry| entry <= *reach * 1.0001) {
                self.descend(node, items, ray, reach, visit);
            }
        }
    }
}

fn split<T>(items: &mut [(Bounds, T)], node: usize, boxes: &mut [Bounds]) {
    let (mut min, mut max, mut low, mut high) = (Vec3A::MAX, Vec3A::MIN, Vec3A::MAX, Vec3A::MIN);
    for (bounds, _) in &*items {
        let middle = bounds.min + bounds.max;
        (min, max, low, high) = (min.min(bounds.min), max.max(bounds.max), low.min(middle), high.max(middle));
    }
    let padding = min.abs().max(max.abs()).max_element() * 1e-6 + f32::MIN_POSITIVE;
    boxes[node] = Bounds { min: min - padding, max: max + padding };
    if items.len() > LEAF {
        let (axis, half) = ((high - low).max_position(), items.len() / 2);
        let place = |bounds: &Bounds| bounds.min[axis] + bounds.max[axis];
        items.select_nth_unstable_by(half, |a, b| place(&a.0).total_cmp(&place(&b.0)));
        let (low, high) = items.split_at_mut(half);
        split(low, 2 * node + 1, boxes);
        split(high, 2 * node + 2, boxes);
    }
}
