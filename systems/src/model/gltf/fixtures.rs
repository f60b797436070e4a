//! Cameras, punctual lights and extras.

use std::collections::BTreeMap;
use std::f32::consts::PI;

use anyhow::{Context, Result, ensure};
use glam::Vec3;
use gltf::json;
use gltf::json::extensions::scene::khr_lights_punctual::{self as punctual, Type};

use super::document::{Document, valid};
use crate::color::Color;
use crate::model::{Fixtures, Light};
use crate::scene::{Camera, PointLight, SpotLight, Sun};

/// Blender's exporter multiplies every light by this, unless told otherwise.
const LUMENS_A_WATT: f32 = 683.0;
/// A light with no range ends where it has faded to this.
const FAINTEST: f32 = 0.01;

pub fn read(document: &Document) -> Result<BTreeMap<usize, Fixtures>> {
    let lights = &document.extensions.punctual.lights;
    // glTF gives no exposure. Lights this strong would show only white, so the file is in physical units.
    let is_physical = lights.iter().any(|light| {
        light.intensity
            > if light.type_ == json::validation::Checked::Valid(Type::Directional) { 100.0 } else { 500.0 }
    });
    let exposure = if is_physical { 1.0 / LUMENS_A_WATT } else { 1.0 };

    let all = document.nodes.try_map(|node| {
        let light_index =
            node.extensions.as_ref().and_then(|extensions| extensions.khr_lights_punctual.as_ref());
        Ok(Fixtures {
            camera: node.camera.map(|index| document.cameras.with(index.value(), camera)).transpose()?,
            light: light_index
                .map(|at| lights.with(at.light.value(), |json| light(json, exposure)))
                .transpose()?,
            extras: node.extras.clone().map(Into::into),
        })
    })?;
    let has_any = |fixtures: &Fixtures| {
        fixtures.camera.is_some() || fixtures.light.is_some() || fixtures.extras.is_some()
    };
    Ok(all.into_iter().enumerate().filter(|(_, fixtures)| has_any(fixtures)).collect())
}

fn camera(camera: &json::Camera) -> Result<Camera> {
    let camera = match valid(&camera.type_, "type")? {
        json::camera::Type::Perspective => {
            let lens = camera.perspective.as_ref().context("it has no `perspective`")?;
            Camera::perspective(lens.yfov).with_range(lens.znear, lens.zfar.unwrap_or(f32::INFINITY))
        }
        json::camera::Type::Orthographic => {
            let lens = camera.orthographic.as_ref().context("it has no `orthographic`")?;
            Camera::orthographic(2.0 * lens.ymag.abs()).with_range(lens.znear, lens.zfar)
        }
    };
    Ok(Camera { enabled: false, ..camera })
}

fn light(light: &punctual::Light, exposure: f32) -> Result<Light> {
    let [r, g, b] = light.color;
    // A white surface shows 1/π of the light that falls on it.
    let (color, strength) = (Color::linear(r, g, b), light.intensity * exposure / PI);
    let range = light.range.filter(|&range| range > 0.0).unwrap_or((strength / FAINTEST).sqrt());
    ensure!(
        [r, g, b, strength, range].iter().all(|n| n.is_finite() && *n >= 0.0),
        "a number is negative or infinite"
    );
    Ok(match valid(&light.type_, "type")? {
        Type::Directional => Light::Sun(Sun { color, strength, ..Sun::new(Vec3::NEG_Z) }),
        Type::Point => Light::Point(PointLight { color, strength, range }),
        Type::Spot => {
            let cone = light.spot.as_ref().context("it has no `spot`")?;
            let (inner, outer) = (cone.inner_cone_angle, cone.outer_cone_angle);
            Light::Spot(SpotLight { color, strength, range, inner, outer, ..SpotLight::default() })
        }
    })
}
