//! What stays the same costs no allocation.

use becalm::Harness;
use becalm::prelude::*;
use becalm::profiling::test_data::{Metered, Tally};

#[global_allocator]
static ALLOCATOR: Metered = Metered;

#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Settings {
    sound: bool,
    volume: f32,
    name: String,
}

impl Save for Settings {
    const NAME: &str = "settings";
}

fn describe(
    mut hud: ResMut<Hud>,
    mut settings: ResMut<Settings>,
    mut audio: ResMut<Audio>,
    image: Res<Handle<Image>>,
) {
    audio.set_master_volume(settings.volume);
    hud.panel("Settings").modal().show(|ui| {
        ui.toggle("Sound", &mut settings.sound);
        ui.slider("Volume", &mut settings.volume, 0.0..=1.0);
        ui.text_field("Name", &mut settings.name);
        ui.tinted_image(&image, Color::hex(0xff0000)).rect();
        (0..50).for_each(|level| _ = ui.button_with(Icon::STAR, format_args!("Level {level}")));
    });
}

#[test]
fn an_unchanged_hud_volume_and_save_allocate_nothing() -> Result<()> {
    let mut app = App::new("Test");
    let image = app.world_mut().resource_mut::<Assets>().add(Image::from_fn(2, 2, |_| Color::WHITE)?);
    app.insert_resource(image).add_plugin(autosave::<Settings>).add_system(describe);
    let mut game = Harness::without_gpu(&mut app)?;
    game.run_for(2.0)?;
    let tally = Tally::start();
    assert!(game.run_for(1.0)?.ticks >= 9);
    assert_eq!(tally.allocations(), 0);
    Ok(())
}
