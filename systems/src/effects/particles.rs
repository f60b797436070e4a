//! Sparks, smoke and confetti: many sprites, one draw.

use std::f32::consts::{PI, TAU};
use std::ops::Range;

use becalm_ecs::prelude::*;
use fastrand::Rng;
use glam::{Affine3A, Vec3};

use super::UNSEEN_STEP;
use crate::asset::{Handle, Texture};
use crate::color::Color;
use crate::frame::Sprite;
use crate::picture::WorldTransforms;

/// Throws particles from its entity. Once thrown they fly in world space, and stop drawing when they are spent.
///
/// ```
/// # use becalm_systems::prelude::*;
/// let sparks = Particles::burst(40).with_speed(2.0..5.0).with_color(Color::hex(0xffcc44)).glowing().then_despawn();
/// ```
#[derive(Clone, Debug)]
pub struct Particles {
    /// Particles a second. Set it to 0 to let a stream die out.
    pub rate: f32,
    /// Metres a second, when thrown.
    pub speed: Range<f32>,
    /// Seconds that each lasts.
    pub lifetime: Range<f32>,
    /// The way they are thrown, in the entity's space.
    pub direction: Vec3,
    /// Radians from `direction` within which they are thrown. π is every way.
    pub spread: f32,
    /// Metres from the entity at which they start, along their way.
    pub radius: f32,
    /// Metres a second squared, in the world.
    pub gravity: Vec3,
    /// The share of speed lost in a second, compounded: 0 for none, 3 for a puff.
    pub drag: f32,
    /// Width in metres, at birth and at death.
    pub size: [f32; 2],
    /// At birth and at death.
    pub color: [Color; 2],
    /// The fastest that one turns, in radians a second.
    pub spin: f32,
    /// Whether they add light, rather than cover what is behind them.
    pub glows: bool,
    /// Their picture. Without one they are soft discs.
    pub texture: Option<Handle<Texture>>,
    despawns: bool,
    pending: u32,
    /// When the stream was last looked at, and the share of a particle that it then owed.
    flow: Option<(f64, f64)>,
    random: Option<Rng>,
    alive: Vec<Particle>,
}

#[derive(Clone, Debug)]
struct Particle {
    born: f64,
    lifetime: f32,
    origin: Vec3,
    velocity: Vec3,
    spin: f32,
}

impl Particles {
    /// The most that one entity has in flight. Past it no more are thrown, with a warning.
    pub const MAX_ALIVE: usize = 1 << 20;

    /// Throws `count` at once.
    pub fn burst(count: u32) -> Self {
        Self { pending: count, ..Self::stream(0.0) }
    }

    /// Throws `rate` a second.
    pub fn stream(rate: f32) -> Self {
        Self {
            rate,
            speed: 1.0..3.0,
            lifetime: 0.6..1.2,
            direction: Vec3::Y,
            spread: PI,
            radius: 0.0,
            gravity: Vec3::NEG_Y * 4.0,
            drag: 0.0,
            size: [0.15, 0.05],
            color: [Color::WHITE, Color::WHITE.with_alpha(0.0)],
            spin: 0.0,
            glows: false,
            texture: None,
            despawns: false,
            pending: 0,
            flow: None,
            random: None,
            alive: Vec::new(),
        }
    }

    /// The same, thrown at these speeds.
    pub fn with_speed(self, speed: Range<f32>) -> Self {
        Self { speed, ..self }
    }

    /// The same, lasting this long.
    pub fn with_lifetime(self, lifetime: Range<f32>) -> Self {
        Self { lifetime, ..self }
    }

    /// The same, thrown within a cone.
    pub fn with_cone(self, direction: Vec3, spread: f32) -> Self {
        Self { direction, spread, ..self }
    }

    /// The same, under other forces.
    pub fn with_forces(self, gravity: Vec3, drag: f32) -> Self {
        Self { gravity, drag, ..self }
    }

    /// The same, with these widths at birth and at death.
    pub fn with_size(self, born: f32, spent: f32) -> Self {
        Self { size: [born, spent], ..self }
    }

    /// The same, in a colour that fades away.
    pub fn with_color(self, color: Color) -> Self {
        self.with_colors(color, color.with_alpha(0.0))
    }

    /// The same, with these colours at birth and at death.
    pub fn with_colors(self, born: Color, spent: Color) -> Self {
        Self { color: [born, spent], ..self }
    }

    /// The same, with a picture that turns at up to `spin` radians a second.
    pub fn with_texture(self, texture: Handle<Texture>, spin: f32) -> Self {
        Self { texture: Some(texture), spin, ..self }
    }

    /// The same, adding light.
    pub fn glowing(self) -> Self {
        Self { glows: true, ..self }
    }

    /// Despawns the entity once it [is spent](Self::is_spent).
    pub fn then_despawn(self) -> Self {
        Self { despawns: true, ..self }
    }

    /// Throws `count` more in this frame.
    pub fn throw(&mut self, count: u32) {
        self.pending = self.pending.saturating_add(count);
    }

    /// How many are in flight.
    pub fn alive(&self) -> usize {
        self.alive.len()
    }

    /// Whether none is in flight, and none is to come.
    pub fn is_spent(&self) -> bool {
        self.alive.is_empty() && self.pending == 0 && self.rate <= 0.0
    }

    /// Drops the spent ones and throws those that are due, each at its own moment however long the frame was.
    fn advance(&mut self, now: f64, place: Affine3A, seed: u64) {
        self.alive.retain(|particle| now - particle.born < particle.lifetime.into());
        let rate = f64::from(self.rate.max(0.0));
        let owed = self.flow.map_or(0.0, |(then, owed)| owed + (now - then) * rate);
        self.flow = (rate > 0.0).then_some((now, owed.fract()));
        let due = owed.floor().min((f64::from(self.lifetime.end) * rate).ceil()) as u32;
        let streamed = (0..due).rev().map(|younger| now - (owed.fract() + f64::from(younger)) / rate);
        let mut random = self.random.take().unwrap_or_else(|| Rng::with_seed(seed));
        for born in streamed.chain((0..std::mem::take(&mut self.pending)).map(|_| now)) {
            if self.alive.len() == Self::MAX_ALIVE {
                static WARNED: std::sync::Once = std::sync::Once::new();
                WARNED.call_once(|| {
                    tracing::warn!(
                        "an entity has {} particles in flight, so it throws no more: lower its rate",
                        Self::MAX_ALIVE
                    )
                });
                break;
            }
            let particle = self.particle(born, place, &mut random);
            if now - born < particle.lifetime.into() {
                self.alive.push(particle);
            }
        }
        self.random = Some(random);
    }

    fn particle(&self, born: f64, place: Affine3A, random: &mut Rng) -> Particle {
        let mut within = |range: Range<f32>| range.start + (range.end - range.start) * random.f32();
        let axis = place.transform_vector3(self.direction).normalize_or(Vec3::Y);
        let (side, up) = axis.any_orthonormal_pair();
        // Even heights on a sphere are even areas.
        let (height, (sin, cos)) = (within(self.spread.min(PI).cos()..1.0), within(0.0..TAU).sin_cos());
        let way = axis * height + (side * cos + up * sin) * (1.0 - height * height).max(0.0).sqrt();
        Particle {
            born,
            lifetime: within(self.lifetime.clone()),
            origin: Vec3::from(place.translation) + way * self.radius,
            velocity: way * within(self.speed.clone()),
            spin: within(-self.spin..self.spin),
        }
    }

    /// Each particle as it is `now`. Its flight is a formula of its age, so it is the same at any frame rate.
    pub(super) fn sprites(&self, now: f64) -> impl Iterator<Item = Sprite> {
        let flags = if self.texture.is_some() { 0 } else { Sprite::ROUND | Sprite::PLAIN };
        self.alive.iter().map(move |particle| {
            let age = (now - particle.born) as f32;
            let (coasted, fallen) = if self.drag > 1e-3 {
                let coasted = -(-self.drag * age).exp_m1() / self.drag;
                (coasted, (age - coasted) / self.drag)
            } else {
                (age, age * age / 2.0)
            };
            let worn = age / particle.lifetime;
            let half = (self.size[0] + (self.size[1] - self.size[0]) * worn) / 2.0;
            let color = self.color[0].lerp(self.color[1], worn).premultiplied();
            Sprite {
                position: (particle.origin + particle.velocity * coasted + self.gravity * fallen).into(),
                rotation: particle.spin * (age + 1.0),
                rect: [-half, -half, half, half],
                uv: super::sprites::WHOLE_TEXTURE,
                color: if self.glows { color.with_alpha(0.0) } else { color }.to_array(),
                flags,
            }
        })
    }
}

/// The system that throws and retires every entity's [`Particles`].
pub fn emit_particles(
    time: Res<Time>,
    places: Res<WorldTransforms>,
    mut emitters: Query<(Entity, &mut Particles), Without<Inactive>>,
    (edited, switched): (Touched<Particles>, Touched<Inactive>),
    (mut busy, mut advanced): (Local<Vec<Entity>>, Local<f64>),
    mut commands: Commands,
) {
    let is_same_moment = std::mem::replace(&mut *advanced, time.elapsed()) == time.elapsed();
    if time.is_paused() && is_same_moment && edited.is_empty() && switched.is_empty() {
        return time.stir();
    }
    // Only these are visited, so that a spent one costs nothing and is never touched.
    let has_work =
        |particles: &Particles| !particles.is_spent() || particles.despawns || particles.flow.is_some();
    busy.extend(edited.iter().chain(switched.iter()));
    busy.retain(|entity| emitters.find(*entity).is_some_and(|(_, particles)| has_work(particles)));
    busy.sort_unstable();
    busy.dedup();
    for &entity in &*busy {
        let Some((_, particles)) = emitters.find_mut(entity) else { continue };
        particles.advance(time.elapsed(), places.get(entity), entity.to_bits().get());
        if !particles.is_spent() {
            time.wake_in(UNSEEN_STEP);
        } else if particles.despawns {
            commands.despawn(entity);
        }
    }
}
