//! The board and its rules.

use super::{Cell, Cells};

/// The longest side of a board.
pub const MAX_SIZE: usize = 18;

/// The three ways in which a board is cut up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Kind {
    Realm,
    Row,
    Column,
}

impl Kind {
    /// Realms come first, as players look at them first.
    pub const ALL: [Self; 3] = [Self::Realm, Self::Row, Self::Column];
}

/// One row, column or realm. Each holds exactly one crown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit {
    /// Which of the three it is.
    pub kind: Kind,
    /// Counted from zero.
    pub index: usize,
}

/// A square cut into as many realms as it has rows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    size: usize,
    realms: Vec<u8>,
    units: [Vec<Cells>; 3],
    /// For each cell, the square of nine around it.
    near: Vec<Cells>,
}

impl Board {
    /// A board from each cell's realm, row by row. Every realm is below `size`.
    pub(super) fn new(size: usize, realms: &[u8]) -> Self {
        let mut board = Self {
            size,
            realms: vec![0; MAX_SIZE * MAX_SIZE],
            units: Kind::ALL.map(|_| vec![Cells::default(); size]),
            near: vec![Cells::default(); MAX_SIZE * MAX_SIZE],
        };
        let around = |at: usize| at.saturating_sub(1)..size.min(at + 2);
        for (index, &realm) in realms.iter().enumerate() {
            let (row, column) = (index / size, index % size);
            let cell = Cell::new(row, column);
            board.units[Kind::Row as usize][row] |= cell;
            board.units[Kind::Column as usize][column] |= cell;
            board.near[cell.bit()] = around(row)
                .flat_map(|row| around(column).map(move |column| Cell::new(row, column)))
                .collect();
            board.set_realm(cell, realm.into());
        }
        board
    }

    pub(super) fn set_realm(&mut self, cell: Cell, realm: usize) {
        let before = self.realm(cell);
        self.units[Kind::Realm as usize][before] -= cell;
        self.units[Kind::Realm as usize][realm] |= cell;
        self.realms[cell.bit()] = realm as u8;
    }

    /// The number of rows, of columns and of realms.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Every cell.
    pub fn cells(&self) -> Cells {
        self.units[Kind::Row as usize].iter().copied().collect()
    }

    /// The realm that `cell` belongs to.
    pub fn realm(&self, cell: Cell) -> usize {
        self.realms[cell.bit()].into()
    }

    /// Every realm, row and column.
    pub fn units(&self) -> impl Iterator<Item = Unit> {
        Kind::ALL.into_iter().flat_map(|kind| (0..self.size).map(move |index| Unit { kind, index }))
    }

    /// The unit of one kind that holds `cell`.
    pub fn unit_at(&self, kind: Kind, cell: Cell) -> Unit {
        let index = match kind {
            Kind::Realm => self.realm(cell),
            Kind::Row => cell.row.into(),
            Kind::Column => cell.column.into(),
        };
        Unit { kind, index }
    }

    /// The cells of a unit.
    pub fn cells_of(&self, unit: Unit) -> Cells {
        self.units[unit.kind as usize][unit.index]
    }

    /// The cells that share an edge with `cell`.
    pub fn beside(&self, cell: Cell) -> Cells {
        let lines =
            self.cells_of(self.unit_at(Kind::Row, cell)) | self.cells_of(self.unit_at(Kind::Column, cell));
        (self.near[cell.bit()] & lines) - cell
    }

    /// The other cells that a crown on `cell` rules out.
    pub fn ruled_out_by(&self, cell: Cell) -> Cells {
        let units: Cells =
            Kind::ALL.into_iter().map(|kind| self.cells_of(self.unit_at(kind, cell))).collect();
        (units | self.near[cell.bit()]) - cell
    }

    /// Every cell that one of `crowns` rules out.
    pub fn ruled_out_by_all(&self, crowns: Cells) -> Cells {
        crowns.iter().map(|crown| self.ruled_out_by(crown)).collect()
    }

    /// Whether `crowns` wins. On a board with several solutions, any does.
    pub fn is_solved_by(&self, crowns: Cells) -> bool {
        (crowns & self.cells()).len() == self.size && (self.ruled_out_by_all(crowns) & crowns).is_empty()
    }

    /// Whether every realm is in one piece.
    pub fn has_connected_realms(&self) -> bool {
        self.units[Kind::Realm as usize].iter().all(|&realm| {
            let mut edge: Cells = realm.iter().take(1).collect();
            let mut left = realm - edge;
            while !edge.is_empty() {
                edge = edge.iter().map(|cell| self.beside(cell)).collect::<Cells>() & left;
                left -= edge;
            }
            left.is_empty()
        })
    }

    /// For each unit of kind `from`, the units of kind `to` that its `open` cells lie in, as bits.
    pub(super) fn spans(&self, open: Cells, from: Kind, to: Kind) -> [u32; MAX_SIZE] {
        let mut spans = [0; MAX_SIZE];
        for cell in open.iter() {
            spans[self.unit_at(from, cell).index] |= 1 << self.unit_at(to, cell).index;
        }
        spans
    }
}

/// The places of the set bits, lowest first.
pub(super) fn bits(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = mask.lowest_one()? as usize;
        mask &= mask - 1;
        Some(lowest)
    })
}
