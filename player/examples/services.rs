//! A bell that is made in code, a count that survives a restart, and a request to any address.

use std::f32::consts::TAU;

use becalm::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Memory {
    rings: u32,
    volume: f32,
    address: String,
}

impl Default for Memory {
    fn default() -> Self {
        Self { rings: 0, volume: 0.5, address: String::new() }
    }
}

impl Save for Memory {
    const NAME: &str = "memory";
}

struct Bell(Handle<Sound>);

fn cast_bell(mut assets: ResMut<Assets>, mut commands: Commands) {
    let bell = Sound::from_fn(1.5, |t| (t * 660.0 * TAU).sin() * (-4.0 * t).exp());
    commands.insert_resource(Bell(assets.add(bell)));
}

fn ring(mut hud: ResMut<Hud>, mut audio: ResMut<Audio>, mut memory: ResMut<Memory>, bell: Res<Bell>) {
    audio.set_master_volume(memory.volume);
    hud.panel("Bell").anchor(Anchor::Top).width(360.0).show(|ui| {
        ui.heading(format_args!("Rung {} times", memory.rings));
        ui.slider("Volume", &mut memory.volume, 0.0..=1.0);
        if ui.button_with(Icon::SOUND, "Ring").primary().clicked() {
            memory.rings += 1;
            audio.play(&bell.0);
        }
    });
}

fn fetch(
    mut hud: ResMut<Hud>,
    mut http: ResMut<Http>,
    mut responses: EventReader<HttpResponse>,
    mut memory: ResMut<Memory>,
    mut outcome: Local<String>,
) {
    for response in responses.read() {
        *outcome =
            response.bytes().map_or_else(|error| error.to_string(), |body| format!("{} bytes", body.len()));
    }
    hud.panel("Fetch").anchor(Anchor::Bottom).width(360.0).show(|ui| {
        let entered = ui.text_field("Address", &mut memory.address).submitted();
        if ui.button("Fetch").enabled(http.pending() == 0).clicked() || entered {
            http.send(Request::get(memory.address.trim()));
        }
        ui.caption(&*outcome).announce();
    });
}

fn show_save_problem(mut hud: ResMut<Hud>, mut saves: ResMut<Saves>) {
    let Some(problem) = saves.problem().cloned() else { return };
    hud.panel("Saving").modal().width(320.0).show(|ui| {
        ui.text(problem);
        if ui.button("OK").focus().clicked() {
            saves.dismiss();
        }
    });
}

fn main() -> Result<()> {
    App::new("Services")
        .add_plugin(autosave::<Memory>)
        .expect_resource::<Bell>()
        .add_startup_system(cast_bell)
        .add_system((ring, fetch, show_save_problem))
        .run()
}
