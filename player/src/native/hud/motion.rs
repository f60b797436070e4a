//! Transitions, entries, exits and pulses, as functions of the time.

use std::f64::consts::TAU;

use egui::{Color32, Vec2, lerp};

use super::look::Look;
use crate::hud::Motion;

/// What can move, at one moment.
#[derive(Clone, Copy, PartialEq)]
pub struct Pose {
    pub offset: Vec2,
    pub scale: f32,
    pub opacity: f32,
    pub background: [Color32; 2],
}

/// When each of a node's motions began, in seconds on egui's clock.
#[derive(Default)]
pub struct Motions {
    transition: Option<(Pose, f64)>,
    entered: Option<f64>,
    pulsed: Option<f64>,
    exited: Option<f64>,
}

impl Motions {
    /// Starts whatever a change of look calls for. A new node has no `old` one.
    pub fn retarget(&mut self, old: Option<&Look>, new: &Look, now: f64) {
        match old {
            None => self.entered = Some(now),
            Some(old) if at_rest(old) != at_rest(new) => {
                self.transition = Some((self.eased(old, now).0, now))
            }
            Some(_) => {}
        }
        if old.and_then(|old| old.pulse) != new.pulse {
            self.pulsed = Some(now);
        }
    }

    pub fn exit(&mut self, now: f64) {
        self.exited = Some(now);
    }

    /// The pose now, and whether it will change.
    pub fn pose(&self, look: &Look, now: f64) -> (Pose, bool) {
        let (mut pose, mut moving) = self.eased(look, now);
        let mut blend = |motion: Motion, share: f32, going: bool| {
            pose.offset += Vec2::from(motion.offset) * share;
            pose.scale *= lerp(1.0..=motion.scale, share);
            pose.opacity *= lerp(1.0..=motion.opacity, share).clamp(0.0, 1.0);
            moving |= going;
        };
        if let (Some(motion), Some(start)) = (look.enter, self.entered) {
            let done = turns(motion, now - start);
            blend(motion, 1.0 - ease_out(done), done < 1.0);
        }
        if let (Some(motion), Some(start)) = (look.exit, self.exited) {
            let done = turns(motion, now - start);
            blend(motion, ease_out(done), done < 1.0);
        }
        if let (Some((motion, beats)), Some(start)) = (look.pulse, self.pulsed) {
            let done = turns(motion, now - start);
            if done < f64::from(beats) {
                blend(motion, (0.5 - 0.5 * (done * TAU).cos()) as f32, true);
            }
        }
        (pose, moving)
    }

    fn eased(&self, look: &Look, now: f64) -> (Pose, bool) {
        let to = at_rest(look);
        let seconds = f64::from(look.transition);
        let Some((from, start)) = self.transition.filter(|(_, start)| now - start < seconds) else {
            return (to, false);
        };
        let share = ease_out((now - start) / seconds);
        let pose = Pose {
            offset: from.offset + (to.offset - from.offset) * share,
            scale: lerp(from.scale..=to.scale, share),
            opacity: lerp(from.opacity..=to.opacity, share),
            background: [0, 1].map(|end| from.background[end].lerp_to_gamma(to.background[end], share)),
        };
        (pose, true)
    }
}

fn at_rest(look: &Look) -> Pose {
    Pose { offset: look.offset, scale: look.scale, opacity: look.opacity, background: look.background }
}

/// How many times over a motion has played, `age` seconds after it was asked for.
fn turns(motion: Motion, age: f64) -> f64 {
    (age - f64::from(motion.delay)).max(0.0) / f64::from(motion.seconds).max(1e-6)
}

fn ease_out(done: f64) -> f32 {
    (1.0 - (1.0 - done.min(1.0)).powi(3)) as f32
}
