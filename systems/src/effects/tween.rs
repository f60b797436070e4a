//! Values that glide to a target on a timeline.

use becalm_ecs::Component;
use becalm_ecs::prelude::*;
use glam::{Affine3A, Quat, Vec2, Vec3, Vec4};

use super::{Ease, UNSEEN_STEP};
use crate::animation::{Joints, NameOrIndex, Pieces, Space};
use crate::asset::Assets;
use crate::chronicle::Chronicle;
use crate::color::Color;
use crate::picture::{Instances, world_transform};
use crate::scene::{ModelRenderer, Transform};

/// Seconds that let sums of 1/60 land on a step's end.
const MARGIN: f64 = 1e-7;

/// A value that a tween can move.
pub trait Lerp: Copy + PartialEq + Send + Sync + 'static {
    /// The value that is `t` of the way to `other`. `t` may overshoot either end.
    fn lerp_to(self, other: Self, t: f32) -> Self;
}

macro_rules! lerp {
    ($($value:ty: $between:expr),*) => {$(
        impl Lerp for $value {
            fn lerp_to(self, other: Self, t: f32) -> Self {
                $between(self, other, t)
            }
        }
    )*};
}
lerp!(f32: glam::FloatExt::lerp, Vec2: Vec2::lerp, Vec3: Vec3::lerp, Vec4: Vec4::lerp, Quat: Quat::slerp, Color: Color::lerp);
lerp!(Transform: |from: Transform, to, t| from.lerp(&to, t));

/// A timeline of changes to its entity. Each step follows the last, unless [`and`](Self::and) or
/// [`at`](Self::at) says otherwise, and starts from whatever the value then is.
///
/// It begins in the frame or fixed step that adds it. At its end it is removed, and [`TweenFinished`] is sent. A step
/// whose component the entity lacks is an error.
///
/// ```
/// # use becalm_systems::prelude::*;
/// let drop_and_vanish = Tween::new()
///     .move_to(Vec3::ZERO, 0.5, Ease::OutBounce)
///     .wait(2.0)
///     .scale_to(Vec3::ZERO, 0.3, Ease::InBack)
///     .and()
///     .tint_to(Color::BLACK, 0.3, Ease::Linear)
///     .then_despawn();
/// ```
#[derive(Default)]
pub struct Tween {
    /// Ordered by their start.
    steps: Vec<Step>,
    /// Where on the timeline the last step started, and the next one will.
    last_start: f64,
    next_start: Option<f64>,
    seconds: f64,
    more_laps: u64,
    lap: u64,
    started: Option<f64>,
    /// When it was last played.
    played: Option<f64>,
    in_real_time: bool,
    despawns: bool,
    /// Those that its steps move, each of which needs a place to start from.
    pieces: Vec<(NameOrIndex, Space)>,
}

/// The event of an entity's [`Tween`] reaching its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TweenFinished(pub Entity);

struct Step {
    start: f64,
    seconds: f64,
    ease: Ease,
    is_done: bool,
    apply: Box<dyn FnMut(&mut World, Entity, f32) -> Result<()> + Send + Sync>,
}

impl Tween {
    /// An empty timeline.
    pub fn new() -> Self {
        Self::default()
    }

    /// Moves the [`Transform`].
    pub fn move_to(self, translation: Vec3, seconds: f64, ease: Ease) -> Self {
        self.field_to(|transform: &mut Transform| &mut transform.translation, translation, seconds, ease)
    }

    /// Turns the [`Transform`], the shorter way round.
    pub fn rotate_to(self, rotation: Quat, seconds: f64, ease: Ease) -> Self {
        self.field_to(|transform: &mut Transform| &mut transform.rotation, rotation, seconds, ease)
    }

    /// Resizes the [`Transform`].
    pub fn scale_to(self, scale: Vec3, seconds: f64, ease: Ease) -> Self {
        self.field_to(|transform: &mut Transform| &mut transform.scale, scale, seconds, ease)
    }

    /// Changes the [`ModelRenderer`]'s tint.
    pub fn tint_to(self, tint: Color, seconds: f64, ease: Ease) -> Self {
        self.field_to(|renderer: &mut ModelRenderer| &mut renderer.tint, tint, seconds, ease)
    }

    /// Moves and turns one of the entity's [`Pieces`], as [`Piece::place`](crate::animation::Piece::place) would.
    ///
    /// It starts where the piece was placed in that space. Failing that, it starts where [`Joints`] finds it,
    /// in the world's or the model's space, and the whole tween waits for the model to load.
    pub fn piece_to(
        mut self,
        piece: impl Into<NameOrIndex>,
        space: Space,
        target: Transform,
        seconds: f64,
        ease: Ease,
    ) -> Self {
        let (piece, mut glide, mut start) = (piece.into(), glide(target), None);
        self.pieces.push((piece.clone(), space));
        self.step(seconds, ease, move |world, entity, progress| {
            let start = match start {
                Some(known) => known,
                None => *start.insert(find_piece(world, entity, &piece, space)?),
            };
            world.get_mut::<Pieces>(entity)?.piece(piece.clone()).place(space, glide(start, progress));
            Ok(())
        })
    }

    /// Changes a field of any component: `.field_to(|light: &mut PointLight| &mut light.range, 8.0, 1.0, Ease::Out)`.
    pub fn field_to<C: Component, V: Lerp>(
        self,
        field: fn(&mut C) -> &mut V,
        target: V,
        seconds: f64,
        ease: Ease,
    ) -> Self {
        let mut glide = glide(target);
        self.step(seconds, ease, move |world, entity, progress| {
            let value = field(world.get_mut::<C>(entity)?);
            *value = glide(*value, progress);
            Ok(())
        })
    }

    /// Calls `apply` with the world, the entity and the eased progress, which ends at exactly 1.
    ///
    /// # Panics
    /// If `seconds` is negative or not finite, as do the other steps.
    pub fn step(
        mut self,
        seconds: f64,
        ease: Ease,
        apply: impl FnMut(&mut World, Entity, f32) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        self = self.wait(seconds);
        let start = self.last_start;
        let place = self.steps.partition_point(|step| step.start <= start);
        self.steps.insert(place, Step { start, seconds, ease, is_done: false, apply: Box::new(apply) });
        self
    }

    /// Does nothing for a while. The game may rest, and wakes for the next step.
    pub fn wait(mut self, seconds: f64) -> Self {
        self.last_start = self.next_start.take().unwrap_or(self.seconds);
        self.seconds = self.seconds.max(self.last_start + checked(seconds));
        self
    }

    /// Makes the next step start together with the last one.
    pub fn and(self) -> Self {
        let start = self.last_start;
        self.at(start)
    }

    /// Makes the next step start so many seconds into the timeline.
    pub fn at(self, seconds: f64) -> Self {
        Self { next_start: Some(checked(seconds)), ..self }
    }

    /// Plays the timeline `laps` times in all, each from the values that the first began with.
    pub fn repeat(self, laps: u32) -> Self {
        Self { more_laps: laps.saturating_sub(1).into(), ..self }
    }

    /// Repeats until it is removed. While it is seen, the game never rests.
    pub fn forever(self) -> Self {
        Self { more_laps: u64::MAX, ..self }
    }

    /// Makes it follow real time, which goes on while the game is paused.
    pub fn in_real_time(self) -> Self {
        Self { in_real_time: true, ..self }
    }

    /// Despawns the entity at the end.
    pub fn then_despawn(self) -> Self {
        Self { despawns: true, ..self }
    }

    /// Whether a piece must start where a model has it, and that model cannot be read yet.
    fn awaits_model(&mut self, world: &World, entity: Entity) -> Result<bool> {
        let has_instance = world.resource::<Instances>().slot_of(entity).is_some();
        let Some(renderer) = world.try_get::<ModelRenderer>(entity).filter(|_| !has_instance) else {
            return Ok(false);
        };
        for (piece, space) in &self.pieces {
            if placed(world, entity, piece, *space)?.is_none() {
                // The joints of a loaded model come with the next run, and a step's tween starts with that step.
                if world.resource::<Assets>().get(&renderer.model).is_some() {
                    let time = world.resource::<Time>();
                    time.wake_in_real(0.0);
                    self.started = self.started.or(time.is_fixed_step().then(|| time.elapsed()));
                }
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn now(&self, time: &Time) -> f64 {
        if self.in_real_time { time.real_elapsed() } else { time.elapsed() }
    }

    /// Whether to play it now. A running frame plays it even at the same moment again, to book its deadline.
    fn is_due(&self, time: &Time) -> bool {
        if self.in_real_time {
            return !time.is_fixed_step();
        }
        self.played != Some(time.elapsed()) || !(time.is_fixed_step() || time.is_paused())
    }

    /// The moment at which it ended, if it has.
    fn ended(&self, time: &Time) -> Option<f64> {
        let end = self.started? + self.seconds * (self.more_laps as f64 + 1.0);
        (end <= self.now(time) + MARGIN).then_some(end)
    }

    /// Brings the entity up to now, and says whether the timeline is over.
    fn play(&mut self, world: &mut World, entity: Entity) -> Result<bool> {
        if self.played.is_none() && self.awaits_model(world, entity)? {
            return Ok(false);
        }
        let now = *self.played.insert(self.now(world.resource()));
        let elapsed = now - *self.started.get_or_insert(now) + MARGIN;
        let lap = ((elapsed / self.seconds) as u64).min(if self.seconds > 0.0 { self.more_laps } else { 0 });
        if lap > self.lap {
            self.show(f64::INFINITY, world, entity)?;
            self.steps.iter_mut().for_each(|step| step.is_done = false);
            self.lap = lap;
        }
        let at = elapsed - lap as f64 * self.seconds;
        let wait = self.show(at, world, entity)?.min(self.seconds - at);
        let time = world.resource::<Time>();
        match at < self.seconds {
            true if self.in_real_time => time.wake_in_real(wait),
            true => time.wake_in(wait),
            false => return Ok(true),
        }
        Ok(false)
    }

    /// Applies the steps as they are `at` seconds into a lap, and returns how long they can be left.
    fn show(&mut self, at: f64, world: &mut World, entity: Entity) -> Result<f64> {
        let mut wait = f64::INFINITY;
        for step in self.steps.iter_mut().filter(|step| !step.is_done) {
            let into = at - step.start;
            if into < 0.0 {
                return Ok(wait.min(-into));
            }
            step.is_done = into >= step.seconds;
            let share = if step.is_done { 1.0 } else { (into - MARGIN) / step.seconds };
            (step.apply)(world, entity, step.ease.apply(share as f32))?;
            if !step.is_done {
                // At its very start a step has changed nothing, so nothing else would bring the next frame.
                wait = wait.min(into.clamp(1.0 / 120.0, UNSEEN_STEP)).min(step.seconds - into);
            }
        }
        Ok(wait)
    }
}

fn placed(world: &World, entity: Entity, piece: &NameOrIndex, space: Space) -> Result<Option<Transform>> {
    let set = world.get::<Pieces>(entity)?.get(piece.clone());
    let both = set
        .position()
        .zip(set.rotation())
        .filter(|(position, rotation)| [position.0, rotation.0] == [space; 2]);
    Ok(both.map(|(position, rotation)| Transform::from_translation(position.1).with_rotation(rotation.1)))
}

fn find_piece(world: &mut World, entity: Entity, piece: &NameOrIndex, space: Space) -> Result<Transform> {
    if let Some(place) = placed(world, entity, piece, space)? {
        return Ok(place);
    }
    let frame = match space {
        Space::World => world_transform(world, entity),
        Space::Model => Affine3A::IDENTITY,
        Space::Parent => bail!("to tween piece {piece} in its parent's space, place it there first"),
    };
    let piece = piece.clone();
    Ok((frame * world.run(move |joints: Joints| joints.in_model(entity, piece.clone()))??).into())
}

fn checked(seconds: f64) -> f64 {
    assert!(seconds.is_finite() && seconds >= 0.0, "a tween's step needs 0 seconds or more, not {seconds}");
    seconds
}

/// Gives the value at some progress, on the way to `target` from the first value that it is shown.
fn glide<V: Lerp>(target: V) -> impl FnMut(V, f32) -> V {
    let mut start = None;
    move |current, progress| match *start.get_or_insert(current) {
        start if progress == 0.0 => start,
        start if progress == 1.0 || start == target => target,
        start => start.lerp_to(target, progress),
    }
}

/// The system that plays every [`Tween`]. It takes the whole world, so that any component can be tweened.
pub fn tweens(world: &mut World) -> Result<()> {
    let mut playing = std::mem::take(world.resource_mut::<Playing>());
    let time = world.resource::<Time>();
    time.stir();
    for (entity, tween) in world.iter::<(Entity, &Tween)>().filter(|(_, tween)| tween.is_due(time)) {
        match tween.ended(time) {
            Some(end) => playing.ending.note(end, entity, entity),
            None => playing.going_on.push(entity),
        }
    }
    let mut outcome = Ok(());
    let mut play = |entity| outcome = std::mem::replace(&mut outcome, Ok(())).and(play_one(world, entity));
    playing.ending.drain(&mut play);
    playing.going_on.drain(..).for_each(play);
    *world.resource_mut() = playing;
    outcome
}

/// Room for the lists of entities, so that a frame allocates nothing.
#[derive(Default)]
pub(super) struct Playing {
    ending: Chronicle<Entity>,
    going_on: Vec<Entity>,
}

fn play_one(world: &mut World, entity: Entity) -> Result<()> {
    // An earlier tween may have despawned this one's entity, and so may its own steps.
    let Ok(mut tween) = world.get_mut::<Tween>(entity).map(std::mem::take) else { return Ok(()) };
    let is_over = tween.play(world, entity);
    let despawns = tween.despawns;
    match world.get_mut::<Tween>(entity) {
        // A step that inserted another tween has ended this one.
        Ok(slot) if slot.steps.is_empty() && slot.seconds == 0.0 => *slot = tween,
        _ => return is_over.map(drop),
    }
    if !matches!(is_over, Ok(false)) {
        world.remove::<Tween>(entity)?;
    }
    if is_over.context("a tween was stopped")? {
        world.send(TweenFinished(entity));
        if despawns {
            world.despawn(entity)?;
        }
    }
    Ok(())
}
