//! What the systems keep of each model that can be posed.

use std::ops::Range;
use std::sync::Arc;

use glam::Affine3A;

use super::Rig;
use super::animator::{Moment, NEVER, Script};
use super::key::KeySpace;
use super::morph_weights::MorphWeights;
use super::overrides::{self, Overrides};
use crate::picture::Slot;

/// What became of the characters in the last frame. Each that has an [`Animator`](super::Animator) is counted once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PoseCounts {
    /// Seen, and given a new pose.
    pub drawn: u32,
    /// Not seen, and so not posed.
    pub skipped: u32,
    /// Seen, and in the pose that it already had.
    pub held: u32,
}

/// The resource that holds every character: a loaded model with a skin or clips, or with an
/// [`Animator`](super::Animator), [`Pieces`](super::Pieces) or [`Morphs`](super::Morphs) beside it.
#[derive(Default)]
pub struct Characters {
    /// Sorted by rig, so that neighbours can share SIMD lanes.
    pub(super) all: Vec<Character>,
    by_slot: Vec<Option<u32>>,
    pub(super) moment: Moment,
    /// Those that the clock visits although they are not touched.
    pub(super) clocked: Vec<Slot>,
    /// Those that have a piece set in world space.
    pub(super) world_bound: Vec<Slot>,
    /// Those whose bounds are out of date.
    pub(super) unbounded: Vec<Slot>,
    /// The places in `all` of those that sampling hands to skinning.
    pub(super) due: Vec<u32>,
    /// Rows that characters have left behind.
    pub(super) retired: Vec<Range<u32>>,
    /// Rises when a character comes, goes, or has its script or overrides changed.
    pub(super) revision: u64,
    pub(super) counts: PoseCounts,
}

/// One model that can be posed. What the loops on one thread read is in its first cache line.
#[repr(C, align(64))]
pub(super) struct Character {
    pub slot: Slot,
    pub work: Work,
    /// Whether skinning has changed its rows in this frame.
    pub is_posed: bool,
    /// Whether it has an animator, and so is in the counts. A boned mesh that is moved by hand is not.
    pub is_counted: bool,
    /// Whether its script or overrides changed since it was sampled.
    pub is_stale: bool,
    /// Whether it is in [`Characters::clocked`], and in [`Characters::world_bound`].
    pub is_clocked: bool,
    pub is_world_bound: bool,
    /// Whether its joints' rows were written one at a time, for overrides.
    pub has_walked_rows: bool,
    /// The game time of the pose that it was last sampled in.
    pub sampled_at: f64,
    /// The first of its rows in the table. Until it is seen away from rest, it shares its model's.
    pub first_row: Option<u32>,
    pub rig: Arc<Rig>,
    pub script: Script,
    pub weights: MorphWeights,
    pub overrides: Option<Box<Overrides>>,
    /// The game time just after its next event.
    pub next_cue: f64,
    /// [`Characters::revision`] when it last changed.
    pub revision: u64,
}

/// What skinning has to do for a character in this frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Work {
    None,
    /// Write the rows that clips move.
    Pose,
    /// Write every row.
    StartOver,
}

impl Character {
    #[inline]
    pub fn overrides(&self) -> &Overrides {
        self.overrides.as_deref().unwrap_or(&overrides::NONE)
    }

    /// Whether it is in its model's rest pose until it is next touched.
    pub fn is_at_rest(&self) -> bool {
        self.script.voices.is_empty() && self.overrides().is_empty()
    }

    #[inline]
    pub fn rows(&self) -> Option<Range<u32>> {
        self.first_row.map(|first| first..first + self.rig.table_rows() as u32)
    }

    /// Its rows, if they hold the pose of `beat`. Those of an unseen character may not.
    pub fn current_rows(&self, beat: f64) -> Option<Range<u32>> {
        let is_behind =
            self.is_stale || self.script.moves_between(self.sampled_at, self.script.pose_time(beat));
        self.rows().filter(|_| !is_behind && self.work == Work::None)
    }

    /// One joint in model space, in the pose of `beat`.
    pub fn joint(&self, joint: usize, beat: f64, space: &mut KeySpace) -> Affine3A {
        self.rig.joint(
            &space.key(&self.rig, &self.script, self.script.pose_time(beat)),
            self.overrides(),
            joint,
        )
    }
}

impl Characters {
    /// How many there are.
    pub fn len(&self) -> usize {
        self.all.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// What became of them in the last frame.
    pub fn counts(&self) -> PoseCounts {
        self.counts
    }

    #[inline]
    pub(super) fn index(&self, slot: Slot) -> Option<usize> {
        self.by_slot.get(slot.index())?.map(|index| index as usize)
    }

    #[inline]
    pub(super) fn get(&self, slot: Slot) -> Option<&Character> {
        Some(&self.all[self.index(slot)?])
    }

    /// Adds a character at rest, and returns its place. Takes one swap for each newer rig.
    pub(super) fn add(&mut self, slot: Slot, rig: &Arc<Rig>) -> usize {
        self.revision += 1;
        self.all.push(Character {
            slot,
            work: Work::None,
            is_counted: false,
            is_stale: false,
            is_clocked: false,
            is_world_bound: false,
            sampled_at: 0.0,
            first_row: None,
            has_walked_rows: false,
            is_posed: false,
            rig: rig.clone(),
            weights: MorphWeights::new(rig),
            overrides: None,
            script: Script::EMPTY,
            next_cue: NEVER,
            revision: self.revision,
        });
        self.by_slot.resize(self.by_slot.len().max(slot.index() + 1), None);
        let mut index = self.all.len() - 1;
        self.by_slot[slot.index()] = Some(index as u32);
        while let Some(newer) =
            self.all[..index].last().map(|last| last.rig.serial).filter(|&last| last > rig.serial)
        {
            let first = self.all[..index].partition_point(|other| other.rig.serial < newer);
            self.swap(first, index);
            index = first;
        }
        index
    }

    pub(super) fn remove(&mut self, slot: Slot) {
        let Some(mut index) = self.index(slot) else { return };
        while let Some(serial) = self.all.get(index + 1).map(|next| next.rig.serial) {
            let last = index + self.all[index + 1..].partition_point(|other| other.rig.serial == serial);
            self.swap(index, last);
            index = last;
        }
        self.retired.extend(self.all.pop().and_then(|character| character.rows()));
        self.by_slot[slot.index()] = None;
        self.revision += 1;
    }

    /// Tells those that have a piece in world space where they are, and forgets those that have none.
    pub(super) fn place_in_world(&mut self, world: impl Fn(Slot) -> Affine3A) {
        self.world_bound.retain(|&slot| {
            let Some(index) = self.by_slot[slot.index()] else { return false };
            let character = &mut self.all[index as usize];
            character.is_world_bound = character.overrides().uses_world;
            if character.overrides.as_mut().is_some_and(|overrides| overrides.place(world(slot))) {
                self.revision += 1;
                (character.is_stale, character.revision) = (true, self.revision);
                self.unbounded.push(slot);
            }
            character.is_world_bound
        });
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.all.swap(a, b);
        self.by_slot.swap(self.all[a].slot.index(), self.all[b].slot.index());
    }
}

/// Asks for a character some way past `index`, in a loop that reads too little of each for the processor to guess.
#[inline]
pub(super) fn prefetch_after(all: &[Character], index: usize) {
    branches::prefetch_read_data::<_, 0>(all.as_ptr().wrapping_add(index + 16));
}

/// The shortest stretch of `all` that holds everything in `due`, which is sorted.
pub(super) fn span<'a>(all: &'a mut [Character], due: &[u32]) -> &'a mut [Character] {
    match (due.first(), due.last()) {
        (Some(&first), Some(&last)) => &mut all[first as usize..=last as usize],
        _ => &mut [],
    }
}
