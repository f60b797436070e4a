//! Draws models, skinned and lit.

use becalm_systems::asset::{AlphaMode, Material, Topology};
use becalm_systems::frame::{Draw, Frame};

use super::scene;
use crate::Resident;
use crate::graph::Pass;
use crate::passes::{LIGHT, MATERIAL, SKINNING, samples};
use crate::pipeline::{Custom, Recipe, Spec, switches, with_shader};
use crate::resident::{GpuMaterial, GpuMesh};

const GLOBALS_GROUP: u32 = 3;

/// Draws in a pass whose scene and instances are set.
pub(super) fn draw(frame: &Frame, resident: &mut Resident, pass: &mut Pass, draws: &[Draw]) {
    for draw in draws {
        let Some((mesh, material)) = resident.look_up(&frame.library, draw) else { continue };
        let recipe = Recipe::Mesh(Variant::of(mesh.topology(), material, samples(frame)));
        let Some(pipeline) = resident.pipeline(&recipe) else { continue };
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(2, &resident.material(draw.material, material), &[]);
        if let Some(shader) = recipe.shader() {
            pass.set_bind_group(GLOBALS_GROUP, &resident.globals(frame, shader), &[]);
        }
        mesh.draw(&resident.uploader, pass, draw);
    }
}

/// What needs a pipeline of its own. Skinning, morphs, mirroring, a base colour map and being unlit do not.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    pub topology: Topology,
    pub samples: u32,
    pub is_masked: bool,
    pub is_blended: bool,
    pub is_double_sided: bool,
    /// Whether it has any map but the base colour's.
    pub has_detail_maps: bool,
    pub shader: Option<Custom>,
}

impl Variant {
    pub fn of(topology: Topology, material: &Material, samples: u32) -> Self {
        Self {
            topology,
            samples,
            is_masked: matches!(material.alpha, AlphaMode::Mask(_)),
            is_blended: material.alpha == AlphaMode::Blend,
            is_double_sided: material.double_sided && topology == Topology::Triangles,
            has_detail_maps: material.maps()[1..].iter().any(Option::is_some),
            shader: material.shader.as_ref().and_then(Custom::of),
        }
    }

    fn wgsl(&self) -> String {
        let switches = switches(&[
            ("HAS_FACES", self.topology == Topology::Triangles),
            ("ALPHA_MASKED", self.is_masked),
            ("ALPHA_BLENDED", self.is_blended),
            ("DOUBLE_SIDED", self.is_double_sided),
            ("DETAIL_MAPS", self.has_detail_maps),
            ("CUSTOM_SHADER", self.shader.is_some()),
        ]);
        let (lighting, mesh) = (include_str!("lighting.wgsl"), include_str!("mesh.wgsl"));
        let engine = [&switches, scene::WGSL, SKINNING, MATERIAL, lighting, mesh].concat();
        match &self.shader {
            Some(Custom(shader)) => with_shader(&engine, shader, GLOBALS_GROUP),
            None => engine + include_str!("no_shader.wgsl"),
        }
    }

    pub fn spec(&self) -> Spec {
        let mut groups = vec![scene::GROUP, GpuMesh::GROUP, GpuMaterial::GROUP];
        groups.extend(self.shader.as_ref().map(|_| Resident::GLOBALS));
        let (topology, culls) = match self.topology {
            Topology::Triangles => (wgpu::PrimitiveTopology::TriangleList, !self.is_double_sided),
            Topology::Lines => (wgpu::PrimitiveTopology::LineList, false),
            Topology::Points => (wgpu::PrimitiveTopology::PointList, false),
        };
        Spec {
            label: "mesh",
            wgsl: self.wgsl(),
            groups,
            buffers: &GpuMesh::BUFFERS,
            primitive: wgpu::PrimitiveState {
                topology,
                cull_mode: culls.then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth: Some(Spec::depth_test(!self.is_blended)),
            samples: self.samples,
            color: Some(LIGHT),
            blends: self.is_blended,
            has_fragment: true,
        }
    }
}
