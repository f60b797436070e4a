//! The subcommands, which work on boards and open no window.

use std::error::Error;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use crown_quest::puzzle::{self, BoardError, Grade, MAX_SIZE, MIN_GENERATED_SIZE};
use lexopt::prelude::*;

const USAGE: &str = "\
Usage: crown-quest                              play
       crown-quest solve FILE [--limit N]       count each board's solutions, up to N (default 1000000)
       crown-quest generate --size N --seed S   print a board that needs no guessing (N from 4 to 18)
       crown-quest campaign                     generate the campaign's levels afresh";

enum Tool {
    Solve { file: PathBuf, limit: u64 },
    Generate { size: usize, seed: u64 },
    Campaign,
    Help,
}

/// Runs the subcommand on the command line, or returns `None` if there is none and the game should start.
pub fn run() -> Option<ExitCode> {
    let tool = match parse(lexopt::Parser::from_env()) {
        Ok(tool) => tool?,
        Err(error) => {
            eprintln!("error: {error}\n\n{USAGE}");
            return Some(ExitCode::from(2));
        }
    };
    let closed_pipe = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    Some(match tool.write(&mut io::stdout().lock()) {
        Err(error) if !error.downcast_ref().is_some_and(closed_pipe) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    })
}

fn parse(mut parser: lexopt::Parser) -> Result<Option<Tool>, lexopt::Error> {
    let name = match parser.next()? {
        Some(Value(name)) => name.string()?,
        Some(Long("help") | Short('h')) => {
            // The engine follows with the flags that every game takes.
            println!("{USAGE}\n");
            return Ok(None);
        }
        _ => return Ok(None),
    };
    let (mut file, mut limit, mut size, mut seed) = (None, 1_000_000, None, None);
    while let Some(arg) = parser.next()? {
        match (name.as_str(), arg) {
            ("solve", Value(path)) if file.is_none() => file = Some(path.into()),
            ("solve", Long("limit")) => limit = parser.value()?.parse::<std::num::NonZeroU64>()?.get(),
            ("generate", Long("size")) => size = Some(parser.value()?.parse()?),
            ("generate", Long("seed")) => seed = Some(parser.value()?.parse()?),
            (_, Long("help") | Short('h')) => return Ok(Some(Tool::Help)),
            (_, arg) => return Err(arg.unexpected()),
        }
    }
    Ok(Some(match name.as_str() {
        "solve" => Tool::Solve { file: file.ok_or("solve needs a FILE of boards")?, limit },
        "generate" => {
            let size = size.filter(|size| (MIN_GENERATED_SIZE..=MAX_SIZE).contains(size));
            let size =
                size.ok_or(format!("generate needs a --size from {MIN_GENERATED_SIZE} to {MAX_SIZE}"))?;
            Tool::Generate { size, seed: seed.ok_or("generate needs a --seed")? }
        }
        "campaign" => Tool::Campaign,
        "help" => Tool::Help,
        _ => return Err(format!("there is no subcommand {name:?}").into()),
    }))
}

impl Tool {
    fn write(self, out: &mut impl Write) -> Result<(), Box<dyn Error>> {
        match self {
            Self::Solve { file, limit } => {
                let text =
                    std::fs::read_to_string(&file).map_err(|error| format!("{}: {error}", file.display()))?;
                let faults = solve(&text, limit, out)?;
                if !faults.is_empty() {
                    return Err(format!("{}: {}", file.display(), faults.join("\n")).into());
                }
            }
            Self::Generate { size, seed } => {
                writeln!(out, "{}", puzzle::generate(size, seed, Grade::Monarch))?
            }
            Self::Campaign => {
                for (number, level) in (1..).zip(puzzle::plan_campaign()) {
                    writeln!(out, "# {number} 1 {}\n{}\n", level.grade, level.board)?;
                }
            }
            Self::Help => writeln!(out, "{USAGE}")?,
        }
        Ok(())
    }
}

/// Writes one line a board, and returns what was wrong with those that have no count.
fn solve(text: &str, limit: u64, out: &mut impl Write) -> io::Result<Vec<String>> {
    let entries = puzzle::read_boards(text);
    let mut faults = Vec::from_iter(entries.is_empty().then(|| BoardError::Empty.to_string()));
    for entry in entries {
        let place = format!("the board at line {}", entry.line);
        match entry.board.and_then(|board| Ok(board.count_solutions(limit)?)) {
            Ok(count) if count == limit => writeln!(out, "{count} or more solutions: {place}")?,
            Ok(count) => writeln!(out, "{count} solution{}: {place}", if count == 1 { "" } else { "s" })?,
            Err(error) => {
                writeln!(out, "? not counted: {place}")?;
                faults.push(format!("{place}: {error}"));
            }
        }
    }
    Ok(faults)
}
