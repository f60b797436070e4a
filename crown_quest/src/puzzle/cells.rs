//! Cells, and sets of them as bits.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub, SubAssign};

use serde::{Deserialize, Serialize};

use super::MAX_SIZE;

/// One square of a board, counted from the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Cell {
    /// From the top.
    pub row: u8,
    /// From the left.
    pub column: u8,
}

impl Cell {
    /// The cell at a row and column, both below [`MAX_SIZE`].
    pub fn new(row: usize, column: usize) -> Self {
        debug_assert!(row < MAX_SIZE && column < MAX_SIZE);
        Self { row: row as u8, column: column as u8 }
    }

    pub(super) fn bit(self) -> usize {
        usize::from(self.row) * MAX_SIZE + usize::from(self.column)
    }
}

/// A set of cells. It iterates in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cells([u64; (MAX_SIZE * MAX_SIZE).div_ceil(64)]);

impl Cells {
    /// Whether `cell` is in the set.
    pub fn contains(&self, cell: Cell) -> bool {
        self.0[cell.bit() / 64] >> (cell.bit() % 64) & 1 == 1
    }

    /// Whether the set has no cell.
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    /// How many cells it has.
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Its cells, in reading order.
    pub fn iter(self) -> impl Iterator<Item = Cell> {
        let (mut words, mut index) = (self.0, 0);
        std::iter::from_fn(move || {
            while *words.get(index)? == 0 {
                index += 1;
            }
            let bit = index * 64 + words[index].trailing_zeros() as usize;
            words[index] &= words[index] - 1;
            Some(Cell::new(bit / MAX_SIZE, bit % MAX_SIZE))
        })
    }

    fn combine(mut self, other: Self, with: impl Fn(u64, u64) -> u64) -> Self {
        for (word, other) in self.0.iter_mut().zip(other.0) {
            *word = with(*word, other);
        }
        self
    }
}

impl From<Cell> for Cells {
    fn from(cell: Cell) -> Self {
        let mut cells = Self::default();
        cells.0[cell.bit() / 64] = 1 << (cell.bit() % 64);
        cells
    }
}

impl<T: Into<Cells>> FromIterator<T> for Cells {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        items.into_iter().fold(Self::default(), |all, item| all | item)
    }
}

impl BitAnd for Cells {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.combine(other, |a, b| a & b)
    }
}

impl<T: Into<Cells>> BitOr<T> for Cells {
    type Output = Self;

    fn bitor(self, other: T) -> Self {
        self.combine(other.into(), |a, b| a | b)
    }
}

impl<T: Into<Cells>> Sub<T> for Cells {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        self.combine(other.into(), |a, b| a & !b)
    }
}

impl<T: Into<Cells>> BitOrAssign<T> for Cells {
    fn bitor_assign(&mut self, other: T) {
        *self = *self | other;
    }
}

impl<T: Into<Cells>> SubAssign<T> for Cells {
    fn sub_assign(&mut self, other: T) {
        *self = *self - other;
    }
}
