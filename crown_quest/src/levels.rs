//! The list of levels.

use becalm::prelude::*;

use crate::Screen;
use crate::clay::GOLD;
use crate::progress::{Play, Progress, clock_text, level_name};
use crate::puzzle::{Level, campaign};

pub fn plugin(app: &mut App) {
    app.add_system(show_levels.run_if(in_state(Screen::Levels)));
}

fn show_levels(
    mut hud: ResMut<Hud>,
    (canvas, input, progress): (Res<Canvas>, Res<Input>, Res<Progress>),
    mut screen: ResMut<NextState<Screen>>,
    mut play: EventWriter<Play>,
) {
    let width = (canvas.size.x - 24.0).min(680.0);
    let (furthest, next) = (progress.furthest_open(), progress.next());
    hud.panel("Levels").width(width).height(Percent(100.0)).enter(Motion::FADE).show(|ui| {
        ui.row().gap(12.0).rigid().show(|ui| {
            if ui.icon_button(Icon::BACK, "Back").clicked() || input.pressed(Key::Escape) {
                screen.set(Screen::Title);
            }
            ui.heading("Levels").grow();
            ui.icon(Icon::CROWN).color(Color::hex(GOLD));
            ui.text(format_args!("{} / {}", progress.solved(), campaign().len())).bold();
        });
        ui.list().gap(10.0).show(|ui| {
            let mut numbers = 1..;
            for chapter in campaign().chunk_by(|a, b| a.board.size() == b.board.size()) {
                ui.text(format_args!("{0} × {0}", chapter[0].board.size())).bold();
                ui.grid(((width - 32.0) / 78.0) as u16).gap(8.0).rigid().show(|ui| {
                    for (level, number) in chapter.iter().zip(&mut numbers) {
                        let best = progress.best_seconds.get(&number).copied();
                        let is_open = number <= furthest || best.is_some();
                        if level_tile(ui, level, number, best, is_open, number == next) {
                            play.send(Play(number));
                        }
                    }
                });
            }
        });
    });
}

fn level_tile(
    ui: &mut Ui,
    level: &Level,
    number: usize,
    best: Option<f64>,
    is_open: bool,
    is_next: bool,
) -> bool {
    let gold = ui.theme().accent;
    let tile = ui.tile(level_name(number)).enabled(is_open).when(is_next, |tile| tile.primary().focus());
    let tile = tile.flow(Flow::Column).center().gap(0.0).padding(4.0).height(64.0).show(|ui| {
        ui.text(number).bold().text_size(20.0);
        match best {
            Some(seconds) => ui.text(clock_text(seconds)).when(!is_next, |time| time.color(gold)),
            None => ui.text(level.grade),
        }
        .text_size(12.0);
    });
    tile.clicked()
}
