//! One clip that an animator is playing.

use becalm_ecs::prelude::Time;
use smol_str::SmolStr;

use super::ramp::{NEVER, Ramp, Weight};
use super::{Note, Settling};
use crate::animation::NameOrIndex;

/// What a clip does at its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Repeat {
    /// Holds its last pose, and sends [`ClipFinished`](crate::animation::ClipFinished).
    Once,
    /// Starts again.
    #[default]
    Loop,
    /// Plays back to its start, and so on.
    PingPong,
}

impl Repeat {
    /// Where a playhead that has run on to `head` is in a clip `seconds` long.
    #[inline]
    pub(in crate::animation) fn wrap(self, head: f64, seconds: f64) -> f64 {
        match self {
            Self::Loop if seconds > 0.0 => laps(head, seconds).1,
            Self::PingPong if seconds > 0.0 => seconds - (laps(head, 2.0 * seconds).1 - seconds).abs(),
            _ => head.min(seconds).max(0.0),
        }
    }
}

/// How many whole laps fit in `head`, rounding down, and what is left. Several times faster than `rem_euclid`.
#[inline]
pub fn laps(head: f64, lap: f64) -> (i64, f64) {
    let count = (head / lap) as i64;
    let left = head - count as f64 * lap;
    if left < 0.0 {
        (count.saturating_sub(1), (left + lap).max(0.0))
    } else {
        (count, if left < lap { left } else { lap })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Seek {
    /// Where it begins, given its direction.
    Start,
    Seconds(f32),
    Phase(f32),
}

/// A clip in a [`Layer`](super::Layer). Its setters chain: `animator.play("Hit").once().set_speed(2.0)`.
#[derive(Clone, Debug)]
pub struct Playing {
    clip: NameOrIndex,
    pub(super) repeat: Repeat,
    speed: f32,
    seek: Option<Seek>,
    pub(super) weight: Weight,
    /// When it was last asked for, in its layer's own count.
    pub(super) order: u64,
    /// Whether it is dropped once its weight is 0.
    pub(super) leaving: bool,
    /// Whether it has faded away, and is only kept for a pose that lags behind.
    pub(super) gone: bool,
    pub(super) finished: bool,
    /// Its index and length, once the model has loaded.
    pub(super) found: Option<(usize, f32)>,
    /// Seconds of clip, running on past the end of a loop.
    pub(super) head: Ramp,
    /// What `head` was aimed with.
    head_repeat: Repeat,
}

impl Playing {
    pub(super) fn new(clip: NameOrIndex) -> Self {
        Self {
            clip,
            repeat: Repeat::Loop,
            speed: 1.0,
            seek: Some(Seek::Start),
            weight: Weight::new(0.0),
            order: 0,
            leaving: false,
            gone: false,
            finished: false,
            found: None,
            head: Ramp::default(),
            head_repeat: Repeat::Loop,
        }
    }

    /// Plays to the end and holds there.
    pub fn once(&mut self) -> &mut Self {
        self.set_repeat(Repeat::Once)
    }

    /// Plays round and round, as a clip does at first.
    pub fn looping(&mut self) -> &mut Self {
        self.set_repeat(Repeat::Loop)
    }

    /// Plays to and fro.
    pub fn ping_pong(&mut self) -> &mut Self {
        self.set_repeat(Repeat::PingPong)
    }

    /// Chooses what it does at its end.
    pub fn set_repeat(&mut self, repeat: Repeat) -> &mut Self {
        self.repeat = repeat;
        self
    }

    /// Seconds of clip for each second of game time. Played once at a negative speed, it begins at its end.
    pub fn set_speed(&mut self, speed: f32) -> &mut Self {
        self.speed = speed;
        self
    }

    /// Jumps to a time in the clip. The events in between are not sent.
    pub fn seek(&mut self, seconds: f32) -> &mut Self {
        self.seek = Some(Seek::Seconds(seconds));
        self
    }

    /// Jumps to a fraction of the clip's length.
    pub fn seek_phase(&mut self, phase: f32) -> &mut Self {
        self.seek = Some(Seek::Phase(phase));
        self
    }

    /// Jumps back to where it began.
    pub fn restart(&mut self) -> &mut Self {
        self.seek = Some(Seek::Start);
        self
    }

    /// The clip, as it was asked for.
    pub fn clip(&self) -> &NameOrIndex {
        &self.clip
    }

    /// What it does at its end.
    pub fn repeat(&self) -> Repeat {
        self.repeat
    }

    /// Its own speed, which the animator's multiplies.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// The clip's length, from the first frame that it is played on a loaded model.
    pub fn seconds(&self) -> Option<f32> {
        self.found.map(|(_, seconds)| seconds)
    }

    /// How far into the clip it is now, in seconds, whatever the pose rate and whether or not it is seen.
    pub fn time(&self, time: &Time) -> f32 {
        let head = self.head_at(time.elapsed(), self.speed);
        self.seconds().map_or(head, |seconds| self.repeat.wrap(head, seconds.into())) as f32
    }

    /// Its weight now.
    pub fn weight(&self, time: &Time) -> f32 {
        self.weight.at(time.elapsed())
    }

    /// Whether it was played once and has reached its end.
    pub fn is_finished(&self) -> bool {
        self.finished && self.seek.is_none()
    }

    /// Where the playhead is at `now`, or is about to jump to.
    fn head_at(&self, now: f64, speed: f32) -> f64 {
        let seconds = f64::from(self.seconds().unwrap_or(0.0));
        match self.seek {
            Some(Seek::Start) if speed < 0.0 && self.repeat != Repeat::Loop => seconds,
            Some(Seek::Start) => 0.0,
            Some(Seek::Seconds(time)) => time.into(),
            Some(Seek::Phase(phase)) => f64::from(phase) * seconds,
            None if self.repeat == self.head_repeat => self.head.at(now),
            None => self.head_repeat.wrap(self.head.at(now), seconds),
        }
    }

    /// Looks its clip up, and says whether the model has it.
    pub(super) fn find(&mut self, settling: &mut Settling) -> bool {
        if self.found.is_none() || settling.is_new_rig {
            match settling.rig.find_clip(&self.clip) {
                Ok(index) => self.found = Some((index, settling.rig.clips[index].seconds())),
                Err(error) => {
                    settling.warn(&error);
                    return false;
                }
            }
        }
        true
    }

    /// Notes that it has reached its end, the first time that it has.
    pub(super) fn finish(&mut self, layer: &SmolStr, settling: &mut Settling) {
        let ended =
            self.head_repeat == Repeat::Once && self.head.rate != 0.0 && settling.now >= self.head.ends_at();
        if ended && !self.finished {
            self.finished = true;
            if let (false, Some((clip, _))) = (self.leaving, self.found) {
                let at = self.head.ends_at();
                settling.ended_at = settling.ended_at.max(at);
                (settling.notes)(Note::Finished { clip, layer, at });
            }
        }
    }

    /// Aims its playhead anew if its place, speed or repeat was changed.
    pub(super) fn settle(&mut self, settling: &mut Settling) {
        let seconds = f64::from(self.seconds().unwrap_or(0.0));
        let mut speed = self.speed * settling.speed;
        let mut start = self.head_at(settling.now, speed);
        if !speed.is_finite() || !start.is_finite() {
            settling.warn(&format_args!(
                "clip {} was given a speed or time that is not finite; 0 is used",
                self.clip
            ));
            (speed, start) =
                (if speed.is_finite() { speed } else { 0.0 }, if start.is_finite() { start } else { 0.0 });
        }
        let rate = if settling.running { f64::from(speed) } else { 0.0 };
        let end = match self.repeat {
            Repeat::Once if speed < 0.0 => 0.0,
            Repeat::Once => seconds,
            _ => NEVER.copysign(rate),
        };
        let (seek, jumps) = (self.seek, self.seek.is_some() || self.repeat != self.head_repeat);
        if jumps || (rate, end) != (self.head.rate, self.head.end) {
            if self.repeat == Repeat::Once {
                start = Repeat::Once.wrap(start, seconds);
            }
            self.finished &= seek != Some(Seek::Start) && (start == end || speed == 0.0 && !jumps);
            self.head.aim(settling.now, settling.shown, start, rate, end);
            (self.seek, self.head_repeat) = (None, self.repeat);
            settling.cut |= jumps;
        }
    }
}
