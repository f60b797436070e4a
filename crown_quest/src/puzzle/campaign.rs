//! The campaign's levels, and the plan that they were generated from.

use std::sync::LazyLock;

use super::{Board, Grade, Kind, Unit, generate, read_boards};

/// One level of the campaign.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Level {
    /// Its board.
    pub board: Board,
    /// The hardest deduction that it needs.
    pub grade: Grade,
}

/// The levels in order. They are stored, so that nobody waits for them and best times keep their meaning.
pub fn campaign() -> &'static [Level] {
    static LEVELS: LazyLock<Vec<Level>> = LazyLock::new(|| {
        let level = |entry: super::Entry| {
            let grade = Grade::ALL.into_iter().find(|grade| entry.heading.ends_with(&grade.to_string()))?;
            Some(Level { board: entry.board.ok()?, grade })
        };
        let levels = read_boards(include_str!("campaign.txt")).into_iter().map(level);
        levels.collect::<Option<_>>().expect("every stored level has a board and a grade")
    });
    &LEVELS
}

/// For each size, how many levels it has of each grade from the easiest up.
const PLAN: [(usize, [usize; 5]); 8] = [
    (5, [3, 4, 3, 0, 0]),
    (6, [1, 4, 6, 3, 0]),
    (7, [0, 4, 6, 5, 1]),
    (8, [0, 3, 5, 6, 2]),
    (9, [0, 2, 5, 5, 4]),
    (10, [0, 2, 4, 5, 5]),
    (11, [0, 1, 4, 5, 6]),
    (12, [0, 1, 3, 5, 7]),
];

/// Generates the campaign afresh.
pub fn plan_campaign() -> impl Iterator<Item = Level> {
    let wanted = PLAN
        .into_iter()
        .flat_map(|(size, counts)| Grade::ALL.into_iter().zip(counts).map(move |want| (size, want)));
    wanted.flat_map(|(size, (grade, count))| {
        // A realm of one cell is a free crown: a help at first, and dull after that.
        let smallest = if grade == Grade::Page { 1 } else { 2 };
        let fits = move |board: &Board| {
            let sizes = (0..size).map(|index| board.cells_of(Unit { kind: Kind::Realm, index }).len());
            board.grade() == Some(grade)
                && sizes.into_iter().all(|cells| (smallest..=3 * size).contains(&cells))
        };
        let boards = (0..).map(move |seed| generate(size, (grade as u64) << 32 | seed, grade));
        boards.filter(fits).take(count).map(move |board| Level { board, grade })
    })
}
