//! The system that turns keys into rows of the transform table.

use becalm_ecs::prelude::*;

use super::characters::{Character, Work, span};
use super::kernel::{Batch, LANES, Skinner};
use super::key::KeySpace;
use super::{Characters, overrides};
use crate::frame::{Frame, SharedRows};
use crate::picture::Instances;

/// A table with more rows than this, 8 MB with their stamps, is taken not to stay in the cache. The kernel's eight
/// interleaved streams of stores then each wait for memory, and reading the rows first is a quarter faster.
const CACHED_ROWS: usize = 150_000;

/// Writes the poses that are due straight into the table. A row counts as changed only if it, or one above it,
/// differs from what was there.
pub fn skinning(
    mut characters: ResMut<Characters>,
    mut instances: ResMut<Instances>,
    mut frame: ResMut<Frame>,
    parallel: Parallel,
) {
    if characters.due.is_empty() {
        return;
    }
    let Characters { all, due, counts, .. } = &mut *characters;
    let (instances, table) = (&mut *instances, &mut frame.table);
    let shared = table.share();
    parallel.for_each_chunk(span(all, due), LANES, |_, chunk| skin(chunk, &shared));

    let version = shared.version;
    for index in due.drain(..) {
        let character = &mut all[index as usize];
        if let (true, Some(rows)) = (std::mem::take(&mut character.is_posed), character.rows()) {
            table.publish(rows, version);
            instances.mark_posed(character.slot);
            let counted = u32::from(character.is_counted);
            (counts.drawn, counts.held) = (counts.drawn + counted, counts.held - counted);
        }
    }
}

fn skin(characters: &mut [Character], table: &SharedRows) {
    let mut characters = characters.iter_mut().filter(|character| character.work != Work::None).peekable();
    let Some(rig) = characters.peek().map(|character| character.rig.clone()) else { return };
    let (mut skinner, mut batch, mut keys) = (Skinner::default(), Batch::new(&rig), None);
    for character in characters {
        let (Some(rows), work) = (character.rows(), std::mem::replace(&mut character.work, Work::None))
        else {
            continue;
        };
        let Character { rig, script, overrides, weights, sampled_at, is_posed, has_walked_rows, .. } =
            character;
        let overrides = overrides.as_deref().unwrap_or(&overrides::NONE);
        // SAFETY: the table gave these rows to this character alone, and it is borrowed mutably.
        let mut rows = unsafe { table.claim(rows) };
        if *has_walked_rows || !weights.is_empty() {
            let key = keys.get_or_insert_with(KeySpace::default).key(rig, script, *sampled_at);
            weights.sample(rig, &key, overrides);
            *is_posed = weights.write(rig, &mut rows);
            if *has_walked_rows {
                *is_posed |= rig.walk(&key, overrides, &mut rows);
                continue;
            }
        }
        if work == Work::StartOver {
            *is_posed |= rig.write_still_rows(&mut rows);
        }
        if !batch.has_room_for(rig, script) {
            skinner.skin(&batch);
            batch.restart(rig);
        }
        if table.len() > CACHED_ROWS {
            rows.fetch();
        }
        batch.push((script, *sampled_at), &overrides.pieces, rows, is_posed);
    }
    skinner.skin(&batch);
}
