//! The screen on which a puzzle is played.

mod keys;
mod marks;
mod panel;
mod pointer;
mod rules;
mod tiles;

use becalm::prelude::*;

pub(crate) use panel::show_hearts;

use crate::Screen;
use crate::dialogs::Dialog;
use crate::look::Liveliness;
use crate::progress::Settings;
use crate::puzzle::{Board, Cell, Cells, Hint};
use crate::round::{Marks, Round};
use crate::sounds::Cue;

/// Radians that the camera looks down on the board.
const PITCH: f32 = 1.12;

/// The middle of a cell's top, in the world. Cells are a metre wide, and the first row is the farthest.
pub fn cell_center(board: &Board, cell: Cell) -> Vec3 {
    let middle = (board.size() - 1) as f32 / 2.0;
    vec3(f32::from(cell.column) - middle, 0.0, f32::from(cell.row) - middle)
}

/// The event of something that both a button and a key can ask for.
#[derive(Clone, Copy)]
enum Action {
    Undo,
    Redo,
    Hint,
    Retry,
    Leave,
}

/// What lasts for one visit to the screen.
#[derive(Default)]
struct Visit {
    /// The keyboard's cell, once a key has been pressed.
    cursor: Option<Cell>,
    /// A hint, with the marks that it was given for.
    hint: Option<(Marks, Hint)>,
    /// When the clock was last looked at.
    clock_read: Option<f64>,
    /// From the last crown to the result.
    ovation: Option<Timer>,
}

/// The event of a hint having been worked out for these marks.
struct Advice(Marks, Hint);

pub fn plugin(app: &mut App) {
    let takes_moves = |dialog: Res<Dialog>| *dialog == Dialog::None;
    let input = (pointer::read_pointer, keys::read_keys).run_if(takes_moves);
    let play = (run_clock, input, panel::show_panel, panel::show_defeat, act, follow_hint, celebrate);
    app.add_plugin(tiles::plugin)
        .add_plugin(marks::plugin)
        .init_resource::<Visit>()
        .on_enter(Screen::Board, |mut visit: ResMut<Visit>| *visit = Visit::default())
        .add_system(
            (play, tiles::light_tiles, tiles::letter_tiles, marks::show_marks)
                .run_if(in_state(Screen::Board)),
        );
}

/// Wakes a resting game once a second. That changes the HUD's text, and draws nothing.
fn run_clock(time: Res<Time>, dialog: Res<Dialog>, mut visit: ResMut<Visit>, mut round: ResMut<Round>) {
    let is_running = round.is_open() && *dialog == Dialog::None;
    let last_read = std::mem::replace(&mut visit.clock_read, is_running.then(|| time.elapsed()));
    if is_running {
        round.attempt.seconds += last_read.map_or(0.0, |then| time.elapsed() - then);
        time.wake_in(1.001 - round.attempt.seconds.fract());
    }
}

fn act(
    mut actions: EventReader<Action>,
    (mut round, settings): (ResMut<Round>, Res<Settings>),
    (mut screen, mut dialog): (ResMut<NextState<Screen>>, ResMut<Dialog>),
    mut cues: EventWriter<Cue>,
    jobs: Jobs,
) {
    for action in actions.read() {
        match action {
            Action::Leave => screen.set(Screen::Title),
            Action::Retry if round.is_open() && round.marks() != Marks::default() => {
                *dialog = Dialog::Restart
            }
            Action::Retry if !round.is_won() => round.retry(),
            Action::Undo if round.is_open() => round.undo(),
            Action::Redo if round.is_open() => round.redo(),
            Action::Hint if round.is_open() => {
                let (board, marks) = (round.board.clone(), round.marks());
                let marked =
                    if settings.auto_mark { board.ruled_out_by_all(marks.crowns) } else { Cells::default() };
                jobs.spawn(move || {
                    let say = |sentence| Hint { sentence, ..Hint::default() };
                    let hint = match board.hint(marks.crowns, marks.crosses | marks.blunders | marked) {
                        Ok(Some(hint)) => hint,
                        Ok(None) => say("These crowns lead to no solution: take one back.".into()),
                        Err(problem) => say(problem.to_string()),
                    };
                    Advice(marks, hint)
                });
                continue;
            }
            _ => continue,
        }
        cues.send(Cue::Clear);
    }
}

/// Shows a hint until the player has done what it says, or changed a crown.
fn follow_hint(
    mut advice: EventReader<Advice>,
    round: Res<Round>,
    mut visit: ResMut<Visit>,
    mut cues: EventWriter<Cue>,
) {
    if let Some(Advice(marks, hint)) = advice.read().last() {
        visit.hint = Some((*marks, hint.clone()));
        cues.send(Cue::Hint);
    }
    let now = round.marks();
    visit.hint.take_if(|(then, hint)| {
        let has_gone_back = !(then.crosses - now.crosses - hint.mistakes).is_empty();
        then.crowns != now.crowns || has_gone_back || (*then != now && marks::ringed(hint, now).is_empty())
    });
}

fn celebrate(
    time: Res<Time>,
    round: Res<Round>,
    motion: Liveliness,
    mut visit: ResMut<Visit>,
    mut screen: ResMut<NextState<Screen>>,
) {
    let seconds = if motion.is_lively() { 1.3 } else { 0.5 };
    if round.is_won() && visit.ovation.get_or_insert(Timer::once(seconds)).tick(&time) {
        screen.set(Screen::Result);
    }
}
