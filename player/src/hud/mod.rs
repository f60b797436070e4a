//! Panels, text and controls over the scene, described as data.
//!
//! A system describes what it wants shown, every frame, and asks what the player did in the same breath:
//!
//! ```
//! use becalm::prelude::*;
//!
//! struct Settings {
//!     open: bool,
//!     sound: bool,
//! }
//!
//! fn settings(mut hud: ResMut<Hud>, mut settings: ResMut<Settings>) {
//!     if settings.open {
//!         hud.panel("Settings").modal().width(320.0).show(|ui| {
//!             ui.heading("Settings");
//!             ui.toggle("Sound", &mut settings.sound);
//!             if ui.button("Done").primary().clicked() {
//!                 settings.open = false;
//!             }
//!         });
//!     }
//! }
//! ```
//!
//! [`Ui`] has the widgets, and [`Element`] their styles. After the frame the description is compared with the
//! last one, and the host gets only the [`Node`]s that differ: a page patches its DOM, and a window repaints its
//! overlay. Neither redraws the scene.

mod element;
mod font;
mod icon;
mod image;
mod loading;
mod media;
mod message;
mod node;
mod script;
mod state;
mod style;
mod styling;
mod theme;
mod tree;
mod ui;

use becalm_ecs::prelude::*;
use becalm_systems::asset::Assets;

pub use element::Element;
pub use font::Font;
pub use icon::Icon;
pub use image::Image;
pub use loading::LoadingScreen;
pub use message::{Command, MediaId, Rect, Reply};
pub use node::{Kind, Node, NodeId};
pub use script::HudError;
pub use state::Hud;
pub use style::{Align, Anchor, Flow, Length, Motion, Overflow, Property, Shadow};
pub use theme::Theme;
pub use ui::Ui;

/// What gameplay names every day.
pub mod prelude {
    pub use super::Length::Percent;
    pub use super::{
        Align, Anchor, Element, Flow, Font, Hud, Icon, Image, LoadingScreen, Motion, Rect, Shadow, Theme, Ui,
    };
}

/// Adds the [`Hud`] and the [`LoadingScreen`]. Every `App` has it.
pub fn plugin(app: &mut impl Setup) {
    app.init_resource::<Assets>()
        .init_resource::<Hud>()
        .init_resource::<LoadingScreen>()
        .add_system(hud_input.in_phase(Phase::Input))
        .add_system(loading::loading_screen.in_phase(Phase::Picture).run_if(loading::is_shown));
}

fn hud_input(mut hud: ResMut<Hud>, time: Res<Time>) {
    // What a press changes may already have been described, and shows only in the frame after.
    if hud.deliver_actions() {
        time.keep_awake();
    }
}

/// Takes a host's reply, before a frame.
pub fn receive(world: &mut World, reply: Reply) {
    world.resource_mut::<Hud>().receive(reply);
}

/// Ends a frame's description, and emits what the host needs to show it. Emits nothing if nothing changed.
#[inline(never)]
pub fn drain(world: &mut World, mut emit: impl FnMut(Command)) {
    let hud = world.resource_mut::<Hud>();
    let patch = hud.commit();
    let mut media = std::mem::take(&mut hud.media);
    media.send(world.resource::<Assets>(), &mut emit);
    world.resource_mut::<Hud>().media = media;
    patch.into_iter().for_each(emit);
}
