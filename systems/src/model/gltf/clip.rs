//! Animations.

use anyhow::{Context, Result, ensure};
use glam::Vec4;
use gltf::json::animation;

use super::Reader;
use super::document::{self, Animation, Element, valid};
use crate::model::check::{find, label};
use crate::model::source::{Channel, Interpolation, Node, Property, SourceClip};

impl Reader<'_> {
    pub fn clip(&self, animation: &Animation, nodes: &[Node]) -> Result<SourceClip> {
        let mut clip = SourceClip { name: animation.name().to_owned(), ..SourceClip::default() };
        for (index, channel) in animation.channels.iter().enumerate() {
            // A channel with no node belongs to an extension, which has been warned of.
            let Some(node) = channel.target.node else { continue };
            let channel =
                self.channel(animation, channel, node).with_context(|| label("channel", index, ""))?;
            clip.seconds = clip.seconds.max(channel.times.last().copied().unwrap_or(0.0));
            // Optimisers remove morph targets that move nothing, and leave their channels.
            let has_no_morphs = nodes.get(node).is_some_and(|node| node.morph_weights.is_empty());
            if !(channel.property == Property::MorphWeights && has_no_morphs) {
                clip.channels.push(channel);
            }
        }
        Ok(clip)
    }

    fn channel(&self, animation: &Animation, channel: &document::Channel, node: usize) -> Result<Channel> {
        let sampler = find(&animation.samplers, "sampler", channel.sampler)?;
        let property = match valid(&channel.target.path, "path")? {
            animation::Property::Translation => Property::Translation,
            animation::Property::Rotation => Property::Rotation,
            animation::Property::Scale => Property::Scale,
            animation::Property::MorphTargetWeights => Property::MorphWeights,
        };
        let interpolation = match valid(&sampler.interpolation, "interpolation")? {
            animation::Interpolation::Step => Interpolation::Step,
            animation::Interpolation::Linear => Interpolation::Linear,
            animation::Interpolation::CubicSpline => Interpolation::Cubic,
        };
        let times = self
            .floats(sampler.input, |numbers| Ok(numbers.elements::<1>()?.concat()))
            .context("its key times")?;
        let values = self.floats(sampler.output, |numbers| {
            let is_weights = property == Property::MorphWeights;
            let (has, needs) = (numbers.width, if property == Property::Rotation { 4 } else { 3 });
            ensure!(is_weights || has == needs, "its elements have {has} numbers each, and need {needs}");
            Ok(numbers.values)
        });
        let mut values = values.context("its key values")?;
        // Quantized keys are only near unit length. A spline's result is normalized instead.
        if property == Property::Rotation && interpolation != Interpolation::Cubic {
            for key in values.as_chunks_mut::<4>().0 {
                *key = Vec4::from(*key).try_normalize().map_or(*key, Vec4::into);
            }
        }
        Ok(Channel { node, property, interpolation, times, values })
    }
}
