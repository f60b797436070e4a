//! The few numbers that a pose is a pure function of: clips, times and weights.

use std::ops::Range;

use super::animator::{Mix, Script, Voice};
use super::kernel::{Cursor, LANES, Lanes};
use super::root_motion::Root;
use super::{AnimationError, NameOrIndex, Rig};

/// The most clips that one animator holds, over all its layers.
pub const MAX_CLIPS: usize = 64;

/// A script at one moment.
pub struct Key<'a> {
    /// The clips that have any weight, layer by layer.
    pub picks: &'a [Pick],
    layers: &'a [Mix],
    pub root: Option<Root>,
}

/// One moment of one clip, and its share of the pose.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pick {
    pub cursor: Cursor,
    pub clip: usize,
    pub layer: u32,
    /// With its layer's weight multiplied in. Those of a layer add up to at most 1, unless it is additive.
    pub weight: f32,
}

/// Space for one key, or for several small ones.
pub struct KeySpace([Pick; MAX_CLIPS]);

impl Default for KeySpace {
    fn default() -> Self {
        Self([Pick::default(); MAX_CLIPS])
    }
}

impl KeySpace {
    /// What `script` shows at a game time.
    pub fn key<'a>(&'a mut self, rig: &Rig, script: &'a Script, time: f64) -> Key<'a> {
        let picks = self.add(0, rig, script, time);
        self.get(script, picks)
    }

    /// Keeps the picks of such a key from `first` on, and says where they are.
    #[inline(always)]
    pub fn add(&mut self, first: usize, rig: &Rig, script: &Script, time: f64) -> Range<usize> {
        match script.voices.first().filter(|_| script.is_plain) {
            Some(voice) => {
                self.0[first] = Pick::new(rig, voice, time, 1.0);
                first..first + 1
            }
            None => first..first + mix(&mut self.0[first..], rig, script, time),
        }
    }

    /// The key whose picks were [added](Self::add) there.
    #[inline]
    pub fn get<'a>(&'a self, script: &'a Script, picks: Range<usize>) -> Key<'a> {
        Key { picks: &self.0[picks], layers: &script.layers, root: script.root }
    }

    #[inline]
    pub fn pick(&self, index: usize) -> &Pick {
        &self.0[index % MAX_CLIPS]
    }
}

/// Writes the picks that have any weight, and counts them.
#[inline(never)]
fn mix(picks: &mut [Pick], rig: &Rig, script: &Script, time: f64) -> usize {
    let mut count = 0;
    for voice in &script.voices {
        let weight = voice.weight.at(time) as f32;
        if weight > 0.0 {
            picks[count] = Pick::new(rig, voice, time, weight);
            count += 1;
        }
    }
    share_out(&mut picks[..count], &script.layers, time);
    count
}

impl Pick {
    #[inline(always)]
    fn new(rig: &Rig, voice: &Voice, time: f64, weight: f32) -> Self {
        let seconds = voice.repeat.wrap(voice.head.at(time), voice.seconds);
        Self { layer: voice.layer as u32, weight, ..Self::whole(rig, voice.clip, seconds as f32) }
    }

    /// One moment of one clip, as the whole pose.
    #[inline]
    pub fn whole(rig: &Rig, clip: usize, seconds: f32) -> Self {
        Self { cursor: rig.clips[clip].timeline.cursor(seconds), clip, layer: 0, weight: 1.0 }
    }

    /// The key that has no other pick.
    #[inline]
    pub fn alone(&self) -> Key<'_> {
        Key { picks: std::slice::from_ref(self), layers: &[], root: None }
    }
}

fn share_out(picks: &mut [Pick], layers: &[Mix], time: f64) {
    for picks in picks.chunk_by_mut(|a, b| a.layer == b.layer) {
        let layer = (picks[0].layer as usize).checked_sub(1).map(|layer| &layers[layer]);
        let showing = layer.map_or(1.0, |layer| layer.weight.at(time) as f32);
        let total: f32 = picks.iter().map(|pick| pick.weight).sum();
        for pick in picks {
            let whole = if layer.is_some_and(|layer| layer.additive) { pick.weight } else { total };
            pick.weight = pick.weight / whole.max(1.0) * showing;
        }
    }
}

impl Key<'_> {
    /// The one clip that makes the whole pose, if one does.
    #[inline]
    pub fn solo(&self) -> Option<&Pick> {
        self.whole_base().filter(|_| self.picks.len() == 1 && self.root.is_none())
    }

    /// The one clip that makes the whole base layer, if one does.
    #[inline]
    pub fn whole_base(&self) -> Option<&Pick> {
        let is_alone = self.picks.get(1).is_none_or(|next| next.layer > 0);
        self.picks.first().filter(|pick| pick.layer == 0 && pick.weight >= 1.0 && is_alone)
    }

    /// The layer of a pick, unless that is the base.
    #[inline]
    pub fn layer(&self, pick: &Pick) -> Option<&Mix> {
        Some(&self.layers[(pick.layer as usize).checked_sub(1)?])
    }
}

/// How much of a layer reaches each joint.
#[derive(Debug, PartialEq)]
pub struct Mask {
    /// For each of the rig's groups.
    pub groups: Vec<Lanes>,
    /// For each morph weight.
    pub morphs: Vec<f32>,
}

impl Mask {
    /// Gives each of `joints`, and its descendants, its weight.
    pub fn new(rig: &Rig, joints: &[(NameOrIndex, f32)], mut warn: impl FnMut(AnimationError)) -> Self {
        let skeleton = &rig.skeleton;
        let mut weights = vec![0.0; skeleton.joints.len()];
        for (joint, weight) in joints {
            let weight = if *weight > 0.0 { weight.min(1.0) } else { 0.0 };
            match rig.find_joint(joint) {
                Ok(joint) => weights[joint..skeleton.joints[joint].end].fill(weight),
                Err(error) => warn(error),
            }
        }
        let mut groups = vec![Lanes::default(); skeleton.groups.len()];
        for (joint, &weight) in skeleton.joints.iter().zip(&weights) {
            if let Some(place) = joint.place {
                groups[place / LANES].0[place % LANES] = weight;
            }
        }
        Self { groups, morphs: rig.morphs.iter().map(|(joint, _)| weights[*joint]).collect() }
    }
}
