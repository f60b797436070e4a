//! The system's default output.

use std::any::Any;

use anyhow::{Context, Result, bail};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{ErrorKind, FromSample, SampleFormat, SizedSample};

use super::Feed;

/// Starts playing what `feed` gives, until the result is dropped.
pub fn open(feed: Feed) -> Result<Box<dyn Any>> {
    let device = cpal::default_host().default_output_device().context("there is no audio device")?;
    let config = device.default_output_config().context("there is no usable audio device")?;
    let stream = match config.sample_format() {
        SampleFormat::F32 => build::<f32>,
        SampleFormat::F64 => build::<f64>,
        SampleFormat::I16 => build::<i16>,
        SampleFormat::I24 => build::<cpal::I24>,
        SampleFormat::I32 => build::<i32>,
        SampleFormat::U16 => build::<u16>,
        other => bail!("the audio device wants {other} samples"),
    }(&device, config.into(), feed)?;
    stream.play()?;
    Ok(Box::new(stream))
}

fn build<T: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: cpal::StreamConfig,
    feed: Feed,
) -> Result<cpal::Stream> {
    let (channels, rate, errors) = (usize::from(config.channels), config.sample_rate, feed.clone());
    let fill = move |output: &mut [T], _: &cpal::OutputCallbackInfo| {
        let mut block = [[0.0; 2]; 256];
        output.fill(T::EQUILIBRIUM);
        for output in output.chunks_mut(channels * block.len()) {
            let block = &mut block[..output.len() / channels];
            feed.fill(block, rate);
            for (frame, &mut [left, right]) in output.chunks_mut(channels).zip(block) {
                match frame {
                    [mono] => *mono = T::from_sample((left + right) / 2.0),
                    _ => frame[..2].copy_from_slice(&[left, right].map(T::from_sample)),
                }
            }
        }
    };
    let fail = move |error: cpal::Error| {
        if !matches!(error.kind(), ErrorKind::DeviceChanged | ErrorKind::Xrun | ErrorKind::RealtimeDenied) {
            errors.lost();
        }
    };
    Ok(device.build_output_stream(config, fill, fail, None)?)
}
