//! Moving a model's pieces and joints by hand.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};

use super::NameOrIndex;
use crate::scene::Transform;

/// No model has more pieces than this, so larger indices need no fast path.
const MAX_PIECES: usize = 1 << 16;

/// What a position or rotation is measured against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// The piece's parent in the model, as a clip's keys are.
    Parent,
    /// The entity that draws the model.
    Model,
    /// The world. The piece stays there when its entity moves.
    World,
}

/// Overrides pieces of the model on its own entity. A piece is any node: a rigid part, or a joint of a skin.
///
/// What is set stays set, on top of any clips, and takes the piece's descendants along. Only the rows that change
/// are uploaded. An unknown piece warns once, and lists the right ones. [`Joints`](super::Joints) reads where a
/// piece is.
///
/// ```
/// # use becalm_systems::prelude::*;
/// let mut pieces = Pieces::default();
/// pieces.piece("Barrel").set_position(Space::World, vec3(0.0, 9.0, 0.0));
/// pieces.piece(3).hide();
/// pieces.piece("head").set_turn(Quat::from_rotation_y(0.4));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pieces {
    by_index: Vec<Piece>,
    others: BTreeMap<NameOrIndex, Piece>,
}

impl Pieces {
    /// The overrides of one piece, to change. An index is the faster way in. Where a piece is reached both ways,
    /// what was set by name wins.
    pub fn piece(&mut self, piece: impl Into<NameOrIndex>) -> &mut Piece {
        match piece.into() {
            NameOrIndex::Index(index) if index < MAX_PIECES => {
                if self.by_index.len() <= index {
                    self.by_index.resize(index + 1, Piece::default());
                }
                &mut self.by_index[index]
            }
            other => self.others.entry(other).or_default(),
        }
    }

    /// What has been set on one piece, under that name or index.
    pub fn get(&self, piece: impl Into<NameOrIndex>) -> Piece {
        let found = match piece.into() {
            NameOrIndex::Index(index) if index < MAX_PIECES => self.by_index.get(index),
            other => self.others.get(&other),
        };
        found.copied().unwrap_or_default()
    }

    /// Hands every piece back to the model and its clips.
    pub fn reset(&mut self) {
        self.by_index.clear();
        self.others.clear();
    }

    /// Those that override anything, indices first.
    pub(super) fn iter(&self) -> impl Iterator<Item = (NameOrIndex, &Piece)> {
        let by_index = self.by_index.iter().enumerate().map(|(index, piece)| (index.into(), piece));
        let others = self.others.iter().map(|(name, piece)| (name.clone(), piece));
        by_index.chain(others).filter(|(_, piece)| **piece != Piece::default())
    }
}

/// What is overridden of one piece. Its setters chain.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Piece {
    pub(super) position: Option<(Space, Vec3)>,
    pub(super) rotation: Option<(Space, Quat)>,
    pub(super) scale: Option<Vec3>,
    pub(super) turn: Option<Quat>,
    pub(super) hidden: bool,
}

impl Piece {
    /// Puts its origin at a point.
    pub fn set_position(&mut self, space: Space, position: Vec3) -> &mut Self {
        self.position = Some((space, position));
        self
    }

    /// Gives it a rotation, which need not be of unit length.
    pub fn set_rotation(&mut self, space: Space, rotation: Quat) -> &mut Self {
        self.rotation = Some((space, rotation.normalize()));
        self
    }

    /// Replaces its own scale. Those of its ancestors and its entity still apply.
    pub fn set_scale(&mut self, scale: Vec3) -> &mut Self {
        self.scale = Some(scale);
        self
    }

    /// Sets its position and rotation from a transform, whose scale is not used.
    pub fn place(&mut self, space: Space, transform: Transform) -> &mut Self {
        self.set_position(space, transform.translation).set_rotation(space, transform.rotation)
    }

    /// Turns it about its own axes, on top of whatever else turns it: a running character's glance.
    pub fn set_turn(&mut self, turn: Quat) -> &mut Self {
        self.turn = (turn != Quat::IDENTITY).then(|| turn.normalize());
        self
    }

    /// Stops drawing a rigid piece, but not its descendants. To hide part of a skin, use
    /// [`ModelRenderer::hide`](crate::scene::ModelRenderer::hide).
    pub fn hide(&mut self) -> &mut Self {
        self.hidden = true;
        self
    }

    /// Draws it again.
    pub fn show(&mut self) -> &mut Self {
        self.hidden = false;
        self
    }

    /// Hands it back to the model and its clips.
    pub fn reset(&mut self) -> &mut Self {
        *self = Self::default();
        self
    }

    /// The position that was set, if any.
    pub fn position(&self) -> Option<(Space, Vec3)> {
        self.position
    }

    /// The rotation that was set, if any.
    pub fn rotation(&self) -> Option<(Space, Quat)> {
        self.rotation
    }

    /// The scale that was set, if any.
    pub fn scale(&self) -> Option<Vec3> {
        self.scale
    }

    /// Whether it is hidden.
    pub fn is_hidden(&self) -> bool {
        self.hidden
    }

    pub(super) fn is_turned(&self) -> bool {
        self.rotation.is_some() || self.turn.is_some()
    }

    /// Its rotation within its parent, where clips give it `rotation`.
    #[inline]
    pub(super) fn rotation_in_parent(&self, rotation: Quat) -> Quat {
        self.turned(match self.rotation {
            Some((Space::Parent, rotation)) => rotation,
            _ => rotation,
        })
    }

    #[inline]
    pub(super) fn turned(&self, rotation: Quat) -> Quat {
        self.turn.map_or(rotation, |turn| rotation * turn)
    }

    /// Whether it overrides nothing but [that rotation](Self::rotation_in_parent).
    pub(super) fn only_turns(&self) -> bool {
        let is_local = self.rotation.is_none_or(|(space, _)| space == Space::Parent);
        is_local && self.position.is_none() && self.scale.is_none() && !self.hidden
    }

    pub(super) fn is_finite(&self) -> bool {
        self.position.is_none_or(|(_, position)| position.is_finite())
            && self.rotation.is_none_or(|(_, rotation)| rotation.is_finite())
            && self.scale.is_none_or(Vec3::is_finite)
            && self.turn.is_none_or(Quat::is_finite)
    }

    pub(super) fn uses_world(&self) -> bool {
        matches!(self.position, Some((Space::World, _))) || matches!(self.rotation, Some((Space::World, _)))
    }

    /// This, with whatever it does not set taken from `other`.
    pub(super) fn or(self, other: Self) -> Self {
        Self {
            position: self.position.or(other.position),
            rotation: self.rotation.or(other.rotation),
            scale: self.scale.or(other.scale),
            turn: self.turn.or(other.turn),
            hidden: self.hidden || other.hidden,
        }
    }
}

/// Overrides morph weights of the model on its own entity, on top of any clips.
///
/// A name sets the targets of that name in every mesh. An index counts through all the model's targets. An
/// unknown target warns once, and lists the right ones.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Morphs {
    pub(super) weights: BTreeMap<NameOrIndex, f32>,
}

impl Morphs {
    /// The same, after [`set`](Self::set).
    pub fn with(mut self, target: impl Into<NameOrIndex>, weight: f32) -> Self {
        self.set(target, weight);
        self
    }

    /// Gives a target a weight: usually from 0 to 1, but any finite one will do.
    pub fn set(&mut self, target: impl Into<NameOrIndex>, weight: f32) -> &mut Self {
        self.weights.insert(target.into(), weight);
        self
    }

    /// The weight that was set under that name or index, if any.
    pub fn get(&self, target: impl Into<NameOrIndex>) -> Option<f32> {
        self.weights.get(&target.into()).copied()
    }

    /// Hands a target back to the model and its clips.
    pub fn reset(&mut self, target: impl Into<NameOrIndex>) -> &mut Self {
        self.weights.remove(&target.into());
        self
    }
}
