//! The puzzle itself, with no engine in it.
//!
//! An n×n board is cut into n realms. It is solved by one crown in each row, column and realm, with no two touching.
//!
//! ```
//! use crown_quest::puzzle::Board;
//!
//! let board: Board = "AABB\nACBB\nCCDB\nCCDD".parse()?;
//! assert_eq!(board.count_solutions(100)?, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod campaign;
mod cells;
mod deduce;
mod generate;
mod hint;
mod solve;
mod text;

pub use board::{Board, Kind, MAX_SIZE, Unit};
pub use campaign::{Level, campaign, plan_campaign};
pub use cells::{Cell, Cells};
pub use deduce::{Deduction, Grade, Reason};
pub use generate::{MIN_GENERATED_SIZE, generate};
pub use hint::Hint;
pub use solve::TooTangled;
pub use text::{BoardError, Entry, read_boards};

#[cfg(test)]
mod tests;
