//! A sound as samples.

use std::io::Cursor;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::formats::probe::Hint;
use symphonia::core::io::MediaSourceStream;

use crate::audio::{Reply, Sound};

/// The most samples that a file may decode to: about 50 minutes of stereo, in 1 GiB.
const MAX_SAMPLES: usize = 1 << 28;

/// At least one frame of samples, the channels by turns.
#[derive(Clone)]
pub struct Clip {
    pub rate: u32,
    pub channels: usize,
    pub samples: Arc<[f32]>,
}

impl Clip {
    pub fn new(sound: Sound) -> Result<Self, Reply> {
        match sound {
            Sound::Samples { rate, channels, samples } => {
                Ok(Self { rate, channels: channels.into(), samples })
            }
            Sound::File { path, bytes } => {
                decode(bytes).map_err(|error| Reply::Undecodable { path, reason: format!("{error:#}") })
            }
        }
    }

    pub fn frames(&self) -> usize {
        self.samples.len() / self.channels
    }

    /// Left and right.
    pub fn frame(&self, index: usize) -> [f32; 2] {
        [0, usize::from(self.channels > 1)].map(|side| self.samples[index * self.channels + side])
    }
}

fn decode(file: Arc<[u8]>) -> Result<Clip> {
    let source = MediaSourceStream::new(Box::new(Cursor::new(file)), Default::default());
    let mut reader = symphonia::default::get_probe().probe(
        &Hint::new(),
        source,
        Default::default(),
        Default::default(),
    )?;
    let track = reader.default_track(TrackType::Audio).context("it has no audio track")?;
    let codec =
        track.codec_params.as_ref().and_then(|codec| codec.audio()).context("its codec is unknown")?;
    let mut decoder = symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default())?;
    let track = track.id;

    let (mut samples, mut rate, mut channels) = (Vec::new(), 0, 0);
    loop {
        let packet = match reader.next_packet() {
            Ok(Some(packet)) if packet.track_id == track => packet,
            Ok(Some(_)) => continue,
            Ok(None) => break,
            // Browsers, too, play a file that is cut short as far as it goes.
            Err(Error::IoError(_)) => break,
            Err(Error::ResetRequired) => bail!("it is several Ogg streams in a row; convert it to one"),
            Err(error) => return Err(error.into()),
        };
        let audio = decoder.decode(&packet)?;
        (rate, channels) = (audio.spec().rate(), audio.spec().channels().count());
        let (start, end) = (samples.len(), samples.len() + audio.samples_interleaved());
        ensure!(end <= MAX_SAMPLES, "it is longer than the limit of {MAX_SAMPLES} samples");
        samples.resize(end, 0.0_f32);
        audio.copy_to_slice_interleaved(&mut samples[start..]);
    }
    ensure!(rate > 0 && channels > 0 && samples.len() >= channels, "it holds no samples");
    Ok(Clip { rate, channels, samples: samples.into() })
}
