//! The component that plays clips.
//!
//! Its methods only record what is asked. The clock *settles* a touched animator: it looks names up, and turns the
//! requests into ramps over game time. From then on nothing advances it, and an unseen loop costs nothing.

mod layer;
mod playing;
mod ramp;
mod script;

use std::fmt::Display;

use becalm_ecs::prelude::Time;
pub use layer::{Layer, MAX_LAYER_CLIPS};
pub(super) use playing::laps;
pub use playing::{Playing, Repeat};
pub(super) use ramp::{NEVER, Ramp};
pub(super) use script::{Mix, Script, Voice};
use smol_str::SmolStr;

use super::key::MAX_CLIPS;
use super::root_motion::Root;
use super::{NameOrIndex, Rig, RootMotion};

/// Plays the clips of the model on its own entity, in game time, from the frame in which that model has loaded.
///
/// ```
/// # use becalm_ecs::prelude::*;
/// # use becalm_systems::prelude::*;
/// fn walk(mut animators: Query<&mut Animator>) {
///     for animator in &mut animators {
///         animator.crossfade("Walk", 0.2); // asking again changes nothing
///     }
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Animator {
    /// When false, its clock stops and the pose on show is held, at no cost.
    pub enabled: bool,
    /// Multiplies the speed of every clip, but not of fades.
    pub speed: f32,
    /// Moves the entity by what its clips do to one joint.
    pub root_motion: Option<RootMotion>,
    paused: bool,
    base: Layer,
    layers: Vec<Layer>,
    events: Vec<Marker>,
    settled: Settled,
}

/// A named moment of a clip.
#[derive(Clone, Debug, PartialEq)]
struct Marker {
    clip: NameOrIndex,
    seconds: f32,
    name: SmolStr,
}

/// What the clock last made of an animator.
#[derive(Clone, Debug, Default)]
struct Settled {
    /// The serial of the rig that its names were looked up in.
    rig: u64,
    root: Option<Root>,
    /// The clip of each event, where the model has it.
    event_clips: Vec<Option<usize>>,
    paused: bool,
    /// The game time of the last change that shows at once, whatever the beat.
    cut_at: f64,
    /// While it is disabled, the game time of the pose that it holds.
    held_at: Option<f64>,
}

/// The times of one run of the clock.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moment {
    pub now: f64,
    /// The latest beat of the pose rate.
    pub beat: f64,
    /// What those two were at the run before.
    pub last_now: f64,
    pub last_beat: f64,
}

impl Moment {
    /// The same, with `now` and `beat` brought up to `time`.
    pub fn at(self, time: &Time, rate: &super::PoseRate) -> Self {
        // A frame may end a rounding error before its last step, and no event may be passed twice.
        let now = time.elapsed().max(self.now);
        Self { now, beat: rate.beat(now), ..self }
    }
}

/// What settling has to tell.
pub(super) enum Note<'a> {
    Finished { clip: usize, layer: &'a SmolStr, at: f64 },
    Warning(&'a dyn Display),
}

/// What settling hands down to layers and clips.
struct Settling<'a> {
    rig: &'a Rig,
    is_new_rig: bool,
    now: f64,
    /// The game time of the pose on show.
    shown: f64,
    running: bool,
    speed: f32,
    /// Set by any change that must show at once.
    cut: bool,
    /// When the last clip ended of those that have just been found finished. That shows from then on.
    ended_at: f64,
    notes: &'a mut dyn FnMut(Note),
}

impl Settling<'_> {
    fn warn(&mut self, warning: &dyn Display) {
        (self.notes)(Note::Warning(warning));
    }
}

impl Default for Animator {
    /// Plays nothing.
    fn default() -> Self {
        let (root_motion, paused, base, layers, events, settled) = Default::default();
        Self { enabled: true, speed: 1.0, root_motion, paused, base, layers, events, settled }
    }
}

impl Animator {
    /// Loops a clip.
    pub fn playing(clip: impl Into<NameOrIndex>) -> Self {
        let mut animator = Self::default();
        animator.play(clip);
        animator
    }

    /// The same, with its clip played once.
    pub fn once(mut self) -> Self {
        self.current_mut().map(Playing::once);
        self
    }

    /// The same, at another speed.
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// The same, starting so many seconds into its clip.
    pub fn with_time(mut self, seconds: f32) -> Self {
        self.seek(seconds);
        self
    }

    /// The same, starting a fraction of the way through its clip.
    pub fn with_phase(mut self, phase: f32) -> Self {
        self.current_mut().map(|playing| playing.seek_phase(phase));
        self
    }

    /// The same, moving its entity.
    pub fn with_root_motion(self, root_motion: RootMotion) -> Self {
        Self { root_motion: Some(root_motion), ..self }
    }

    /// The same, after [`add_event`](Self::add_event).
    pub fn with_event(mut self, clip: impl Into<NameOrIndex>, seconds: f32, name: &str) -> Self {
        self.add_event(clip, seconds, name);
        self
    }

    /// [`Layer::play`], on the base layer.
    pub fn play(&mut self, clip: impl Into<NameOrIndex>) -> &mut Playing {
        self.base.play(clip)
    }

    /// [`Layer::crossfade`], on the base layer.
    pub fn crossfade(&mut self, clip: impl Into<NameOrIndex>, seconds: f32) -> &mut Playing {
        self.base.crossfade(clip, seconds)
    }

    /// [`Layer::blend`], on the base layer, under which lies the rest pose.
    pub fn blend(&mut self, clip: impl Into<NameOrIndex>, weight: f32) -> &mut Playing {
        self.base.blend(clip, weight)
    }

    /// Fades every layer's clips away, to the rest pose.
    pub fn fade_out(&mut self, seconds: f32) {
        std::iter::once(&mut self.base).chain(&mut self.layers).for_each(|layer| layer.fade_out(seconds));
    }

    /// Drops every layer's clips, and shows the rest pose at once.
    pub fn stop(&mut self) {
        self.fade_out(0.0);
    }

    /// Stops its clips and fades where they are now. It can still be told to play or seek.
    pub fn pause(&mut self) {
        self.paused = true;
    }

    /// Goes on from where it was paused.
    pub fn resume(&mut self) {
        self.paused = false;
    }

    /// Whether it is paused.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Jumps to a time in the current clip, if there is one.
    pub fn seek(&mut self, seconds: f32) -> Option<&mut Playing> {
        Some(self.current_mut()?.seek(seconds))
    }

    /// The clip that the base layer was last asked for, unless it has been stopped.
    pub fn current(&self) -> Option<&Playing> {
        self.base.current()
    }

    /// The same, to change.
    pub fn current_mut(&mut self) -> Option<&mut Playing> {
        self.base.current_mut()
    }

    /// Every clip of the base layer, those that are fading away included.
    pub fn clips(&self) -> &[Playing] {
        self.base.clips()
    }

    /// Whether the current clip goes by that name and has not finished.
    pub fn is_playing(&self, clip: impl Into<NameOrIndex>) -> bool {
        self.current().is_some_and(|playing| *playing.clip() == clip.into() && !playing.is_finished())
    }

    /// Whether the current clip was played once and has reached its end.
    pub fn is_finished(&self) -> bool {
        self.current().is_some_and(Playing::is_finished)
    }

    /// How far into the current clip it is, in seconds; 0 with no clip.
    pub fn time(&self, time: &Time) -> f32 {
        self.current().map_or(0.0, |playing| playing.time(time))
    }

    /// The layer of that name. On first use it is made, on top of those that there are.
    pub fn layer(&mut self, name: &str) -> &mut Layer {
        let index = self.layers.iter().position(|layer| layer.name == name).unwrap_or_else(|| {
            self.layers.push(Layer::default());
            self.layers.len() - 1
        });
        self.layers[index].name = name.into();
        &mut self.layers[index]
    }

    /// The layer of that name, if it has been made.
    pub fn find_layer(&self, name: &str) -> Option<&Layer> {
        self.layers.iter().find(|layer| layer.name == name)
    }

    /// Sends a [`ClipEvent`](super::ClipEvent) each time that a clip passes a time, in either direction, on any
    /// layer, while it has any weight. Adding the same event again changes nothing.
    pub fn add_event(&mut self, clip: impl Into<NameOrIndex>, seconds: f32, name: &str) {
        let marker = Marker { clip: clip.into(), seconds, name: name.into() };
        if !self.events.contains(&marker) {
            self.events.push(marker);
        }
    }

    /// Carries out all that was asked since the last time, as of `moment`. Doing so twice changes nothing.
    pub(super) fn settle(&mut self, rig: &Rig, moment: Moment, notes: &mut dyn FnMut(Note)) {
        let Moment { now, beat, last_beat, .. } = moment;
        let settled = &mut self.settled;
        let held_at = (!self.enabled).then(|| settled.held_at.unwrap_or(last_beat.max(settled.cut_at)));
        let mut settling = Settling {
            rig,
            is_new_rig: std::mem::replace(&mut settled.rig, rig.serial) != rig.serial,
            now,
            shown: held_at.unwrap_or(beat.max(settled.cut_at)),
            running: self.enabled && !self.paused,
            speed: self.speed,
            cut: std::mem::replace(&mut settled.paused, self.paused) != self.paused
                || self.enabled && settled.held_at.is_some(),
            ended_at: 0.0,
            notes,
        };
        let mut room = MAX_CLIPS;
        for layer in std::iter::once(&mut self.base).chain(&mut self.layers) {
            layer.settle(room, &mut settling);
            room -= layer.clips.len();
        }
        if settling.cut {
            (settled.cut_at, settling.shown) = (now, now);
        } else if settling.ended_at > 0.0 {
            settled.cut_at = settled.cut_at.max(settling.ended_at);
            settling.shown = settling.shown.max(settling.ended_at);
        }
        settled.held_at = held_at.map(|_| settling.shown);
        std::iter::once(&mut self.base).chain(&mut self.layers).for_each(|layer| layer.tidy(settling.shown));

        let root = self.root_motion.as_ref().map(|motion| motion.find(rig));
        settled.root = root.and_then(|root| root.inspect_err(|error| settling.warn(error)).ok());
        settled.event_clips.truncate(if settling.is_new_rig { 0 } else { self.events.len() });
        for marker in &self.events[settled.event_clips.len()..] {
            settled.event_clips.push(marker.find(&mut settling));
        }
    }
}

impl Marker {
    fn find(&self, settling: &mut Settling) -> Option<usize> {
        let clip = settling.rig.find_clip(&self.clip).inspect_err(|error| settling.warn(error)).ok()?;
        let (Self { name, seconds, .. }, length) = (self, settling.rig.clips[clip].seconds());
        // A clip's length, typed in decimals, may round to just past its last key.
        let fits = (0.0..=length + 1e-3).contains(seconds);
        if !fits {
            let clip = &self.clip;
            settling.warn(&format_args!(
                "event `{name}` at {seconds} s is never sent: clip {clip} lasts {length} s"
            ));
        }
        fits.then_some(clip)
    }
}
