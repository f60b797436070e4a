//! What survives a reload, and which board comes next. Another tab may change it at any time.

use std::collections::BTreeMap;

use becalm::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Screen;
use crate::puzzle::{Board, campaign};
use crate::round::{Attempt, OWN_BOARD, Round};

/// How many unsolved levels are open at a time, so that one hard board never blocks the way.
const OPEN_LEVELS: usize = 3;
/// The most seconds of the clock that a crash can lose.
const CLOCK_SAVE_SECONDS: f64 = 15.0;

/// The player's choices.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// Whether sounds play.
    pub sound: bool,
    /// Whether the cells that a crown rules out are marked.
    pub auto_mark: bool,
    /// Whether each cell shows its realm's letter. A board with a realm in pieces always does.
    pub letters: bool,
    /// Whether motion is reduced even if the system does not ask for that.
    pub calm: bool,
    /// Whether the developer readout shows.
    pub readout: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { sound: true, auto_mark: true, letters: false, calm: false, readout: false }
    }
}

impl Save for Settings {
    const NAME: &str = "settings";
}

/// The player's story so far, by level.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// The best time of each solved level.
    pub best_seconds: BTreeMap<usize, f64>,
    /// Half-played boards.
    pub unfinished: BTreeMap<usize, Attempt>,
    /// The level that was played last.
    pub level: usize,
    /// The code of the last board that the player brought.
    pub own_board: String,
    /// The code of the last board that a link led to.
    pub linked_board: String,
}

impl Save for Progress {
    const NAME: &str = "progress";
}

impl Progress {
    fn unsolved(&self) -> impl Iterator<Item = usize> {
        (1..=campaign().len()).filter(|level| !self.best_seconds.contains_key(level))
    }

    /// How many levels of the campaign are solved.
    pub fn solved(&self) -> usize {
        campaign().len() - self.unsolved().count()
    }

    /// The last level that may be played.
    pub fn furthest_open(&self) -> usize {
        self.unsolved().nth(OPEN_LEVELS - 1).unwrap_or(campaign().len())
    }

    /// The level to offer: the one left half played, or else the first that is unsolved.
    pub fn next(&self) -> usize {
        let resumed = Some(self.level).filter(|level| self.unfinished.contains_key(level));
        resumed.or_else(|| self.unsolved().next()).unwrap_or(campaign().len())
    }

    /// Makes `board` the player's own, keeping its marks and best time only if it already was.
    pub fn adopt(&mut self, board: &Board) {
        if std::mem::replace(&mut self.own_board, board.code()) != self.own_board {
            self.unfinished.remove(&OWN_BOARD);
            self.best_seconds.remove(&OWN_BOARD);
        }
    }

    /// Notes a link, and says whether to open it. It stays in the address after the player has moved on.
    pub fn follows_link(&mut self, board: &Board) -> bool {
        let is_new = std::mem::replace(&mut self.linked_board, board.code()) != self.linked_board;
        is_new || (self.level == OWN_BOARD && self.own_board == self.linked_board)
    }

    /// Keeps a round as it stands, even if another tab has since brought a board of its own.
    fn keep(&mut self, round: &Round) {
        if round.level == OWN_BOARD {
            self.adopt(&round.board);
        }
        self.unfinished.insert(round.level, round.attempt);
    }
}

/// The event that opens a level, or [`OWN_BOARD`].
pub struct Play(pub usize);

/// "Level 7", or "Your board".
pub(crate) fn level_name(level: usize) -> impl std::fmt::Display {
    std::fmt::from_fn(
        move |f| if level == OWN_BOARD { f.write_str("Your board") } else { write!(f, "Level {level}") },
    )
}

/// Minutes and seconds, as "3:07".
pub(crate) fn clock_text(seconds: f64) -> impl std::fmt::Display {
    std::fmt::from_fn(move |f| write!(f, "{}:{:02}", seconds as u64 / 60, seconds as u64 % 60))
}

pub(crate) fn plugin(app: &mut App) {
    app.add_plugin(autosave::<Settings>)
        .add_plugin(autosave::<Progress>)
        .insert_resource(Round::new(1, campaign()[0].board.clone(), Attempt::default()))
        .add_system(open_level)
        .add_system(note_attempt.run_if(in_state(Screen::Board)))
        .on_exit(Screen::Board, put_attempt_away);
}

fn open_level(
    mut requests: EventReader<Play>,
    mut progress: ResMut<Progress>,
    mut round: ResMut<Round>,
    mut screen: ResMut<NextState<Screen>>,
) {
    let Some(&Play(level)) = requests.read().last() else { return };
    let board = match level {
        OWN_BOARD => progress.own_board.parse().ok(),
        _ => campaign().get(level - 1).map(|level| level.board.clone()),
    };
    match board {
        Some(board) => {
            *round = Round::new(level, board, progress.unfinished.get(&level).copied().unwrap_or_default());
            progress.level = level;
            screen.set(Screen::Board);
        }
        // Only an edited save names a board that is not there.
        None => drop(progress.unfinished.remove(&level)),
    }
}

/// Saves after each move, but not for every tick of the clock, which never replaces another tab's moves.
fn note_attempt(
    round: Res<Round>,
    mut lifecycle: EventReader<Lifecycle>,
    mut progress: ResMut<Progress>,
    mut last: Local<Attempt>,
) {
    let (now, saved) = (round.attempt, progress.unfinished.get(&round.level).copied().unwrap_or_default());
    let has_moved = !std::mem::replace(&mut *last, now).plays_like(&now);
    let is_stale = lifecycle.read().len() > 0 || now.seconds - saved.seconds > CLOCK_SAVE_SECONDS;
    let is_saved_board = || round.level != OWN_BOARD || progress.own_board == round.board.code();
    if has_moved || (is_stale && now.plays_like(&saved) && is_saved_board()) {
        progress.keep(&round);
    }
}

fn put_attempt_away(round: Res<Round>, mut progress: ResMut<Progress>) {
    progress.keep(&round);
    if !round.is_open() {
        progress.unfinished.remove(&round.level);
    }
    if round.is_won() {
        let best = progress.best_seconds.entry(round.level).or_insert(f64::MAX);
        *best = best.min(round.attempt.seconds);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_is_followed_again_only_until_another_board_is_opened() {
        let [linked, other] = [0, 1].map(|index| &campaign()[index].board);
        let mut progress = Progress::default();
        assert!(progress.follows_link(linked));
        progress.adopt(linked);
        assert!(progress.follows_link(linked));
        assert!(!Progress { level: 3, ..progress.clone() }.follows_link(linked));
        progress.adopt(other);
        assert!(!progress.follows_link(linked) && progress.follows_link(other));
    }
}
