//! The resource that plays sounds.

use std::collections::BTreeSet;

use becalm_systems::asset::{Assets, Handle, LoadState};

use super::{AudioStatus, Command, Play, Reply, Sound, SoundId, Voice};

/// Plays sounds. With no device, or while a browser refuses, the game plays on in silence.
pub struct Audio {
    /// Loops, and other voices until they start.
    voices: Vec<Tracked>,
    /// For voices that have started.
    queued: Vec<Command>,
    master: f32,
    sent_master: f32,
    status: AudioStatus,
    next_voice: u32,
    loaded: BTreeSet<SoundId>,
    assets_version: u64,
}

struct Tracked {
    play: Play,
    sound: Handle<Sound>,
    /// The volume that the host plays it at, if it does.
    heard: Option<f32>,
}

/// A sound that starts as this frame ends.
pub struct Playing<'a>(&'a mut Play);

impl Playing<'_> {
    /// From 0 for silence, through 1 for the sound as it is, to 4.
    pub fn volume(self, volume: f32) -> Self {
        self.0.volume = gain(volume);
        self
    }

    /// Times its speed and pitch, from 1/16 to 16.
    pub fn speed(self, speed: f32) -> Self {
        self.0.speed = if speed.is_nan() { 1.0 } else { speed.clamp(0.0625, 16.0) };
        self
    }

    /// Plays it over and over until it is stopped.
    pub fn looped(self) -> Self {
        self.0.looped = true;
        self
    }

    /// What [`Audio::stop`] and [`Audio::set_volume`] call it.
    pub fn voice(self) -> Voice {
        self.0.voice
    }
}

impl Default for Audio {
    fn default() -> Self {
        Self {
            voices: Vec::new(),
            queued: Vec::new(),
            master: 1.0,
            sent_master: 1.0,
            status: AudioStatus::Ready,
            next_voice: 0,
            loaded: BTreeSet::new(),
            assets_version: 0,
        }
    }
}

impl Audio {
    /// Plays a sound once, as soon as it has loaded.
    pub fn play(&mut self, sound: &Handle<Sound>) -> Playing<'_> {
        self.next_voice = self.next_voice.wrapping_add(1);
        let voice = Voice(self.next_voice);
        let play = Play { voice, sound: sound.asset_id().0, volume: 1.0, speed: 1.0, looped: false };
        Playing(&mut self.voices.push_mut(Tracked { play, sound: sound.clone(), heard: None }).play)
    }

    /// Changes a voice's volume. A loop at 0 counts as silence, and starts afresh when it is turned up.
    pub fn set_volume(&mut self, voice: Voice, volume: f32) {
        match self.voices.iter_mut().find(|tracked| tracked.play.voice == voice) {
            Some(tracked) => tracked.play.volume = gain(volume),
            None => self.queued.push(Command::Volume(voice, gain(volume))),
        }
    }

    /// Ends a voice, unless it has ended.
    pub fn stop(&mut self, voice: Voice) {
        self.voices.retain(|tracked| tracked.play.voice != voice);
        self.queued.push(Command::Stop(voice));
    }

    /// Ends every voice.
    pub fn stop_all(&mut self) {
        self.voices.clear();
        self.queued.push(Command::StopAll);
    }

    /// Multiplies every voice's volume. At 0 the device rests. Setting the same value again costs nothing.
    pub fn set_master_volume(&mut self, volume: f32) {
        self.master = gain(volume);
    }

    /// What multiplies every voice's volume.
    pub fn master_volume(&self) -> f32 {
        self.master
    }

    /// Whether sounds can be heard.
    pub fn status(&self) -> &AudioStatus {
        &self.status
    }

    pub(super) fn receive(&mut self, reply: Reply) {
        match reply {
            Reply::Undecodable { path, reason } => {
                tracing::warn!("cannot decode the sound `{path}`: {reason}")
            }
            Reply::Status(status) => {
                if let (AudioStatus::NoDevice(why), false) = (&status, status == self.status) {
                    tracing::warn!("the game plays on without sound: {why}");
                }
                self.status = status;
            }
        }
    }

    pub(super) fn commit(&mut self, assets: &Assets, emit: &mut dyn FnMut(Command)) {
        for id in assets.changed_since(self.assets_version) {
            if let Some(sound) = assets.by_id::<Sound>(id) {
                self.loaded.insert(id.0);
                emit(Command::Load(id.0, Sound::clone(sound)));
            } else if self.loaded.remove(&id.0) {
                emit(Command::Release(id.0));
            }
        }
        self.assets_version = assets.version();

        self.queued.drain(..).for_each(&mut *emit);
        if std::mem::replace(&mut self.sent_master, self.master) != self.master {
            emit(Command::Master(self.master));
        }
        self.voices.retain_mut(|Tracked { play, sound, heard }| {
            if !self.loaded.contains(&play.sound) {
                // The store has warned of a load that failed.
                return *assets.state(sound) == LoadState::Loading;
            }
            let wanted = (play.volume * self.master > 0.0).then_some(play.volume);
            match (std::mem::replace(heard, wanted), wanted) {
                (None, Some(_)) => emit(Command::Play(*play)),
                (Some(_), None) => emit(Command::Stop(play.voice)),
                (Some(old), Some(new)) if old != new => emit(Command::Volume(play.voice, new)),
                _ => {}
            }
            play.looped
        });
    }
}

fn gain(volume: f32) -> f32 {
    if volume.is_nan() { 0.0 } else { volume.clamp(0.0, 4.0) }
}
