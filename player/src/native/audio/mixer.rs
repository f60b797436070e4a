//! Adds voices up, at the device's rate.

use super::clip::Clip;
use crate::audio::{Play, Voice};

/// The most voices at once. One more ends the oldest that is not a loop.
const MAX_VOICES: usize = 64;
/// How long a change of volume from 0 to 1 takes, in seconds. A jump would click.
const RAMP: f32 = 0.01;

pub struct Mixer {
    tracks: Vec<Track>,
    pub master: f32,
}

struct Track {
    play: Play,
    clip: Clip,
    /// In the clip's frames.
    position: f64,
    /// Follows the volume, with the master's multiplied in.
    gain: f32,
    stopping: bool,
}

impl Default for Mixer {
    fn default() -> Self {
        Self { tracks: Vec::new(), master: 1.0 }
    }
}

impl Mixer {
    pub fn play(&mut self, play: Play, clip: Clip) {
        if self.tracks.len() >= MAX_VOICES
            && let Some(oldest) = self.tracks.iter().position(|track| !track.play.looped)
        {
            self.tracks.remove(oldest);
        }
        self.tracks.push(Track {
            play,
            clip,
            position: 0.0,
            gain: play.volume * self.master,
            stopping: false,
        });
    }

    pub fn set_volume(&mut self, voice: Voice, volume: f32) {
        self.tracks
            .iter_mut()
            .filter(|track| track.play.voice == voice)
            .for_each(|track| track.play.volume = volume);
    }

    /// Fades out one voice, or all.
    pub fn stop(&mut self, voice: Option<Voice>) {
        let chosen =
            self.tracks.iter_mut().filter(|track| voice.is_none_or(|voice| track.play.voice == voice));
        chosen.for_each(|track| track.stopping = true);
    }

    /// Drops all but the loops that go on, as nothing will play the rest in time.
    pub fn keep_only_loops(&mut self) {
        self.tracks.retain(|track| track.play.looped && !track.stopping);
    }

    pub fn is_silent(&self) -> bool {
        self.tracks.is_empty()
    }

    /// Fills `frames` with the next left and right samples.
    pub fn mix(&mut self, frames: &mut [[f32; 2]], rate: u32) {
        frames.fill([0.0; 2]);
        self.tracks.retain_mut(|track| track.add_to(frames, rate, self.master));
        frames.as_flattened_mut().iter_mut().for_each(|sample| *sample = sample.clamp(-1.0, 1.0));
    }
}

impl Track {
    /// Says whether it goes on.
    fn add_to(&mut self, frames: &mut [[f32; 2]], rate: u32, master: f32) -> bool {
        let length = self.clip.frames();
        let stride = f64::from(self.clip.rate) / f64::from(rate) * f64::from(self.play.speed);
        let target = if self.stopping { 0.0 } else { self.play.volume * master };
        let ramp = 1.0 / (RAMP * rate as f32);
        for frame in frames {
            let (index, between) = (self.position as usize, self.position.fract() as f32);
            let next = if self.play.looped { (index + 1) % length } else { (index + 1).min(length - 1) };
            let (from, to) = (self.clip.frame(index), self.clip.frame(next));
            self.gain = target.clamp(self.gain - ramp, self.gain + ramp);
            for side in 0..2 {
                frame[side] += (from[side] + (to[side] - from[side]) * between) * self.gain;
            }
            self.position += stride;
            if self.position >= length as f64 {
                if !self.play.looped {
                    return false;
                }
                self.position %= length as f64;
            }
        }
        !self.stopping || self.gain > 0.0
    }
}
