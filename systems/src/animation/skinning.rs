//! The system that turns local transforms into rows of the transform table.

use becalm_ecs::prelude::*;

use super::Characters;
use super::characters::{Character, Work, span};
use super::kernel::{Batch, LANES, Skinner};
use crate::frame::{Frame, RowsMut, SharedRows};
use crate::picture::Instances;

/// A table with more rows than this, 8 MB with their stamps, is taken not to stay in the cache. The kernel's eight
/// interleaved streams of stores then each wait for memory, and reading the rows first is a quarter faster.
const CACHED_ROWS: usize = 150_000;

/// Writes the poses that sampling changed straight into the table. A pose that holds still is written once, and a
/// row counts as changed only if a joint at or above it did.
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
        if let (Work::Publish, Some(rows)) =
            (std::mem::replace(&mut character.work, Work::None), character.rows())
        {
            table.publish(rows, version);
            instances.mark_posed(character.slot);
            let counted = u32::from(character.is_counted);
            (counts.drawn, counts.held) = (counts.drawn + counted, counts.held - counted);
        }
    }
}

fn skin(characters: &mut [Character], table: &SharedRows) {
    let (mut skinner, mut open) = (Skinner::default(), None::<Batch>);
    for character in characters.iter_mut().filter(|character| character.work != Work::None) {
        let Some(rows) = character.rows() else { continue };
        // SAFETY: the table gave these rows to this character alone, and it is borrowed mutably.
        let mut rows = unsafe { table.claim(rows) };
        if !needs_kernel(character, &mut rows) {
            continue;
        }
        if table.len() > CACHED_ROWS {
            rows.fetch();
        }
        let Character { rig, pose, .. } = character;
        match &mut open {
            Some(batch) if batch.has_room_for(rig) => batch.push(&pose.groups, rows),
            _ => {
                open.iter().for_each(|batch| skinner.skin(batch));
                open = Some(Batch::new(rig, &pose.groups, rows));
            }
        }
    }
    open.iter().for_each(|batch| skinner.skin(batch));
}

/// Writes those of a character's rows that the kernel does not, and says whether any are left.
#[inline]
fn needs_kernel(character: &mut Character, rows: &mut RowsMut) -> bool {
    let work = std::mem::replace(&mut character.work, Work::Publish);
    let mut changed = character.pose.write_morphs(&character.rig, rows);
    match work {
        Work::Morph => {}
        _ if character.has_overridden_rows => {
            changed |= character.pose.write_overridden(&character.rig, character.overrides(), rows);
        }
        Work::StartOver => {
            character.pose.start_over(&character.rig, rows);
            return true;
        }
        _ => return true,
    }
    if !changed {
        character.work = Work::None;
    }
    false
}
