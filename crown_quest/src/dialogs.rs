//! Panels over any screen: the settings, a board of the player's own, starting again, a link, and trouble with saving.

use becalm::prelude::*;

use crate::Screen;
use crate::progress::{Play, Progress, Settings};
use crate::puzzle::{Board, BoardError};
use crate::round::{OWN_BOARD, Round};

/// The resource that says which dialog is open.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Dialog {
    #[default]
    None,
    Settings,
    Paste,
    Restart,
    Share,
}

/// What is in the paste dialog.
#[derive(Default)]
struct Draft {
    text: String,
    problem: Option<BoardError>,
    /// Whether the player is still waiting for `text` to be checked.
    is_awaited: bool,
}

impl Draft {
    /// A tangled board can take a while to search, so this is a job.
    fn check(&mut self, jobs: &Jobs) {
        self.is_awaited = true;
        let text = self.text.clone();
        jobs.spawn(move || Checked { board: Board::playable(&text), text });
    }
}

/// The event of a pasted board having been read and searched for a solution.
struct Checked {
    text: String,
    board: Result<Board, BoardError>,
}

pub fn plugin(app: &mut App) {
    let is_open = |which| move |dialog: Res<Dialog>| *dialog == which;
    app.init_resource::<Dialog>()
        .init_resource::<Draft>()
        .add_startup_system(follow_link)
        .add_system(show_settings.run_if(is_open(Dialog::Settings)))
        .add_system(show_paste.run_if(is_open(Dialog::Paste)))
        .add_system(show_restart.run_if(is_open(Dialog::Restart)))
        .add_system(show_share.run_if(is_open(Dialog::Share)))
        .add_system(show_save_trouble)
        .add_system(accept_board.in_phase(Phase::Input))
        .on_exit(Screen::Title, |mut draft: ResMut<Draft>| draft.is_awaited = false);
}

/// A modal card with a heading, which the cross or Escape closes.
fn card(hud: &mut Hud, title: &str, input: &Input, dialog: &mut Dialog, contents: impl FnOnce(&mut Ui)) {
    hud.panel(title).modal().width(380.0).enter(Motion::POP).exit(Motion::POP).show(|ui| {
        ui.row().show(|ui| {
            ui.heading(title).grow();
            if ui.icon_button(Icon::CLOSE, "Close").bare().clicked() || input.pressed(Key::Escape) {
                *dialog = Dialog::None;
            }
        });
        contents(ui);
    });
}

fn show_settings(
    mut hud: ResMut<Hud>,
    input: Res<Input>,
    mut dialog: ResMut<Dialog>,
    mut settings: ResMut<Settings>,
) {
    card(&mut hud, "Settings", &input, &mut dialog, |ui| {
        ui.toggle("Sound", &mut settings.sound).focus();
        ui.toggle("Mark what a crown rules out", &mut settings.auto_mark);
        ui.toggle("Letter the realms", &mut settings.letters);
        ui.toggle("Less motion", &mut settings.calm);
        ui.toggle("Developer readout", &mut settings.readout);
        ui.divider();
        ui.caption("Arrows move, Space marks, Enter crowns and X crosses out. Z undoes, Y redoes, H gives a hint, and Escape leaves the board.");
    });
}

fn show_paste(
    mut hud: ResMut<Hud>,
    input: Res<Input>,
    mut dialog: ResMut<Dialog>,
    mut draft: ResMut<Draft>,
    jobs: Jobs,
) {
    card(&mut hud, "Your own board", &input, &mut dialog, |ui| {
        ui.caption(
            "Paste a link, or write one row a line with a letter for each cell's realm, up to 18 × 18.",
        );
        if ui.text_area("Board", &mut draft.text, 7).placeholder("AABB\nACBB\nCCDB\nCCDD").focus().changed() {
            draft.problem = None;
        }
        if let Some(problem) = &draft.problem {
            ui.text(problem).color(Color::hex(0xff9d9d)).announce();
        }
        if ui.button("Play this board").primary().clicked() {
            draft.check(&jobs);
        }
    });
    draft.is_awaited &= *dialog == Dialog::Paste;
}

fn follow_link(options: Res<Options>, mut draft: ResMut<Draft>, mut progress: ResMut<Progress>, jobs: Jobs) {
    let Some(code) = options.params.get("board") else { return };
    draft.text = code.replace('-', "\n");
    if code.parse().ok().is_none_or(|board| progress.follows_link(&board)) {
        draft.check(&jobs);
    }
}

fn accept_board(
    mut checked: EventReader<Checked>,
    (mut draft, mut dialog, mut progress): (ResMut<Draft>, ResMut<Dialog>, ResMut<Progress>),
    mut play: EventWriter<Play>,
) {
    let awaited = checked.read().rfind(|checked| draft.is_awaited && checked.text == draft.text);
    let Some(Checked { board, .. }) = awaited else { return };
    match board {
        Ok(board) => {
            progress.adopt(board);
            play.send(Play(OWN_BOARD));
            *dialog = Dialog::None;
        }
        Err(problem) => (draft.problem, *dialog) = (Some(problem.clone()), Dialog::Paste),
    }
}

fn show_restart(
    mut hud: ResMut<Hud>,
    input: Res<Input>,
    mut dialog: ResMut<Dialog>,
    mut round: ResMut<Round>,
) {
    let (mut erases, mut keeps) = (false, false);
    card(&mut hud, "Start again?", &input, &mut dialog, |ui| {
        ui.caption("Your marks and your time are erased, and undo cannot bring them back.");
        keeps = ui.button("Keep playing").primary().focus().clicked();
        erases = ui.button("Erase the board").clicked();
    });
    if erases {
        round.retry();
    }
    if erases || keeps {
        *dialog = Dialog::None;
    }
}

/// A link to the board, or its rows where the game has no address.
pub fn shared_text(platform: &Platform, board: &Board) -> String {
    platform
        .address
        .as_ref()
        .map_or_else(|| board.to_string(), |page| format!("{page}#board={}", board.code()))
}

fn show_share(
    mut hud: ResMut<Hud>,
    (input, platform, round): (Res<Input>, Res<Platform>, Res<Round>),
    mut dialog: ResMut<Dialog>,
) {
    card(&mut hud, "Share this board", &input, &mut dialog, |ui| {
        ui.caption("The game may not use the clipboard here. Copy this yourself, and send it to a friend.");
        ui.text_area("Link", &mut shared_text(&platform, &round.board), 5).focus();
    });
}

fn show_save_trouble(mut hud: ResMut<Hud>, mut saves: ResMut<Saves>) {
    let Some(problem) = saves.problem().cloned() else { return };
    hud.panel("Saving").anchor(Anchor::Top).depth(200).max_width(420.0).flow(Flow::Row).show(|ui| {
        ui.text(problem).announce();
        if ui.icon_button(Icon::CLOSE, "Dismiss").rigid().clicked() {
            saves.dismiss();
        }
    });
}
