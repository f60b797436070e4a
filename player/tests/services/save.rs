//! Saves in a real folder.

use std::assert_matches;
use std::fs;
use std::path::Path;

use becalm::Harness;
use becalm::host::{HostCommand, HostEvent};
use becalm::prelude::*;
use becalm::save::Reply;
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Progress {
    level: u32,
    best: f32,
}

impl Save for Progress {
    const NAME: &str = "progress";
    const VERSION: u32 = 2;

    fn upgrade(old: OldSave) -> Result<Self> {
        Ok(Self { level: old.read()?, best: 0.0 })
    }
}

#[derive(Default)]
struct Errors(Vec<SaveError>);

fn start(folder: &Path) -> Result<Harness> {
    let mut app = App::new("Test");
    app.add_plugin(autosave::<Progress>).init_resource::<Errors>().insert_resource(Rest::Deadlines);
    app.add_system(|mut events: EventReader<SaveError>, mut errors: ResMut<Errors>| {
        errors.0.extend(events.read().cloned());
    });
    let mut game = Harness::without_gpu(&mut app)?;
    game.save_in(folder).run_for(2.0)?;
    Ok(game)
}

fn reach(game: &mut Harness, level: u32) -> Result<()> {
    game.world_mut().resource_mut::<Progress>().level = level;
    game.run_for(1.0).map(drop)
}

fn files(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|file| file.unwrap().file_name().display().to_string()).collect();
    names.sort();
    names
}

#[test]
fn a_resource_survives_a_restart_and_leaves_no_other_file() -> Result<()> {
    let folder = tempfile::tempdir()?;
    reach(&mut start(folder.path())?, 7)?;
    assert_eq!(start(folder.path())?.resource::<Progress>().level, 7);
    assert_eq!(files(folder.path()), ["progress.json"]);
    Ok(())
}

#[test]
fn an_older_save_is_upgraded_even_after_an_editor_has_been_at_it() -> Result<()> {
    let folder = tempfile::tempdir()?;
    fs::write(
        folder.path().join("progress.json"),
        "\u{feff}{\r\n  \"data\": 5,\r\n  \"version\": 1\r\n}\r\n",
    )?;
    let game = start(folder.path())?;
    assert_eq!((game.resource::<Progress>().level, game.resource::<Saves>().problem()), (5, None));
    Ok(())
}

#[test]
fn damaged_and_newer_saves_are_each_kept_aside_and_reported() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let cases: [(&[u8], &str); 5] = [
        (br#"{"version":2,"data":{"lev"#, "progress.damaged-1"),
        (br#"{"version":2,"data":{"level":"seven"}}"#, "progress.damaged-2"),
        (b"\xff\xfe\0", "progress.damaged-3"),
        (b"", "progress.damaged-4"),
        (br#"{"version":3,"data":{"level":9,"best":0}}"#, "progress.newer-1"),
    ];
    for (content, kept_as) in cases {
        fs::write(folder.path().join("progress.json"), content)?;
        let mut game = start(folder.path())?;
        assert_eq!(game.resource::<Progress>(), &Progress::default());
        let [error] = &game.resource::<Errors>().0[..] else { panic!("not exactly one error came") };
        assert!(error.to_string().contains(kept_as), "{error}");
        reach(&mut game, 1)?;
        assert_eq!(start(folder.path())?.resource::<Progress>().level, 1);
    }
    for (content, kept_as) in cases {
        assert_eq!(fs::read(folder.path().join(format!("{kept_as}.json")))?, content);
    }
    Ok(())
}

#[test]
fn storing_without_loading_does_not_overwrite_a_newer_save() -> Result<()> {
    let (folder, newer) = (tempfile::tempdir()?, r#"{"version":3,"data":1}"#);
    fs::write(folder.path().join("slot-1.json"), newer)?;
    let mut game = start(folder.path())?;
    game.world_mut().resource_mut::<Saves>().store_as("slot-1", &Progress::default());
    game.run_for(1.0)?;
    assert_eq!(fs::read_to_string(folder.path().join("slot-1.newer-1.json"))?, newer);
    assert_eq!(game.resource::<Saves>().names().collect::<Vec<_>>(), ["progress", "slot-1"]);

    game.world_mut().resource_mut::<Saves>().remove("slot-1");
    game.run_for(1.0)?;
    assert_eq!(files(folder.path()), ["progress.json", "slot-1.newer-1.json"]);
    Ok(())
}

#[test]
fn a_save_that_cannot_be_kept_aside_is_not_overwritten() -> Result<()> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("slot.json"), "damaged")?;
    let mut game = start(folder.path())?;
    fs::create_dir_all(folder.path().join("slot.damaged-1.json/in the way"))?;
    for level in 0..2 {
        game.world_mut().resource_mut::<Saves>().store_as("slot", &Progress { level, best: 0.0 });
        game.run_for(1.0)?;
        assert_eq!(fs::read_to_string(folder.path().join("slot.json"))?, "damaged");
    }
    assert_matches!(game.resource::<Saves>().problem(), Some(SaveError::Blocked { .. }));
    Ok(())
}

#[test]
fn a_blocked_store_is_an_error_and_the_game_can_try_again() -> Result<()> {
    let home = tempfile::tempdir()?;
    let folder = home.path().join("saves");
    let mut game = start(&folder)?;
    fs::remove_dir_all(&folder)?;
    fs::write(&folder, "a file where the folder was")?;
    reach(&mut game, 4)?;
    assert_matches!(game.resource::<Errors>().0[..], [SaveError::Blocked { .. }]);
    assert_matches!(start(&folder)?.resource::<Saves>().problem(), Some(SaveError::Blocked { .. }));

    game.world_mut().resource_mut::<Saves>().dismiss();
    reach(&mut game, 5)?;
    reach(&mut game, 4)?;
    assert_eq!(game.resource::<Saves>().problem(), None);

    fs::remove_file(&folder)?;
    game.world_mut().resource_mut::<Saves>().retry();
    game.run_for(1.0)?;
    assert_eq!(start(&folder)?.resource::<Progress>().level, 4);
    Ok(())
}

#[test]
fn a_bad_name_or_a_value_that_would_not_read_back_is_refused() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut game = start(&folder.path().join("saves"))?;
    reach(&mut game, 3)?;
    game.world_mut().resource_mut::<Saves>().store_as("../outside", &Progress::default());
    game.world_mut().resource_mut::<Progress>().best = f32::NAN;
    game.run_for(1.0)?;
    assert_matches!(game.resource::<Errors>().0[..], [SaveError::Invalid { .. }, SaveError::Invalid { .. }]);
    assert_eq!(files(folder.path()), ["saves"]);
    assert_eq!(start(&folder.path().join("saves"))?.resource::<Progress>().level, 3);
    Ok(())
}

#[test]
fn what_another_tab_saves_is_reloaded_and_never_answered() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut game = start(folder.path())?;
    game.take_commands();
    for text in [r#"{"version":2,"data":{"best":0,"level":8,"more":1}}"#, r#"{"version":3,"data":9}"#] {
        game.send(HostEvent::Save(Reply::Changed("progress".into(), Some(text.into())))).run_for(1.0)?;
        assert_eq!(game.resource::<Progress>().level, 8);
        assert!(!game.take_commands().iter().any(|command| matches!(command, HostCommand::Save(_))));
    }
    reach(&mut game, 9)?;
    assert_matches!(game.resource::<Errors>().0[..], [SaveError::Newer { .. }]);
    Ok(())
}
