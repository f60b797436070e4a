use std::process::Command;

/// The exit code, standard output and standard error.
fn run(args: &[&str]) -> (i32, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_crown-quest")).args(args).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn solve(text: &str) -> (i32, String, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    run(&["solve", file.path().to_str().unwrap()])
}

#[test]
fn solve_gives_the_listed_count_of_every_verified_community_board() {
    let Some(path) = becalm_profiling::test_data::shared("boards/community.txt") else { return };
    let text = std::fs::read_to_string(&path).unwrap();
    let listed =
        text.lines().filter(|line| line.starts_with('#')).map(|line| line.split(' ').nth(2).unwrap());
    let listed: Vec<u64> = listed.map(|count| count.parse::<u64>().unwrap().min(2000)).collect();
    let (code, out, _) = run(&["solve", path.to_str().unwrap(), "--limit", "2000"]);
    let counted: Vec<u64> =
        out.lines().map(|line| line.split(' ').next().unwrap().parse().unwrap()).collect();
    assert_eq!((code, listed.len()), (0, 240));
    assert_eq!(counted, listed);
}

#[test]
fn a_generated_board_has_one_solution() {
    let (_, board, _) = run(&["generate", "--size", "7", "--seed", "3"]);
    assert_eq!(board.lines().count(), 7);
    assert_eq!(solve(&board).1, "1 solution: the board at line 1\n");
}

#[test]
fn a_bad_board_fails_and_the_others_are_still_counted() {
    let (code, out, error) = solve("# 1\nAB\nA\n# 2\nAB\nAB\n");
    assert_eq!((code, out.lines().nth(1)), (1, Some("0 solutions: the board at line 5")));
    assert!(error.contains("ragged: line 3"), "{error}");
}

#[test]
fn misuse_exits_2_and_a_missing_file_exits_1() {
    for args in [
        &["solve"][..],
        &["solve", "a", "--limit", "0"],
        &["generate", "--size", "3", "--seed", "1"],
        &["dance"],
    ] {
        assert_eq!(run(args).0, 2, "{args:?}");
    }
    let (code, _, error) = run(&["solve", "no-such-boards.txt"]);
    assert!(code == 1 && error.contains("no-such-boards.txt"), "{error}");
}
