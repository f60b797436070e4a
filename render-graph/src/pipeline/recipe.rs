//! Every pipeline that the renderer can build, and which of them a frame calls for.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use becalm_systems::asset::{AlphaMode, MaterialId, Topology};
use becalm_systems::frame::Frame;
use becalm_systems::shader::{Shader, ShaderKind};

use super::Spec;
use crate::passes::main::{mesh, sky, sprites};
use crate::passes::{bloom, overlay, present, samples, shadow, tone_map};

/// All that sets one pipeline apart.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Recipe {
    Shadow(shadow::Variant),
    Mesh(mesh::Variant),
    Sky(sky::Variant),
    Sprites { samples: u32 },
    Bloom,
    Overlay { samples: u32 },
    ToneMap,
    Present(wgpu::TextureFormat),
}

/// A game's shader, compared by its digest.
#[derive(Clone)]
pub(crate) struct Custom(pub Arc<Shader>);

impl Custom {
    /// `None` while its file is loading.
    pub fn of(shader: &Arc<Shader>) -> Option<Self> {
        (shader.kind != ShaderKind::Loading).then(|| Self(shader.clone()))
    }
}

impl PartialEq for Custom {
    fn eq(&self, other: &Self) -> bool {
        self.0.digest == other.0.digest
    }
}

impl Eq for Custom {}

impl Hash for Custom {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.digest.hash(state);
    }
}

/// What [`Recipe::all_for`] looks at. While it is equal, so is the answer.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Demand {
    library: u64,
    sky: u64,
    samples: u32,
    shadows: bool,
    sprites: bool,
    bloom: bool,
    lines: bool,
}

impl Demand {
    pub fn of(frame: &Frame) -> Self {
        Self {
            library: frame.library.version(),
            sky: frame.sky.version(),
            samples: samples(frame),
            shadows: !(frame.cascades.is_empty() && frame.spots.is_empty()),
            sprites: frame.library.sprites || !frame.sprites.quads.is_empty(),
            bloom: frame.post.bloom > 0.0,
            lines: !frame.lines.is_empty(),
        }
    }
}

impl Recipe {
    /// What it takes to draw everything that is loaded, seen or not.
    pub fn all_for(frame: &Frame) -> Vec<Self> {
        let Demand { samples, shadows, sprites, bloom, lines, .. } = Demand::of(frame);
        let mut recipes = vec![Self::ToneMap, Self::Sky(sky::Variant::of(&frame.sky, samples))];
        let mut add = |wanted: bool, recipe| {
            if wanted && !recipes.contains(&recipe) {
                recipes.push(recipe);
            }
        };
        let library = &frame.library;
        let mut topologies: BTreeMap<MaterialId, Vec<Topology>> = BTreeMap::new();
        for (mesh, material) in &library.pairs {
            topologies
                .entry(*material)
                .or_default()
                .extend(library.meshes.get(mesh).map(|mesh| mesh.topology));
        }
        for (id, material) in &library.materials {
            // A material that no model wears yet will most likely be put on triangles.
            for &topology in topologies.get(id).map_or(&[Topology::Triangles][..], Vec::as_slice) {
                let casts = shadows && topology == Topology::Triangles && material.alpha != AlphaMode::Blend;
                add(true, Self::Mesh(mesh::Variant::of(topology, material, samples)));
                add(casts, Self::Shadow(shadow::Variant::of(material)));
            }
        }
        add(sprites, Self::Sprites { samples });
        add(bloom, Self::Bloom);
        add(lines, Self::Overlay { samples });
        recipes
    }

    /// Whether drawing `frame` would use it. It must be one of [`all_for`](Self::all_for) that frame.
    pub fn is_on_screen(&self, frame: &Frame) -> bool {
        let Self::Mesh(variant) = self else { return true };
        let library = &frame.library;
        frame.camera.list.draws.iter().any(|draw| {
            let pair = library.meshes.get(&draw.mesh).zip(library.materials.get(&draw.material));
            pair.is_some_and(|(mesh, material)| {
                mesh::Variant::of(mesh.topology, material, variant.samples) == *variant
            })
        })
    }

    /// The game's own shader in it, if there is one.
    pub fn shader(&self) -> Option<&Shader> {
        match self {
            Self::Mesh(variant) => variant.shader.as_ref().map(|custom| &*custom.0),
            Self::Sky(variant) => variant.shader(),
            _ => None,
        }
    }

    /// What draws in its place when that shader is wrong.
    pub fn without_shader(&self) -> Self {
        match self {
            Self::Mesh(variant) => Self::Mesh(mesh::Variant { shader: None, ..variant.clone() }),
            Self::Sky(variant) => Self::Sky(variant.flat()),
            other => other.clone(),
        }
    }

    pub fn spec(&self) -> Spec {
        match self {
            Self::Shadow(variant) => variant.spec(),
            Self::Mesh(variant) => variant.spec(),
            Self::Sky(variant) => variant.spec(),
            Self::Sprites { samples } => sprites::spec(*samples),
            Self::Bloom => bloom::spec(),
            Self::Overlay { samples } => overlay::spec(*samples),
            Self::ToneMap => tone_map::spec(),
            Self::Present(format) => present::spec(*format),
        }
    }
}
