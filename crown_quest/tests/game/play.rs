use becalm::Harness;
use becalm::host::{HostCommand, HostEvent};
use becalm::hud::Property;
use becalm::prelude::*;
use becalm::profiling::test_data::skip;
use becalm::save::Reply;
use crown_quest::Screen;
use crown_quest::progress::{Progress, Settings};
use crown_quest::puzzle::{Cell, Cells};

use crate::player::{Player, game};

#[test]
fn two_levels_a_defeat_and_a_reload() {
    let folder = tempfile::tempdir().unwrap();
    let mut first = game();
    first.save_in(folder.path()).wait(0.2).choose("Level 1").win();
    assert!(first.screen() == Screen::Result && first.hud().shows("Your best time"));
    first.choose("Level 2");
    for wrong in (first.round().board.cells() - first.solution()).iter().take(3) {
        first.crown(wrong);
    }
    assert!(first.hud().shows("Out of hearts"));
    let right = first.choose("Retry").solution().iter().next().unwrap();
    first.wait(2.0).crown(right).choose("Settings").choose("Sound").choose("Close");
    let marks = first.round().marks();
    drop(first);

    let mut second = game();
    second.save_in(folder.path()).wait(0.2).choose("Level 2");
    assert_eq!((second.round().marks(), second.round().hearts()), (marks, 3));
    assert!(
        marks.crowns.len() == 1
            && second.round().attempt.seconds > 2.0
            && !second.resource::<Settings>().sound
    );
    assert_eq!(second.win().resource::<Progress>().solved(), 2);
}

#[test]
fn one_leap_of_the_pointer_crosses_out_a_whole_row_and_one_undo_clears_it() {
    let mut game = game();
    game.wait(0.2).choose("Level 1");
    let ends = [0, 4].map(|column| game.place_of(Cell::new(2, column)));
    assert_eq!(
        game.swipe(ends).wait(0.1).round().marks().crosses,
        (0..5).map(|column| Cell::new(2, column)).collect()
    );
    assert_eq!(game.choose("Undo").round().marks().crosses.len(), 0);
    assert_eq!(
        game.choose("Redo").swipe(ends).wait(0.1).round().marks().crosses.len(),
        0,
        "a swipe from a cross rubs out"
    );
}

#[test]
fn the_keyboard_and_hints_alone_win_a_level() {
    let mut game = game();
    game.wait(0.2).choose("Level 1").write(Key::H, "h");
    assert!(game.hud().texts().iter().any(|text| text.starts_with("The ringed cell is the last one free")));
    let mut column = 0;
    game.press(Key::ArrowDown);
    for cell in game.solution().iter() {
        for _ in 0..(cell.column + 5 - column) % 5 {
            game.press(Key::ArrowRight);
        }
        column = cell.column;
        game.press(Key::Enter).press(Key::ArrowDown).wait(0.05);
    }
    assert_eq!(game.wait(1.5).screen(), Screen::Result);
}

#[test]
fn a_pasted_board_is_checked_played_and_shared() {
    let mut game = game();
    game.wait(0.2).choose("Paste a board");
    for (text, message) in [("AB\nA", "ragged"), ("AA\nAA", "needs 2 realms"), ("AB\nAB", "no solution")] {
        game.enter_text("Board", text).unwrap().wait(0.05).choose("Play this board");
        assert!(game.hud().texts().iter().any(|text| text.contains(message)), "{:?}", game.hud().texts());
    }
    game.enter_text("Board", "https://example.com/#board=aaaa-bbbb-cccc-dddd").unwrap().wait(0.05);
    game.press(Key::Escape).choose("Play this board");
    assert_eq!(game.screen(), Screen::Title, "a check is dropped with its dialog");
    game.choose("Paste a board").choose("Play this board");
    game.take_commands();
    let commands = game.choose("Share this board").take_commands();
    assert!(
        commands
            .iter()
            .any(|command| matches!(command, HostCommand::Copy(text) if text == "AAAA\nBBBB\nCCCC\nDDDD"))
    );
    game.send(HostEvent::Refused { command: "copy".into(), reason: "denied".into() }).wait(0.1);
    assert!(game.hud().shows("AAAA\nBBBB\nCCCC\nDDDD"));
    assert!(!game.hud().texts().iter().any(|text| text.starts_with("Copied")));
    game.choose("Close");
    // The second of its two solutions.
    assert_ne!(game.solution() & Cell::new(0, 1).into(), Cells::default());
    assert_eq!(game.crown(Cell::new(0, 2)).win().round().hearts(), 3);
}

#[test]
fn a_round_follows_the_layout_and_the_settings_and_asks_before_it_is_erased() {
    let mut game = game();
    let right = game.wait(0.2).choose("Level 1").solution().iter().next().unwrap();
    let crowns = |game: &mut Harness| game.round().marks().crowns.len();
    // A German keyboard swaps Y and Z, and a Russian one has neither.
    assert_eq!(crowns(game.crown(right).write(Key::Y, "z")), 0);
    assert_eq!(crowns(game.write(Key::Z, "y")), 1);
    assert_eq!(crowns(game.shortcut(Key::Y, "z")), 0);
    assert_eq!(crowns(game.write(Key::Y, "н")), 1);
    assert_eq!(crowns(game.shortcut(Key::Z, "я")), 0);
    assert_eq!(crowns(game.shortcut(Key::Z, "y")), 1);
    // A French one has W where a US one has Z.
    assert_eq!(crowns(game.shortcut(Key::Z, "w")), 1);

    let moves = |game: &Harness| {
        let mut styles = game.hud().nodes().iter().flat_map(|node| &node.style);
        styles.any(|style| matches!(style, Property::Enter(_) | Property::Exit(_) | Property::Pulse(..)))
    };
    assert!(moves(&game));
    game.choose("Settings").choose("Less motion").choose("Mark what a crown rules out").choose("Close");
    assert!(!moves(&game));
    assert!(game.choose("Hint").hud().texts().iter().any(|text| text.contains("touches the lit crown")));

    assert_eq!(crowns(game.choose("Start again").choose("Keep playing")), 1);
    assert_eq!(crowns(game.choose("Start again").choose("Erase the board")), 0);
    assert!(!game.choose("Start again").hud().shows("Start again?"));
}

#[test]
fn another_tab_keeps_its_progress_and_an_old_link_is_not_followed() {
    let save = |data: &str| format!(r#"{{"version":1,"data":{{{data}}}}}"#);
    let (folder, code) = (tempfile::tempdir().unwrap(), "AABB-ACBB-CCDB-CCDD");
    let moved_on = format!(r#""level":1,"own_board":"{code}","linked_board":"{code}""#);
    std::fs::write(folder.path().join("progress.json"), save(&moved_on)).unwrap();
    let mut game = game();
    game.world_mut().resource_mut::<Options>().set("board", code).unwrap();
    assert_eq!(game.save_in(folder.path()).wait(0.2).screen(), Screen::Title);

    let right = game.choose("Level 1").solution().iter().next().unwrap();
    game.crown(right).send(HostEvent::Hidden).wait(0.1).take_commands();
    let theirs = save(r#""best_seconds":{"2":9.0},"level":3"#);
    game.send(HostEvent::Save(Reply::Changed("progress".into(), Some(theirs)))).send(HostEvent::Shown);
    let commands = game.wait(1.0).take_commands();
    assert!(
        !commands.iter().any(|command| matches!(command, HostCommand::Save(_))),
        "it answers the other tab"
    );
    assert!(game.hud().shows("Level 1"));
    assert!(game.win().resource::<Progress>().best_seconds.keys().eq(&[1, 2]));
}

#[test]
fn a_playthrough_passes_the_audit_with_few_pipelines() {
    let mut app = crown_quest::app();
    app.insert_resource(Quality {
        cascades: 1,
        cascade_size: 128,
        msaa: false,
        max_render_pixels: Some(4000),
        max_frame_rate: Some(10.0),
        ..Quality::default()
    });
    let mut game = match Harness::audited(&mut app) {
        Err(error) if error.is::<becalm::render::GpuError>() => {
            return skip(&error.to_string()).unwrap_or(());
        }
        game => game.unwrap(),
    };
    game.resize([390.0, 800.0], 1.0)
        .wait(1.5)
        .click("Level 1")
        .unwrap()
        .wait(1.0)
        .click("Hint")
        .unwrap()
        .wait(0.5);
    game.win().wait(2.5);
    let report = game.report();
    assert!(game.screen() == Screen::Result && report.audited > 40, "{report:?}");
    assert!(report.pipelines.unwrap() <= 10);
}
