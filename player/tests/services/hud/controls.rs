//! Controls, worked by their labels.

use becalm::Harness;
use becalm::host::HostEvent;
use becalm::prelude::*;

#[derive(Default)]
struct Form {
    presses: u32,
    sound: bool,
    size: f32,
    name: String,
    sent: Vec<String>,
    changes: u32,
    asking: bool,
}

fn form(mut hud: ResMut<Hud>, mut form: ResMut<Form>) {
    // Declared first, and still on top.
    if form.asking {
        hud.panel("Sure?").modal().show(|ui| form.asking = !ui.button("Yes").clicked());
    }
    hud.panel("Form").show(|ui| {
        ui.text(format_args!("{} presses", form.presses));
        form.presses += u32::from(ui.button("More").clicked());
        if ui.button("Send").enabled(!form.name.is_empty()).clicked() {
            let name = std::mem::take(&mut form.name);
            form.sent.push(name);
        }
        form.changes += u32::from(ui.toggle("Sound", &mut form.sound).changed());
        form.changes += u32::from(ui.stepped_slider("Size", &mut form.size, 5.0..=12.0, 1.0).changed());
        form.changes += u32::from(ui.text_field("Name", &mut form.name).changed());
        form.asking |= ui.button("Quit").clicked();
    });
}

fn game() -> Result<Harness> {
    let mut app = App::new("Test");
    app.init_resource::<Form>().insert_resource(Rest::Deadlines).add_system(form);
    let mut game = Harness::without_gpu(&mut app)?;
    game.settle(5.0)?;
    Ok(game)
}

#[test]
fn every_press_counts_once_and_none_draws_the_scene() -> Result<()> {
    let mut game = game()?;
    for _ in 0..50 {
        game.click("More")?;
    }
    assert_eq!(game.run_for(5.0)?.drawn, 0);
    assert!(game.hud().shows("50 presses"), "{:?}", game.hud().texts());
    assert_eq!(game.run_for(5.0)?, becalm::Activity::default());
    Ok(())
}

#[test]
fn controls_set_their_values_within_their_ranges() -> Result<()> {
    let mut game = game()?;
    game.click("Sound")?.slide("Size", 7.4)?.enter_text("Name", "<b>Zoë</b>")?.steps(3)?;
    let form = game.resource::<Form>();
    assert_eq!((form.sound, form.size, form.name.as_str(), form.changes), (true, 7.0, "<b>Zoë</b>", 3));
    game.slide("Size", 99.0)?.step()?;
    assert_eq!(game.resource::<Form>().size, 12.0);
    Ok(())
}

#[test]
fn a_button_sees_all_that_was_typed_before_it() -> Result<()> {
    let mut game = game()?;
    game.enter_text("Name", "A")?.steps(2)?;
    game.enter_text("Name", "Ad")?.enter_text("Name", "Ada")?.click("Send")?.steps(3)?;
    assert_eq!(game.resource::<Form>().sent, ["Ada"]);
    Ok(())
}

#[test]
fn a_script_can_do_only_what_a_player_could() -> Result<()> {
    let mut game = game()?;
    let refusal = |game: &mut Harness, label| game.click(label).map(drop).unwrap_err().to_string();
    assert!(refusal(&mut game, "Mroe").contains(r#"["More", "Send", "Sound""#));
    assert!(refusal(&mut game, "Send").contains("disabled"));
    game.click("Quit")?.steps(2)?;
    assert!(refusal(&mut game, "More").contains("modal"));
    game.click("Yes")?.steps(2)?.click("More")?;
    Ok(())
}

#[test]
fn a_press_that_was_on_its_way_misses_what_has_since_been_disabled_or_covered() -> Result<()> {
    let mut game = game()?;
    game.enter_text("Name", "Ada")?.steps(2)?;
    game.click("Send")?.click("Send")?.steps(4)?;
    assert_eq!(game.resource::<Form>().sent, ["Ada"]);

    let late = game.hud().press("More")?;
    game.click("Quit")?.steps(2)?.send(HostEvent::Hud(late)).steps(2)?;
    assert_eq!(game.resource::<Form>().presses, 0);
    Ok(())
}

#[test]
fn a_ticking_clock_neither_draws_nor_asks_for_animation_frames() -> Result<()> {
    let mut app = App::new("Test");
    app.add_system(|mut hud: ResMut<Hud>, time: Res<Time>| {
        hud.panel("Clock")
            .show(|ui| _ = ui.key(time.elapsed() as u32).text(time.elapsed() as u32).enter(Motion::POP));
    });
    let mut game = Harness::without_gpu(&mut app)?;
    game.run_for(2.5)?;
    let activity = game.run_for(3.0)?;
    assert_eq!((activity.drawn, activity.animation_frames, game.hud().texts()), (0, 0, vec!["5"]));
    Ok(())
}
