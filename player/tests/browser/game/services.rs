//! With the `services` flag: a HUD over the scene, a sound, a request and a save.

use becalm::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;

#[derive(Default, Serialize, Deserialize)]
struct Score(u32);

impl Save for Score {
    const NAME: &str = "score";
}

#[derive(Default)]
struct Board {
    score: Score,
    words: String,
    beep: Option<Handle<Sound>>,
    gem: Option<Handle<Image>>,
}

pub fn plugin(app: &mut App) {
    let wanted = |options: Res<Options>| options.params.contains_key("services");
    app.init_resource::<Board>()
        .add_startup_system(prepare.run_if(wanted))
        .add_system((show, obey_services, pass_on).run_if(wanted));
}

fn prepare(mut board: ResMut<Board>, mut saves: ResMut<Saves>, mut assets: ResMut<Assets>) -> Result<()> {
    board.score = saves.load().unwrap_or_default();
    board.beep = Some(assets.add(Sound::from_fn(0.05, |t| (t * 3000.0).sin())));
    board.gem = Some(assets.add(Image::from_fn(4, 4, |_| Color::WHITE)?));
    Ok(())
}

fn show(mut hud: ResMut<Hud>, mut board: ResMut<Board>, mut saves: ResMut<Saves>, mut audio: ResMut<Audio>) {
    let Board { score, words, beep: Some(beep), gem: Some(gem) } = &mut *board else { return };
    hud.panel("Board").anchor(Anchor::Top).padding(4.0).gap(4.0).width(Percent(100.0)).show(|ui| {
        ui.row().show(|ui| {
            if ui.button("Score").clicked() {
                score.0 += 1;
                saves.store(score);
            }
            if ui.icon_button(Icon::SOUND, "Beep").clicked() {
                audio.play(beep);
            }
            ui.tinted_image(gem, Color::hex(0xff8000)).width(20.0).label("Gem");
            ui.text(format_args!("{} points", score.0));
        });
        ui.text_field("Words", words);
        ui.text(&words).label(&words);
        saves.problem().map(|problem| ui.caption(problem));
    });
}

fn obey_services(
    mut messages: EventReader<Message>,
    mut outbox: ResMut<Outbox>,
    (mut audio, mut http, board): (ResMut<Audio>, ResMut<Http>, Res<Board>),
) -> Result<()> {
    for message in messages.read() {
        match (message.name.as_str(), &board.beep) {
            ("loop", Some(beep)) => _ = audio.play(beep).looped(),
            ("audio status", _) => outbox.message(&message.name, &format!("{:?}", audio.status()))?,
            ("post", _) => _ = http.send(Request::post(message.data::<String>()?).json(&board.score)?),
            _ => {}
        }
    }
    Ok(())
}

fn pass_on(mut responses: EventReader<HttpResponse>, mut outbox: ResMut<Outbox>) -> Result<()> {
    responses.read().try_for_each(|response| {
        outbox.message("response", &json!(response.text().map_err(|error| error.to_string())))
    })
}
