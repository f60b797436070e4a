//! Panels over any screen: the settings, a board of the player's own, and trouble with saving.

use becalm::prelude::*;

use crate::progress::{OWN_BOARD, Play, Progress, Settings};
use crate::puzzle::{Board, BoardError};

/// The resource that says which dialog is open.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Dialog {
    #[default]
    None,
    Settings,
    Paste,
}

/// What is in the paste dialog.
#[derive(Default)]
struct Draft {
    text: String,
    problem: Option<BoardError>,
}

/// The event of a pasted board having been read and searched for a solution.
struct Checked(Result<Board, BoardError>);

pub fn plugin(app: &mut App) {
    let is_open = |which| move |dialog: Res<Dialog>| *dialog == which;
    app.init_resource::<Dialog>()
        .init_resource::<Draft>()
        .add_startup_system(follow_link)
        .add_system(show_settings.run_if(is_open(Dialog::Settings)))
        .add_system(show_paste.run_if(is_open(Dialog::Paste)))
        .add_system((accept_board, show_save_trouble));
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
            check(&jobs, &draft.text);
        }
    });
}

fn follow_link(options: Res<Options>, mut draft: ResMut<Draft>, jobs: Jobs) {
    if let Some(code) = options.params.get("board") {
        draft.text = code.replace('-', "\n");
        check(&jobs, code);
    }
}

/// A tangled board can take a while to search, so this is a job.
fn check(jobs: &Jobs, text: &str) {
    let text = text.split_once("#board=").map_or(text, |(_, code)| code).to_owned();
    jobs.spawn(move || Checked(Board::playable(&text)));
}

fn accept_board(
    mut checked: EventReader<Checked>,
    (mut draft, mut dialog, mut progress): (ResMut<Draft>, ResMut<Dialog>, ResMut<Progress>),
    mut play: EventWriter<Play>,
) {
    match checked.read().last() {
        Some(Checked(Ok(board))) => {
            progress.adopt(board);
            play.send(Play(OWN_BOARD));
            *dialog = Dialog::None;
        }
        Some(Checked(Err(problem))) => (draft.problem, *dialog) = (Some(problem.clone()), Dialog::Paste),
        None => {}
    }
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
