//! The title screen.

mod logo;

use becalm::prelude::*;

use crate::Screen;
use crate::court::clip;
use crate::dialogs::Dialog;
use crate::framing::Framing;
use crate::look::is_wide;
use crate::progress::{Play, Progress, level_name};
use crate::puzzle::campaign;
use crate::stage::{Stage, Staging};

/// Seconds at which the logo lands, starts to calm down, and is still.
const LANDS_AT: f32 = 1.2;
const WAVES_UNTIL: f32 = LANDS_AT + 4.0;
const STILL_AT: f32 = WAVES_UNTIL + 1.0;
/// How long the court goes on after that.
const COURT_SECONDS: f32 = 45.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<logo::Clocks>()
        .on_enter(Screen::Title, logo::spawn)
        .add_system((logo::animate, show_menu).run_if(in_state(Screen::Title)));
    let turn = &[(clip::EMOTE, 1.7), (clip::IDLE, 3.2), (clip::AWAY, 0.35)];
    let seconds = (STILL_AT + COURT_SECONDS).into();
    Staging { screen: Screen::Title, radius: 1.15, turn, seconds, pose_rate: Some(30.0) }.add_to(app);
}

fn show_menu(
    mut hud: ResMut<Hud>,
    (canvas, progress, stage): (Res<Canvas>, Res<Progress>, Res<Stage>),
    (mut framing, mut dialog, mut screen): (ResMut<Framing>, ResMut<Dialog>, ResMut<NextState<Screen>>),
    mut play: EventWriter<Play>,
) {
    let breath = Motion::scale(1.06).lasting(1.0).after(LANDS_AT);
    let breaths = (STILL_AT - LANDS_AT) as u32;
    let wide = is_wide(&canvas);
    hud.screen("Crown Quest")
        .justify(Align::Center)
        .flow(if wide { Flow::Row } else { Flow::Column })
        .padding(20.0)
        .show(|ui| {
            let room = ui
                .space()
                .align_self(Align::Fill)
                .when(wide, |room| room.max_width(canvas.size.y * 0.9))
                .rect();
            *framing = Framing { center: Vec3::Y * 1.68, size: vec2(3.4, 4.6), pitch: 0.2, room };
            ui.column().width(320.0).max_width(Percent(100.0)).align_self(Align::Center).gap(12.0).show(
                |ui| {
                    ui.caption(format_args!("Presenting {}", stage.performer())).text_align(Align::Center);
                    let next = ui.key("play").button_with(Icon::PLAY, level_name(progress.next()));
                    if next.primary().text_size(24.0).height(64.0).pulse(breath, breaths).focus().clicked() {
                        play.send(Play(progress.next()));
                    }
                    ui.row().gap(10.0).show(|ui| {
                        if ui.button_with(Icon::GRID, "Levels").grow().clicked() {
                            screen.set(Screen::Levels);
                        }
                        if ui.icon_button(Icon::PASTE, "Paste a board").clicked() {
                            *dialog = Dialog::Paste;
                        }
                        if ui.icon_button(Icon::SETTINGS, "Settings").clicked() {
                            *dialog = Dialog::Settings;
                        }
                    });
                    ui.caption(format_args!("{} of {} levels solved", progress.solved(), campaign().len()))
                        .text_align(Align::Center);
                },
            );
        });
}
