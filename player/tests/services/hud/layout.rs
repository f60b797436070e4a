//! Where things lie. The page's tests lay out the same nodes, and must find the same places.

use std::collections::BTreeMap;
use std::path::Path;

use becalm::Harness;
use becalm::prelude::*;
use serde_json::json;

#[derive(Default)]
struct Places(BTreeMap<&'static str, [f32; 4]>);

impl Places {
    fn note(&mut self, name: &'static str, element: Element) {
        let corners = |rect: Rect| [rect.min.x, rect.min.y, rect.max.x, rect.max.y].map(f32::round);
        self.0.extend(element.label(name).rect().map(|rect| (name, corners(rect))));
    }
}

/// No place here depends on a font's widths.
fn sampler(mut hud: ResMut<Hud>, mut places: ResMut<Places>) {
    hud.screen("screen").show(|ui| {
        ui.row().justify(Align::Fill).show(|ui| {
            places.note("icon button", ui.icon_button(Icon::BACK, "Back"));
            places.note("icon", ui.icon(Icon::STAR).text_size(32.0));
            places.note("icon by height", ui.icon(Icon::STAR).height(30.0));
        });
        places.note("room", ui.space());
        ui.row().wrap().gap(10.0).show(|ui| {
            ui.column().size(Percent(60.0), 20.0);
            places.note("wrapped", ui.column().size(Percent(50.0), 20.0).margin_xy(5.0, 0.0));
        });
        ui.row().show(|ui| {
            ui.column().share(1.0);
            places.note("two thirds", ui.column().share(2.0).height(10.0).max_width(500.0));
        });
    });
    let panel = hud.panel("panel").anchor(Anchor::Right).width(900.0).max_height(300.0).show(|ui| {
        places.note("text", ui.text("Two\nlines").text_size(20.0));
        places.note("toggle", ui.toggle("Sound", &mut true));
        places.note("field", ui.text_area("Notes", &mut String::new(), 2).text_size(10.0));
        let list = ui.list().show(|ui| {
            ui.grid(3).gap(6.0).show(|ui| {
                (0..4).for_each(|_| _ = ui.tile("Tile").aspect(1.0));
                let tile = ui.tile("Tile").aspect(1.0).show(|ui| {
                    places
                        .note("badge", ui.overlay().anchor(Anchor::BottomRight).inset(4.0).size(16.0, 16.0));
                });
                places.note("tile", tile);
            });
        });
        places.note("list", list);
    });
    places.note("panel", panel);
}

fn game() -> Result<Harness> {
    let mut app = App::new("Test");
    app.init_resource::<Places>().insert_resource(Rest::Deadlines).add_system(sampler);
    let mut game = Harness::without_gpu(&mut app)?;
    game.resize([400.0, 600.0], 2.0).run_for(2.0)?;
    Ok(game)
}

#[test]
fn the_game_learns_the_free_room_and_follows_a_resize() -> Result<()> {
    let mut game = game()?;
    assert_eq!(game.resource::<Places>().0["room"], [12.0, 68.0, 388.0, 504.0]);
    game.resize([800.0, 300.0], 1.0).run_for(2.0)?;
    assert_eq!(game.resource::<Places>().0["room"], [12.0, 68.0, 788.0, 204.0]);
    Ok(())
}

#[test]
fn the_pages_sample_has_todays_nodes_and_places() -> Result<()> {
    let game = game()?;
    let nodes = game.hud().nodes().iter().map(|node| json!(node).to_string()).collect::<Vec<_>>().join(",\n");
    let sample =
        format!("{{\"places\": {},\n\"nodes\": [\n{nodes}\n]}}\n", json!(game.resource::<Places>().0));
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/browser/hud-layout.json");
    if std::env::var_os("BECALM_UPDATE_SAMPLES").is_some() {
        std::fs::write(&path, &sample)?;
    }
    let kept = std::fs::read_to_string(&path)?;
    assert!(
        kept.lines().eq(sample.lines()),
        "if the change is meant, run this again with BECALM_UPDATE_SAMPLES=1"
    );
    Ok(())
}
