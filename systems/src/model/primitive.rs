//! Edits to authored geometry.

use glam::{Affine3A, Vec3};

use super::source::Primitive;
use crate::asset::Topology;

impl Primitive {
    /// Moves the vertices. A transform that mirrors keeps the outside outside.
    pub(super) fn transform(&mut self, transform: Affine3A) {
        let handedness = transform.matrix3.determinant().signum();
        let for_normals = transform.matrix3.inverse().transpose();
        self.positions.iter_mut().for_each(|position| *position = transform.transform_point3(*position));
        self.normals.iter_mut().for_each(|normal| *normal = (for_normals * *normal).normalize_or_zero());
        for tangent in &mut self.tangents {
            let direction = transform.transform_vector3(Vec3::from_slice(tangent)).normalize_or(Vec3::X);
            *tangent = direction.extend(tangent[3].signum() * handedness).into();
        }
        if handedness < 0.0 && self.topology == Topology::Triangles {
            self.indices.as_chunks_mut::<3>().0.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
    }

    /// These of its vertices, in this order, and no indices.
    pub(super) fn with_vertices(&self, vertices: &[u32]) -> Self {
        fn pick<T: Copy>(values: &[T], vertices: &[u32]) -> Vec<T> {
            vertices.iter().map_while(|&vertex| values.get(vertex as usize).copied()).collect()
        }
        Self {
            topology: self.topology,
            material: self.material,
            indices: Vec::new(),
            positions: pick(&self.positions, vertices),
            normals: pick(&self.normals, vertices),
            tangents: pick(&self.tangents, vertices),
            uvs: self.uvs.each_ref().map(|set| pick(set, vertices)),
            colors: pick(&self.colors, vertices),
            influences: self.influences.iter().map(|set| pick(set, vertices)).collect(),
            morphs: self.morphs.iter().map(|target| pick(target, vertices)).collect(),
        }
    }

    /// Gives each triangle its own three vertices, with its own normal.
    pub(super) fn facet(&mut self) {
        *self =
            Self { indices: (0..self.indices.len() as u32).collect(), ..self.with_vertices(&self.indices) };
        let faces = self.positions.as_chunks::<3>().0.iter();
        self.normals = faces.flat_map(|&[a, b, c]| [(b - a).cross(c - a).normalize_or_zero(); 3]).collect();
        self.tangents.clear();
    }
}
