//! One attempt at a board: its marks, hearts and clock, with undo and redo.

use serde::{Deserialize, Serialize};

use crate::puzzle::{Board, Cell, Cells, TooTangled};

/// How many wrong crowns end an attempt.
pub const HEARTS: u8 = 3;
/// Stands for the player's own board among the campaign's levels, which count from 1.
pub const OWN_BOARD: usize = 0;
/// How many dead ends the check of a crown may meet, as it runs within a frame.
const PATIENCE: u32 = 500;

/// What the player has put on the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Marks {
    /// They are part of a solution, if [`Round::is_sure`].
    pub crowns: Cells,
    /// Cells that the player has crossed out.
    pub crosses: Cells,
    /// Cells where a crown was wrong.
    pub blunders: Cells,
}

/// The part of a round that survives a reload.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    /// The board as it stands.
    pub marks: Marks,
    /// Undo does not give them back.
    pub hearts_lost: u8,
    /// Time spent.
    pub seconds: f64,
}

impl Attempt {
    /// Whether the two differ in nothing but time.
    pub fn plays_like(&self, other: &Self) -> bool {
        (self.marks, self.hearts_lost) == (other.marks, other.hearts_lost)
    }
}

/// What a move did, which decides its sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Move {
    Crossed,
    Cleared,
    Crowned,
    Blundered,
}

/// A board being played.
#[derive(Clone, Debug)]
pub struct Round {
    /// A level of the campaign, or [`OWN_BOARD`].
    pub level: usize,
    /// The board.
    pub board: Board,
    /// How far the player has come.
    pub attempt: Attempt,
    /// The last solution that was found, or no cells.
    solution: Cells,
    patience: u32,
    past: Vec<Marks>,
    future: Vec<Marks>,
}

impl Round {
    /// Takes up an attempt. One that does not fit the board, as from an edited save, starts afresh.
    pub fn new(level: usize, board: Board, attempt: Attempt) -> Self {
        let (none, Marks { crowns, crosses, blunders }) = (Cells::default(), attempt.marks);
        let solution = match level {
            OWN_BOARD => none,
            _ => board.solution(none, none).ok().flatten().unwrap_or(none),
        };
        let (past, future) = Default::default();
        let mut round = Self { level, board, attempt, solution, patience: PATIENCE, past, future };
        let is_inside = ((crowns | crosses | blunders) - round.board.cells()).is_empty();
        if !is_inside || round.allows(crowns) == Ok(false) || attempt.hearts_lost >= HEARTS {
            round.retry();
        }
        round
    }

    /// Whether a solution has all of `crowns`. A level of the campaign has only one, so it needs no search.
    fn allows(&mut self, crowns: Cells) -> Result<bool, TooTangled> {
        if self.level == OWN_BOARD && !(crowns - self.solution).is_empty() {
            let found = self.board.solution_within(crowns, Cells::default(), self.patience)?;
            self.solution = found.unwrap_or(self.solution);
        }
        Ok((crowns - self.solution).is_empty())
    }

    /// Whether the crowns are known to lead to a solution. Only a tangled board leaves that in doubt.
    pub fn is_sure(&self) -> bool {
        (self.marks().crowns - self.solution).is_empty()
    }

    /// Replaces the marks, and looks for a solution that has their crowns.
    fn set_marks(&mut self, marks: Marks) -> Marks {
        if marks.crowns != self.marks().crowns {
            _ = self.allows(marks.crowns);
        }
        std::mem::replace(&mut self.attempt.marks, marks)
    }

    /// The board as it stands.
    pub fn marks(&self) -> Marks {
        self.attempt.marks
    }

    /// How many hearts are left.
    pub fn hearts(&self) -> u8 {
        HEARTS - self.attempt.hearts_lost
    }

    /// Whether every crown is placed.
    pub fn is_won(&self) -> bool {
        self.board.is_solved_by(self.marks().crowns)
    }

    /// Whether moves can still be made.
    pub fn is_open(&self) -> bool {
        self.hearts() > 0 && !self.is_won()
    }

    /// Crosses out an empty cell, crowns a crossed one, and clears any other.
    pub fn tap(&mut self, cell: Cell) -> Move {
        if self.marks().crosses.contains(cell) { self.toggle_crown(cell) } else { self.toggle_cross(cell) }
    }

    /// Crosses out an empty cell, and clears any other.
    pub fn toggle_cross(&mut self, cell: Cell) -> Move {
        let was_marked = self.clear(cell);
        if was_marked {
            return Move::Cleared;
        }
        self.attempt.marks.crosses |= cell;
        Move::Crossed
    }

    /// Crowns a cell, at the cost of a heart if no solution has it with the other crowns. Clears a crown or a blunder.
    pub fn toggle_crown(&mut self, cell: Cell) -> Move {
        let Marks { crowns, blunders, .. } = self.marks();
        self.clear(cell);
        if (crowns | blunders).contains(cell) {
            Move::Cleared
        } else if self.allows(crowns | cell) == Ok(false) {
            self.attempt.marks.blunders |= cell;
            // The fault may lie with an earlier crown that could not be checked.
            self.attempt.hearts_lost = HEARTS.min(self.attempt.hearts_lost + u8::from(self.is_sure()));
            Move::Blundered
        } else {
            self.attempt.marks.crowns |= cell;
            Move::Crowned
        }
    }

    /// Begins a move by emptying a cell, and says whether it held anything.
    fn clear(&mut self, cell: Cell) -> bool {
        self.begin_move();
        let mut marks = self.marks();
        for cells in [&mut marks.crowns, &mut marks.crosses, &mut marks.blunders] {
            *cells -= cell;
        }
        self.set_marks(marks) != marks
    }

    /// Notes where undo returns to.
    fn begin_move(&mut self) {
        self.past.push(self.marks());
        self.future.clear();
    }

    /// Crosses out the empty ones of `cells`, or rubs out their crosses, and says whether any changed.
    ///
    /// A swipe that `continues` is undone together with its start.
    pub fn swipe(&mut self, cells: Cells, rubs_out: bool, continues: bool) -> bool {
        let Marks { crowns, crosses, blunders } = self.marks();
        let after = if rubs_out { crosses - cells } else { crosses | (cells - crowns - blunders) };
        if after != crosses && !continues {
            self.begin_move();
        }
        self.attempt.marks.crosses = after;
        after != crosses
    }

    /// Whether there is a move to take back.
    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    /// Whether there is a move to make again.
    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) {
        let undone = self.past.pop().map(|marks| self.set_marks(marks));
        self.future.extend(undone);
    }

    /// Makes again the last move that was taken back, if there is one.
    pub fn redo(&mut self) {
        let replaced = self.future.pop().map(|marks| self.set_marks(marks));
        self.past.extend(replaced);
    }

    /// Starts again, with every heart and the clock at zero.
    pub fn retry(&mut self) {
        (self.attempt, self.past, self.future) = Default::default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Its two solutions start in the second and the third column.
    fn stripes() -> Round {
        Round::new(OWN_BOARD, "AAAA-BBBB-CCCC-DDDD".parse().unwrap(), Attempt::default())
    }

    #[test]
    fn taps_go_from_cross_to_crown_to_empty() {
        let mut round = stripes();
        assert_eq!(
            [(); 3].map(|()| round.tap(Cell::new(0, 1))),
            [Move::Crossed, Move::Crowned, Move::Cleared]
        );
        assert_eq!(round.attempt, Attempt::default());
    }

    #[test]
    fn a_crown_is_wrong_only_if_no_solution_has_it_with_the_others() {
        let mut round = stripes();
        assert_eq!(round.toggle_crown(Cell::new(0, 2)), Move::Crowned);
        assert_eq!(round.toggle_crown(Cell::new(2, 0)), Move::Blundered);
        round.undo();
        round.undo();
        assert_eq!((round.toggle_crown(Cell::new(2, 0)), round.hearts()), (Move::Crowned, 2));
    }

    #[test]
    fn a_level_of_the_campaign_is_judged_with_no_search() {
        let board = crate::puzzle::campaign()[0].board.clone();
        let solution = board.solution(Cells::default(), Cells::default()).unwrap().unwrap();
        let fresh = Round { patience: 0, ..Round::new(1, board, Attempt::default()) };
        for cell in fresh.board.cells().iter() {
            assert_eq!(fresh.clone().toggle_crown(cell) == Move::Crowned, solution.contains(cell));
        }
    }

    #[test]
    fn a_crown_that_cannot_be_checked_leaves_doubt_and_no_heart_is_lost_to_it() {
        let mut round = Round { patience: 0, ..stripes() };
        assert_eq!((round.toggle_crown(Cell::new(0, 0)), round.is_sure()), (Move::Crowned, false));
        assert_eq!((round.toggle_crown(Cell::new(0, 1)), round.hearts()), (Move::Blundered, HEARTS));
        round.toggle_crown(Cell::new(0, 0));
        assert!(round.is_sure());
    }

    #[test]
    fn undo_goes_back_to_another_solution_with_no_doubt() {
        let mut round = stripes();
        for column in [1, 1, 2] {
            round.toggle_crown(Cell::new(0, column));
        }
        round.undo();
        round.undo();
        assert!(round.marks().crowns == Cell::new(0, 1).into() && round.is_sure());
    }

    #[test]
    fn a_whole_swipe_is_one_move_and_spares_crowns() {
        let mut round = stripes();
        round.toggle_crown(Cell::new(0, 1));
        for column in 0..4 {
            round.swipe(Cell::new(0, column).into(), false, column > 0);
        }
        let swiped = round.marks();
        assert_eq!((swiped.crosses.len(), swiped.crowns.len()), (3, 1));
        round.undo();
        assert_eq!(round.marks(), Marks { crosses: Cells::default(), ..swiped });
        round.redo();
        assert_eq!(round.marks(), swiped);
    }

    #[test]
    fn an_attempt_from_another_board_is_dropped() {
        let marks = Marks { crowns: Cell::new(9, 9).into(), ..Marks::default() };
        assert_eq!(
            Round::new(OWN_BOARD, stripes().board, Attempt { marks, ..Attempt::default() }).attempt,
            Attempt::default()
        );
    }
}
