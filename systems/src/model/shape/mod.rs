//! Geometry made in code: primitive shapes, and the ways to place, paint and join them.

mod flat;
mod round;

use glam::{Affine3A, Quat, Vec3};

use super::source::Primitive;
use super::{Model, ModelBuilder};
use crate::asset::Material;
use crate::color::Color;

/// Triangles with normals, texture coordinates and vertex colours. A new shape is white, and centred on the origin
/// with its axis along Y.
///
/// Colours live in the vertices, so shapes of any colours share one draw. Only a different material costs another.
///
/// ```
/// # use becalm_systems::prelude::*;
/// let trunk = Shape::cylinder(0.15, 1.0).at(vec3(0.0, 0.5, 0.0)).colored(Color::hex(0x6b4a2f));
/// let crown = Shape::cone(0.8, 2.0).at(vec3(0.0, 2.0, 0.0)).colored(Color::hex(0x2f7d4a));
/// let tree = Model::from(trunk.and(crown));
/// assert_eq!(tree.batches.len(), 1);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Shape {
    pub(super) surfaces: Vec<(Primitive, Option<Material>)>,
}

impl Shape {
    /// Any triangles, counter-clockwise from the front, each shaded flat.
    pub fn triangles(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Self {
        let positions: Vec<Vec3> = triangles.into_iter().flatten().collect();
        let indices = (0..positions.len() as u32).collect();
        Self::from(Primitive { positions, indices, ..Primitive::default() }).faceted()
    }

    /// Both shapes as one.
    pub fn and(mut self, other: Self) -> Self {
        self.surfaces.extend(other.surfaces);
        self
    }

    /// Moved by `offset`.
    pub fn at(self, offset: Vec3) -> Self {
        self.transformed(Affine3A::from_translation(offset))
    }

    /// Turned about the origin.
    pub fn rotated(self, rotation: Quat) -> Self {
        self.transformed(Affine3A::from_quat(rotation))
    }

    /// Stretched from the origin. A sphere becomes an egg or a lentil.
    pub fn scaled(self, scale: Vec3) -> Self {
        self.transformed(Affine3A::from_scale(scale))
    }

    /// With left and right swapped.
    pub fn mirrored(self) -> Self {
        self.scaled(Vec3::new(-1.0, 1.0, 1.0))
    }

    /// Together with its mirror image: one eye becomes two.
    pub fn paired(self) -> Self {
        self.clone().and(self.mirrored())
    }

    /// `count` copies, evenly turned about Y: one spike becomes a crown's.
    pub fn around(self, count: u32) -> Self {
        let turn = |copy| Quat::from_rotation_y(std::f32::consts::TAU * copy as f32 / count as f32);
        (0..count).map(|copy| self.clone().rotated(turn(copy))).collect()
    }

    /// Under any transform. One that mirrors keeps the outside outside.
    pub fn transformed(self, transform: Affine3A) -> Self {
        self.each(|primitive| primitive.transform(transform))
    }

    /// All in one colour.
    pub fn colored(self, color: Color) -> Self {
        self.painted(|_| color)
    }

    /// With each vertex coloured by its position.
    pub fn painted(self, color_at: impl Fn(Vec3) -> Color) -> Self {
        self.each(|primitive| {
            primitive.colors =
                primitive.positions.iter().map(|&position| color_at(position).to_array()).collect();
        })
    }

    /// In a material, which its vertex colours multiply. Equal materials share a draw.
    pub fn with_material(mut self, material: impl Into<Material>) -> Self {
        let material = material.into();
        self.surfaces.iter_mut().for_each(|(_, own)| *own = Some(material.clone()));
        self
    }

    /// With every triangle shaded flat, like a cut gem.
    pub fn faceted(self) -> Self {
        self.each(Primitive::facet)
    }

    fn each(mut self, change: impl Fn(&mut Primitive)) -> Self {
        self.surfaces.iter_mut().for_each(|(primitive, _)| change(primitive));
        self
    }
}

impl From<Primitive> for Shape {
    fn from(primitive: Primitive) -> Self {
        Self { surfaces: vec![(primitive, None)] }
    }
}

impl FromIterator<Self> for Shape {
    fn from_iter<I: IntoIterator<Item = Self>>(shapes: I) -> Self {
        shapes.into_iter().fold(Self::default(), Self::and)
    }
}

/// A model of one piece. A shape with a NaN in it warns, and draws nothing.
impl From<Shape> for Model {
    fn from(shape: Shape) -> Self {
        let mut builder = ModelBuilder::new("Shape");
        let piece = builder.joint("Shape", None, Vec3::ZERO);
        builder.add(piece, shape);
        builder.build().unwrap_or_else(|error| {
            tracing::warn!("a shape draws nothing: {error:#}");
            ModelBuilder::new("Shape").build().expect("an empty model breaks no rule")
        })
    }
}

impl Primitive {
    /// Adds a vertex to a shape's surface.
    fn push(&mut self, position: Vec3, normal: Vec3, uv: [f32; 2]) {
        self.positions.push(position);
        self.normals.push(normal);
        self.uvs[0].push(uv);
    }

    /// Joins the last `rows × columns` vertices into a sheet, leaving out the triangles that have no area.
    /// From the front, columns run right and rows run up.
    fn weave(&mut self, rows: u32, columns: u32) {
        let first = self.positions.len() as u32 - rows * columns;
        for corner in (1..rows).flat_map(|row| (1..columns).map(move |column| first + row * columns + column))
        {
            let below = corner - columns;
            for triangle in [[below - 1, below, corner], [below - 1, corner, corner - 1]] {
                let [a, b, c] = triangle.map(|index| self.positions[index as usize]);
                if a != b && b != c && c != a {
                    self.indices.extend(triangle);
                }
            }
        }
    }
}
