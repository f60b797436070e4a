//! A clip, with its keys laid out for SIMD.
//!
//! The linear channels of joints that move vertices are *baked* onto one timeline, eight joints to a vector. That
//! loses nothing, as a stretch of a line or an arc is a line or an arc. Every other channel stays a [`Curve`].

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::Vec4;
use smol_str::SmolStr;

use super::alignment::Alignment;
use super::curve::{self, Curve};
use super::skeleton::{Joint, PROPERTIES, Skeleton};
use super::timeline::Timeline;
use crate::animation::kernel::{Group, LANES, Lanes, planes};
use crate::model::source::{Channel, Interpolation, Property, SourceClip};
use crate::sphere::Sphere;

/// One animation of a model.
#[derive(Debug)]
pub struct Clip {
    pub(in crate::animation) name: SmolStr,
    seconds: f32,
    pub(in crate::animation) timeline: Timeline,
    /// One for each of the skeleton's groups.
    pub(in crate::animation) groups: Vec<ClipGroup>,
    /// The channels that are not baked, group by group: a lane, what it moves, and how.
    pub(in crate::animation) curves: Vec<(usize, Property, Curve)>,
    baked_groups: usize,
    /// Morph weights, four to a curve: which of the model's they are, and how they move.
    pub(in crate::animation) morphs: Vec<(Range<usize>, Curve)>,
    /// Whether every moment of it is the same pose.
    pub(in crate::animation) is_still: bool,
    pub(super) sphere: OnceLock<Sphere>,
}

/// What one clip does to eight joints.
#[derive(Clone, Debug)]
pub struct ClipGroup {
    /// 1 for a joint that the clip has a channel for, else 0.
    pub keyed: Lanes,
    /// Rotation, translation and scale.
    pub tracks: [Track; 3],
    /// Its stretch of [`Clip::curves`].
    pub curves: Range<u32>,
}

/// Where the planes of key `k` start among the rig's keys: at `first + k × stride`. A constant has no stride.
#[derive(Clone, Copy, Debug)]
pub struct Track {
    pub first: u32,
    pub stride: u32,
}

impl Track {
    #[inline(always)]
    pub fn at(self, key: usize) -> usize {
        self.first as usize + key * self.stride as usize
    }
}

impl Clip {
    /// As the model spells it. It may be empty, or repeat.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The time of its last key.
    pub fn seconds(&self) -> f32 {
        self.seconds
    }

    /// Appends its tracks to `keys`, which starts with every group's rest planes.
    pub(super) fn compile(
        source: &SourceClip,
        skeleton: &Skeleton,
        spans: &BTreeMap<usize, Range<usize>>,
        keys: &mut Vec<Lanes>,
    ) -> Self {
        let at_rest = |group: usize| ClipGroup {
            keyed: Lanes::default(),
            tracks: PROPERTIES.map(|property| Track {
                first: (group * Group::PLANES + planes(property).start) as u32,
                stride: 0,
            }),
            curves: 0..0,
        };
        let mut groups: Vec<_> = (0..skeleton.groups.len()).map(at_rest).collect();
        let (mut morphs, mut moves) = (Vec::new(), Vec::new());
        for channel in &source.channels {
            let joint = skeleton.by_node[channel.node];
            let property = PROPERTIES.iter().position(|&property| property == channel.property);
            if let (Some(property), Some(place)) = (property, skeleton.joints[joint].place) {
                groups[place / LANES].keyed.0[place % LANES] = 1.0;
                if skeleton.leaves_rest(channel) {
                    let (group, lane, constant) = (place / LANES, place % LANES, curve::constant(channel));
                    let alignment = skeleton.joints[joint].alignment;
                    moves.push(Move { group, property, lane, channel, constant, alignment });
                }
            } else if let (None, Some(span)) = (property, spans.get(&joint)) {
                let count = span.len().min(curve::width(channel));
                for first in (0..count).step_by(4) {
                    let weights = span.start + first..span.start + count.min(first + 4);
                    morphs.push((weights, Curve::new(channel, first)));
                }
            }
        }
        moves.sort_by_key(|moving| (moving.group, moving.property));

        let bakeable = moves.iter().filter(|moving| moving.is_bakeable(skeleton));
        let timeline = Timeline::new(bakeable.map(|moving| moving.channel));
        let times: Vec<f32> = timeline.times().collect();
        let mut curves = Vec::new();
        for moves in moves.chunk_by(|a, b| a.group == b.group) {
            let (group, first_curve) = (&mut groups[moves[0].group], curves.len() as u32);
            for moves in moves.chunk_by(|a, b| a.property == b.property) {
                let is_laid = |moving: &&Move| {
                    moving.constant.is_some() || moving.is_bakeable(skeleton) && timeline.fits(moving.channel)
                };
                let (laid, loose): (Vec<_>, Vec<_>) = moves.iter().partition(is_laid);
                lay(&laid, &times, &mut group.tracks[moves[0].property], keys);
                curves.extend(loose.iter().map(|loose| (loose.lane, loose.channel.property, loose.curve())));
            }
            group.curves = first_curve..curves.len() as u32;
        }

        let is_flat = |curve: &Curve| curve.values.iter().all(|value| *value == curve.sample(0.0));
        Self {
            name: source.name.as_str().into(),
            seconds: source.seconds,
            timeline,
            baked_groups: groups.iter().take_while(|group| group.curves.is_empty()).count(),
            groups,
            curves,
            is_still: source.seconds <= 0.0
                || moves.iter().all(|moving| moving.constant.is_some())
                    && morphs
                        .iter()
                        .all(|(_, curve)| curve.interpolation != Interpolation::Cubic && is_flat(curve)),
            morphs,
            sphere: OnceLock::new(),
        }
    }

    /// Its tracks, if they hold all that it does to the first so many groups.
    #[inline]
    pub(in crate::animation) fn baked(&self, groups: usize) -> Option<&[ClipGroup]> {
        (groups <= self.baked_groups).then_some(&self.groups)
    }

    /// Whether it has a channel for the joint at `place`.
    pub(super) fn has_channel(&self, place: usize) -> bool {
        self.groups[place / LANES].keyed.0[place % LANES] > 0.0
    }

    /// How it moves one of the [`PROPERTIES`] of `joint`, at `place`, baked or not.
    pub(super) fn curve(&self, keys: &[Lanes], joint: &Joint, place: usize, property: usize) -> Curve {
        aligned(self.kernel_curve(keys, place, property), PROPERTIES[property], &joint.alignment.inverse())
    }

    fn kernel_curve(&self, keys: &[Lanes], place: usize, property: usize) -> Curve {
        let (group, lane) = (&self.groups[place / LANES], place % LANES);
        let (property, track) = (PROPERTIES[property], group.tracks[property]);
        let loose = &self.curves[group.curves.start as usize..group.curves.end as usize];
        if let Some((.., curve)) = loose.iter().rfind(|curve| (curve.0, curve.1) == (lane, property)) {
            return curve.clone();
        }
        let times: Arc<[f32]> =
            self.timeline.times().take(if track.stride == 0 { 1 } else { usize::MAX }).collect();
        let value = |key: usize| {
            let planes = &keys[track.at(key)..][..planes(property).len()];
            Vec4::from_array(std::array::from_fn(|axis| planes.get(axis).map_or(0.0, |plane| plane.0[lane])))
        };
        let values = (0..times.len()).map(value).collect();
        Curve { interpolation: Interpolation::Linear, turns: property == Property::Rotation, times, values }
    }
}

/// A channel that takes a joint away from rest.
struct Move<'a> {
    group: usize,
    /// An index into [`PROPERTIES`].
    property: usize,
    lane: usize,
    channel: &'a Channel,
    constant: Option<Vec4>,
    alignment: Alignment,
}

impl Move<'_> {
    /// In the kernels' frames.
    fn curve(&self) -> Curve {
        aligned(Curve::new(self.channel, 0), self.channel.property, &self.alignment)
    }

    fn is_bakeable(&self, skeleton: &Skeleton) -> bool {
        self.constant.is_none()
            && self.group < skeleton.hot_groups
            && self.channel.interpolation == Interpolation::Linear
            && self.channel.times.is_sorted_by(|a, b| a < b)
    }
}

fn aligned(curve: Curve, property: Property, alignment: &Alignment) -> Curve {
    Curve { values: curve.values.iter().map(|value| alignment.apply(property, *value)).collect(), ..curve }
}

/// Points `track` at a new copy of its rest planes, with `moves` written over their lanes.
fn lay(moves: &[&Move], times: &[f32], track: &mut Track, keys: &mut Vec<Lanes>) {
    let Some(first) = moves.first() else { return };
    let width = planes(first.channel.property).len();
    let moving = moves.iter().any(|moving| moving.constant.is_none());
    let (times, rest) = (if moving { times } else { &times[..1] }, track.at(0)..track.at(0) + width);
    *track = Track { first: keys.len() as u32, stride: if moving { width as u32 } else { 0 } };
    times.iter().for_each(|_| keys.extend_from_within(rest.clone()));
    for moving in moves {
        let curve = moving.curve();
        let constant = moving.constant.map(|value| moving.alignment.apply(moving.channel.property, value));
        let mut previous = Vec4::ZERO;
        for (planes, &time) in keys[track.at(0)..].chunks_exact_mut(width).zip(times) {
            let value = constant.unwrap_or_else(|| curve.sample(time));
            previous = if width == 4 { curve::nearer(value, previous) } else { value };
            planes
                .iter_mut()
                .zip(previous.to_array())
                .for_each(|(plane, value)| plane.0[moving.lane] = value);
        }
    }
}
