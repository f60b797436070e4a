//! A weighted list of clips, and the joints that it reaches.

use std::sync::Arc;

use smol_str::SmolStr;

use super::ramp::Weight;
use super::{Playing, Repeat, Settling};
use crate::animation::NameOrIndex;
use crate::animation::key::{MAX_CLIPS, Mask};

/// The most clips that one layer holds. One more pushes out the lightest of those that are fading away.
pub const MAX_LAYER_CLIPS: usize = 16;

/// Clips that play over those of earlier layers. It leaves alone the joints that its clips have no channel for.
///
/// ```
/// # use becalm_systems::prelude::*;
/// let mut animator = Animator::playing("Run");
/// animator.layer("arms").mask(["chest"]).crossfade("Wave", 0.2);
/// animator.layer("breath").additive().play("Pant");
/// ```
#[derive(Clone, Debug)]
pub struct Layer {
    pub(super) name: SmolStr,
    pub(super) clips: Vec<Playing>,
    pub(super) weight: Weight,
    pub(super) additive: bool,
    /// Joints, each with the weight that it and its descendants get. Later ones win.
    joints: Option<Vec<(NameOrIndex, f32)>>,
    pub(super) mask: Option<Arc<Mask>>,
    /// Counts the calls that ask for a clip.
    order: u64,
    /// Asks that the clips from before an order fade out over so many seconds.
    sweep: Option<(u64, f32)>,
}

impl Default for Layer {
    fn default() -> Self {
        let (name, clips, joints, mask, sweep) = Default::default();
        Self { name, clips, weight: Weight::new(1.0), additive: false, joints, mask, order: 0, sweep }
    }
}

impl Layer {
    /// Plays a clip alone, at once. One that is playing already goes on, so this may be called every frame; one
    /// that has finished starts again. An unknown clip warns once, lists the right ones, and changes nothing.
    pub fn play(&mut self, clip: impl Into<NameOrIndex>) -> &mut Playing {
        self.fade_in(clip.into(), 0.0)
    }

    /// Like [`play`](Self::play), but fades over `seconds` from the present weights, also in the midst of a fade.
    pub fn crossfade(&mut self, clip: impl Into<NameOrIndex>, seconds: f32) -> &mut Playing {
        self.fade_in(clip.into(), seconds)
    }

    /// Sets one clip's weight, starting it if need be, and leaves the others. At 0 it runs on unseen.
    ///
    /// Weights that add up to more than 1 are scaled down. With less, what lies under the layer shows through.
    pub fn blend(&mut self, clip: impl Into<NameOrIndex>, weight: f32) -> &mut Playing {
        let clip = clip.into();
        let index = self.clips.iter().rposition(|playing| *playing.clip() == clip && self.is_wanted(playing));
        let playing = self.ask_for(index, clip);
        playing.weight.head_for(weight, 0.0);
        playing
    }

    /// Drops every clip at once.
    pub fn stop(&mut self) {
        self.fade_out(0.0);
    }

    /// Fades every clip away over `seconds`.
    pub fn fade_out(&mut self, seconds: f32) {
        if self.clips.iter().any(|playing| seconds <= 0.0 || self.is_wanted(playing)) {
            self.order += 1;
            self.sweep = Some((self.order, seconds));
        }
    }

    /// The clip that was asked for last, unless it has been stopped.
    pub fn current(&self) -> Option<&Playing> {
        Some(&self.clips[self.current_index()?])
    }

    /// The same, to change.
    pub fn current_mut(&mut self) -> Option<&mut Playing> {
        self.current_index().map(|index| &mut self.clips[index])
    }

    /// Every clip that it holds, those that are fading away included.
    pub fn clips(&self) -> &[Playing] {
        &self.clips
    }

    /// How much of it shows, from 0 to 1. It is 1 at first.
    pub fn set_weight(&mut self, weight: f32) -> &mut Self {
        self.fade_weight(weight, 0.0)
    }

    /// The same, reached over `seconds`.
    pub fn fade_weight(&mut self, weight: f32, seconds: f32) -> &mut Self {
        self.weight.head_for(weight.clamp(0.0, 1.0), seconds);
        self
    }

    /// Makes its clips add how they differ from their own first moment, instead of replacing the pose.
    pub fn additive(&mut self) -> &mut Self {
        self.additive = true;
        self
    }

    /// Keeps it to these joints and their descendants.
    pub fn mask<J: Into<NameOrIndex>>(
        &mut self,
        joints: impl IntoIterator<Item = J, IntoIter: Clone>,
    ) -> &mut Self {
        self.weighted_mask(joints.into_iter().map(|joint| (joint, 1.0)))
    }

    /// Gives joints and their descendants a weight from 0 to 1, in order; the rest get 0.
    /// So `[("spine", 1.0), ("head", 0.0)]` is the upper body without the head.
    pub fn weighted_mask<J: Into<NameOrIndex>>(
        &mut self,
        joints: impl IntoIterator<Item = (J, f32), IntoIter: Clone>,
    ) -> &mut Self {
        let joints = joints.into_iter().map(|(joint, weight)| (joint.into(), weight));
        if !self.joints.as_ref().is_some_and(|held| held.iter().cloned().eq(joints.clone())) {
            (self.joints, self.mask) = (Some(joints.collect()), None);
        }
        self
    }

    /// Lets it reach every joint again.
    pub fn unmask(&mut self) -> &mut Self {
        (self.joints, self.mask) = (None, None);
        self
    }

    fn is_wanted(&self, playing: &Playing) -> bool {
        match self.sweep {
            Some((order, _)) => playing.order >= order,
            None => !playing.leaving,
        }
    }

    fn current_index(&self) -> Option<usize> {
        let wanted = (0..self.clips.len()).filter(|&index| self.is_wanted(&self.clips[index]));
        wanted.max_by_key(|&index| self.clips[index].order)
    }

    fn fade_in(&mut self, clip: NameOrIndex, seconds: f32) -> &mut Playing {
        // A loop that is fading away is taken up where it is.
        let goes_on = |playing: &Playing| {
            self.is_wanted(playing) && !playing.is_finished()
                || seconds > 0.0 && playing.repeat != Repeat::Once && !playing.gone
        };
        let found = self.clips.iter().rposition(|playing| *playing.clip() == clip && goes_on(playing));
        let is_settled = |(index, playing): (usize, &Playing)| match Some(index) == found {
            true => self.is_wanted(playing) && playing.weight.target == 1.0,
            false => !self.is_wanted(playing),
        };
        let is_arriving = seconds > 0.0 || self.clips.len() == 1 && self.clips[0].weight.ramp.is_fixed();
        if let Some(index) = found.filter(|_| is_arriving && self.clips.iter().enumerate().all(is_settled)) {
            return &mut self.clips[index];
        }
        if found.is_none() {
            self.clips.retain(|playing| playing.found.is_some());
        }
        self.sweep = Some((self.order + 1, seconds));
        let playing = self.ask_for(found, clip);
        playing.weight.fade_to(1.0, seconds);
        playing
    }

    fn ask_for(&mut self, index: Option<usize>, clip: NameOrIndex) -> &mut Playing {
        let index = index.unwrap_or_else(|| {
            // Most layers only ever hold a clip or two, and a crowd has many.
            self.clips.reserve_exact(1);
            self.clips.push(Playing::new(clip));
            self.clips.len() - 1
        });
        self.order += 1;
        self.clips[index].order = self.order;
        &mut self.clips[index]
    }

    /// Carries out what was asked of it, with room for so many clips.
    pub(super) fn settle(&mut self, room: usize, settling: &mut Settling) {
        let (now, shown, running) = (settling.now, settling.shown, settling.running);
        self.clips.iter_mut().for_each(|playing| playing.finish(&self.name, settling));
        self.clips.retain_mut(|playing| {
            let is_known = playing.find(settling);
            self.sweep.take_if(|(order, _)| !is_known && *order == playing.order);
            is_known
        });
        if let Some((order, seconds)) = self.sweep.take() {
            settling.cut = true;
            for playing in &mut self.clips {
                if playing.order < order {
                    playing.weight.fade_to(0.0, seconds);
                } else if playing.leaving && playing.weight.ramp.at(now) == 0.0 {
                    playing.restart();
                }
                playing.leaving = playing.order < order;
            }
        }
        for playing in &mut self.clips {
            playing.weight.settle(now, shown, running);
            playing.gone = playing.leaving && now >= playing.weight.ramp.ends_at();
            playing.settle(settling);
            playing.finish(&self.name, settling);
        }
        while self.clips.len() > room.min(MAX_LAYER_CLIPS) {
            self.drop_one(settling);
        }
        self.weight.settle(now, shown, running);
        if let Some(joints) = self.joints.as_ref().filter(|_| self.mask.is_none() || settling.is_new_rig) {
            self.mask = Some(Arc::new(Mask::new(settling.rig, joints, |error| settling.warn(&error))));
        }
    }

    /// Drops the lightest clip that is fading away, and shares its weight among the others.
    fn drop_one(&mut self, settling: &mut Settling) {
        let weight = |playing: &Playing| playing.weight.ramp.at(settling.now);
        let leaving = self.clips.iter().enumerate().filter(|(_, playing)| playing.leaving);
        let Some((index, _)) = leaving.min_by(|a, b| weight(a.1).total_cmp(&weight(b.1))) else {
            settling.warn(&format_args!(
                "a layer blends at most {MAX_LAYER_CLIPS} clips, and an animator {MAX_CLIPS}; the last are left out"
                            ));
            self.clips.pop();
            return;
        };
        let dropped = weight(&self.clips.remove(index));
        let left: f64 = self.clips.iter().filter(|playing| playing.leaving).map(weight).sum();
        for playing in self.clips.iter_mut().filter(|playing| playing.leaving && left > 0.0) {
            playing.weight.scale(1.0 + dropped / left, settling.now, settling.shown);
        }
    }

    /// Forgets the fades that are over in the pose of time `shown`, and the clips that they took away.
    pub(super) fn tidy(&mut self, shown: f64) {
        self.weight.tidy(shown);
        self.clips.retain_mut(|playing| {
            playing.weight.tidy(shown);
            !(playing.leaving && playing.weight.ramp.is_fixed())
        });
    }
}
