//! What a game's calls ask of the device.

use std::assert_matches;

use becalm::Harness;
use becalm::audio::{Command, Reply};
use becalm::host::{HostCommand, HostEvent};
use becalm::prelude::*;

fn game_with_beep() -> Result<(Harness, Handle<Sound>)> {
    let mut game = Harness::without_gpu(&mut App::new("Test"))?;
    let beep = game.world_mut().resource_mut::<Assets>().add(Sound::from_fn(0.01, |_| 0.5));
    assert!(
        matches!(heard(&mut game)?[..], [Command::Load(..)]),
        "a sound goes to the host before it is played"
    );
    Ok((game, beep))
}

fn audio(game: &mut Harness) -> &mut Audio {
    game.world_mut().resource_mut()
}

fn heard(game: &mut Harness) -> Result<Vec<Command>> {
    let commands = game.steps(3)?.take_commands().into_iter();
    Ok(commands
        .filter_map(|command| if let HostCommand::Audio(it) = command { Some(it) } else { None })
        .collect())
}

#[test]
fn a_sound_plays_once_and_is_released_with_its_handle() -> Result<()> {
    let (mut game, beep) = game_with_beep()?;
    audio(&mut game).play(&beep).volume(0.5).speed(2.0);
    drop(beep);
    let [Command::Play(play), Command::Release(released)] = heard(&mut game)?[..] else { panic!() };
    assert_eq!((play.volume, play.speed, play.looped, play.sound), (0.5, 2.0, false, released));
    Ok(())
}

#[test]
fn muting_stops_loops_and_drops_one_shots_so_that_the_device_can_rest() -> Result<()> {
    let (mut game, beep) = game_with_beep()?;
    let music = audio(&mut game).play(&beep).looped().voice();
    assert_matches!(heard(&mut game)?[..], [Command::Play(play)] if play.looped);

    audio(&mut game).set_master_volume(0.0);
    audio(&mut game).play(&beep);
    assert_eq!(heard(&mut game)?, [Command::Master(0.0), Command::Stop(music)]);

    audio(&mut game).set_master_volume(1.0);
    assert!(
        matches!(heard(&mut game)?[..], [Command::Master(1.0), Command::Play(play)] if play.voice == music)
    );
    audio(&mut game).set_volume(music, 0.25);
    assert_eq!(heard(&mut game)?, [Command::Volume(music, 0.25)]);
    audio(&mut game).set_volume(music, 0.25);
    assert_eq!(heard(&mut game)?, []);
    Ok(())
}

#[test]
fn a_file_plays_once_it_has_loaded_and_one_that_is_no_sound_is_refused() -> Result<()> {
    let (mut game, _beep) = game_with_beep()?;
    let assets = game.world_mut().resource_mut::<Assets>();
    let good: Handle<Sound> = assets.load_bytes("good.wav", *b"RIFF\0\0\0\0WAVE");
    let bad: Handle<Sound> = assets.load_bytes("bad.wav", *b"<html>Not found</html>");
    audio(&mut game).play(&bad);
    audio(&mut game).play(&good);
    assert_matches!(heard(&mut game)?[..], [Command::Load(id, _), Command::Play(play)] if play.sound == id);
    let LoadState::Failed(why) = game.resource::<Assets>().state(&bad) else { panic!() };
    assert!(why.contains("bad.wav") && why.contains("WAV, MP3 or Ogg Vorbis"), "{why}");
    Ok(())
}

#[test]
fn the_game_learns_that_there_is_no_device() -> Result<()> {
    let (mut game, _beep) = game_with_beep()?;
    let status = AudioStatus::NoDevice("unplugged".into());
    game.send(HostEvent::Audio(Reply::Status(status.clone()))).step()?;
    assert_eq!(game.resource::<Audio>().status(), &status);
    Ok(())
}

#[test]
fn samples_that_no_device_could_play_are_refused() {
    for (rate, channels, samples) in [(100, 1, 4), (44_100, 3, 3), (44_100, 2, 3), (44_100, 1, 0)] {
        assert!(Sound::from_samples(rate, channels, &vec![0.0; samples]).is_err());
    }
}
