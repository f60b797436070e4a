//! What passes between the game and its host's audio device.

use serde::{Deserialize, Serialize};

use super::Sound;

/// Names a sound that the host holds.
pub type SoundId = u64;

/// One playing of a sound, by which it can be stopped or turned down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Voice(pub(crate) u32);

/// How to play a sound.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Play {
    /// What later commands call it.
    pub voice: Voice,
    /// A sound that has been loaded.
    pub sound: SoundId,
    /// Above 0.
    pub volume: f32,
    /// Times its speed and pitch.
    pub speed: f32,
    /// Whether it starts again at its end, until it is stopped.
    pub looped: bool,
}

/// From the game to the host.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Command {
    /// Decode and keep a sound, in place of any of that id. This must not start the device.
    Load(SoundId, Sound),
    /// Forget a sound. Voices that are playing it play on.
    Release(SoundId),
    /// Start a voice, and the device if it is not running.
    Play(Play),
    /// Change a voice's volume, if it is still playing.
    Volume(Voice, f32),
    /// End a voice, if it is still playing.
    Stop(Voice),
    /// End every voice.
    StopAll,
    /// Multiply every voice's volume.
    Master(f32),
}

impl Command {
    /// The bulk that serde leaves out: a file, or samples as little-endian `f32`.
    pub fn bytes(&self) -> Option<&[u8]> {
        if let Self::Load(_, sound) = self { Some(sound.bytes()) } else { None }
    }
}

/// From the host to the game. Starting and suspending are not reported, as that would wake it.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Reply {
    /// Whether sounds can be heard has changed.
    Status(AudioStatus),
    /// A file could not be decoded.
    Undecodable {
        /// Its path.
        path: String,
        /// The decoder's own words.
        reason: String,
    },
}

/// Whether sounds can be heard.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum AudioStatus {
    /// Nothing has gone wrong.
    #[default]
    Ready,
    /// The browser wants a gesture first. Loops will start with the next one; other sounds are dropped.
    Blocked,
    /// There is no device to play on, in the platform's own words. Later sounds try again.
    NoDevice(String),
}
