//! Exhaustive search: counting solutions, and finding one.

use std::ops::ControlFlow;

use super::board::bits;
use super::{Board, Cells, Kind, MAX_SIZE};

/// Dead ends in a row after which a search gives up.
const PATIENCE: u32 = 1_000_000;

/// A search met too many dead ends in a row to go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("This board is too tangled to check: the search gave up after {PATIENCE} dead ends in a row.")]
pub struct TooTangled;

impl Board {
    /// How many solutions there are, counting no further than `limit`.
    pub fn count_solutions(&self, limit: u64) -> Result<u64, TooTangled> {
        let mut count = 0;
        self.search(Cells::default(), Cells::default(), PATIENCE, |_| {
            count += 1;
            count < limit
        })?;
        Ok(count.min(limit))
    }

    /// A solution that has all of `crowns` and none of `crosses`, if there is one.
    pub fn solution(&self, crowns: Cells, crosses: Cells) -> Result<Option<Cells>, TooTangled> {
        self.solution_within(crowns, crosses, PATIENCE)
    }

    /// Like [`Self::solution`], but gives up after `patience` dead ends.
    pub fn solution_within(
        &self,
        crowns: Cells,
        crosses: Cells,
        patience: u32,
    ) -> Result<Option<Cells>, TooTangled> {
        let mut found = None;
        self.search(crowns, crosses, patience, |solution| {
            found = Some(solution);
            false
        })?;
        Ok(found)
    }

    /// Gives solutions to `wants_more` until it says no.
    fn search(
        &self,
        crowns: Cells,
        crosses: Cells,
        patience: u32,
        wants_more: impl FnMut(Cells) -> bool,
    ) -> Result<(), TooTangled> {
        let closed = self.ruled_out_by_all(crowns) | crosses;
        if !(closed & crowns).is_empty() {
            return Ok(());
        }
        let mut search = Search { board: self, wants_more, patience, dead_ends: 0 };
        search.place(crowns, self.cells() - closed - crowns).break_value().unwrap_or(Ok(()))
    }
}

struct Search<'a, F> {
    board: &'a Board,
    wants_more: F,
    patience: u32,
    dead_ends: u32,
}

impl<F: FnMut(Cells) -> bool> Search<'_, F> {
    fn place(&mut self, crowns: Cells, open: Cells) -> ControlFlow<Result<(), TooTangled>> {
        let missing = self.board.size() - crowns.len();
        if missing == 0 {
            self.dead_ends = 0;
            return if (self.wants_more)(crowns) {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(Ok(()))
            };
        }
        let Some(choices) = self.fewest_choices(open, missing) else {
            self.dead_ends += 1;
            return if self.dead_ends < self.patience {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(Err(TooTangled))
            };
        };
        choices
            .iter()
            .try_for_each(|cell| self.place(crowns | cell, open - self.board.ruled_out_by(cell) - cell))
    }

    /// The open cells of the unit that has the fewest, or `None` if the missing crowns cannot all fit.
    fn fewest_choices(&self, open: Cells, missing: usize) -> Option<Cells> {
        let mut counts = [[0_u16; MAX_SIZE]; 3];
        // Realms to rows, rows to columns, and columns to realms.
        let mut spans = [[0_u32; MAX_SIZE]; 3];
        for cell in open.iter() {
            let at = Kind::ALL.map(|kind| self.board.unit_at(kind, cell).index);
            for kind in 0..3 {
                counts[kind][at[kind]] += 1;
                spans[kind][at[kind]] |= 1 << at[(kind + 1) % 3];
            }
        }
        // Without this, ten realms squeezed into nine rows would be refuted one order at a time.
        if !spans.iter().all(|spans| largest_matching(spans) == missing) {
            return None;
        }
        let count = |unit: &super::Unit| counts[unit.kind as usize][unit.index];
        let unit = self.board.units().filter(|unit| count(unit) > 0).min_by_key(count)?;
        Some(self.board.cells_of(unit) & open)
    }
}

/// How many units can each be given a different one of the units that they span.
fn largest_matching(spans: &[u32; MAX_SIZE]) -> usize {
    fn augment(spans: &[u32], unit: usize, owners: &mut [usize], taken: &mut u32, tried: &mut u32) -> bool {
        let free = bits(spans[unit] & !*taken).next();
        let won = free.or_else(|| {
            let rivals = spans[unit] & !*tried;
            *tried |= rivals;
            bits(rivals).find(|&place| augment(spans, owners[place], owners, taken, tried))
        });
        won.inspect(|&place| (owners[place], *taken) = (unit, *taken | 1 << place)).is_some()
    }
    let (mut owners, mut taken) = ([0; MAX_SIZE], 0);
    (0..MAX_SIZE)
        .filter(|&unit| spans[unit] != 0 && augment(spans, unit, &mut owners, &mut taken, &mut 0))
        .count()
}
