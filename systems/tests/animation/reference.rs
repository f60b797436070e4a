//! The glTF specification's formulas, in 64 bits and with no cleverness, to check the engine against.

use becalm_systems::glam::{DAffine3, DQuat, DVec3};
use becalm_systems::model::source::*;

/// A channel's value at a time.
pub fn sample(channel: &Channel, time: f32) -> Vec<f64> {
    let per_key = if channel.interpolation == Interpolation::Cubic { 3 } else { 1 };
    let width = channel.values.len() / channel.times.len() / per_key;
    let element =
        |index: usize| channel.values[index * width..][..width].iter().map(|&value| f64::from(value));
    let value = |key: usize| element(key * per_key + per_key / 2).collect::<Vec<_>>();
    let Some(key) = channel.times.iter().rposition(|&key| key <= time) else { return value(0) };
    let Some(&next) = channel.times.get(key + 1) else { return value(key) };
    let span = f64::from(next) - f64::from(channel.times[key]);
    let t = (f64::from(time) - f64::from(channel.times[key])) / span;
    let (from, to) = (value(key), value(key + 1));
    let mix = |a: f64, b: f64| from.iter().zip(&to).map(|(from, to)| a * from + b * to).collect::<Vec<_>>();
    match channel.interpolation {
        Interpolation::Step => value(key),
        Interpolation::Linear if channel.property == Property::Rotation => {
            let dot: f64 = from.iter().zip(&to).map(|(from, to)| from * to).sum();
            let angle = dot.abs().min(1.0).acos().max(1e-9);
            mix((angle * (1.0 - t)).sin() / angle.sin(), dot.signum() * (angle * t).sin() / angle.sin())
        }
        Interpolation::Linear => mix(1.0 - t, t),
        Interpolation::Cubic => {
            let (t2, t3) = (t * t, t * t * t);
            let tangents = element(key * 3 + 2).zip(element(key * 3 + 3));
            let values = mix(2.0 * t3 - 3.0 * t2 + 1.0, -2.0 * t3 + 3.0 * t2).into_iter().zip(tangents);
            values
                .map(|(value, (out, into))| value + span * ((t3 - 2.0 * t2 + t) * out + (t3 - t2) * into))
                .collect()
        }
    }
}

/// A node in model space, at a time in a clip.
pub fn node(source: &Source, clip: usize, time: f32, index: usize) -> DAffine3 {
    let own = &source.nodes[index];
    let (mut scale, mut rotation, mut translation) =
        (own.scale.as_dvec3(), own.rotation.as_dquat(), own.translation.as_dvec3());
    for channel in source.clips[clip].channels.iter().filter(|channel| channel.node == index) {
        let value = sample(channel, time);
        match channel.property {
            Property::Translation => translation = DVec3::from_slice(&value),
            Property::Rotation => rotation = DQuat::from_slice(&value),
            Property::Scale => scale = DVec3::from_slice(&value),
            Property::MorphWeights => {}
        }
    }
    let local = DAffine3::from_scale_rotation_translation(scale, rotation.normalize(), translation);
    own.parent.map_or(local, |parent| node(source, clip, time, parent) * local)
}
