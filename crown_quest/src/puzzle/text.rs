//! Boards as text: one letter a cell, naming its realm, or one number in a row of separated numbers.
//!
//! Letter case, spaces or commas between cells, blank lines, Windows line ends and a byte-order mark make no
//! difference. A line that starts with `#` is a heading, and begins a new board.

use std::fmt;
use std::str::FromStr;

use super::{Board, Cell, Cells, MAX_SIZE, TooTangled};

/// Stands for a line end where there can be none, as in a link.
const ROW_BREAK: char = '-';

/// Why some text is not a board that can be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum BoardError {
    #[error("There is no board here. Write one row a line, with a letter for each cell's realm.")]
    Empty,
    #[error("There are {0} boards here. Give one at a time.")]
    Several(usize),
    #[error("Line {line} has {found:?}, which is not a letter or a digit.")]
    BadCell { line: usize, found: char },
    #[error("Line {line} has more than {MAX_SIZE} cells. The largest board is {MAX_SIZE}×{MAX_SIZE}.")]
    TooLarge { line: usize },
    #[error("The board is ragged: line {line} has {found} cells, but the first row has {expected}.")]
    Ragged { line: usize, found: usize, expected: usize },
    #[error("The board is not square: it has {rows} rows of {columns} cells.")]
    NotSquare { rows: usize, columns: usize },
    #[error("A {size}×{size} board needs {size} realms, but this one has {found}.")]
    RealmCount { size: usize, found: usize },
    #[error("This board has no solution.")]
    NoSolution,
    #[error(transparent)]
    TooTangled(#[from] TooTangled),
}

/// One board of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The line that it starts on, from 1.
    pub line: usize,
    /// What follows the `#` above it.
    pub heading: String,
    /// The board, or what is wrong with it.
    pub board: Result<Board, BoardError>,
}

/// A line's number, and its text.
type Line<'a> = (usize, &'a str);

/// Every board in `text`. One bad board does not hide the others.
pub fn read_boards(text: &str) -> Vec<Entry> {
    let mut sections: Vec<(&str, Vec<Line>)> = vec![("", Vec::new())];
    for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
        match (line.trim_start().strip_prefix('#'), sections.last_mut()) {
            (None, Some((_, rows))) => {
                let filled = line.split([ROW_BREAK, '\r']).filter(|row| !cells(row).is_empty());
                rows.extend(filled.map(|row| (number, row)));
            }
            (heading, _) => sections.push((heading.unwrap_or_default().trim(), Vec::new())),
        }
    }
    let entries = sections.iter().flat_map(|(heading, rows)| {
        split_at_gaps(rows).into_iter().map(|rows| Entry {
            line: rows[0].0,
            heading: (*heading).into(),
            board: read_board(rows),
        })
    });
    entries.collect()
}

/// Blank lines part boards only if that makes the first one square: otherwise they are just spacing.
fn split_at_gaps<'a, 'b>(rows: &'a [Line<'b>]) -> Vec<&'a [Line<'b>]> {
    let (mut boards, mut rest) = (Vec::new(), rows);
    while let Some((_, first)) = rest.first() {
        let size = cells(first).len();
        let ends_at_gap = rest.get(size).is_some_and(|next| next.0 > rest[size - 1].0 + 1);
        let (board, after) = rest.split_at(if ends_at_gap { size } else { rest.len() });
        boards.push(board);
        rest = after;
    }
    boards
}

fn cells(row: &str) -> Vec<&str> {
    let words = row.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"'));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    if words.len() > 1 && words.iter().all(|word| word.bytes().all(|c| c.is_ascii_digit())) {
        return words;
    }
    words.into_iter().flat_map(|word| word.split_inclusive(|_| true)).collect()
}

fn read_board(rows: &[Line]) -> Result<Board, BoardError> {
    let size = cells(rows[0].1).len();
    for &(line, row) in rows {
        let cells = cells(row);
        if let Some(found) = cells.concat().chars().find(|c| !c.is_ascii_alphanumeric()) {
            return Err(BoardError::BadCell { line, found });
        }
        match cells.len() {
            found if found != size => return Err(BoardError::Ragged { line, found, expected: size }),
            found if found > MAX_SIZE => return Err(BoardError::TooLarge { line }),
            _ => {}
        }
    }
    if rows.len() != size {
        return Err(BoardError::NotSquare { rows: rows.len(), columns: size });
    }
    let mut names = Vec::new();
    let realm = |cell: &str| rank(&mut names, cell.trim_start_matches('0').to_ascii_uppercase());
    let realms: Vec<_> = rows.iter().flat_map(|(_, row)| cells(row)).map(realm).collect();
    if names.len() != size {
        return Err(BoardError::RealmCount { size, found: names.len() });
    }
    Ok(Board::new(size, &realms))
}

/// How many different names came before the first use of this one.
fn rank<T: PartialEq>(names: &mut Vec<T>, name: T) -> u8 {
    names.iter().position(|known| *known == name).unwrap_or_else(|| {
        names.push(name);
        names.len() - 1
    }) as u8
}

impl Board {
    /// Reads one board or a link to one, and makes sure that it has a solution.
    pub fn playable(text: &str) -> Result<Self, BoardError> {
        let linked = text.split(['#', '&']).skip(1).find_map(|flag| flag.strip_prefix("board="));
        let board: Self = linked.unwrap_or(text).parse()?;
        board.solution(Cells::default(), Cells::default())?.ok_or(BoardError::NoSolution)?;
        Ok(board)
    }

    /// The board on one line, safe in a link. It parses like the rows.
    pub fn code(&self) -> String {
        self.to_string().replace('\n', &ROW_BREAK.to_string())
    }

    pub(super) fn lettered_in_reading_order(&self) -> Self {
        let mut names = Vec::new();
        let realms: Vec<_> = self.cells().iter().map(|cell| rank(&mut names, self.realm(cell))).collect();
        Self::new(self.size(), &realms)
    }
}

impl FromStr for Board {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        let mut boards =
            read_boards(text).into_iter().map(|entry| entry.board).collect::<Result<Vec<_>, _>>()?;
        match boards.len() {
            0 | 1 => boards.pop().ok_or(BoardError::Empty),
            count => Err(BoardError::Several(count)),
        }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let letter = |row, column| char::from(b'A' + self.realm(Cell::new(row, column)) as u8);
        let rows = (0..self.size()).map(|row| (0..self.size()).map(|column| letter(row, column)).collect());
        f.write_str(&rows.collect::<Vec<String>>().join("\n"))
    }
}
