//! The system that chooses who is posed, and at what moment.

use becalm_ecs::prelude::*;

use super::characters::{Character, Work, prefetch_after};
use super::{Characters, PoseCounts, PoseRate};
use crate::frame::{Frame, Table};
use crate::picture::Instances;

/// What [`pose_sampling`] found when it last looked at every character.
#[derive(Clone, Copy, Default)]
pub struct Survey {
    /// The characters' revision, and the version of what is seen.
    versions: (u64, u64),
    beat: f64,
    seen: u32,
    unseen: u32,
    /// Whether a seen character has poses still to come.
    is_moving: bool,
    /// The beat from which every unseen one is still. Until then, its joints may be read.
    unseen_still_from: f64,
}

/// Hands each seen character whose key has changed to [`skinning`](super::skinning()), and books the next beat.
pub fn pose_sampling(
    mut characters: ResMut<Characters>,
    mut instances: ResMut<Instances>,
    mut frame: ResMut<Frame>,
    time: Res<Time>,
    rate: Res<PoseRate>,
    mut survey: Local<Survey>,
) {
    let Characters { all, due, retired, moment, revision, counts, .. } = &mut *characters;
    let (versions, beat) = ((*revision, instances.sight_version()), moment.beat);
    due.clear();
    if versions != survey.versions || beat < survey.beat || beat > survey.beat && survey.is_moving {
        let (instances, table) = (&mut *instances, &mut frame.table);
        retired.drain(..).for_each(|rows| table.free(rows.start, rows.len() as u32));
        due.reserve(all.len());
        let (mut seen, mut unseen, mut is_moving, mut unseen_still_from) = (0, 0, false, 0.0);
        for index in 0..all.len() {
            prefetch_after(all, index);
            let character = &mut all[index];
            if !instances.is_seen(character.slot) {
                unseen += u32::from(character.is_counted);
                unseen_still_from = character.script.still_from.max(unseen_still_from);
                continue;
            }
            let time = character.script.pose_time(beat);
            seen += u32::from(character.is_counted);
            is_moving |= time < character.script.still_from;
            character.work = if std::mem::take(&mut character.is_stale) {
                renew(character, instances, table)
            } else if character.first_row.is_some()
                && character.script.moves_between(character.sampled_at, time)
            {
                Work::Pose
            } else {
                Work::None
            };
            if character.work != Work::None {
                character.sampled_at = time;
                due.push(index as u32);
            }
        }
        *survey = Survey { versions, beat, seen, unseen, is_moving, unseen_still_from };
    }
    survey.beat = beat;
    *counts = PoseCounts { drawn: 0, skipped: survey.unseen, held: survey.seen };
    if survey.is_moving {
        time.wake_at(rate.next_beat(moment.now));
    }
    if survey.is_moving || beat < survey.unseen_still_from {
        time.stir();
    }
}

/// Gives a character whose script or overrides changed rows of its own, or takes them away if it is at rest.
fn renew(character: &mut Character, instances: &mut Instances, table: &mut Table) -> Work {
    let (slot, rig, needs_walk) = (character.slot, &character.rig, character.overrides().needs_walk);
    let was_walked = std::mem::replace(&mut character.has_walked_rows, needs_walk);
    match (character.rows(), character.is_at_rest()) {
        (None, true) => return Work::None,
        (Some(_), false) if was_walked => return Work::StartOver,
        (Some(_), false) => return Work::Pose,
        (Some(rows), true) => {
            table.free(rows.start, rows.len() as u32);
            character.first_row = None;
        }
        (None, false) => character.first_row = Some(table.allocate(rig.table_rows() as u32)),
    }
    let morph_row = character.first_row.filter(|_| !rig.morphs.is_empty());
    instances.set_pose_rows(slot, character.first_row);
    instances.set_morph_rows(slot, morph_row.map(|first| first + rig.rest_rows().len() as u32));
    if character.first_row.is_some() { Work::StartOver } else { Work::None }
}
