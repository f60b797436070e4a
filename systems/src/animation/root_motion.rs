//! Taking a joint's travel out of the pose, and giving it to the entity.

use std::f32::consts::{PI, TAU};

use glam::{Mat3A, Quat, Vec3};

use super::animator::{Script, Voice, laps};
use super::kernel::{self, Group, LANES};
use super::key::Pick;
use super::{NameOrIndex, Repeat, Rig};
use crate::scene::Transform;

/// Blended clips are followed in steps no longer than this, so that their turns and travel interleave.
const STEP_SECONDS: f64 = 1.0 / 30.0;
const MAX_STEPS: f64 = 4096.0;

/// Which joint's travel moves the entity. The pose keeps that joint over its rest position.
///
/// The clips of the base layer count, by their weights. A seek moves nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct RootMotion {
    /// Usually the root or the hips. No clip should move its ancestors.
    pub joint: NameOrIndex,
    /// Whether rising and falling move the entity too.
    pub vertical: bool,
    /// Whether turning about the vertical turns the entity.
    pub turning: bool,
}

impl RootMotion {
    /// Travel along the ground.
    pub fn of(joint: impl Into<NameOrIndex>) -> Self {
        Self { joint: joint.into(), vertical: false, turning: false }
    }

    /// The same, with rising and falling.
    pub fn vertical(self) -> Self {
        Self { vertical: true, ..self }
    }

    /// The same, with turning.
    pub fn turning(self) -> Self {
        Self { turning: true, ..self }
    }

    pub(super) fn find(&self, rig: &Rig) -> anyhow::Result<Root> {
        let joint = rig.find_joint(&self.joint)?;
        let Some(place) = rig.skeleton.joints[joint].place else {
            anyhow::bail!(
                "no clip moves joint {}, so it gives no root motion; name the one that travels",
                self.joint
            );
        };
        let root = Root { joint, place, vertical: self.vertical, turning: self.turning };
        anyhow::ensure!(
            root.frame(rig).inverse().is_finite(),
            "the parent of joint {} is scaled to nothing",
            self.joint
        );
        Ok(root)
    }
}

/// A [`RootMotion`] on one rig.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Root {
    pub joint: usize,
    pub place: usize,
    vertical: bool,
    turning: bool,
}

/// A turn about the vertical, then a step, in model space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stride {
    step: Vec3,
    turn: f32,
}

impl Stride {
    /// This, and then `next` from where it ends.
    fn then(self, next: Self) -> Self {
        Self { step: self.step + next.step.rotate_y(self.turn), turn: self.turn + next.turn }
    }

    fn undone(self) -> Self {
        Self { step: -self.step.rotate_y(-self.turn), turn: -self.turn }
    }

    fn repeated(self, times: i64) -> Self {
        let (mut all, mut power) = (Self::default(), if times < 0 { self.undone() } else { self });
        let mut left = times.unsigned_abs();
        while left > 0 {
            all = if left & 1 == 1 { all.then(power) } else { all };
            (power, left) = (power.then(power), left >> 1);
        }
        all
    }

    /// Takes the stride from where `transform` stands.
    pub fn apply(self, transform: &mut Transform) {
        let mirror = (transform.scale.x * transform.scale.z).signum();
        transform.translation = transform.transform_point(self.step);
        if self.turn != 0.0 {
            transform.rotation = (transform.rotation * Quat::from_rotation_y(self.turn * mirror)).normalize();
        }
    }
}

impl Root {
    /// From the joint's parent's space to the model's.
    fn frame(&self, rig: &Rig) -> Mat3A {
        let joints = &rig.skeleton.joints;
        joints[self.joint].parent.map_or(Mat3A::IDENTITY, |parent| joints[parent].rest_in_model.matrix3)
    }

    /// What is left to the pose of a move away from rest, in the parent's space.
    fn kept(&self, frame: Mat3A) -> Mat3A {
        if self.vertical { Mat3A::ZERO } else { frame.inverse() * Mat3A::from_diagonal(Vec3::Y) * frame }
    }

    /// Splits the joint's transform into what the pose keeps and what the entity gets.
    pub fn split(&self, rig: &Rig, mut local: Transform) -> (Transform, Stride) {
        let (joint, frame) = (&rig.skeleton.joints[self.joint], self.frame(rig));
        let away = local.translation - joint.rest.translation;
        let kept = self.kept(frame) * away;
        local.translation = joint.rest.translation + kept;
        let mut turn = 0.0;
        if self.turning {
            let up = (frame.inverse() * Vec3::Y).normalize();
            let from_rest = local.rotation * joint.rest.rotation.conjugate();
            let twist = 2.0 * from_rest.xyz().dot(up).atan2(from_rest.w);
            local.rotation = Quat::from_axis_angle(up, -twist) * local.rotation;
            turn = twist * frame.determinant().signum();
        }
        let pinned = Vec3::from(joint.rest_in_model.translation) + frame * kept;
        (local, Stride { step: frame * (away - kept) + (pinned - pinned.rotate_y(turn)), turn })
    }

    /// What the pose keeps of a box of the joint's translations, given as its middle and half its size.
    pub fn pin_box(&self, rig: &Rig, middle: Vec3, half: Vec3) -> (Vec3, Vec3) {
        let (rest, kept) = (rig.skeleton.joints[self.joint].rest.translation, self.kept(self.frame(rig)));
        (rest + kept * (middle - rest), kept.abs() * half)
    }

    /// How far `script` takes the entity between two game times.
    pub fn travel(&self, rig: &Rig, script: &Script, from: f64, to: f64) -> Stride {
        let voices = script.voices.iter().take_while(|voice| voice.layer == 0);
        let mut audible =
            voices.clone().filter(|voice| voice.weight.end > 0.0 || from < voice.weight.ends_at());
        if let (Some(voice), None) = (audible.next(), audible.next())
            && voice.weight.end >= 1.0
            && from >= voice.weight.ends_at()
        {
            return self.travel_of(rig, voice, from, to);
        }
        let steps = ((to - from) / STEP_SECONDS).ceil().min(MAX_STEPS);
        let time = |step: u32| {
            if f64::from(step) == steps { to } else { from + (to - from) * f64::from(step) / steps }
        };
        (0..steps as u32).fold(Stride::default(), |so_far, step| {
            let (from, to, mut sum, mut total) = (time(step), time(step + 1), Stride::default(), 0.0);
            for voice in voices.clone() {
                let weight = voice.weight.mean(from, to) as f32;
                if weight > 0.0 {
                    let stride = self.travel_of(rig, voice, from, to);
                    sum.step += stride.step * weight;
                    sum.turn += (stride.turn - TAU * ((stride.turn + PI) / TAU).floor()) * weight;
                    total += weight;
                }
            }
            let total = f32::max(total, 1.0);
            so_far.then(Stride { step: sum.step / total, turn: sum.turn / total })
        })
    }

    fn travel_of(&self, rig: &Rig, voice: &Voice, from: f64, to: f64) -> Stride {
        let (from, to, seconds) = (voice.head.at(from), voice.head.at(to), voice.seconds);
        if from == to || rig.clips[voice.clip].is_still {
            return Stride::default();
        }
        let at = |time: f64| {
            let (group, pick) = (self.place / LANES, Pick::whole(rig, voice.clip, time as f32));
            let mut pose = Group::default();
            kernel::sample(rig, &pick.alone(), group, &mut pose);
            self.split(rig, rig.skeleton.joints[self.joint].read(&pose, self.place % LANES)).1
        };
        let mut stride = at(voice.repeat.wrap(from, seconds)).undone();
        let laps = laps(to, seconds).0.saturating_sub(laps(from, seconds).0);
        if voice.repeat == Repeat::Loop && laps != 0 {
            stride = stride.then(at(seconds).then(at(0.0).undone()).repeated(laps));
        }
        stride.then(at(voice.repeat.wrap(to, seconds)))
    }
}
