//! The characters that are skinned side by side.

use std::cell::Cell;
use std::ops::Range;

use super::LANES;
use crate::animation::Piece;
use crate::animation::animator::Script;
use crate::animation::key::{Key, KeySpace, MAX_CLIPS};
use crate::animation::rig::{ClipGroup, Rig};
use crate::frame::RowsMut;

pub type RowCells = [Cell<[f32; 4]>; 3];

/// Up to eight characters of one rig.
#[derive(Default)]
pub struct Batch<'a> {
    pub(super) rig: Option<&'a Rig>,
    /// What changed rows are stamped with.
    pub(super) version: u64,
    pub(super) len: usize,
    pub(super) members: [Option<Member<'a>>; LANES],
    pub(super) keys: KeySpace,
    /// How much of `keys` the members take.
    picks: usize,
}

pub(super) struct Member<'a> {
    script: &'a Script,
    pub picks: Range<usize>,
    /// The tracks of its one pick, if they make the whole pose.
    pub solo: Option<&'a [ClipGroup]>,
    /// Overrides of nothing but rotations within the parent.
    pub turns: &'a [(usize, Piece)],
    pub rows: &'a [RowCells],
    pub stamps: &'a [Cell<u64>],
    /// Set if a row changes.
    pub is_posed: &'a Cell<bool>,
}

impl<'a> Batch<'a> {
    /// Empties it, for characters of `rig`.
    #[inline]
    pub fn restart(&mut self, rig: &'a Rig) {
        (self.rig, self.len, self.picks) = (Some(rig), 0, 0);
    }

    #[inline]
    pub fn has_room_for(&self, rig: &Rig, script: &Script) -> bool {
        self.len < LANES
            && self.rig.is_some_and(|own| std::ptr::eq(own, rig))
            && self.picks + script.voices.len() <= MAX_CLIPS
    }

    /// Adds the pose that `script` has at a game time. Skinning sets `is_posed` if that changes any of `rows`.
    #[inline]
    pub fn push(
        &mut self,
        (script, time): (&'a Script, f64),
        turns: &'a [(usize, Piece)],
        RowsMut { rows, stamps, version }: RowsMut<'a>,
        is_posed: &'a mut bool,
    ) {
        let rig = self.rig.expect("a batch is given its rig first");
        let picks = self.keys.add(self.picks, rig, script, time);
        let key = self.keys.get(script, picks.clone());
        let solo = key.solo().and_then(|pick| rig.clips[pick.clip].baked(rig.skeleton.hot_groups));
        (self.picks, self.version) = (picks.end, version);
        self.members[self.len] = Some(Member {
            script,
            picks,
            solo,
            turns,
            rows: Cell::from_mut(bytemuck::cast_slice_mut(rows)).as_slice_of_cells().as_chunks().0,
            stamps: Cell::from_mut(stamps).as_slice_of_cells(),
            is_posed: Cell::from_mut(is_posed),
        });
        self.len += 1;
    }

    pub(super) fn key(&self, member: &Member<'a>) -> Key<'_> {
        self.keys.get(member.script, member.picks.clone())
    }
}
