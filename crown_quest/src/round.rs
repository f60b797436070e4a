//! One attempt at a board: its marks, hearts and clock, with undo and redo.

use serde::{Deserialize, Serialize};

use crate::puzzle::{Board, Cell, Cells};

/// How many wrong crowns end an attempt.
pub const HEARTS: u8 = 3;

/// What the player has put on the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Marks {
    /// Every one of them is part of a solution.
    pub crowns: Cells,
    /// Cells that the player has crossed out.
    pub crosses: Cells,
    /// Cells where a crown cost a heart.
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
    /// The board.
    pub board: Board,
    /// How far the player has come.
    pub attempt: Attempt,
    past: Vec<Marks>,
    future: Vec<Marks>,
}

impl Round {
    /// Takes up an attempt. One that does not fit the board, as from an edited save, starts afresh.
    pub fn new(board: Board, attempt: Attempt) -> Self {
        let Marks { crowns, crosses, blunders } = attempt.marks;
        let fits = ((crowns | crosses | blunders) - board.cells()).is_empty()
            && board.solution(crowns, Cells::default()) != Ok(None)
            && attempt.hearts_lost < HEARTS;
        Self {
            board,
            attempt: if fits { attempt } else { Attempt::default() },
            past: Vec::new(),
            future: Vec::new(),
        }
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
        } else if self.board.solution(crowns | cell, Cells::default()) == Ok(None) {
            self.attempt.marks.blunders |= cell;
            self.attempt.hearts_lost = HEARTS.min(self.attempt.hearts_lost + 1);
            Move::Blundered
        } else {
            self.attempt.marks.crowns |= cell;
            Move::Crowned
        }
    }

    /// Begins a move by emptying a cell, and says whether it held anything.
    fn clear(&mut self, cell: Cell) -> bool {
        self.begin_move();
        let before = self.marks();
        let marks = &mut self.attempt.marks;
        for cells in [&mut marks.crowns, &mut marks.crosses, &mut marks.blunders] {
            *cells -= cell;
        }
        before != *marks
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
        self.future.extend(self.past.pop().map(|marks| std::mem::replace(&mut self.attempt.marks, marks)));
    }

    /// Makes again the last move that was taken back, if there is one.
    pub fn redo(&mut self) {
        self.past.extend(self.future.pop().map(|marks| std::mem::replace(&mut self.attempt.marks, marks)));
    }

    /// Starts again, with every heart and the clock at zero.
    pub fn retry(&mut self) {
        *self = Self::new(self.board.clone(), Attempt::default());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Its two solutions start in the second and the third column.
    fn stripes() -> Round {
        Round::new("AAAA-BBBB-CCCC-DDDD".parse().unwrap(), Attempt::default())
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
            Round::new(stripes().board, Attempt { marks, ..Attempt::default() }).attempt,
            Attempt::default()
        );
    }
}
