//! Posting a score to the address in the launch parameter `scores`. Without one, nothing is sent.
//!
//! The request is `{"name": "Ada", "score": 1200}`. The server answers with its best scores, as a list of the same.

use becalm::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Screen;

#[derive(Deserialize, Serialize)]
struct Entry {
    name: String,
    score: u32,
}

#[derive(Default)]
enum Posting {
    #[default]
    Unsent,
    Waiting(RequestId),
    Failed(String),
    Done(Vec<Entry>),
}

#[derive(Default)]
pub struct Scores {
    address: Option<String>,
    name: String,
    posting: Posting,
}

impl Scores {
    /// Offers to post `score`, and then shows what came of it.
    pub fn form(&mut self, ui: &mut Ui, http: &mut Http, score: u32) {
        let Some(address) = &self.address else { return };
        match &self.posting {
            Posting::Unsent => _ = ui.caption(format_args!("Scores go to {address}")),
            Posting::Failed(why) => _ = ui.caption(why).announce(),
            Posting::Waiting(_) => {
                ui.caption("Posting…");
                return;
            }
            Posting::Done(best) => {
                for (rank, Entry { name, score }) in (1..=5).zip(best) {
                    ui.text(format_args!("{rank}. {name}: {score}"));
                }
                return;
            }
        }
        let is_submitted = ui.text_field("Your name", &mut self.name).submitted();
        let name = self.name.trim();
        if (ui.button("Post score").enabled(!name.is_empty()).clicked() || is_submitted) && !name.is_empty() {
            self.posting = match Request::post(address).json(&Entry { name: name.into(), score }) {
                Ok(request) => Posting::Waiting(http.send(request.timeout(10.0))),
                Err(error) => Posting::Failed(error.to_string()),
            };
        }
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Scores>().on_enter(Screen::Over, prepare).add_system(listen.in_phase(Phase::Input));
}

fn prepare(options: Res<Options>, mut scores: ResMut<Scores>) -> Result<()> {
    scores.address = options.param("scores")?;
    scores.posting = Posting::Unsent;
    Ok(())
}

fn listen(mut responses: EventReader<HttpResponse>, mut scores: ResMut<Scores>) {
    for response in responses.read() {
        if matches!(scores.posting, Posting::Waiting(request) if request == response.request) {
            scores.posting =
                response.json().map_or_else(|error| Posting::Failed(error.to_string()), Posting::Done);
        }
    }
}
