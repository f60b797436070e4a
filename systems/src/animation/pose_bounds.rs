//! The system that tells visibility how far each character may reach.

use becalm_ecs::prelude::*;

use super::Characters;
use super::picking::SceneIndex;
use crate::picture::{Instances, WorldTransforms};

/// Brings pieces that are set in world space back into their model's, and renews the bounds that are out of date.
///
/// A sphere holds a whole clip or blend, so it changes when what is played does, and not from frame to frame.
pub fn pose_bounds(
    mut characters: ResMut<Characters>,
    mut instances: ResMut<Instances>,
    places: Res<WorldTransforms>,
    index: Res<SceneIndex>,
) {
    let characters = &mut *characters;
    let mut world_bound = std::mem::take(&mut characters.world_bound);
    world_bound.retain(|&slot| {
        let Some(character) = characters.index(slot).map(|index| &mut characters.all[index]) else {
            return false;
        };
        if character.overrides.as_mut().is_some_and(|overrides| overrides.place(instances.world(slot))) {
            characters.revision += 1;
            (character.is_stale, character.revision) = (true, characters.revision);
            characters.unbounded.push(slot);
        }
        character.is_world_bound = character.overrides().uses_world;
        character.is_world_bound
    });
    characters.world_bound = world_bound;

    characters.unbounded.dedup();
    for &slot in &characters.unbounded {
        if let Some(character) = characters.get(slot) {
            instances.set_bounds(slot, character.rig.sphere(&character.script, character.overrides()));
        }
    }
    let moved = places.moved().iter().filter_map(|&entity| instances.slot_of(entity));
    index.loosen(moved.chain(instances.added().iter().copied()).chain(characters.unbounded.drain(..)));
}
