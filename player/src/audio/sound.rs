//! Something to play.

use std::sync::Arc;

use anyhow::{Result, ensure};
use becalm_systems::asset::{Asset, File};
use serde::Serialize;

/// The rate at which [`Sound::from_fn`] samples, in hertz.
const RATE: u32 = 44_100;

/// A sound, from a WAV, MP3 or Ogg Vorbis file, or made in code. The host decodes a file once, as it loads.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Sound {
    /// A file that has not been decoded.
    #[non_exhaustive]
    File {
        /// Its path, for messages.
        path: String,
        /// Its content.
        #[serde(skip)]
        bytes: Arc<[u8]>,
    },
    /// Samples between -1 and 1.
    #[non_exhaustive]
    Samples {
        /// Frames a second.
        rate: u32,
        /// 1, or 2 for left and right by turns.
        channels: u16,
        /// At least one frame.
        #[serde(skip)]
        samples: Arc<[f32]>,
    },
}

impl Sound {
    /// One channel, from its level between -1 and 1 at each moment in seconds.
    ///
    /// ```
    /// # use becalm::audio::Sound;
    /// let ping = Sound::from_fn(0.4, |t| (t * 880.0 * std::f32::consts::TAU).sin() * (-12.0 * t).exp());
    /// ```
    pub fn from_fn(seconds: f32, mut level: impl FnMut(f32) -> f32) -> Self {
        let frames = ((seconds * RATE as f32).round() as usize).max(1);
        let samples = (0..frames).map(|frame| audible(level(frame as f32 / RATE as f32))).collect();
        Self::Samples { rate: RATE, channels: 1, samples }
    }

    /// From samples between -1 and 1: one channel, or left and right by turns, at 8,000 to 96,000 Hz.
    pub fn from_samples(rate: u32, channels: u16, samples: &[f32]) -> Result<Self> {
        ensure!(
            (8000..=96_000).contains(&rate),
            "a sound's rate must be from 8,000 to 96,000 Hz, not {rate}"
        );
        ensure!(matches!(channels, 1 | 2), "a sound has 1 or 2 channels, not {channels}");
        let count = samples.len();
        ensure!(
            count > 0 && count.is_multiple_of(channels.into()),
            "{count} samples are not one or more whole frames of {channels} channels"
        );
        Ok(Self::Samples { rate, channels, samples: samples.iter().copied().map(audible).collect() })
    }

    pub(super) fn bytes(&self) -> &[u8] {
        match self {
            Self::File { bytes, .. } => bytes,
            Self::Samples { samples, .. } => bytemuck::cast_slice(samples),
        }
    }
}

/// One NaN would silence the whole mix.
fn audible(sample: f32) -> f32 {
    if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) }
}

impl Asset for Sound {
    fn decode(file: &File) -> Result<Self> {
        let bytes = file.bytes();
        // Browsers decode more than a window does. Refusing the rest keeps the two alike.
        let mp3_frame = matches!(bytes, [0xff, second, ..] if second & 0xe6 == 0xe2);
        let wav = bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"WAVE");
        let vorbis = bytes.starts_with(b"OggS") && bytes.get(28..35) == Some(b"\x01vorbis");
        ensure!(
            wav || vorbis || mp3_frame || bytes.starts_with(b"ID3"),
            "it is not a WAV, MP3 or Ogg Vorbis file; convert it to one of those"
        );
        Ok(Self::File { path: file.path().into(), bytes: bytes.into() })
    }

    fn same_as(&self, other: &Self) -> bool {
        self == other
    }
}
