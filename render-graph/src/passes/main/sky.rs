//! Fills what no solid model covers.
//!
//! A flat sky is a draw too, and not a clear: on Apple GPUs the two round to half floats differently.

use becalm_systems::frame::{Frame, Sky};
use becalm_systems::shader::Shader;

use super::scene;
use crate::Resident;
use crate::graph::Pass;
use crate::passes::{LIGHT, samples};
use crate::pipeline::{Custom, Recipe, Spec, with_shader};

const GLOBALS_GROUP: u32 = 1;
const VARYING_SKY: &str = include_str!("sky.wgsl");

/// Draws in a pass whose scene is set.
pub(super) fn draw(frame: &Frame, resident: &mut Resident, pass: &mut Pass) {
    let recipe = Recipe::Sky(Variant::of(&frame.sky, samples(frame)));
    let Some(pipeline) = resident.pipeline(&recipe) else { return };
    pass.set_pipeline(&pipeline);
    if let Some(shader) = recipe.shader() {
        pass.set_bind_group(GLOBALS_GROUP, &resident.globals(frame, shader), &[]);
    }
    pass.draw(0..3, 0..1);
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    kind: Kind,
    samples: u32,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Kind {
    Flat,
    Gradient,
    Backdrop(Custom),
}

impl Variant {
    pub fn of(sky: &Sky, samples: u32) -> Self {
        let kind = match sky {
            Sky::Flat(_) => Kind::Flat,
            Sky::Gradient { .. } => Kind::Gradient,
            Sky::Backdrop(shader) => Custom::of(shader).map_or(Kind::Flat, Kind::Backdrop),
        };
        Self { kind, samples }
    }

    pub fn flat(&self) -> Self {
        Self { kind: Kind::Flat, samples: self.samples }
    }

    pub fn shader(&self) -> Option<&Shader> {
        if let Kind::Backdrop(custom) = &self.kind { Some(&custom.0) } else { None }
    }

    pub fn spec(&self) -> Spec {
        let fragment = match self.kind {
            Kind::Flat => [scene::WGSL, include_str!("sky_flat.wgsl"), ""],
            Kind::Gradient => [scene::WGSL, VARYING_SKY, include_str!("sky_gradient.wgsl")],
            Kind::Backdrop(_) => [scene::WGSL, VARYING_SKY, ""],
        };
        let mut spec = Spec::screen("sky", &fragment.concat(), scene::GROUP, LIGHT);
        if let Some(shader) = self.shader() {
            spec.wgsl = with_shader(&spec.wgsl, shader, GLOBALS_GROUP);
            spec.groups.push(Resident::GLOBALS);
        }
        Spec { depth: Some(Spec::depth_test(false)), samples: self.samples, ..spec }
    }
}
