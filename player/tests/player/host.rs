//! What crosses between a game and its host.

use std::assert_matches;

use becalm::Harness;
use becalm::host::{HostCommand, HostEvent};
use becalm::prelude::*;

use crate::scene::{Blackout, Log, cube, is_red, log, on_gpu, resting, spin};

#[test]
fn a_page_s_message_reaches_a_system_which_answers() {
    fn double(mut messages: EventReader<Message>, mut outbox: ResMut<Outbox>) -> Result<()> {
        messages.read().try_for_each(|message| outbox.message("doubled", &(message.data::<u32>()? * 2)))
    }
    let mut game = resting(App::new("Echo").insert_resource(Rest::Deadlines).add_system(double));
    game.message("number", &21).unwrap().run_for(1.0).unwrap();
    assert_eq!(
        serde_json::to_string(&game.take_commands()).unwrap(),
        r#"[{"message":{"name":"doubled","json":"42"}}]"#
    );

    let error = format!("{:#}", game.message("number", &"many").unwrap().run_for(1.0).unwrap_err());
    assert!(error.contains("double") && error.contains("message `number`"), "{error}");
}

#[test]
fn the_clipboard_fullscreen_and_reduced_motion_come_back_to_systems() {
    let mut game = resting(App::new("Desk").add_plugin(log::<Pasted>));
    let outbox = game.world_mut().resource_mut::<Outbox>();
    outbox.copy("a board");
    outbox.paste();
    outbox.set_fullscreen(true);
    game.send(HostEvent::ReducedMotion(true)).run_for(0.1).unwrap();
    assert_eq!(game.resource::<Log<Pasted>>().0, [Pasted("a board".into())]);
    assert_eq!(
        *game.resource::<Platform>(),
        Platform { hidden: false, fullscreen: true, reduced_motion: true, address: None }
    );
}

#[test]
fn setting_the_same_cursor_every_frame_is_one_command() {
    let mut game =
        resting(App::new("Hand").add_system(|mut outbox: ResMut<Outbox>| outbox.set_cursor(Cursor::Grab)));
    assert_matches!(game.take_commands()[..], [HostCommand::Cursor(Cursor::Grab)]);
}

#[test]
fn a_file_loads_within_the_frame_that_asks_and_again_when_it_changes() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("motto.txt"), "rest").unwrap();
    let mut game =
        resting(App::new("Files").insert_resource(Rest::Deadlines).set_assets_folder(folder.path()));
    let motto = game.world_mut().resource_mut::<Assets>().load::<String>("motto.txt");
    let read = |game: &Harness| game.resource::<Assets>().get(&motto).map(ToString::to_string);
    assert_eq!(read(game.step().unwrap()).as_deref(), Some("rest"));

    std::fs::write(folder.path().join("motto.txt"), "sail").unwrap();
    game.send(HostEvent::FileChanged("motto.txt".into())).run_for(0.01).unwrap();
    assert_eq!(read(&game).as_deref(), Some("sail"));
}

#[test]
fn a_screenshot_has_the_canvas_s_pixels_and_the_hud_while_the_scene_is_scaled() {
    let mut app = cube();
    app.world_mut().resource_mut::<Quality>().max_render_pixels = Some(32 * 24);
    app.add_system(|mut hud: ResMut<Hud>| {
        hud.screen("Corner")
            .padding(0.0)
            .show(|ui| _ = ui.column().size(8.0, 8.0).background(Color::hex(0x00ff00)));
    });
    let Some(mut game) = on_gpu(Harness::new(&mut app)) else { return };
    assert!(game.screenshot().unwrap_err().to_string().contains("before the first frame"));
    let picture = game.resize([64.0, 48.0], 2.0).steps(2).unwrap().screenshot().unwrap();
    assert_eq!((picture.size, game.report().backing), ([128, 96], [32, 24]));
    assert!(is_red(picture.pixel(64, 48)));
    assert_eq!(picture.pixel(14, 14), [0, 255, 0, 255]);
    assert!(picture.pixel(17, 17)[2] > 200);
}

#[test]
fn a_lost_gpu_is_replaced_with_the_game_s_state_and_picture_intact() {
    let Some(mut game) = on_gpu(Harness::new(cube().add_system(spin))) else { return };
    game.steps(5).unwrap().world_mut().resource_mut::<Time>().pause();
    game.settle(5.0).unwrap();
    let before = game.screenshot().unwrap();
    assert_eq!(game.lose_gpu().run_for(1.0).unwrap().drawn, 1);
    assert!(is_red(before.pixel(32, 24)) && game.screenshot().unwrap() == before);
}

#[test]
fn a_game_s_node_is_made_for_the_audit_and_again_after_a_lost_gpu() {
    let Some(mut game) = on_gpu(Harness::audited(cube().add_node(|| Blackout(|_| ())))) else { return };
    let middle = |game: &mut Harness| game.step().unwrap().screenshot().unwrap().pixel(32, 24);
    game.world_mut().resource_mut::<NodeSlots>().set("blackout", &[1_u8]);
    assert_eq!(middle(&mut game), [0, 0, 0, 255]);
    assert_eq!(middle(game.lose_gpu()), [0, 0, 0, 255]);
}

#[test]
fn a_skipped_frame_reports_no_draw_and_no_upload() {
    let Some(mut game) = on_gpu(Harness::new(&mut cube())) else { return };
    let drawn = game.step().unwrap().report();
    assert!(drawn.draws.main >= Some(1) && drawn.upload_bytes > Some(0));
    let skipped = game.step().unwrap().report();
    assert_eq!((skipped.draws.main, skipped.draws.shadow, skipped.upload_bytes), (Some(0), Some(0), Some(0)));
    assert_eq!(skipped.pipelines, drawn.pipelines);
}
