//! Small sets of views, entity ids and slots.

use std::ops::{BitAnd, BitOr, BitOrAssign, BitXor};

use super::Slot;
use crate::frame::Lighting;

/// The camera's number among the views. The cascades follow it, and then the spot lights.
pub(super) const CAMERA: usize = 0;
pub(super) const FIRST_CASCADE: usize = 1;
pub(super) const MAX_CASCADES: usize = 4;
pub(super) const FIRST_SPOT: usize = FIRST_CASCADE + MAX_CASCADES;
pub(super) const VIEWS: usize = FIRST_SPOT + Lighting::MAX_SPOT_SHADOWS;

/// Some of the views, a bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct ViewSet(u16);

impl ViewSet {
    pub const NONE: Self = Self(0);
    pub const CAMERA: Self = Self::of(CAMERA);
    pub const ALL: Self = Self((1 << VIEWS) - 1);

    pub const fn of(view: usize) -> Self {
        Self(1 << view)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn has(self, view: usize) -> bool {
        self.0 >> view & 1 == 1
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        bits(self.0.into()).map(|bit| bit as usize)
    }
}

impl BitOr for ViewSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for ViewSet {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for ViewSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitXor for ViewSet {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

/// Entity ids, a bit each.
#[derive(Debug, Default)]
pub(super) struct IdSet(Vec<u64>);

impl IdSet {
    /// Adds an id that is absent, or removes one that is present.
    pub fn toggle(&mut self, id: u32) {
        let word = id as usize / 64;
        if self.0.len() <= word {
            self.0.resize(word + 1, 0);
        }
        self.0[word] ^= 1 << (id % 64);
    }

    /// In rising order.
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.0.iter().zip(0..).flat_map(|(word, index)| bits(*word).map(move |bit| index * 64 + bit))
    }
}

fn bits(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = word.lowest_one()?;
        word &= word - 1;
        Some(bit)
    })
}

/// Slots that wait for a system, once each, in the order they came.
#[derive(Debug, Default)]
pub(super) struct Queue {
    slots: Vec<Slot>,
    waiting: Vec<bool>,
}

impl Queue {
    /// Says whether the slot is new to the queue.
    #[inline]
    pub fn push(&mut self, slot: Slot) -> bool {
        if self.waiting.len() <= slot.index() {
            self.waiting.resize(slot.index() + 1, false);
        }
        let new = !std::mem::replace(&mut self.waiting[slot.index()], true);
        if new {
            self.slots.push(slot);
        }
        new
    }

    #[inline]
    pub fn has(&self, slot: Slot) -> bool {
        self.waiting.get(slot.index()) == Some(&true)
    }

    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    pub fn clear(&mut self) {
        for slot in self.slots.drain(..) {
            self.waiting[slot.index()] = false;
        }
    }
}
