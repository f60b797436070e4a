//! Reading where joints are.

use becalm_ecs::prelude::*;
use glam::{Affine3A, Vec3};

use super::key::KeySpace;
use super::{Characters, NameOrIndex};
use crate::picture::{Instances, Slot};

system_param! {
    /// A system parameter that tells where any joint or piece of a model is, whether or not it is seen.
    ///
    /// It answers as of the last picture phase or fixed step, overrides included, and borrows no component: the same
    /// system may change animators, pieces and transforms. A read evaluates only the joints above the one asked for.
    ///
    /// ```
    /// # use becalm_ecs::prelude::*;
    /// # use becalm_systems::prelude::*;
    /// fn report(joints: Joints, knights: Query<Entity, With<Animator>>) -> Result<()> {
    ///     for knight in knights.iter().filter(|&knight| joints.is_loaded(knight)) {
    ///         println!("a hand is at {}", joints.position(knight, "hand.r")?);
    ///     }
    ///     Ok(())
    /// }
    /// ```
    pub struct Joints<'w> {
        characters: Res<'w, Characters>,
        instances: Res<'w, Instances>,
        hierarchy: Hierarchy<'w>,
    }
}

impl Joints<'_> {
    /// Whether the entity has a model whose joints can be read: from the frame after it has loaded.
    pub fn is_loaded(&self, entity: Entity) -> bool {
        self.instances.slot_of(entity).is_some_and(|slot| self.instances.is_placed(slot))
    }

    /// A joint's transform in the world. Fails if the model has not loaded, or has no such joint.
    pub fn in_world(&self, entity: Entity, joint: impl Into<NameOrIndex>) -> Result<Affine3A> {
        let slot = self.slot(entity)?;
        if !self.instances.is_placed(slot) {
            bail!(
                "{} has no place in the world yet; wait for `Joints::is_loaded`",
                self.hierarchy.describe(entity)
            );
        }
        Ok(self.instances.world(slot) * self.read(slot, &joint.into())?)
    }

    /// A joint's transform relative to its entity.
    pub fn in_model(&self, entity: Entity, joint: impl Into<NameOrIndex>) -> Result<Affine3A> {
        self.read(self.slot(entity)?, &joint.into())
    }

    /// Where a joint's origin is in the world.
    pub fn position(&self, entity: Entity, joint: impl Into<NameOrIndex>) -> Result<Vec3> {
        Ok(self.in_world(entity, joint)?.translation.into())
    }

    /// A joint's transform relative to its entity, with no clip and no override: where a piece belongs.
    pub fn at_rest(&self, entity: Entity, joint: impl Into<NameOrIndex>) -> Result<Affine3A> {
        let slot = self.slot(entity)?;
        Ok(self.instances.model(slot).rig.skeleton.joints[self.find(slot, &joint.into())?].rest_in_model)
    }

    /// How many pieces the entity's model has. Their indices run from 0.
    pub fn piece_count(&self, entity: Entity) -> Result<usize> {
        Ok(self.instances.model(self.slot(entity)?).rig.piece_names().len())
    }

    fn read(&self, slot: Slot, joint: &NameOrIndex) -> Result<Affine3A> {
        let joint = self.find(slot, joint)?;
        Ok(match self.characters.get(slot) {
            Some(character) => character.joint(joint, self.characters.moment.beat, &mut KeySpace::default()),
            None => self.instances.model(slot).rig.skeleton.joints[joint].rest_in_model,
        })
    }

    fn find(&self, slot: Slot, joint: &NameOrIndex) -> Result<usize> {
        let model = self.instances.model(slot);
        model.rig.find_joint(joint).map_err(|error| anyhow!("reading `{}`: {error}", model.name))
    }

    fn slot(&self, entity: Entity) -> Result<Slot> {
        self.instances.slot_of(entity).ok_or_else(|| {
            let name = self.hierarchy.describe(entity);
            match self.hierarchy.descendants(entity).find(|&below| self.is_loaded(below)) {
                Some(below) => anyhow!(
                    "{name} has no model, but its descendant {} has: ask that",
                    self.hierarchy.describe(below)
                ),
                None => anyhow!("{name} has no loaded model; wait for `Joints::is_loaded`"),
            }
        })
    }
}
