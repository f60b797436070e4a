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
    mut runs: Local<u64>,
) {
    let characters = &mut *characters;
    characters.place_in_world(|slot| instances.world(slot));
    characters.unbounded.dedup();
    for &slot in &characters.unbounded {
        if let Some(character) = characters.get(slot) {
            instances.set_bounds(slot, character.rig.sphere(&character.script, character.overrides()));
        }
    }
    if std::mem::replace(&mut *runs, places.runs()) != places.runs() {
        index.note_moves(places.moved().iter().filter_map(|&entity| instances.slot_of(entity)));
    }
    index.loosen(instances.latest().0.iter().copied().chain(characters.unbounded.drain(..)));
}
