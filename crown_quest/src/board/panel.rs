//! The HUD around the board.

use becalm::prelude::*;

use super::rules::{SLIDE_SECONDS, show_rule};
use super::{Action, PITCH, Visit};
use crate::dialogs::{Dialog, shared_text};
use crate::framing::Framing;
use crate::look::is_wide;
use crate::progress::{clock_text, level_name};
use crate::puzzle::{Cell, campaign};
use crate::round::{HEARTS, Round};

/// The card's height never changes, so that the board never has to move.
const CARD_HEIGHT: f32 = 104.0;
const DOUBT: &str =
    "This board is too tangled to check at once, so a crown may be wrong. A hint looks harder.";

/// What the card is showing.
pub(super) struct Card {
    slide: usize,
    next_slide: Timer,
    /// Whether it says that a link was copied, until the next slide.
    copied: bool,
}

impl Default for Card {
    fn default() -> Self {
        Self { slide: 0, next_slide: Timer::repeating(SLIDE_SECONDS), copied: false }
    }
}

pub(super) fn show_panel(
    mut hud: ResMut<Hud>,
    (time, canvas, platform): (Res<Time>, Res<Canvas>, Res<Platform>),
    (round, visit): (Res<Round>, Res<Visit>),
    (mut framing, mut dialog, mut outbox): (ResMut<Framing>, ResMut<Dialog>, ResMut<Outbox>),
    mut actions: EventWriter<Action>,
    mut refusals: EventReader<Refused>,
    mut card: Local<Card>,
) {
    if card.next_slide.tick(&time) {
        (card.slide, card.copied) = (card.slide + 1, false);
    }
    if refusals.read().any(|refusal| refusal.command == "copy") {
        (card.copied, *dialog) = (false, Dialog::Share);
    }
    let wide = is_wide(&canvas);
    let side = round.board.size() as f32 + 0.8;
    let size = vec2(side, side * PITCH.sin() + 0.4);
    let mut header = |ui: &mut Ui, actions: &mut EventWriter<Action>| {
        ui.row().gap(10.0).show(|ui| {
            if ui.icon_button(Icon::HOME, "Title screen").clicked() {
                actions.send(Action::Leave);
            }
            show_level(ui, &round);
            if ui.icon_button(Icon::SETTINGS, "Settings").clicked() {
                *dialog = Dialog::Settings;
            }
        });
        show_standing(ui, &round);
    };
    hud.screen("Puzzle").flow(if wide { Flow::Row } else { Flow::Column }).padding(12.0).gap(12.0).show(
        |ui| {
            if !wide {
                header(ui, &mut actions);
            }
            let room = ui
                .space()
                .label("Board")
                .align_self(Align::Fill)
                .margin(if wide { 12.0 } else { 0.0 })
                .rect();
            *framing = Framing { center: Vec3::NEG_Y * 0.1, size, pitch: PITCH, room };
            let width = if wide {
                (canvas.size.x * 0.28).clamp(300.0, 380.0)
            } else {
                (canvas.size.x - 24.0).min(520.0)
            };
            ui.column()
                .width(width)
                .rigid()
                .align_self(Align::Center)
                .margin_xy(if wide { canvas.size.x * 0.02 } else { 0.0 }, 0.0)
                .gap(12.0)
                .show(|ui| {
                    if wide {
                        header(ui, &mut actions);
                    }
                    show_card(ui, &card, &round, &visit);
                    ui.row().gap(8.0).show(|ui| {
                        show_actions(ui, &round, &mut actions);
                        if ui.icon_button(Icon::SHARE, "Share this board").clicked() {
                            outbox.copy(shared_text(&platform, &round.board));
                            card.copied = true;
                            card.next_slide.restart(&time);
                        }
                    });
                });
        },
    );
}

fn show_level(ui: &mut Ui, round: &Round) {
    ui.column().grow().center().gap(0.0).show(|ui| {
        ui.heading(level_name(round.level));
        let size = round.board.size();
        match round.level.checked_sub(1) {
            Some(index) => ui.caption(format_args!("{size} × {size} · {}", campaign()[index].grade)),
            None => ui.caption(format_args!("{size} × {size}")),
        };
    });
}

fn show_standing(ui: &mut Ui, round: &Round) {
    let gold = ui.theme().accent;
    ui.row().justify(Align::Center).gap(6.0).bold().text_size(18.0).show(|ui| {
        ui.icon(Icon::CROWN).color(gold);
        ui.text(format_args!("{} / {}", round.marks().crowns.len(), round.board.size())).min_width(64.0);
        show_hearts(ui, round.hearts());
        ui.icon(Icon::CLOCK).margin_each([0.0, 0.0, 0.0, 16.0]);
        ui.text(clock_text(round.attempt.seconds)).min_width(52.0);
    });
}

/// The last heart beats a few times, then holds still.
pub(crate) fn show_hearts(ui: &mut Ui, hearts: u8) {
    ui.row().gap(2.0).label(format_args!("{hearts} of {HEARTS} hearts")).color(Color::hex(0xff5c7a)).show(
        |ui| {
            for heart in 0..HEARTS {
                let beats = if hearts == 1 && heart == 0 { 5 } else { 0 };
                let icon = if heart < hearts { Icon::HEART } else { Icon::HEART.hollow() };
                ui.icon(icon).size(28.0, 28.0).pulse(Motion::scale(1.3).lasting(0.7), beats);
            }
        },
    );
}

fn show_card(ui: &mut Ui, card: &Card, round: &Round, visit: &Visit) {
    let gold = ui.theme().accent;
    let frame = ui.card().height(CARD_HEIGHT).padding_xy(16.0, 6.0).justify(Align::Center).clip();
    frame.when(visit.hint.is_some(), |frame| frame.border(2.0, gold)).show(|ui| match &visit.hint {
        Some((_, hint)) => drop(ui.key("hint").text(&hint.sentence).text_size(15.0).announce()),
        None if card.copied => drop(
            ui.key("copied").text("Copied. Send it to a friend, who can open it or paste it in.").announce(),
        ),
        None if !round.is_sure() => drop(ui.key("doubt").text(DOUBT).text_size(15.0).announce()),
        None => show_rule(ui, card.slide),
    });
    let cursor = std::fmt::from_fn(|f| match visit.cursor {
        Some(cell) => describe(f, round, cell),
        None => f.write_str("\u{a0}"),
    });
    ui.caption(cursor).one_line().text_align(Align::Center).margin_xy(0.0, -6.0).announce();
}

/// The keyboard's cell in words, for a screen reader.
fn describe(f: &mut std::fmt::Formatter, round: &Round, cell: Cell) -> std::fmt::Result {
    let marks = round.marks();
    let held = [(marks.crowns, "crown"), (marks.crosses | marks.blunders, "crossed out")]
        .into_iter()
        .find(|(cells, _)| cells.contains(cell));
    let realm = char::from(b'A' + round.board.realm(cell) as u8);
    write!(
        f,
        "Row {}, column {}, realm {realm}: {}",
        cell.row + 1,
        cell.column + 1,
        held.map_or("empty", |(_, name)| name)
    )
}

fn show_actions(ui: &mut Ui, round: &Round, actions: &mut EventWriter<Action>) {
    let pressed = [
        (ui.icon_button(Icon::UNDO, "Undo").enabled(round.can_undo()).clicked(), Action::Undo),
        (ui.icon_button(Icon::REDO, "Redo").enabled(round.can_redo()).clicked(), Action::Redo),
        (ui.button_with(Icon::HINT, "Hint").primary().grow().padding_xy(8.0, 8.0).clicked(), Action::Hint),
        (ui.icon_button(Icon::RETRY, "Start again").clicked(), Action::Retry),
    ];
    pressed.into_iter().filter(|(is_pressed, _)| *is_pressed).for_each(|(_, action)| actions.send(action));
}

pub(super) fn show_defeat(mut hud: ResMut<Hud>, round: Res<Round>, mut actions: EventWriter<Action>) {
    if round.hearts() > 0 {
        return;
    }
    hud.panel("Out of hearts")
        .modal()
        .width(320.0)
        .enter(Motion::POP.after(0.5))
        .text_align(Align::Center)
        .show(|ui| {
            ui.column().center().show(|ui| show_hearts(ui, 0));
            ui.heading("Out of hearts");
            ui.caption("Every level can be solved without a guess, and hints are free.");
            if ui.button_with(Icon::RETRY, "Retry").primary().focus().clicked() {
                actions.send(Action::Retry);
            }
            if ui.button("Leave").clicked() {
                actions.send(Action::Leave);
            }
        });
}
