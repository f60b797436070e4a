//! What a player waits for: a new board, and a hint.

use crown_quest::puzzle::{Board, Cells, Grade, MAX_SIZE, campaign, generate};
use divan::{Bencher, black_box};

fn main() {
    divan::main();
}

/// Another seed each time, at the campaign's smallest and largest size, and at the largest of all.
#[divan::bench(args = [5, 12, MAX_SIZE], sample_count = 20, sample_size = 1)]
fn generate_a_level(bencher: Bencher, size: usize) {
    let mut seeds = 0..;
    bencher.bench_local(|| seeds.next().map(|seed| generate(size, seed, Grade::Monarch)));
}

/// The crowns and crosses before each hint, for a player who only ever follows them.
fn positions(board: &Board) -> Vec<(Cells, Cells)> {
    let follow = |&(mut crowns, crosses): &(Cells, Cells)| {
        let hint = board.hint(crowns, crosses).expect("a level is not tangled")?;
        crowns |= hint.crown.into_iter().collect::<Cells>();
        Some((crowns, crosses | hint.crosses))
    };
    std::iter::successors(Some(Default::default()), follow).collect()
}

/// Each hint in turn, on the way through the campaign's hardest level of that size.
#[divan::bench(args = [5, 12], sample_count = 200, sample_size = 1)]
fn hint(bencher: Bencher, size: usize) {
    let level =
        campaign().iter().rfind(|level| level.board.size() == size).expect("the campaign has that size");
    let mut positions = positions(&level.board).into_iter().cycle();
    bencher.bench_local(|| {
        positions.next().map(|(crowns, crosses)| black_box(&level.board).hint(crowns, crosses))
    });
}
