//! Mixing clips, layer by layer.

use fearless_simd::prelude::*;

use super::LANES;
use super::sample::{Locals, sample_clip};
use super::wide::{self, Wide, load, splat};
use crate::animation::key::{Key, Pick};
use crate::animation::rig::Rig;

/// One group under a key of any shape. Whatever a layer's clips do not cover shows what lies under it.
#[inline(always)]
pub fn blend<S: Simd>(simd: S, rig: &Rig, key: &Key, group: usize) -> Locals<S> {
    let (mut pose, picks) = match key.whole_base() {
        Some(base) => (sample_clip(simd, rig, &rig.clips[base.clip], &base.cursor, group), &key.picks[1..]),
        None => (Locals::load(simd, &rig.skeleton.groups[group].rest), key.picks),
    };
    for picks in picks.chunk_by(|a, b| a.layer == b.layer) {
        let layer = key.layer(&picks[0]);
        let [mask] = match layer.and_then(|layer| layer.mask.as_ref()) {
            Some(mask) => load(simd, &mask.groups[group..], 0),
            None => [splat(simd, 1.0)],
        };
        if !mask.simd_gt(0.0).any_true() {
            continue;
        }
        let additive = layer.is_some_and(|layer| layer.additive);
        if !additive {
            let mut uncovered = splat(simd, 1.0);
            for pick in picks {
                uncovered -= share(mask, rig, pick, group);
            }
            pose = weighted(pose, uncovered.max(0.0));
        }
        for pick in picks {
            let (clip, share) = (&rig.clips[pick.clip], share(mask, rig, pick, group));
            let sample = sample_clip(simd, rig, clip, &pick.cursor, group);
            pose = match additive {
                true => add_difference(
                    pose,
                    sample,
                    sample_clip(simd, rig, clip, &clip.timeline.cursor(0.0), group),
                    share,
                ),
                false => add(pose, sample, share),
            };
        }
        pose.rotation = wide::normalize(pose.rotation);
    }

    if let Some(root) = key.root.filter(|root| root.place / LANES == group) {
        let (mut joints, lane) = (pose.to_group(), root.place % LANES);
        let joint = &rig.skeleton.joints[root.joint];
        joints.set_local(lane, &joint.alignment.apply_to(&root.split(rig, joint.read(&joints, lane)).0));
        pose = Locals::load(simd, &joints);
    }
    pose
}

/// How much of each joint a pick gives.
#[inline(always)]
fn share<S: Simd>(mask: Wide<S>, rig: &Rig, pick: &Pick, group: usize) -> Wide<S> {
    mask * Wide::load_array_ref(mask.simd, &rig.clips[pick.clip].groups[group].keyed.0) * pick.weight
}

#[inline(always)]
fn weighted<S: Simd>(pose: Locals<S>, weight: Wide<S>) -> Locals<S> {
    Locals {
        rotation: wide::scaled(pose.rotation, weight),
        translation: wide::scaled(pose.translation, weight),
        scale: wide::scaled(pose.scale, weight),
    }
}

#[inline(always)]
fn add<S: Simd>(pose: Locals<S>, sample: Locals<S>, share: Wide<S>) -> Locals<S> {
    let nearer = share.copysign(wide::dot(pose.rotation, sample.rotation));
    Locals {
        rotation: wide::plus(pose.rotation, sample.rotation, nearer),
        translation: wide::plus(pose.translation, sample.translation, share),
        scale: wide::plus(pose.scale, sample.scale, share),
    }
}

/// Adds a share of how `sample` differs from `start`.
#[inline(always)]
fn add_difference<S: Simd>(
    pose: Locals<S>,
    sample: Locals<S>,
    start: Locals<S>,
    share: Wide<S>,
) -> Locals<S> {
    let [x, y, z, w] = start.rotation;
    let turn = wide::compose([-x, -y, -z, w], sample.rotation);
    let mut turn = wide::scaled(turn, share.copysign(turn[3]));
    turn[3] += splat(share.simd, 1.0) - share;
    Locals {
        rotation: wide::compose(pose.rotation, turn),
        translation: wide::plus(pose.translation, wide::minus(sample.translation, start.translation), share),
        scale: wide::plus(pose.scale, wide::minus(sample.scale, start.scale), share),
    }
}
