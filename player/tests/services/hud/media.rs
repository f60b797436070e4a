//! Images, fonts and the loading screen.

use std::io::Cursor;

use becalm::Harness;
use becalm::hud::{Command, Kind};
use becalm::prelude::*;
use becalm::profiling::test_data::skip;
use becalm::render::Gpu;
use becalm::systems::asset::{Asset, File, Files};

use super::Bench;

const ORANGE: [u8; 4] = [255, 128, 0, 255];

fn plain(color: Color) -> Image {
    Image::from_fn(2, 1, |_| color).unwrap()
}

fn baked(commands: Vec<Command>) -> Vec<Vec<u8>> {
    commands.iter().filter_map(|command| Some(command.bytes()?[..4].to_vec())).collect()
}

#[test]
fn a_tint_is_baked_once_ahead_of_play_and_again_when_the_image_changes() {
    let (mut bench, tint) = (Bench::new(), Color::hex(0xff8000));
    let image = bench.0.resource_mut::<Assets>().add(plain(Color::WHITE));
    assert_eq!(baked(bench.frame(|hud| hud.preload(&image, tint))), [ORANGE]);
    assert_eq!(bench.frame(|_| ()), []);
    let show = |hud: &mut Hud| _ = hud.panel("Gem").show(|ui| _ = ui.tinted_image(&image, tint));
    assert!(baked(bench.frame(show)).is_empty());

    bench.0.resource_mut::<Assets>().set(&image, plain(Color::hex(0x00ffff)));
    assert_eq!(baked(bench.frame(show)), [[0, 128, 0, 255]]);
}

#[test]
fn an_animated_tint_does_not_pile_up_in_the_host() {
    let mut bench = Bench::new();
    let image = bench.0.resource_mut::<Assets>().add(plain(Color::WHITE));
    let mut held = 0;
    for frame in 0..300_u16 {
        for command in
            bench.frame(|hud| hud.preload(&image, Color::WHITE.with_alpha(f32::from(frame) / 300.0)))
        {
            held += if matches!(command, Command::Release(_)) { -1 } else { 1 };
        }
    }
    assert!((1..70).contains(&held), "{held}");
}

#[test]
fn files_that_are_no_image_or_font_are_refused_with_the_reason() {
    fn refusal<T: Asset>(bytes: &[u8]) -> String {
        format!("{:#}", T::decode(&File::new("file", bytes)).map(drop).unwrap_err())
    }
    let mut wide = Cursor::new(Vec::new());
    image::GrayImage::new(5000, 1).write_to(&mut wide, image::ImageFormat::Png).unwrap();
    assert!(refusal::<Image>(wide.get_ref()).contains("5000×1"));
    assert!(refusal::<Image>(b"GIF89a and so on").contains("must be a PNG"));
    assert!(refusal::<Font>(b"wOF2").contains(".ttf"));
    assert!(refusal::<Font>(b"OTTO\0\x09").contains("cut short"));
    assert!(refusal::<Font>(b"<html>").contains("not a TrueType"));
}

/// Never answers for the file called `slow`.
struct Stalling;

impl Files for Stalling {
    fn read(&self, path: &str, done: Box<dyn FnOnce(std::io::Result<Vec<u8>>) + Send>) {
        if path == "slow" {
            std::mem::forget(done);
        } else {
            done(Ok(Vec::new()));
        }
    }
}

#[test]
fn the_loading_screen_shows_progress_until_nothing_is_loading() -> Result<()> {
    let mut game = Blueprint::new();
    game.add_plugin(becalm::systems::asset::plugin).add_plugin(becalm::hud::plugin);
    let (world, mut schedule) = game.build()?;
    let mut bench = Bench(world);
    bench.0.jobs().set_threads(0, drop);
    let assets = bench.0.resource_mut::<Assets>();
    assets.set_files(Stalling);
    let (_quick, slow) = (assets.load::<String>("quick"), assets.load::<String>("slow"));

    let mut progress = |bench: &mut Bench| {
        for _ in 0..5 {
            schedule.run(&mut bench.0, &becalm::ecs::Threads::single()).unwrap();
            while bench.0.jobs().run_stranded() {}
            bench.frame(|_| ());
        }
        let mut kinds = bench.0.resource::<Hud>().nodes().iter().map(|node| node.kind);
        kinds.find(|kind| matches!(kind, Kind::Progress(_)))
    };
    assert_eq!(progress(&mut bench), Some(Kind::Progress(0.5)));
    bench.0.resource_mut::<Assets>().set(&slow, "here at last".into());
    assert_eq!(progress(&mut bench), None);
    Ok(())
}

#[test]
fn a_screenshot_has_fills_icons_tinted_images_and_the_games_font_even_after_a_lost_device() -> Result<()> {
    if let Err(error) = pollster::block_on(Gpu::headless()) {
        skip::<()>(&error.to_string());
        return Ok(());
    }
    let mut app = App::new("Test");
    let assets = app.world_mut().resource_mut::<Assets>();
    let image = assets.add(plain(Color::WHITE));
    let monospace: Handle<Font> = assets.load_bytes("mono.ttf", epaint_default_fonts::HACK_REGULAR);
    app.init_resource::<[f32; 2]>().add_system(move |mut hud: ResMut<Hud>, mut widths: ResMut<[f32; 2]>| {
        hud.screen("All").backdrop(Color::hex(0x0000ff)).padding(0.0).gap(0.0).align(Align::Start).show(
            |ui| {
                ui.tinted_image(&image, Color::hex(0xff8000)).width(40.0);
                ui.icon(Icon::HEART).size(40.0, 40.0).color(Color::hex(0xff0000));
                *widths = ["iiii", "WWWW"]
                    .map(|text| ui.text(text).font(&monospace).rect().unwrap_or_default().size().x);
            },
        );
    });
    app.set_options(Options { size: Some([64, 128]), ..Options::default() });
    let mut game = Harness::new(&mut app)?;
    for _ in 0..2 {
        let picture = game.steps(6)?.screenshot()?;
        let found = [picture.pixel(20, 10), picture.pixel(20, 40), picture.pixel(2, 58)];
        assert_eq!(found, [ORANGE, [255, 0, 0, 255], [0, 0, 255, 255]]);
        game.lose_gpu();
    }
    let [narrow, wide] = *game.resource::<[f32; 2]>();
    assert!(narrow > 30.0 && (narrow - wide).abs() < 1.0, "{narrow} and {wide}");
    Ok(())
}
