use becalm::Harness;
use becalm::host::HostCommand;
use becalm::prelude::*;
use becalm::profiling::test_data::skip;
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
    game.wait(0.2).choose("Level 1").press(Key::H).wait(0.1);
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
    game.enter_text("Board", "https://example.com/#board=aaaa-bbbb-cccc-dddd")
        .unwrap()
        .wait(0.05)
        .choose("Play this board");
    game.take_commands();
    let commands = game.choose("Share this board").take_commands();
    assert!(
        commands
            .iter()
            .any(|command| matches!(command, HostCommand::Copy(text) if text == "AAAA\nBBBB\nCCCC\nDDDD"))
    );
    // The second of its two solutions.
    assert_ne!(game.solution() & Cell::new(0, 1).into(), Cells::default());
    assert_eq!(game.crown(Cell::new(0, 2)).win().round().hearts(), 3);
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
