//! The HUD in a real window, with real input.

#[allow(dead_code)]
#[path = "../../player/window/desktop.rs"]
mod desktop;
#[allow(dead_code)]
#[path = "../../player/window/process.rs"]
mod process;

use becalm::prelude::*;

use self::desktop::Desktop;
use self::process::say;

#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Form {
    sound: bool,
    size: f32,
    name: String,
}

impl Save for Form {
    const NAME: &str = "form";
}

/// Rows of 44 pixels down the left 200, and a list to their right.
fn form(mut hud: ResMut<Hud>, mut form: ResMut<Form>) {
    hud.panel("Form").anchor(Anchor::TopLeft).inset(0.0).padding(0.0).gap(0.0).width(200.0).show(|ui| {
        if ui.button("Go").background(Color::hex(0x00ff00)).clicked() {
            say("did go");
        }
        if ui.toggle("Sound", &mut form.sound).changed() {
            say(format!("did sound {}", form.sound));
        }
        if ui.stepped_slider("Size", &mut form.size, 0.0..=9.0, 1.0).changed() {
            say(format!("did size {}", form.size));
        }
        if ui.text_field("Name", &mut form.name).submitted() {
            say(format!("did name {}", std::mem::take(&mut form.name)));
        }
    });
    hud.panel("List").anchor(Anchor::TopRight).inset(0.0).padding(0.0).gap(0.0).size(60.0, 88.0).show(|ui| {
        for (row, color) in [0xff0000, 0xff0000, 0x0000ff].into_iter().enumerate() {
            if ui.tile(row).background(Color::hex(color)).clicked() {
                say(format!("did row {row}"));
            }
        }
    });
}

fn scene(input: Res<Input>, mut outbox: ResMut<Outbox>) {
    input.keystrokes().iter().for_each(|key| say(format!("did scene {key:?}")));
    input.taps().iter().for_each(|tap| say(format!("did scene tap {}", tap.position)));
    if input.wheel() != Vec2::ZERO {
        say("did scene wheel");
    }
    if input.pressed(Key::C) {
        outbox.copy("♛");
    }
    if input.pressed(Key::Q) {
        outbox.exit();
    }
}

#[test]
fn the_hud_takes_its_own_pointer_and_keys_and_the_scene_gets_the_rest() {
    let Some(mut desktop) = Desktop::play(|_| {
        let mut app = App::new("Test");
        app.set_options(Options { size: Some([300, 220]), ..Options::default() });
        app.add_plugin(autosave::<Form>).add_system((form, scene));
        app
    }) else {
        return;
    };
    // Each step must be the next thing that the game does, so nothing else can have reached the scene.
    let step = |input: &str, outcome: &str| {
        desktop.xdotool(input);
        assert_eq!(desktop.hear("did"), outcome, "after {input}");
    };
    let is_ring = |[red, green, blue, _]: [u8; 4]| red > 240 && green > 180 && blue < 120;
    desktop.see(8, 22, |pixel| pixel == [0, 255, 0, 255]);
    step("mousemove 250 200 click 1", "scene tap [250, 200]");
    step("key c", "scene C");
    step("mousemove 30 22 click 1", "go");
    step("key space", "scene Space");
    step("mousemove 170 66 click 1", "sound true");
    step("mousemove 195 110 click 1", "size 9");

    desktop.xdotool("mousemove 100 154 click 1");
    desktop.see(100, 133, is_ring);
    step("key Z o e Return", "name Zoe");
    // The game empties the field a frame after it has spoken, which these keys may beat.
    step("key ctrl+a ctrl+v Return", "name ♛");
    desktop.xdotool("key shift+Tab");
    desktop.see(100, 133, |pixel| !is_ring(pixel));
    step("key Left", "size 8");
    step("key x", "scene X");

    step("key shift+Tab", "scene ShiftLeft");
    desktop.see(100, 41, is_ring);
    step("key Down", "scene ArrowDown");
    step("key space", "scene Space");
    desktop.see(100, 41, |pixel| !is_ring(pixel));
    desktop.xdotool("key Tab");
    desktop.see(100, 47, is_ring);
    // Enter repeats on after its button has lost the focus.
    step("keydown Return", "go");
    step("mousemove 250 200 click 1", "scene tap [250, 200]");
    step("sleep 1.2 keyup Return key x", "scene X");

    desktop.xdotool("mousemove 265 70 click --repeat 5 5");
    desktop.see(248, 50, |[red, _, blue, _]| blue > 200 && red < 60);
    step("click 1", "row 2");

    step("key q", "scene Q");
    desktop.wait_for_exit();
    let saved = std::fs::read_to_string(desktop.folder().join("test/saves/form.json")).unwrap();
    assert_eq!(saved, r#"{"version":1,"data":{"sound":true,"size":8.0,"name":""}}"#);
}
