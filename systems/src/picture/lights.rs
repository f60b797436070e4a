//! Chooses the lights that reach what the camera sees.

use becalm_ecs::Entity;
use glam::{Affine3A, Vec3};

use super::volume::Volume;
use crate::color::Color;
use crate::frame::{Lighting, LocalLight, Spot, Sunlight};
use crate::scene::{PointLight, SpotLight, Sun};
use crate::sphere::Sphere;

/// A shadow map cannot hold a wider cone.
const WIDEST_SPOT: f32 = 85f32.to_radians();
const NARROWEST_SPOT: f32 = 0.001;

/// A point or spot light, with its entity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Lamp {
    pub entity: Entity,
    pub light: LocalLight,
}

/// Linear colour times strength.
pub(super) fn radiance(color: Color, strength: f32) -> Vec3 {
    Vec3::new(color.r, color.g, color.b) * strength
}

/// What a sun at `world` sheds, if anything.
pub(super) fn sunlight(sun: &Sun, world: Affine3A) -> Option<Sunlight> {
    let light = radiance(sun.color, sun.strength);
    let direction = world.transform_vector3(sun.direction).try_normalize()?;
    (light != Vec3::ZERO && light.is_finite()).then_some(Sunlight { direction, light })
}

impl Lamp {
    pub fn point(entity: Entity, point: &PointLight, world: Affine3A) -> Self {
        let (position, light) = (world.translation.into(), radiance(point.color, point.strength));
        Self { entity, light: LocalLight { position, light, range: point.range, spot: None } }
    }

    /// Its shadow, if it asks for one, is numbered by [`choose`].
    pub fn spot(entity: Entity, spot: &SpotLight, world: Affine3A) -> Self {
        let outer = spot.outer.clamp(NARROWEST_SPOT, WIDEST_SPOT);
        let cone = Spot {
            direction: Vec3::from(-world.z_axis).normalize_or(Vec3::NEG_Z),
            inner: spot.inner.min(outer).max(0.0),
            outer,
            shadow: spot.shadows.then_some(0),
        };
        let (position, light) = (world.translation.into(), radiance(spot.color, spot.strength));
        Self { entity, light: LocalLight { position, light, range: spot.range, spot: Some(cone) } }
    }

    /// Whether it lights anything in `volume`.
    pub fn reaches(&self, volume: &Volume) -> bool {
        let LocalLight { position, light, range, spot } = self.light;
        let around_cone = |Spot { direction, outer, .. }| {
            let (along, radius) = match outer < std::f32::consts::FRAC_PI_4 {
                true => (0.5 / outer.cos(), 0.5 / outer.cos()),
                false => (outer.cos(), outer.sin()),
            };
            Sphere { center: position + direction * along * range, radius: radius * range }
        };
        let sphere = spot.map_or(Sphere { center: position, radius: range }, around_cone);
        light != Vec3::ZERO && light.is_finite() && range > 0.0 && volume.reaches(sphere)
    }

    /// Whether two lamps differ in nothing but which shadow map they were given.
    pub fn shines_like(&self, other: &Self) -> bool {
        let plain = |light: LocalLight| LocalLight {
            spot: light.spot.map(|spot| Spot { shadow: spot.shadow.map(|_| 0), ..spot }),
            ..light
        };
        plain(self.light) == plain(other.light)
    }

    /// An order that does not depend on where anything is.
    pub fn key(&self) -> (u32, bool) {
        (self.entity.id(), self.light.spot.is_some())
    }
}

/// Keeps the lamps nearest `eye`, and gives shadows to the nearest spots that ask. Says whether all were served.
pub(super) fn choose(lamps: &mut Vec<Lamp>, eye: Vec3) -> bool {
    let distance = |lamp: &Lamp| lamp.light.position.distance_squared(eye);
    lamps.sort_unstable_by(|a, b| distance(a).total_cmp(&distance(b)).then(a.key().cmp(&b.key())));
    let mut served = lamps.len() <= Lighting::MAX_LOCAL;
    lamps.truncate(Lighting::MAX_LOCAL);
    for shadow in shadows(lamps).skip(Lighting::MAX_SPOT_SHADOWS) {
        (*shadow, served) = (None, false);
    }
    lamps.sort_unstable_by_key(Lamp::key);
    shadows(lamps).zip(0..).for_each(|(shadow, index)| *shadow = Some(index));
    served
}

fn shadows(lamps: &mut [Lamp]) -> impl Iterator<Item = &mut Option<u8>> {
    let spots = lamps.iter_mut().filter_map(|lamp| lamp.light.spot.as_mut());
    spots.map(|spot| &mut spot.shadow).filter(|shadow| shadow.is_some())
}
