//! The title, the pause menu and the result.

use becalm::prelude::*;

use crate::enemies::Enemy;
use crate::scores::Scores;
use crate::shots::Shot;
use crate::waves::Campaign;
use crate::{Ledger, Screen};

pub fn plugin(app: &mut App) {
    app.on_enter(Screen::Over, clear_the_road).add_system((
        title.run_if(in_state(Screen::Title)),
        pause_menu.run_if(in_state(Screen::Playing)),
        result.run_if(in_state(Screen::Over)),
    ));
}

fn title(mut hud: ResMut<Hud>, mut next: ResMut<NextState<Screen>>) {
    hud.panel("Title").anchor(Anchor::Bottom).flow(Flow::Row).wrap().center().gap(20.0).show(|ui| {
        ui.column().gap(2.0).show(|ui| {
            ui.heading("Hold the Keep");
            ui.caption("Golems shrug off weak hits. Bombs wreck towers.");
        });
        if ui.button_with(Icon::PLAY, "Play").primary().clicked() {
            next.set(Screen::Playing);
        }
    });
}

/// A paused clock stops the rules, clips, tweens and particles, so nothing is drawn under this menu.
fn pause_menu(
    (input, platform, mut outbox): (Res<Input>, Res<Platform>, ResMut<Outbox>),
    (mut hud, mut time, mut audio): (ResMut<Hud>, ResMut<Time>, ResMut<Audio>),
    mut next: ResMut<NextState<Screen>>,
) {
    if input.pressed(Key::Escape) {
        if time.is_paused() { time.resume() } else { time.pause() }
    }
    if !time.is_paused() {
        return;
    }
    hud.panel("Pause menu").modal().width(280.0).show(|ui| {
        ui.heading("Paused");
        let mut has_sound = audio.master_volume() > 0.0;
        if ui.toggle("Sound", &mut has_sound).changed() {
            audio.set_master_volume(f32::from(has_sound));
        }
        let mut is_fullscreen = platform.fullscreen;
        if ui.toggle("Fullscreen", &mut is_fullscreen).changed() {
            outbox.set_fullscreen(is_fullscreen);
        }
        if ui.button("Resume").primary().clicked() {
            time.resume();
        }
        if ui.button("Restart").clicked() {
            next.reenter();
        }
        if ui.button("Give up").clicked() {
            next.set(Screen::Title);
        }
    });
}

fn clear_the_road(
    enemies: Query<Entity, With<Enemy>>,
    shots: Query<Entity, With<Shot>>,
    mut commands: Commands,
) {
    enemies.iter().chain(&shots).for_each(|entity| commands.despawn(entity));
}

fn result(
    (ledger, campaign): (Res<Ledger>, Res<Campaign>),
    (mut hud, mut scores, mut http): (ResMut<Hud>, ResMut<Scores>, ResMut<Http>),
    mut next: ResMut<NextState<Screen>>,
) {
    hud.panel("Result").modal().width(320.0).enter(Motion::slide(0.0, 40.0)).show(|ui| {
        ui.heading(if ledger.lives > 0 { "The keep stands" } else { "The keep has fallen" });
        ui.text(format_args!("{} points, wave {}", ledger.score, campaign.wave));
        scores.form(ui, &mut http, ledger.score);
        if ui.button_with(Icon::RETRY, "Play again").primary().clicked() {
            next.set(Screen::Playing);
        }
    });
}
