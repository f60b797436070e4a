//! Rays against one mesh, in any pose.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Vec3, Vec3A};

use super::tree::{Bounds, Probe, Tree};
use crate::animation::vertices::{influences, skin_position, triangles};
use crate::asset::Mesh;
use crate::frame::Row;
use crate::sphere::Sphere;

/// A mesh, indexed when a ray first comes near it.
#[derive(Debug)]
pub struct Surface {
    mesh: Arc<Mesh>,
    patches: OnceLock<Vec<Patch>>,
}

/// The triangles that mostly follow one row.
#[derive(Debug)]
struct Patch {
    /// Every row that moves them. With only one, and no morphs, they move as one, and the tree holds in any pose.
    rows: Vec<usize>,
    /// Holds them before any row or morph.
    sphere: Sphere,
    /// The furthest that each morph target moves one of their corners.
    morph_reach: Vec<f32>,
    triangles: Tree<[u32; 3]>,
}

/// One copy of a model.
pub struct Target<'a> {
    pub world: Affine3A,
    pub rows: &'a [Row],
    pub morph_weights: &'a [f32],
    pub is_hidden: &'a dyn Fn(u32) -> bool,
}

/// What a ray met.
pub struct Touch {
    pub row: usize,
    pub part: u32,
    pub normal: Vec3,
}

impl Surface {
    pub fn new(mesh: Arc<Mesh>) -> Self {
        Self { mesh, patches: OnceLock::new() }
    }

    /// Shortens `probe`, which is in world space, to the nearest triangle that it meets, if any.
    pub(super) fn touch(&self, target: &Target, probe: &mut Probe) -> Option<Touch> {
        let (mesh, mut nearest) = (&*self.mesh, None);
        let weights = mesh
            .morphs
            .as_ref()
            .map_or(&[][..], |morphs| &target.morph_weights[morphs.first_weight as usize..]);
        for patch in self.patches.get_or_init(|| patches(mesh)) {
            let morphed: f32 =
                patch.morph_reach.iter().zip(weights).map(|(reach, weight)| reach * weight.abs()).sum();
            let sphere = Sphere { radius: patch.sphere.radius + morphed, ..patch.sphere };
            let placed = |row: &usize| target.world * Affine3A::from(target.rows[*row]);
            let spheres = patch.rows.iter().map(|row| sphere.transformed(&placed(row)));
            if !spheres.reduce(Sphere::union).is_some_and(|sphere| probe.meets(sphere)) {
                continue;
            }
            let is_rigid = patch.rows.len() == 1 && morphed == 0.0;
            let local = is_rigid.then(|| probe.within(&placed(&patch.rows[0]))).flatten();
            let mut test = |triangle: [u32; 3]| {
                nearest = touch_triangle(mesh, triangle, target, probe).or(nearest.take());
                probe.reach
            };
            match local {
                Some(local) => patch.triangles.visit(local, &mut test),
                None => patch.triangles.items().iter().for_each(|&triangle| _ = test(triangle)),
            }
        }
        nearest
    }
}

/// The Möller–Trumbore test, on either side, with edges a hair wide so that no ray slips between two triangles.
fn touch_triangle(mesh: &Mesh, triangle: [u32; 3], target: &Target, probe: &mut Probe) -> Option<Touch> {
    const EDGE: f32 = 1e-5;
    let corner = |index: u32| skin_position(mesh, index as usize, target.rows, target.morph_weights);
    let [a, b, c] = triangle.map(corner);
    let (ab, ac) = (target.world.transform_vector3(b - a), target.world.transform_vector3(c - a));
    let (normal, from_a) = (ab.cross(ac), probe.origin - target.world.transform_point3(a));
    let (facing, across) = (-normal.dot(probe.direction), from_a.cross(probe.direction));
    let (u, v, distance) = (ac.dot(across) / facing, -ab.dot(across) / facing, from_a.dot(normal) / facing);
    let part = mesh.shape[triangle[0] as usize].part;
    let is_hit = u >= -EDGE && v >= -EDGE && u + v <= 1.0 + EDGE && (0.0..probe.reach).contains(&distance);
    if !is_hit || (target.is_hidden)(part) {
        return None;
    }
    let normal = normal.try_normalize()? * facing.signum();
    probe.reach = distance;
    let closest = triangle[Vec3::new(1.0 - u - v, u, v).max_position()];
    Some(Touch { row: heaviest_row(mesh, closest), part, normal })
}

fn heaviest_row(mesh: &Mesh, vertex: u32) -> usize {
    mesh.shape[vertex as usize].influences.rows[0].into()
}

fn patches(mesh: &Mesh) -> Vec<Patch> {
    becalm_profiling::scope!("index mesh");
    let rows_of =
        |triangle: [u32; 3]| triangle.into_iter().flat_map(|corner| influences(mesh, corner as usize));
    let mut sorted = BTreeMap::<_, Vec<[u32; 3]>>::new();
    for &triangle in triangles(mesh) {
        let heaviest = heaviest_row(mesh, triangle[0]);
        sorted
            .entry((heaviest, rows_of(triangle).all(|(row, _)| row == heaviest)))
            .or_default()
            .push(triangle);
    }
    let position = |corner: u32| Vec3A::from(mesh.shape[corner as usize].position);
    let patch = |((heaviest, _), triangles): ((usize, bool), Vec<[u32; 3]>)| {
        let others =
            triangles.iter().flat_map(|&triangle| rows_of(triangle)).filter(|(row, _)| *row != heaviest);
        let mut rows: Vec<usize> = others.map(|(row, _)| row).chain([heaviest]).collect();
        rows.sort_unstable();
        rows.dedup();
        rows.shrink_to_fit();
        let corners = triangles.as_flattened().iter();
        let targets = mesh.morphs.iter().flat_map(|morphs| morphs.deltas.chunks(mesh.shape.len()));
        let morph_reach = targets.map(|deltas| {
            corners
                .clone()
                .map(|&corner| Vec3::from(deltas[corner as usize].position).length())
                .fold(0.0, f32::max)
        });
        let boxed = triangles.iter().map(|&triangle| {
            let [a, b, c] = triangle.map(position);
            (Bounds { min: a.min(b).min(c), max: a.max(b).max(c) }, triangle)
        });
        Patch {
            rows,
            morph_reach: morph_reach.collect(),
            sphere: Sphere::around(corners.map(|&corner| position(corner).into())).unwrap_or_default(),
            triangles: Tree::new(boxed.collect()),
        }
    };
    sorted.into_iter().map(patch).collect()
}
