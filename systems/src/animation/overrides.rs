//! A character's [`Pieces`] and [`Morphs`], looked up in its rig.

use std::fmt::Display;

use glam::{Affine3A, Mat3A, Vec3};

use super::{AnimationError, Morphs, NameOrIndex, Piece, Pieces, Rig, Space};
use crate::scene::Transform;

/// All that a game has set by hand on one character.
#[derive(Clone, Debug, PartialEq)]
pub struct Overrides {
    /// In the order of their joints.
    pub pieces: Vec<(usize, Piece)>,
    /// In the order of their weights.
    morphs: Vec<(usize, f32)>,
    /// Whether the pieces are beyond the kernel, which can only turn the joints that clips move.
    pub needs_walk: bool,
    /// Whether a piece is set in world space. If none is, the two transforms are the identity.
    pub uses_world: bool,
    pub world: Affine3A,
    pub to_model: Affine3A,
}

/// Overrides nothing.
pub static NONE: Overrides = Overrides {
    pieces: Vec::new(),
    morphs: Vec::new(),
    needs_walk: false,
    uses_world: false,
    world: Affine3A::IDENTITY,
    to_model: Affine3A::IDENTITY,
};

impl Default for Overrides {
    fn default() -> Self {
        NONE.clone()
    }
}

impl Overrides {
    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty() && self.morphs.is_empty()
    }

    /// Becomes what the components say, keeping its own allocations.
    pub fn read(
        &mut self,
        rig: &Rig,
        pieces: Option<&Pieces>,
        morphs: Option<&Morphs>,
        warn: &mut dyn FnMut(&dyn Display),
    ) {
        self.pieces.clear();
        for (name, piece) in pieces.into_iter().flat_map(Pieces::iter) {
            match rig.find_joint(&name) {
                Ok(_) if !piece.is_finite() => {
                    warn(&format_args!("piece {name} is not moved, as a number given to it is not finite"))
                }
                // Odd for a name, so that it sorts after an index for the same joint.
                Ok(joint) => {
                    self.pieces.push((2 * joint + usize::from(matches!(name, NameOrIndex::Name(_))), *piece))
                }
                Err(error) => warn(&error),
            }
        }
        self.pieces.sort_unstable_by_key(|(joint, _)| *joint);
        self.pieces.iter_mut().for_each(|(joint, _)| *joint /= 2);
        self.pieces.dedup_by(|later, earlier| {
            if later.0 == earlier.0 {
                earlier.1 = later.1.or(earlier.1);
            }
            later.0 == earlier.0
        });
        self.needs_walk = (self.pieces.iter())
            .any(|(joint, piece)| !piece.only_turns() || rig.skeleton.joints[*joint].place.is_none());
        self.uses_world = self.pieces.iter().any(|(_, piece)| piece.uses_world());
        (self.world, self.to_model) = (Affine3A::IDENTITY, Affine3A::IDENTITY);

        self.morphs.clear();
        for (target, &weight) in morphs.into_iter().flat_map(|morphs| &morphs.weights) {
            let named = |&index: &usize| {
                *target == rig.morphs[index].1.as_str() || *target == NameOrIndex::Index(index)
            };
            let mut indices = (0..rig.morphs.len()).filter(named).peekable();
            if indices.peek().is_none() {
                warn(&AnimationError::new(
                    "morph target",
                    target,
                    rig.morphs.iter().map(|(_, name)| name.as_str()),
                ));
            } else if !weight.is_finite() {
                warn(&format_args!("morph target {target} is not set, as its weight is not finite"));
            }
            for index in indices.filter(|_| weight.is_finite()) {
                if let Err(place) = self.morphs.binary_search_by_key(&index, |(index, _)| *index) {
                    self.morphs.insert(place, (index, weight));
                }
            }
        }
    }

    /// Becomes a copy of `other`, keeping its own allocations.
    pub fn copy(&mut self, other: &Self) {
        self.pieces.clone_from(&other.pieces);
        self.morphs.clone_from(&other.morphs);
        self.needs_walk = other.needs_walk;
        (self.uses_world, self.world, self.to_model) = (other.uses_world, other.world, other.to_model);
    }

    /// Says where the model is, and whether that moves a piece within it. Scaled to nothing, it counts as unmoved.
    pub fn place(&mut self, world: Affine3A) -> bool {
        let moved = self.uses_world && self.world != world;
        if moved {
            let inverse = (world.matrix3.determinant() != 0.0).then(|| world.inverse());
            (self.world, self.to_model) = (world, inverse.filter(Affine3A::is_finite).unwrap_or_default());
        }
        moved
    }

    /// Whether the two differ in nothing but the angles of turned pieces, which bounds do not depend on.
    pub fn reaches_like(&self, other: &Self) -> bool {
        let reach = |(joint, piece): &(usize, Piece)| {
            (
                *joint,
                piece.position,
                piece.rotation.map(|(space, _)| space),
                piece.scale,
                piece.is_turned(),
                piece.hidden,
            )
        };
        self.morphs == other.morphs && self.pieces.iter().map(reach).eq(other.pieces.iter().map(reach))
    }

    pub fn piece(&self, joint: usize) -> Option<&Piece> {
        Some(&self.pieces[self.pieces.binary_search_by_key(&joint, |(joint, _)| *joint).ok()?].1)
    }

    pub fn morph(&self, weight: usize) -> Option<f32> {
        Some(self.morphs[self.morphs.binary_search_by_key(&weight, |(weight, _)| *weight).ok()?].1)
    }

    pub fn set_morphs(&self, weights: &mut [f32]) {
        self.morphs.iter().for_each(|&(index, weight)| weights[index] = weight);
    }

    /// A joint in model space, from its parent's transform and what clips make of its own.
    #[inline]
    pub fn in_model(&self, parent: &Affine3A, mut local: Transform, piece: Option<&Piece>) -> Affine3A {
        let Some(piece) = piece else { return *parent * local.to_affine() };

        local.scale = piece.scale.unwrap_or(local.scale);
        if let Some((Space::Parent, position)) = piece.position {
            local.translation = position;
        }
        local.rotation = piece.rotation_in_parent(local.rotation);
        let mut joint = *parent * local.to_affine();
        match piece.rotation {
            Some((Space::Model, rotation)) => {
                joint.matrix3 = Mat3A::from_quat(piece.turned(rotation)) * scale_of(joint.matrix3)
            }
            Some((Space::World, rotation)) => {
                let in_world =
                    Mat3A::from_quat(piece.turned(rotation)) * scale_of(self.world.matrix3 * joint.matrix3);
                joint.matrix3 = self.to_model.matrix3 * in_world;
            }
            _ => {}
        }
        match piece.position {
            Some((Space::Model, position)) => joint.translation = position.into(),
            Some((Space::World, position)) => {
                joint.translation = self.to_model.transform_point3a(position.into())
            }
            _ => {}
        }
        joint
    }
}

/// The lengths of a matrix's axes, with a mirror counted in the first.
fn scale_of(matrix: Mat3A) -> Mat3A {
    let x = matrix.x_axis.length().copysign(matrix.determinant());
    Mat3A::from_diagonal(Vec3::new(x, matrix.y_axis.length(), matrix.z_axis.length()))
}
