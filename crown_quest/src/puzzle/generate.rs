//! Making boards that have connected realms and one solution, and need no guessing.
//!
//! Each realm starts as its crown's cell. Realms then grow a cell at a time, and a cell is kept only if deduction
//! still solves the board so far. Deduction is sound, so what it solves has one solution.

use fastrand::Rng;

use super::{Board, Cell, Cells, Grade, Kind, MAX_SIZE};

/// The smallest board that has a solution and more than one cell.
pub const MIN_GENERATED_SIZE: usize = 4;

/// A board that needs nothing harder than `hardest`. The same arguments give the same board.
///
/// # Panics
/// If `size` is outside [`MIN_GENERATED_SIZE`] to [`MAX_SIZE`].
pub fn generate(size: usize, seed: u64, hardest: Grade) -> Board {
    assert!((MIN_GENERATED_SIZE..=MAX_SIZE).contains(&size), "cannot generate a board of size {size}");
    let mut random = Rng::with_seed(seed);
    loop {
        if let Some(board) = Growth::new(size, hardest, &mut random).finish(&mut random) {
            return board;
        }
    }
}

#[derive(Clone)]
struct Growth {
    board: Board,
    hardest: Grade,
    claimed: Cells,
    /// Each claimed cell with the one that it grew from, oldest first.
    shoots: Vec<(Cell, Cell)>,
    /// How eagerly each realm grows, so that they differ in size.
    appetite: Vec<u32>,
}

impl Growth {
    fn new(size: usize, hardest: Grade, random: &mut Rng) -> Self {
        let mut columns: Vec<usize> = (0..size).collect();
        while columns.windows(2).any(|pair| pair[0].abs_diff(pair[1]) == 1) {
            // Drawn as u32, which gives the same numbers in a page as on a desktop.
            columns.sort_by_cached_key(|_| random.u32(..));
        }
        let crowns: Cells = columns.iter().enumerate().map(|(row, &column)| Cell::new(row, column)).collect();
        let mut board = Board::new(size, &vec![0; size * size]);
        for (realm, crown) in crowns.iter().enumerate() {
            board.set_realm(crown, realm);
        }
        let appetite = (0..size).map(|_| random.u32(2..8)).collect();
        Self { board, hardest, claimed: crowns, shoots: Vec::new(), appetite }
    }

    /// Grows until the board is full, or gives up on these crowns.
    fn finish(mut self, random: &mut Rng) -> Option<Board> {
        self.spread(random);
        for _ in 0..self.board.size().pow(2) {
            if self.claimed == self.board.cells() {
                return Some(self.board.lettered_in_reading_order());
            }
            let mut trial = self.clone();
            if trial.force_a_gap(random).is_some() && trial.claimed.len() >= self.claimed.len() {
                self = trial;
            }
        }
        None
    }

    /// Claims cells until every one that is left would spoil the board.
    fn spread(&mut self, random: &mut Rng) {
        let mut refused = [Cells::default(); MAX_SIZE];
        while let Some((cell, from)) = self.pick_shoot(&refused, random) {
            self.claim(cell, from);
            if self.board.grade_from(self.claimed, self.hardest).is_err() {
                self.prune(cell);
                refused[self.board.realm(from)] |= cell;
            }
        }
    }

    /// Claims a cell that spoils the board, frees others until it is mended, and spreads again.
    fn force_a_gap(&mut self, random: &mut Rng) -> Option<()> {
        let (cell, from) = self.pick_shoot(&[Cells::default(); MAX_SIZE], random)?;
        self.claim(cell, from);
        let others = self.claimed - self.board.cells_of(self.board.unit_at(Kind::Realm, cell));
        while let Err(undecided) = self.board.grade_from(self.claimed, self.hardest) {
            let rival = self.board.solution(cell.into(), self.board.cells() - self.claimed).ok()?;
            let suspects = rival.unwrap_or(undecided) & others;
            let youngest =
                self.shoots.iter().rev().map(|shoot| shoot.0).filter(|&cell| suspects.contains(cell));
            self.prune(youngest.take(1 + random.u32(..2) as usize).last()?);
        }
        self.spread(random);
        Some(())
    }

    /// A free cell and a claimed one beside it. Small, hungry realms are the likeliest to grow.
    fn pick_shoot(&self, refused: &[Cells], random: &mut Rng) -> Option<(Cell, Cell)> {
        let mut sizes = [0; MAX_SIZE];
        self.claimed.iter().for_each(|cell| sizes[self.board.realm(cell)] += 1);
        let free = self.board.cells() - self.claimed;
        let shoots = free
            .iter()
            .flat_map(|cell| (self.board.beside(cell) & self.claimed).iter().map(move |from| (cell, from)));
        shoots.filter(|&(cell, from)| !refused[self.board.realm(from)].contains(cell)).min_by_key(
            |&(_, from)| {
                let realm = self.board.realm(from);
                random.u32(..1 << 16) * sizes[realm] / self.appetite[realm]
            },
        )
    }

    fn claim(&mut self, cell: Cell, from: Cell) {
        self.board.set_realm(cell, self.board.realm(from));
        self.claimed |= cell;
        self.shoots.push((cell, from));
    }

    /// Frees a cell, and all that grew from it.
    fn prune(&mut self, cell: Cell) {
        let mut cut = Cells::from(cell);
        self.shoots.retain(|&(cell, from)| {
            if cut.contains(from) {
                cut |= cell;
            }
            !cut.contains(cell)
        });
        self.claimed -= cut;
    }
}
