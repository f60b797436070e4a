//! The camera, the lights and the views that follow from them.

use becalm_ecs::prelude::*;
use glam::{Affine3A, Vec3};

use super::cascades;
use super::lights::{self, Lamp};
use super::lookout::{Lookout, Lookouts, camera_frustum};
use super::sets::{CAMERA, FIRST_CASCADE, FIRST_SPOT, MAX_CASCADES};
use crate::frame::{Lighting, Output};
use crate::scene::{Camera, Canvas, Environment, PointLight, Quality, SpotLight, Sun, Viewpoint};

system_param! {
    /// What a stage is set from.
    pub struct Props<'w> {
        cameras: Query<'w, (Entity, &'static Camera), Without<Inactive>>,
        suns: Query<'w, (Entity, &'static Sun), Without<Inactive>>,
        points: Query<'w, (Entity, &'static PointLight), Without<Inactive>>,
        spots: Query<'w, (Entity, &'static SpotLight), Without<Inactive>>,
        quality: Res<'w, Quality>,
        canvas: Res<'w, Canvas>,
        environment: Res<'w, Environment>,
    }
}

impl Props<'_> {
    /// Whether one of the resources was touched.
    pub(super) fn is_touched(&self) -> bool {
        self.quality.is_touched() || self.canvas.is_touched() || self.environment.is_touched()
    }
}

/// All of a picture that is not an instance.
#[derive(Default)]
pub(super) struct Stage {
    pub canvas: Canvas,
    pub quality: Quality,
    pub viewpoint: Viewpoint,
    pub output: Output,
    pub lighting: Lighting,
    pub lookouts: Lookouts,
    pub camera: Option<Entity>,
    pub sun: Option<Entity>,
    pub sun_shadows: bool,
    /// Those of `lighting`, in its order.
    pub lamps: Vec<Lamp>,
    /// The entities whose moving would alter the stage.
    pub watched: Vec<Entity>,
    pub problems: Vec<Problem>,
}

/// Something in the scene that cannot be shown as it was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Problem {
    #[error(
        "there are models but no active Camera, so a default view is shown; spawn `(Camera::default(), Transform)`"
    )]
    NoCamera,
    #[error("several Cameras are enabled, and only the first is used; set `enabled = false` on the others")]
    ManyCameras,
    #[error(
        "the Camera sees nothing, so a default view is shown; it needs `near < far`, a finite Transform, and a \
         positive height, or a positive `near` and a field of view in radians, below π"
    )]
    BlindCamera,
    #[error("several Suns are active, and only the first shines; deactivate the others")]
    ManySuns,
    #[error(
        "the Sun has no direction, so it does not shine; give `direction` and its Transform's scale a length"
    )]
    AimlessSun,
    #[error("the sun has at most {MAX_CASCADES} cascades, and `Quality::cascades` asks for more")]
    ManyCascades,
    #[error(
        "more than {} lights or {} shadowing spot lights reach the view, and only the nearest are served; \
         shorten their ranges",
        Lighting::MAX_LOCAL,
        Lighting::MAX_SPOT_SHADOWS
    )]
    ManyLights,
}

impl Stage {
    /// Works all of it out again, in time proportional to the number of lights.
    pub fn set(&mut self, props: &Props, world_of: impl Fn(Entity) -> Affine3A) {
        let Props { cameras, suns, points, spots, quality, canvas, environment } = props;
        self.problems.clear();
        (self.canvas, self.quality) = (**canvas, **quality);
        self.output = quality.output(canvas);
        self.lookouts = Lookouts::default();

        let camera = self.first(cameras.iter().filter(|(_, camera)| camera.enabled), Problem::ManyCameras);
        self.camera = camera.map(|(entity, _)| entity);
        self.viewpoint = match camera.map(|(entity, camera)| (camera, world_of(entity))) {
            Some((camera, world)) if camera.is_valid() && world.is_finite() => {
                Viewpoint::new(*camera, world, canvas.size)
            }
            unusable => {
                self.problems.extend(unusable.map(|_| Problem::BlindCamera));
                Viewpoint::fallback(canvas.size)
            }
        };
        let seen = camera_frustum(&self.viewpoint, self.output.size);
        let camera = Lookout::camera(&self.viewpoint, &seen, self.output.size[1], quality.detail_error);
        self.lookouts[CAMERA] = Some(camera);

        let sun = self.first(suns.iter(), Problem::ManySuns);
        self.sun = sun.map(|(entity, _)| entity);
        self.lighting.sun = sun.and_then(|(entity, sun)| lights::sunlight(sun, world_of(entity)));
        let shines = sun.is_some_and(|(_, sun)| lights::radiance(sun.color, sun.strength) != Vec3::ZERO);
        self.problems.extend((shines && self.lighting.sun.is_none()).then_some(Problem::AimlessSun));
        self.problems.extend((quality.cascades as usize > MAX_CASCADES).then_some(Problem::ManyCascades));
        self.sun_shadows = sun.is_some_and(|(_, sun)| sun.shadows);
        if let Some(sunlight) = self.lighting.sun.filter(|_| self.sun_shadows) {
            let cascades =
                cascades::fit(&self.viewpoint, sunlight.direction, quality, self.output.cascade_size);
            self.lookouts[FIRST_CASCADE..]
                .iter_mut()
                .zip(cascades)
                .for_each(|(at, cascade)| *at = Some(cascade));
        }

        self.lamps.clear();
        self.lamps.extend(points.iter().map(|(entity, point)| Lamp::point(entity, point, world_of(entity))));
        self.lamps.extend(spots.iter().map(|(entity, spot)| Lamp::spot(entity, spot, world_of(entity))));
        self.watched.clear();
        self.watched.extend(self.lamps.iter().map(|lamp| lamp.entity).chain(self.camera).chain(self.sun));
        self.lamps.retain(|lamp| lamp.reaches(&camera.volume));
        if !lights::choose(&mut self.lamps, self.viewpoint.position()) {
            self.problems.push(Problem::ManyLights);
        }
        self.lighting.local.clear();
        for Lamp { light, .. } in &self.lamps {
            self.lighting.local.push(*light);
            if let Some((spot, index)) = light.spot.and_then(|spot| Some((spot, spot.shadow?))) {
                let lookout = Lookout::spot(light, &spot, &seen, self.output.spot_size, quality.detail_error);
                self.lookouts[FIRST_SPOT + usize::from(index)] = Some(lookout);
            }
        }
        self.lighting.ambient = lights::radiance(environment.ambient, environment.ambient_strength);
        self.lighting.fog = environment.fog;
    }

    /// The candidate with the lowest id.
    fn first<T>(
        &mut self,
        candidates: impl Iterator<Item = (Entity, T)>,
        rivals: Problem,
    ) -> Option<(Entity, T)> {
        let mut count = 0;
        let first = candidates.inspect(|_| count += 1).min_by_key(|(entity, _)| entity.id());
        self.problems.extend((count > 1).then_some(rivals));
        first
    }
}
