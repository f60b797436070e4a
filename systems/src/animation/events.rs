//! What animators tell gameplay.

use becalm_ecs::prelude::Entity;
use smol_str::SmolStr;

use super::Repeat;
use super::animator::{NEVER, Script, Voice};

/// The most times that one event is sent in one step, lest a clip of a microsecond stall the game.
pub const MAX_PASSES: i64 = 65_536;

/// A playhead must go beyond an event for it to be sent, so the wake-up comes this much later.
pub const BEYOND: f64 = 1e-6;

/// A clip has passed a time given to [`Animator::add_event`](super::Animator::add_event).
///
/// There is one for each pass, in order, however long the step and whether or not the character is seen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClipEvent {
    /// The character.
    pub entity: Entity,
    /// The clip's name.
    pub clip: SmolStr,
    /// The event's name.
    pub name: SmolStr,
}

/// A clip that was played once has reached its end. It is not sent for one that was being faded away.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClipFinished {
    /// The character.
    pub entity: Entity,
    /// The clip's name.
    pub clip: SmolStr,
    /// The layer's name; empty for the base layer.
    pub layer: SmolStr,
}

/// The cues that a script passes in one step.
#[derive(Default)]
pub struct Passes {
    /// A game time, and an index into the script's cues.
    pub passed: Vec<(f64, usize)>,
    /// The game time just after the next one.
    pub next: f64,
    /// Whether some were left out, past [`MAX_PASSES`].
    pub overflowed: bool,
}

impl Passes {
    /// Finds those between two game times. A cue counts when the playhead leaves it, or comes to rest on it.
    pub fn find(&mut self, script: &Script, from: f64, to: f64) {
        self.passed.clear();
        (self.next, self.overflowed) = (NEVER, false);
        for (index, &(voice, seconds, _)) in script.cues.iter().enumerate() {
            let voice = &script.voices[voice];
            let layer = voice.layer.checked_sub(1).map(|layer| &script.layers[layer].weight);
            let silences =
                [Some(&voice.weight), layer].into_iter().flatten().filter(|weight| weight.end == 0.0);
            let silent_from = silences.map(|weight| weight.until).fold(NEVER, f64::min);
            if voice.head.rate == 0.0 || silent_from <= from {
                continue;
            }
            let length = voice.seconds;
            let (period, echo) = match voice.repeat {
                Repeat::Loop if length > 0.0 => (Some(length), None),
                Repeat::PingPong if length > 0.0 => {
                    (Some(2.0 * length), (0.0 < seconds && seconds < length).then_some(-seconds))
                }
                _ => (None, None),
            };
            for head in std::iter::once(seconds).chain(echo) {
                self.follow(index, voice, head, period, from, to.min(silent_from));
            }
        }
    }

    /// Adds the passes of a playhead over `head`, and over every `period` before and after that.
    fn follow(&mut self, cue: usize, voice: &Voice, head: f64, period: Option<f64>, from: f64, to: f64) {
        // Mirrored where it runs backwards, so that it always runs forwards.
        let (ramp, sign) = (&voice.head, voice.head.rate.signum());
        let (head, start, end) = (head * sign, ramp.at(from) * sign, ramp.at(to) * sign);
        let time_of = |head: f64| ramp.since + (head * sign - ramp.start) / ramp.rate;
        let Some(period) = period else {
            // A clip of no length never moves: its cues count in the step after it began.
            let arrives =
                head == ramp.end * sign && (start < end || voice.seconds == 0.0 && from == ramp.since);
            if start <= head && (head < end || head == end && arrives) {
                self.passed.push((time_of(head), cue));
            } else if end <= head && to < ramp.ends_at() {
                self.next = self.next.min(time_of(head) + BEYOND);
            }
            return;
        };
        let lap = |at: f64| ((at - head) / period).ceil() as i64;
        // A loop's last moment coincides with the first of its next lap, but one that begins there skips it.
        let last_moment = if sign > 0.0 { period } else { 0.0 };
        let skips = voice.repeat == Repeat::Loop && start == 0.0 && head == last_moment;
        let (first, next) = (lap(start) + i64::from(skips), lap(end));
        self.overflowed |= next.saturating_sub(first) > MAX_PASSES;
        let laps = first.max(next.saturating_sub(MAX_PASSES))..next;
        self.passed.extend(laps.map(|lap| (time_of(head + lap as f64 * period), cue)));
        self.next = self.next.min(time_of(head + next.max(first) as f64 * period) + BEYOND);
    }
}
