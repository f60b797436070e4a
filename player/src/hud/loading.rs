//! The screen that covers a game while its assets load.

use becalm_ecs::prelude::*;
use becalm_systems::asset::Assets;

use super::{Hud, Motion};

/// The resource that says whether a loading screen covers the game.
///
/// It starts shown, and hides itself as soon as nothing is loading, so a game that loads nothing never shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoadingScreen {
    /// Set it as a level starts to load, or clear it at start-up to show a screen of your own.
    pub shown: bool,
    /// What it says.
    pub title: String,
}

impl Default for LoadingScreen {
    fn default() -> Self {
        Self { shown: true, title: "Loading".into() }
    }
}

pub(super) fn is_shown(screen: Res<LoadingScreen>) -> bool {
    screen.shown
}

pub(super) fn loading_screen(mut screen: ResMut<LoadingScreen>, assets: Res<Assets>, mut hud: ResMut<Hud>) {
    let progress = assets.progress();
    screen.shown = !progress.is_done();
    if !screen.shown {
        return;
    }
    let (surface, accent) = (hud.theme.surface, hud.theme.accent);
    let page = hud.screen(&screen.title).modal().backdrop(surface).depth(1000).center().gap(20.0);
    // A load that ends within the delay shows only the backdrop.
    page.enter(Motion::FADE.after(0.15)).show(|ui| {
        ui.row().gap(10.0).show(|ui| {
            for dot in 0..3_u8 {
                let hop = Motion::shift(0.0, -10.0).lasting(0.9).after(f32::from(dot) * 0.15);
                ui.column().size(12.0, 12.0).radius(6.0).background(accent).pulse(hop, u32::MAX);
            }
        });
        ui.heading(&screen.title);
        ui.progress(&screen.title, progress.fraction()).width(240.0);
    });
}
