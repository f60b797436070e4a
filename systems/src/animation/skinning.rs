//! The system that turns local transforms into rows of the transform table.

use becalm_ecs::prelude::*;

use super::Characters;
use super::characters::{Character, Work, span};
use super::kernel::{self, Batch, LANES};
use crate::frame::{Frame, SharedRows};
use crate::picture::Instances;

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
            (counts.drawn, counts.held) = (counts.drawn + 1, counts.held - 1);
        }
    }
}

fn skin(characters: &mut [Character], table: &SharedRows) {
    // Those that need the kernel. The others are finished on the way.
    let mut waiting =
        characters.iter_mut().filter(|character| character.work != Work::None).filter_map(|character| {
            // SAFETY: the table gave these rows to this character alone, and it is borrowed mutably.
            let mut rows = unsafe { table.claim(character.rows()?) };
            let work = std::mem::replace(&mut character.work, Work::Publish);
            let morphed = character.pose.write_morphs(&character.rig, &mut rows);
            let moved = match work {
                Work::Morph => false,
                _ if character.has_overridden_rows => {
                    character.pose.write_overridden(&character.rig, character.overrides(), &mut rows)
                }
                _ => {
                    if work == Work::StartOver {
                        character.pose.start_over(&character.rig, &mut rows);
                    }
                    return Some((&*character.rig, &*character.pose.groups, rows));
                }
            };
            if !moved && !morphed {
                character.work = Work::None;
            }
            None
        });

    let mut next = waiting.next();
    kernel::skin(&mut std::iter::from_fn(|| {
        let (rig, pose, rows) = next.take()?;
        let mut batch = Batch::new(rig, pose, rows);
        for (other, pose, rows) in &mut waiting {
            if batch.is_full() || !std::ptr::eq(rig, other) {
                next = Some((other, pose, rows));
                break;
            }
            batch.push(pose, rows);
        }
        Some(batch)
    }));
}
