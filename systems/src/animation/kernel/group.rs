//! Local transforms, eight at a time.

use std::ops::Range;

use glam::{Quat, Vec3, Vec4};

use crate::model::source::Property;
use crate::scene::Transform;

/// How many joints or characters a kernel takes at once.
pub const LANES: usize = 8;

/// One number for each lane.
#[repr(C, align(32))]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lanes(pub [f32; LANES]);

/// The local transforms of eight joints.
#[derive(Clone, Copy, Debug, Default)]
pub struct Group {
    /// Rotation, translation and scale, component by component.
    pub planes: [Lanes; Self::PLANES],
}

/// Which of a group's planes hold a property.
pub const fn planes(property: Property) -> Range<usize> {
    match property {
        Property::Rotation => 0..4,
        Property::Translation => 4..7,
        _ => 7..10,
    }
}

impl Group {
    pub const PLANES: usize = 10;

    pub fn identity() -> Self {
        let planes = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0];
        Self { planes: planes.map(|value| Lanes([value; LANES])) }
    }

    #[inline]
    pub fn local(&self, lane: usize) -> Transform {
        let at = |plane: usize| self.planes[plane].0[lane];
        Transform {
            rotation: Quat::from_xyzw(at(0), at(1), at(2), at(3)),
            translation: Vec3::new(at(4), at(5), at(6)),
            scale: Vec3::new(at(7), at(8), at(9)),
        }
    }

    pub fn set_local(&mut self, lane: usize, local: &Transform) {
        self.set(lane, Property::Rotation, local.rotation.into());
        self.set(lane, Property::Translation, local.translation.extend(0.0));
        self.set(lane, Property::Scale, local.scale.extend(0.0));
    }

    pub fn set(&mut self, lane: usize, property: Property, value: Vec4) {
        for (plane, value) in self.planes[planes(property)].iter_mut().zip(value.to_array()) {
            plane.0[lane] = value;
        }
    }
}
