//! The light, the backdrop and the HUD's theme.

use std::sync::Arc;

use becalm::prelude::*;
use becalm::systems::shader::Shader;

use crate::clay::{GOLD, SNOW};
use crate::progress::Settings;

system_param! {
    /// Whether things may move.
    pub struct Liveliness<'w> {
        settings: Res<'w, Settings>,
        platform: Res<'w, Platform>,
    }
}

impl Liveliness<'_> {
    pub fn is_lively(&self) -> bool {
        !self.settings.calm && !self.platform.reduced_motion
    }
}

/// Whether the screen has room beside the scene, rather than under it.
pub fn is_wide(canvas: &Canvas) -> bool {
    canvas.size.x > canvas.size.y * 1.15
}

pub fn plugin(app: &mut App) {
    let quality =
        Quality { cascades: 1, detail_error: 0.3, max_render_pixels: Some(2_000_000), ..Quality::default() };
    app.insert_resource(quality).add_startup_system(dress).add_system(follow_settings);
}

fn dress(mut commands: Commands, mut sky: ResMut<Sky>, mut hud: ResMut<Hud>) -> Result<()> {
    *sky = Sky::Backdrop(Arc::new(Shader::new("backdrop.wgsl", include_str!("backdrop.wgsl"))?));
    commands.spawn((Sun { color: Color::hex(0xfff3e0), ..Sun::new(vec3(0.4, -0.75, -0.6)) },));
    hud.theme = Theme {
        surface: Color::hex(0x261a4d),
        control: Color::hex(0x453281),
        text: Color::hex(SNOW),
        muted: Color::hex(0xc3b6ea),
        accent: Color::hex(GOLD),
        on_accent: Color::hex(0x33200a),
        line: Color::hex(0x5b469f),
        ..Theme::dark()
    };
    Ok(())
}

fn follow_settings(
    settings: Res<Settings>,
    mut options: ResMut<Options>,
    mut audio: ResMut<Audio>,
    mut hud: ResMut<Hud>,
    mut shown: Local<bool>,
) {
    hud.reduced_motion = settings.calm;
    audio.set_master_volume(if settings.sound { 1.0 } else { 0.0 });
    // Only a change is passed on, so that `#perf` still works with the setting off.
    if std::mem::replace(&mut *shown, settings.readout) != settings.readout {
        options.perf = settings.readout;
    }
}
