//! A settled animator, cut down to what the frame's systems read.

use std::sync::Arc;

use smol_str::SmolStr;

use super::{Animator, NEVER, Ramp, Repeat};
use crate::animation::Rig;
use crate::animation::key::Mask;
use crate::animation::root_motion::Root;

/// All that an animator does from now until it is next touched, as a function of game time.
/// What every frame reads comes first.
#[repr(C)]
#[derive(Clone, Debug, PartialEq)]
pub struct Script {
    cut_at: f64,
    held_at: Option<f64>,
    /// The pose of this game time is that of all later ones.
    pub still_from: f64,
    /// Whether it is one clip at full weight, with no root motion.
    pub is_plain: bool,
    /// Layer by layer.
    pub voices: Vec<Voice>,
    /// The layers above the base.
    pub layers: Vec<Mix>,
    /// For a voice, by its index: a time in its clip, and the event to send there.
    pub cues: Vec<(usize, f64, SmolStr)>,
    pub root: Option<Root>,
    /// The game time at which the next clip finishes.
    pub finish_at: f64,
    /// The game time at which the next fade is over.
    pub tidy_at: f64,
}

/// One clip of a script.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Voice {
    pub clip: usize,
    pub seconds: f64,
    /// 0 for the base layer.
    pub layer: usize,
    pub repeat: Repeat,
    pub head: Ramp,
    pub weight: Ramp,
}

/// How a layer joins those under it.
#[derive(Clone, Debug, PartialEq)]
pub struct Mix {
    pub weight: Ramp,
    pub additive: bool,
    pub mask: Option<Arc<Mask>>,
}

impl Default for Script {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Script {
    /// The rest pose, for ever.
    pub const EMPTY: Self = Self {
        voices: Vec::new(),
        layers: Vec::new(),
        cues: Vec::new(),
        root: None,
        is_plain: false,
        cut_at: 0.0,
        held_at: None,
        still_from: 0.0,
        finish_at: NEVER,
        tidy_at: NEVER,
    };

    /// One moment of one clip, for ever.
    pub fn fixed(rig: &Rig, clip: usize, time: f32) -> Self {
        let (head, weight) = (Ramp::fixed(time.into()), Ramp::fixed(1.0));
        let seconds = rig.clips[clip].seconds().into();
        Self {
            voices: vec![Voice { clip, seconds, layer: 0, repeat: Repeat::Once, head, weight }],
            ..Self::EMPTY
        }
    }

    /// Becomes the script of an animator that was just settled on `rig`, keeping its own allocations.
    pub fn read(&mut self, animator: Option<&Animator>, rig: &Rig) {
        let Self { mut voices, mut layers, mut cues, .. } = std::mem::take(self);
        voices.clear();
        layers.clear();
        cues.clear();
        *self = Self { voices, layers, cues, ..Self::EMPTY };
        let Some(animator) = animator.filter(|animator| animator.settled.rig == rig.serial) else { return };
        let settled = &animator.settled;
        (self.root, self.cut_at, self.held_at) = (settled.root, settled.cut_at, settled.held_at);

        for (index, layer) in std::iter::once(&animator.base).chain(&animator.layers).enumerate() {
            let weight = layer.weight.ramp;
            if index > 0 {
                self.layers.push(Mix { weight, additive: layer.additive, mask: layer.mask.clone() });
            }
            self.note_fade(&weight);
            for playing in &layer.clips {
                let Some((clip, seconds)) = playing.found else { continue };
                let (head, repeat, seconds) = (playing.head, playing.repeat, f64::from(seconds));
                let voice = Voice { clip, seconds, layer: index, repeat, head, weight: playing.weight.ramp };
                self.note_fade(&voice.weight);
                if !rig.clips[clip].is_still {
                    let silent_from =
                        |weight: &Ramp| if weight.end == 0.0 { weight.ends_at() } else { NEVER };
                    let still_from =
                        head.still_from().min(silent_from(&weight)).min(silent_from(&voice.weight));
                    self.still_from = self.still_from.max(still_from);
                }
                if repeat == Repeat::Once && head.rate != 0.0 && !playing.finished && !playing.leaving {
                    self.finish_at = self.finish_at.min(head.ends_at());
                }
                let events = animator
                    .events
                    .iter()
                    .zip(&settled.event_clips)
                    .filter(|(_, found)| **found == Some(clip));
                let voice_index = self.voices.len();
                self.cues.extend(
                    events.map(|(event, _)| {
                        (voice_index, seconds.min(event.seconds.into()), event.name.clone())
                    }),
                );
                self.voices.push(voice);
            }
        }
        self.is_plain = self.solo().is_some() && self.root.is_none();
        if self.held_at.is_some() {
            (self.still_from, self.tidy_at) = (0.0, NEVER);
        }
    }

    /// Becomes a copy of `other`, keeping its own allocations.
    pub fn copy(&mut self, other: &Self) {
        // No room to spare: a crowd holds many of these.
        self.voices.reserve_exact(other.voices.len().saturating_sub(self.voices.len()));
        self.voices.clone_from(&other.voices);
        self.layers.clone_from(&other.layers);
        self.cues.clone_from(&other.cues);
        let Self { voices, layers, cues, .. } = std::mem::take(self);
        *self = Self { voices, layers, cues, ..*other };
    }

    /// The game time whose pose is on show, when the latest beat is `beat`.
    #[inline]
    pub fn pose_time(&self, beat: f64) -> f64 {
        self.held_at.unwrap_or(if beat > self.cut_at { beat } else { self.cut_at })
    }

    /// The clip that makes the whole pose from now on, if one does.
    pub fn solo(&self) -> Option<usize> {
        let [voice] = self.voices.as_slice() else { return None };
        (voice.layer == 0 && voice.weight.is_fixed() && voice.weight.end >= 1.0).then_some(voice.clip)
    }

    /// How many of its clips add to the pose.
    pub fn additive_clips(&self) -> usize {
        self.voices.iter().filter(|voice| voice.layer > 0 && self.layers[voice.layer - 1].additive).count()
    }

    /// Whether the two have the same bounds.
    pub fn reaches_like(&self, other: &Self) -> bool {
        let reach =
            |script: &Self| (script.voices.is_empty(), script.solo(), script.additive_clips(), script.root);
        reach(self) == reach(other)
    }

    /// Whether the poses of two game times may differ.
    #[inline]
    pub fn moves_between(&self, a: f64, b: f64) -> bool {
        a != b && (a < self.still_from || b < self.still_from)
    }

    /// Whether the clock has to visit it although it is not touched.
    pub fn needs_clock(&self) -> bool {
        let runs = self.voices.iter().any(|voice| voice.head.rate != 0.0);
        self.finish_at < NEVER
            || self.tidy_at < NEVER
            || runs && (self.root.is_some() || !self.cues.is_empty())
    }

    fn note_fade(&mut self, weight: &Ramp) {
        self.still_from = self.still_from.max(weight.still_from());
        if !weight.is_fixed() {
            self.tidy_at = self.tidy_at.min(weight.ends_at());
        }
    }
}
