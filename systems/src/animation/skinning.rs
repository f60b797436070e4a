//! The system that turns keys into rows of the transform table.

use becalm_ecs::prelude::*;

use super::characters::{Character, Work, prefetch_after, span};
use super::kernel::{Batch, LANES, Skinner, Upcoming};
use super::key::KeySpace;
use super::{Characters, overrides};
use crate::frame::{Frame, SharedRows};
use crate::picture::Instances;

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
        prefetch_after(all, index as usize);
        let character = &mut all[index as usize];
        if let (true, Some(rows)) = (std::mem::take(&mut character.is_posed), character.rows()) {
            table.publish(rows, version);
            instances.mark_posed(character.slot);
            let counted = u32::from(character.is_counted);
            (counts.drawn, counts.held) = (counts.drawn + counted, counts.held - counted);
        }
    }
}

fn skin(mut characters: &mut [Character], table: &SharedRows) {
    let (mut skinner, mut batch, mut keys) = (Skinner::default(), Batch::default(), None);
    while let Some(character) = characters.split_off_first_mut() {
        if character.work == Work::None {
            continue;
        }
        let (Some(rows), work) = (character.rows(), std::mem::replace(&mut character.work, Work::None))
        else {
            continue;
        };
        let Character { rig, script, overrides, weights, sampled_at, is_posed, has_walked_rows, .. } =
            character;
        let first_row = rows.start;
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
            skinner.skin(&batch, Some(&Upcoming { table, first_rows: upcoming_rows(first_row, characters) }));
            batch.restart(rig);
        }

        batch.push((script, *sampled_at), &overrides.pieces, rows, is_posed);
    }
    skinner.skin(&batch, None);
}

/// Where the next batch's rows begin: at `first`, and then at those of the `rest` that are due.
#[inline]
fn upcoming_rows(first: u32, rest: &[Character]) -> [u32; LANES] {
    let mut rows = [first; LANES];
    for (row, character) in rows[1..].iter_mut().zip(rest).filter(|(_, next)| next.work != Work::None) {
        *row = character.first_row.unwrap_or(first);
    }
    rows
}
