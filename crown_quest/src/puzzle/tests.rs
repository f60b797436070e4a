use super::*;

const SMALL: &str = "AABB\nACBB\nCCDB\nCCDD";

fn none() -> Cells {
    Cells::default()
}

/// Counts by trying every order of columns, with none of the solver's code.
fn count_by_brute_force(board: &Board, columns: &mut Vec<usize>) -> u64 {
    let row = columns.len();
    if row == board.size() {
        return 1;
    }
    let mut count = 0;
    for column in 0..board.size() {
        let realm = board.realm(Cell::new(row, column));
        let clashes = columns.iter().enumerate().any(|(above, &other)| {
            other == column
                || board.realm(Cell::new(above, other)) == realm
                || (above + 1 == row && other.abs_diff(column) == 1)
        });
        if !clashes {
            columns.push(column);
            count += count_by_brute_force(board, columns);
            columns.pop();
        }
    }
    count
}

fn scattered_board(size: usize, random: &mut fastrand::Rng) -> Board {
    let mut realms: Vec<u8> = (0..size * size)
        .map(|i| if i < size { i as u8 } else { random.u8(..size as u8).min(random.u8(..size as u8)) })
        .collect();
    random.shuffle(&mut realms);
    Board::new(size, &realms)
}

#[test]
fn solver_counts_what_brute_force_counts() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut solvable = 0;
    for round in 0..300 {
        let board = scattered_board(1 + round % 8, &mut random);
        let count = count_by_brute_force(&board, &mut Vec::new());
        assert_eq!(board.count_solutions(u64::MAX), Ok(count), "\n{board}");
        solvable += usize::from(count > 0);
    }
    assert!((50..250).contains(&solvable), "{solvable} of the boards had solutions");
}

#[test]
fn counting_stops_at_the_limit() {
    let stripes: Board = "AAAAA-BBBBB-CCCCC-DDDDD-EEEEE".parse().unwrap();
    assert_eq!([0, 5, 100].map(|limit| stripes.count_solutions(limit).unwrap()), [0, 5, 14]);
}

#[test]
fn realms_squeezed_into_too_few_rows_are_refuted() {
    let realms: Vec<u8> =
        (0..18 * 18_usize).map(|i| if i < 13 * 18 { i % 14 } else { 14 + i % 4 } as u8).collect();
    assert_eq!(Board::new(18, &realms).count_solutions(1), Ok(0));
}

#[test]
fn touching_crowns_do_not_win() {
    let stripes: Board = "AAAA-BBBB-CCCC-DDDD".parse().unwrap();
    let crowns = |columns: [usize; 4]| (0..4).map(|row| Cell::new(row, columns[row])).collect();
    assert!(stripes.is_solved_by(crowns([1, 3, 0, 2])) && stripes.is_solved_by(crowns([2, 0, 3, 1])));
    assert!(!stripes.is_solved_by(crowns([0, 2, 1, 3])));
}

#[test]
fn a_board_reads_the_same_however_it_is_typed() {
    let clean: Board = SMALL.parse().unwrap();
    for text in [
        "aabb\nacBB\nccdb\nccdd\n",
        "A A B B\nA C B B\nC C D B\nC C D D",
        "A, A, B, B\r\nA,C,B,B\r\n\r\nC\tC\tD\tB\r\n  CCDD  \r\n\r\n",
        "\u{feff}# my board\n\nAABB\n\nACBB\n\nCCDB\n\nCCDD",
        "\"A\";\"A\";\"B\";\"B\"\rA;C;B;B\rC;C;D;B\rC;C;D;D\r;;;",
        "1122\n1322\n3342\n3344",
        &clean.code(),
    ] {
        assert_eq!(text.parse().as_ref(), Ok(&clean), "{text:?}");
    }
}

#[test]
fn separated_numbers_are_one_cell_each() {
    let board = &campaign().last().unwrap().board;
    for separator in [" ", ",", "\t"] {
        let number = |letter: u8| (letter - b'A' + 1).to_string();
        let row = |row: &str| row.bytes().map(number).collect::<Vec<_>>().join(separator) + "\n";
        assert_eq!(board.to_string().lines().map(row).collect::<String>().parse().as_ref(), Ok(board));
    }
    assert_eq!("01 1 2 2\n1322,\n3 3 4 02\n3344".parse::<Board>(), SMALL.parse());
}

#[test]
fn a_link_may_have_other_flags() {
    for flags in ["board=*", "perf&board=*", "board=*&perf", "scoreboard=1&board=*\n"] {
        let link = format!("https://example.com/a-game/#{}", flags.replace('*', "AABB-ACBB-CCDB-CCDD"));
        assert_eq!(Board::playable(&link), SMALL.parse(), "{link}");
    }
}

#[test]
fn a_bad_board_says_what_is_wrong() {
    for (text, error) in [
        (" \n", BoardError::Empty),
        ("AABB\nACB\nCCDB\nCCDD", BoardError::Ragged { line: 2, found: 3, expected: 4 }),
        ("AABB\nACBB\nCCDB", BoardError::NotSquare { rows: 3, columns: 4 }),
        ("AABB\nACBB\nCCCB\nCCCC", BoardError::RealmCount { size: 4, found: 3 }),
        ("AABB\nAC?B\nCCDB\nCCDD", BoardError::BadCell { line: 2, found: '?' }),
        (&"A".repeat(19), BoardError::TooLarge { line: 1 }),
        ("ABCC\nCCCC\nCCCC\nDDDD", BoardError::NoSolution),
        (&format!("{SMALL}\n\n{SMALL}"), BoardError::Several(2)),
    ] {
        assert_eq!(Board::playable(text), Err(error));
    }
}

#[test]
fn a_bad_board_does_not_hide_the_next() {
    let entries = read_boards(&format!("# one\nAB\nA\n# two\n{SMALL}"));
    let seen: Vec<_> =
        entries.iter().map(|entry| (entry.line, &*entry.heading, entry.board.is_ok())).collect();
    assert_eq!(seen, [(2, "one", false), (5, "two", true)]);
}

#[test]
fn every_level_is_connected_unique_and_rightly_graded() {
    let levels = campaign();
    assert!(levels.len() >= 100);
    assert_eq!((levels[0].board.size(), levels[levels.len() - 1].board.size()), (5, 12));
    for (index, level) in levels.iter().enumerate() {
        assert!(level.board.has_connected_realms(), "level {index}");
        assert_eq!(level.board.count_solutions(2), Ok(1), "level {index}");
        assert_eq!(level.board.grade(), Some(level.grade), "level {index}");
        assert!(!levels[..index].contains(level), "level {index} repeats");
    }
}

#[test]
fn a_realm_in_pieces_is_not_connected() {
    assert!(!"AABB\nACBB\nCCDB\nACDD".parse::<Board>().unwrap().has_connected_realms());
}

#[test]
fn generated_boards_follow_their_seed_and_need_no_guess() {
    for size in MIN_GENERATED_SIZE..=8 {
        let board = generate(size, 7, Grade::Knight);
        assert_eq!(board, generate(size, 7, Grade::Knight));
        assert_ne!(board, generate(size, 8, Grade::Knight));
        assert!(board.has_connected_realms() && board.grade().is_some_and(|grade| grade <= Grade::Knight));
        assert_eq!(count_by_brute_force(&board, &mut Vec::new()), 1);
    }
}

#[test]
fn following_hints_wins_any_board_that_has_a_solution() {
    let mut random = fastrand::Rng::with_seed(2);
    let scattered =
        (0..30).map(|_| scattered_board(7, &mut random)).filter(|board| board.count_solutions(1) == Ok(1));
    for board in campaign().iter().step_by(9).map(|level| level.board.clone()).chain(scattered) {
        let (mut crowns, mut crosses) = (none(), none());
        while let Some(hint) = board.hint(crowns, crosses).unwrap() {
            assert!(hint.mistakes.is_empty(), "a hint crossed out a needed cell of\n{board}");
            let marks = hint.crosses | hint.crown.into_iter().collect::<Cells>();
            assert!(!marks.is_empty() && (marks & (crowns | crosses)).is_empty(), "{hint:?} is nothing new");
            crowns |= marks - hint.crosses;
            crosses |= hint.crosses;
        }
        assert!(board.is_solved_by(crowns), "\n{board}");
    }
}

#[test]
fn a_hint_points_at_a_mistaken_cross() {
    let board: Board = SMALL.parse().unwrap();
    let needed = board.solution(none(), none()).unwrap().unwrap().iter().last().unwrap();
    assert_eq!(board.hint(none(), needed.into()).unwrap().unwrap().mistakes, needed.into());
}

#[test]
fn a_hint_names_the_line_that_a_realm_is_confined_to() {
    let hint =
        "AABBB-CCCBB-CCCBB-DDDEE-DDDEE".parse::<Board>().unwrap().hint(none(), none()).unwrap().unwrap();
    assert!(
        hint.sentence.starts_with("The crown of the lit realm must stand in row 1,"),
        "{}",
        hint.sentence
    );
    assert_eq!(hint.crosses, (2..5).map(|column| Cell::new(0, column)).collect());
}
