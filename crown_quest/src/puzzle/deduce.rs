//! Solving as a person does: one certain step at a time, the easiest first.

use std::fmt;

use super::board::bits;
use super::{Board, Cell, Cells, Kind, Unit};

/// How hard a deduction is. A board's grade is that of the hardest one that it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    /// A unit has one cell left.
    Page,
    /// One unit lies within another.
    Squire,
    /// A crown on some cell would leave a unit with none.
    Knight,
    /// Two units lie within two others.
    Baron,
    /// Three or more units lie within as many others.
    Monarch,
}

impl Grade {
    /// From easiest to hardest.
    pub const ALL: [Self; 5] = [Self::Page, Self::Squire, Self::Knight, Self::Baron, Self::Monarch];
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// One certain step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deduction {
    /// Why it is certain.
    pub reason: Reason,
    /// The cell that must hold a crown.
    pub crown: Option<Cell>,
    /// The open cells that cannot.
    pub crosses: Cells,
}

/// Why a step is certain.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The unit has one open cell.
    LastCell(Unit),
    /// A crown on any of the crosses would rule out all of this unit's open cells.
    Smothers(Unit),
    /// The open cells of `inner` lie in as many units, `outer`, whose other cells are therefore empty.
    Confined {
        /// Units of one kind.
        inner: Vec<Unit>,
        /// As many of another kind.
        outer: Vec<Unit>,
    },
}

impl Reason {
    /// How hard it is to see.
    pub fn grade(&self) -> Grade {
        match self {
            Self::LastCell(_) => Grade::Page,
            Self::Smothers(_) => Grade::Knight,
            Self::Confined { inner, .. } => match inner.len() {
                1 => Grade::Squire,
                2 => Grade::Baron,
                _ => Grade::Monarch,
            },
        }
    }
}

impl Board {
    /// The hardest deduction that the board needs, or `None` if deduction alone cannot finish it.
    pub fn grade(&self) -> Option<Grade> {
        self.grade_from(self.cells(), Grade::Monarch).ok()
    }

    /// As [`Self::grade`], with crowns allowed only on `open` cells and no step harder than `hardest`.
    /// The error is the cells left undecided.
    pub(super) fn grade_from(&self, mut open: Cells, hardest: Grade) -> Result<Grade, Cells> {
        let (mut crowns, mut grade) = (0, Grade::Page);
        while crowns < self.size() {
            let step = self.deduce(open, hardest).ok_or(open)?;
            grade = grade.max(step.reason.grade());
            open -= step.crosses;
            if let Some(crown) = step.crown {
                open -= self.ruled_out_by(crown) | crown;
                crowns += 1;
            }
        }
        Ok(grade)
    }

    /// The easiest step, given the cells that may still take a crown.
    pub fn deduce(&self, open: Cells, hardest: Grade) -> Option<Deduction> {
        // If k units are confined, so are the others the other way round: half the board is far enough to look.
        let largest_group = self.size() / 2;
        Grade::ALL.into_iter().take_while(|&grade| grade <= hardest).find_map(|grade| match grade {
            Grade::Page => self.last_cell(open),
            Grade::Squire => self.confined(open, 1),
            Grade::Knight => self.smothered(open),
            Grade::Baron => self.confined(open, 2),
            Grade::Monarch => (3..=largest_group).find_map(|count| self.confined(open, count)),
        })
    }

    fn last_cell(&self, open: Cells) -> Option<Deduction> {
        let unit = self.units().find(|&unit| (self.cells_of(unit) & open).len() == 1)?;
        let crown = (self.cells_of(unit) & open).iter().next();
        Some(Deduction { reason: Reason::LastCell(unit), crown, crosses: Cells::default() })
    }

    fn smothered(&self, open: Cells) -> Option<Deduction> {
        self.units().find_map(|unit| {
            let choices = (self.cells_of(unit) & open).iter();
            let crosses = choices.map(|cell| self.ruled_out_by(cell)).reduce(|a, b| a & b)? & open;
            (!crosses.is_empty()).then_some(Deduction {
                reason: Reason::Smothers(unit),
                crown: None,
                crosses,
            })
        })
    }

    fn confined(&self, open: Cells, count: usize) -> Option<Deduction> {
        let pairs = Kind::ALL.into_iter().flat_map(|from| Kind::ALL.map(|to| (from, to)));
        pairs.filter(|(from, to)| from != to).find_map(|(from, to)| {
            let spans = self.spans(open, from, to);
            let (inner, outer) = tight_group(&spans[..self.size()], count, 0, 0, 0)?;
            let units = |kind, mask| bits(mask).map(|index| Unit { kind, index }).collect::<Vec<_>>();
            let (inner, outer) = (units(from, inner), units(to, outer));
            let cells = |units: &[Unit]| units.iter().map(|&unit| self.cells_of(unit)).collect::<Cells>();
            let crosses = (cells(&outer) & open) - cells(&inner);
            Some(Deduction { reason: Reason::Confined { inner, outer }, crown: None, crosses })
        })
    }
}

/// Extends `inner`, from unit `next` on, to `count` units that span only `count` others which some further unit
/// also reaches. Both sets are bits.
fn tight_group(spans: &[u32], count: usize, next: usize, inner: u32, outer: u32) -> Option<(u32, u32)> {
    if outer.count_ones() as usize > count {
        return None;
    }
    if inner.count_ones() as usize == count {
        let intruded =
            spans.iter().enumerate().any(|(unit, span)| inner >> unit & 1 == 0 && span & outer != 0);
        return intruded.then_some((inner, outer));
    }
    (next..spans.len())
        .filter(|&unit| spans[unit] != 0)
        .find_map(|unit| tight_group(spans, count, unit + 1, inner | 1 << unit, outer | spans[unit]))
}
