//! The one transform table, which every vertex shader indexes.

use std::collections::{BTreeMap, BTreeSet};
use std::marker::PhantomData;
use std::ops::Range;

use branches::prefetch_read_data;
use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4};

/// Twelve 32-bit words: an affine transform, a [`Look`], morph weights, or bits of a part mask.
///
/// Rows compare by their bits.
#[repr(C, align(16))]
#[derive(Clone, Copy, Debug, Default, Eq, Pod, Zeroable)]
pub struct Row(pub [u32; 12]);

impl PartialEq for Row {
    /// Stays in registers, where the derived comparison would call `memcmp`.
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |differs, (a, b)| differs | (a ^ b)) == 0
    }
}

impl From<Affine3A> for Row {
    /// The top three rows of the matrix, one after another.
    #[inline]
    fn from(affine: Affine3A) -> Self {
        let rows = Mat4::from(affine).transpose();
        bytemuck::cast([rows.x_axis, rows.y_axis, rows.z_axis])
    }
}

impl From<Row> for Affine3A {
    #[inline]
    fn from(row: Row) -> Self {
        let [x, y, z] = bytemuck::cast::<Row, [glam::Vec4; 3]>(row);
        Self::from_mat4(Mat4::from_cols(x, y, z, glam::Vec4::W).transpose())
    }
}

impl From<Look> for Row {
    fn from(look: Look) -> Self {
        bytemuck::cast(look)
    }
}

/// The row after an instance's world row.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Look {
    /// Multiplies the base colour.
    pub tint: [f32; 4],
    /// Whatever the game's shader makes of them.
    pub values: [f32; 4],
    /// A set of the constants below.
    pub flags: u32,
    /// The first of its model-space rows.
    pub pose: u32,
    /// The first row of its morph weights, twelve to a row.
    pub morphs: u32,
    /// The first row of its part mask, 384 bits to a row, set for hidden. Read only with [`Self::HIDES_PARTS`].
    pub mask: u32,
}

impl Look {
    /// Shadows fall on the instance.
    pub const RECEIVES_SHADOWS: u32 = 1;
    /// The instance has a part mask.
    pub const HIDES_PARTS: u32 = 2;
}

/// How many rows share one summary stamp, which lets [`Table::changed_since`] pass over quiet stretches.
const PAGE: usize = 256;

/// Rows, and when each last changed. It has its own count of versions, as a row may change out of sight.
#[derive(Clone, Debug, Default)]
pub struct Table {
    rows: Vec<Row>,
    /// The version at which each row last changed.
    stamps: Vec<u64>,
    /// The latest stamp in each page.
    pages: Vec<u64>,
    version: u64,
    /// Free stretches, as first row to length. No two touch.
    gaps: BTreeMap<u32, u32>,
    /// The same stretches, as length and first row.
    gaps_by_size: BTreeSet<(u32, u32)>,
}

impl Table {
    /// Every row, used or free.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// Rises when a row changes.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Reserves `count` neighbouring rows of zeros, and returns the first. The smallest free stretch that
    /// fits is used before the table grows.
    pub fn allocate(&mut self, count: u32) -> u32 {
        if count == 0 {
            return 0;
        }
        let end = self.rows.len() as u32;
        let fitting = self.gaps_by_size.range((count, 0)..).next().map(|&(length, first)| (first, length));
        let last = || self.gaps.last_key_value().map(|(&first, &length)| (first, length));
        let gap = fitting.or_else(|| last().filter(|(first, length)| first + length == end));
        if let Some((first, length)) = gap {
            self.close_gap(first, length);
            if length > count {
                self.open_gap(first + count, length - count);
            }
        }
        let first = gap.map_or(end, |(first, _)| first);
        let range = first as usize..first as usize + count as usize;
        if range.end > self.rows.capacity() {
            // Rows are most of what a crowd takes, so they grow by a quarter and not by doubling.
            let more = (range.end + range.end / 4).max(PAGE) - self.rows.len();
            self.rows.reserve_exact(more);
            self.stamps.reserve_exact(more);
        }
        if range.end > self.rows.len() {
            self.rows.resize(range.end, Row::default());
            self.stamps.resize(range.end, 0);
            self.pages.resize(range.end.div_ceil(PAGE), 0);
        }
        self.version += 1;
        self.rows[range.clone()].fill(Row::default());
        self.stamps[range.clone()].fill(self.version);
        self.pages[range.start / PAGE..range.end.div_ceil(PAGE)].fill(self.version);
        first
    }

    /// Gives back what [`allocate`](Self::allocate) reserved. No row changes, and the table never shrinks.
    ///
    /// # Panics
    /// If any of the rows is free already, or past the end.
    pub fn free(&mut self, mut first: u32, count: u32) {
        if count == 0 {
            return;
        }
        let mut end = first + count;
        let before = self.gaps.range(..end).next_back().map(|(&first, &length)| (first, length));
        assert!(
            end as usize <= self.rows.len() && before.is_none_or(|(start, length)| start + length <= first),
            "rows {first}..{end} of the transform table are not in use"
        );
        if let Some((start, length)) = before.filter(|(start, length)| start + length == first) {
            self.close_gap(start, length);
            first = start;
        }
        if let Some(&length) = self.gaps.get(&end) {
            self.close_gap(end, length);
            end += length;
        }
        self.open_gap(first, end - first);
    }

    /// Stores a row if it differs, and says whether it did.
    #[inline]
    pub fn set(&mut self, index: u32, row: Row) -> bool {
        let index = index as usize;
        let differs = self.rows[index] != row;
        if differs {
            self.version += 1;
            self.rows[index] = row;
            self.stamps[index] = self.version;
            self.pages[index / PAGE] = self.version;
        }
        differs
    }

    /// The stretches of rows that changed after `version`, in order. Quiet rows cost one comparison in 256.
    pub fn changed_since(&self, version: u64) -> impl Iterator<Item = Range<u32>> {
        let mut at = if version < self.version { 0 } else { self.stamps.len() };
        std::iter::from_fn(move || {
            while *self.stamps.get(at)? <= version {
                at += 1;
                if self.pages[(at - 1) / PAGE] <= version {
                    at = (at.div_ceil(PAGE)..self.pages.len()).find(|&page| self.pages[page] > version)?
                        * PAGE;
                }
            }
            let first = at;
            at += self.stamps[at..].iter().take_while(|&&stamp| stamp > version).count();
            Some(first as u32..at as u32)
        })
    }

    /// Lets several threads write at once. What they change counts once it is [published](Self::publish).
    pub(crate) fn share(&mut self) -> SharedRows<'_> {
        let (rows, stamps) = (self.rows.as_mut_ptr(), self.stamps.as_mut_ptr());
        SharedRows { rows, stamps, len: self.rows.len(), version: self.version + 1, table: PhantomData }
    }

    /// Says that some of `rows` were changed through the [`SharedRows`] of that `version`.
    #[inline]
    pub(crate) fn publish(&mut self, rows: Range<u32>, version: u64) {
        self.version = self.version.max(version);
        for page in &mut self.pages[rows.start as usize / PAGE..(rows.end as usize).div_ceil(PAGE)] {
            *page = self.version;
        }
    }

    fn open_gap(&mut self, first: u32, length: u32) {
        self.gaps.insert(first, length);
        self.gaps_by_size.insert((length, first));
    }

    fn close_gap(&mut self, first: u32, length: u32) {
        self.gaps.remove(&first);
        self.gaps_by_size.remove(&(length, first));
    }
}

/// A table's rows, lent to threads that each write their own.
pub(crate) struct SharedRows<'a> {
    rows: *mut Row,
    stamps: *mut u64,
    len: usize,
    /// What changed rows are stamped with.
    pub version: u64,
    table: PhantomData<&'a mut Table>,
}

// SAFETY: the pointers are only reached through `claim`, whose callers keep their stretches apart.
unsafe impl Sync for SharedRows<'_> {}

impl SharedRows<'_> {
    /// Asks for the eight rows from `first` on to be brought into the cache, and does not wait. They need not exist.
    #[inline(always)]
    pub fn prefetch(&self, first: usize) {
        const LINE: usize = 64;
        for line in 0..8 * size_of::<Row>() / LINE {
            prefetch_read_data::<_, 1>(self.rows.wrapping_add(first).wrapping_byte_add(line * LINE));
        }
        prefetch_read_data::<_, 1>(self.stamps.wrapping_add(first));
    }

    /// # Safety
    /// No other claim that is still alive may overlap `rows`.
    #[inline]
    pub unsafe fn claim(&self, rows: Range<u32>) -> RowsMut<'_> {
        let (first, count) = (rows.start as usize, rows.len());
        assert!(first + count <= self.len);
        // SAFETY: both vectors are `len` long and borrowed for as long as `self`, and the caller rules out aliases.
        let (rows, stamps) = unsafe {
            let rows = std::slice::from_raw_parts_mut(self.rows.add(first), count);
            (rows, std::slice::from_raw_parts_mut(self.stamps.add(first), count))
        };
        RowsMut { rows, stamps, version: self.version }
    }
}

/// A stretch of rows, and their stamps.
pub(crate) struct RowsMut<'a> {
    pub rows: &'a mut [Row],
    pub stamps: &'a mut [u64],
    pub version: u64,
}

impl RowsMut<'_> {
    /// Stores a row if it differs, and says whether it did.
    #[inline]
    pub fn set(&mut self, index: usize, row: Row) -> bool {
        let differs = self.rows[index] != row;
        if differs {
            (self.rows[index], self.stamps[index]) = (row, self.version);
        }
        differs
    }
}
