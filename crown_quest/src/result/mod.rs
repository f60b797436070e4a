//! The result card, under a dancing King.

mod prizes;

use becalm::prelude::*;

use crate::Screen;
use crate::board::show_hearts;
use crate::clay::{GOLD, ROSE, SNOW};
use crate::court::clip;
use crate::framing::Framing;
use crate::look::{Liveliness, is_wide};
use crate::progress::{Play, Progress, clock_text, level_name};
use crate::puzzle::campaign;
use crate::round::{OWN_BOARD, Round};
use crate::sounds::Cue;
use crate::stage::Staging;

/// How long the court dances before it rests.
const FEAST_SECONDS: f64 = 40.0;

pub fn plugin(app: &mut App) {
    let turn = &[(clip::DANCE, 3.6), (clip::AWAY, 0.35)];
    Staging { screen: Screen::Result, radius: 1.9, turn, seconds: FEAST_SECONDS, pose_rate: None }
        .add_to(app);
    app.on_enter(Screen::Result, (sound_fanfare, prizes::spawn_tower, prizes::spawn_chest, throw_confetti))
        .add_system(show_card.run_if(in_state(Screen::Result)));
}

fn sound_fanfare(mut cues: EventWriter<Cue>) {
    cues.send(Cue::Victory);
}

fn throw_confetti(mut commands: Commands, motion: Liveliness) {
    for color in [GOLD, ROSE, SNOW, 0x62d3c8].map(Color::hex).into_iter().filter(|_| motion.is_lively()) {
        let thrown =
            Particles::burst(30).with_cone(Vec3::Y, 0.8).with_speed(4.0..9.0).with_lifetime(1.4..2.6);
        let confetti =
            thrown.with_forces(Vec3::NEG_Y * 3.5, 2.5).with_size(0.13, 0.03).with_colors(color, color);
        commands.spawn((Transform::from_xyz(0.0, 0.8, -0.4), confetti, DespawnOnExit(Screen::Result)));
    }
}

fn show_card(
    mut hud: ResMut<Hud>,
    (canvas, round, progress): (Res<Canvas>, Res<Round>, Res<Progress>),
    (mut framing, mut screen): (ResMut<Framing>, ResMut<NextState<Screen>>),
    mut play: EventWriter<Play>,
) {
    let (level, seconds) = (round.level, round.attempt.seconds);
    let best = progress.best_seconds.get(&level).copied().unwrap_or(seconds);
    let is_complete = progress.solved() == campaign().len();
    let next =
        if level == OWN_BOARD || level >= progress.furthest_open() { progress.next() } else { level + 1 };
    let (wide, gold) = (is_wide(&canvas), hud.theme.accent);
    hud.screen("Result").flow(if wide { Flow::Row } else { Flow::Column }).padding(20.0).gap(12.0).show(
        |ui| {
            let room = ui.space().align_self(Align::Fill).rect();
            *framing = Framing { center: Vec3::Y * 0.8, size: vec2(4.5, 3.7), pitch: 0.28, room };
            let card = ui
                .card()
                .width(320.0)
                .rigid()
                .align_self(Align::Center)
                .margin_xy(if wide { canvas.size.x * 0.04 } else { 0.0 }, 0.0);
            card.text_align(Align::Center).enter(Motion::POP).show(|ui| {
                ui.heading(if is_complete && level != OWN_BOARD {
                    "The realm is yours!"
                } else {
                    "Crowned!"
                })
                .color(gold)
                .text_size(30.0)
                .announce();
                ui.column().center().show(|ui| show_hearts(ui, round.hearts()));
                ui.text(format_args!("{} in {}", level_name(level), clock_text(seconds)))
                    .bold()
                    .text_size(18.0);
                match seconds <= best {
                    true => ui.caption("Your best time"),
                    false => ui.caption(format_args!("Your best is {}", clock_text(best))),
                };
                if next != level
                    && ui
                        .button_with(Icon::PLAY, level_name(next))
                        .primary()
                        .text_size(20.0)
                        .focus()
                        .clicked()
                {
                    play.send(Play(next));
                }
                ui.row().gap(10.0).show(|ui| {
                    if ui.button_with(Icon::RETRY, "Again").share(1.0).clicked() {
                        play.send(Play(level));
                    }
                    if ui.button_with(Icon::HOME, "Title").share(1.0).clicked() {
                        screen.set(Screen::Title);
                    }
                });
            });
        },
    );
}
