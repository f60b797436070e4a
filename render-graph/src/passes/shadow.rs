//! Depth from the sun, a cascade at a time, and from spot lights.

use becalm_systems::asset::{AlphaMode, Material, Topology};
use becalm_systems::frame::{Frame, View};
use glam::Vec4;

use super::{DEPTH, clip_from_world, is_orthographic};
use crate::graph::{Attachments, Declaration, Layer, Recorder, Target};
use crate::pipeline::{Recipe, Spec};
use crate::resident::{Bound, GpuMaterial, GpuMesh, Layout, Slot, Stream, Uniform};
use crate::{Node, Resident, Stage};

const GROUP: Layout = &[Slot::Uniform, Slot::Words];

/// The two kinds of light that cast shadows. Each has an array of up to four maps.
#[derive(Clone, Copy)]
pub(crate) enum Maps {
    Cascades,
    Spots,
}

impl Maps {
    /// The name of each map, and of the node that draws it.
    fn names(self) -> [&'static str; 4] {
        match self {
            Self::Cascades => ["cascade 0", "cascade 1", "cascade 2", "cascade 3"],
            Self::Spots => ["spot 0", "spot 1", "spot 2", "spot 3"],
        }
    }

    /// The maps that the frame has, by name.
    pub fn of(self, frame: &Frame) -> impl Iterator<Item = (&'static str, &View)> {
        self.names().into_iter().zip(match self {
            Self::Cascades => &frame.cascades,
            Self::Spots => &frame.spots,
        })
    }

    /// The side of a map, in texels.
    pub fn side(self, frame: &Frame, resident: &Resident) -> u32 {
        let wanted = match self {
            Self::Cascades => frame.output.cascade_size,
            Self::Spots => frame.output.spot_size,
        };
        resident.gpu().fit([wanted; 2])[0]
    }
}

/// Draws one map.
pub(crate) struct Shadow {
    maps: Maps,
    index: usize,
    eye: Uniform,
    instances: Stream,
}

impl Shadow {
    pub fn all() -> impl Iterator<Item = Self> {
        [Maps::Cascades, Maps::Spots].into_iter().flat_map(|maps| {
            (0..maps.names().len()).map(move |index| Self {
                maps,
                index,
                eye: Uniform::default(),
                instances: Stream::default(),
            })
        })
    }
}

impl Node for Shadow {
    fn name(&self) -> &str {
        self.maps.names()[self.index]
    }

    fn declare(&self, frame: &Frame, resident: &Resident, node: &mut Declaration) {
        let Some((name, view)) = self.maps.of(frame).nth(self.index) else { return };
        let (array, count) = match self.maps {
            Maps::Cascades => ("cascades", self.maps.of(frame).count()),
            // Spot lights come and go with the camera, and should not take one another's maps with them.
            Maps::Spots => ("spots", self.maps.names().len()),
        };
        let layer = Layer { array, index: self.index as u32, count: count as u32 };
        node.stage(Stage::Shadow)
            .need("casters", !view.list.draws.is_empty())
            .watch((view.version, view.eye.version(), view.list.version()))
            .write(name, Target::transient([self.maps.side(frame, resident); 2], DEPTH).layer(layer));
    }

    fn run(&mut self, frame: &Frame, resident: &mut Resident, recorder: &mut Recorder) {
        let Some((name, view)) = self.maps.of(frame).nth(self.index) else { return };
        let [x, y, z, w] = clip_from_world(&view.eye).to_cols_array_2d().map(Vec4::from);
        let nearest = Vec4::splat(if is_orthographic(&view.eye) { 1.0 } else { f32::MAX });
        let eye = self.eye.set(&resident.uploader, &[x, y, z, w, nearest]);
        let instances = self.instances.follow(&resident.uploader, view.list.version(), &view.list.instances);

        let mut pass = recorder.begin(Attachments { depth: Some(name), ..Attachments::default() });
        pass.set_bind_group(
            0,
            &resident.bindings.group(GROUP, vec![Bound::Buffer(eye), resident.table.bound()]),
            &[],
        );
        pass.set_vertex_buffer(0, instances.slice(..));
        for draw in &view.list.draws {
            let Some((mesh, material)) = resident.look_up(&frame.library, draw) else { continue };
            let variant = Variant::of(material);
            if mesh.topology() == Topology::Triangles
                && let Some(pipeline) = resident.pipeline(&Recipe::Shadow(variant))
            {
                pass.set_pipeline(&pipeline);
                if variant.is_masked {
                    pass.set_bind_group(2, &resident.material(draw.material, material), &[]);
                }
                mesh.draw(&resident.uploader, &mut pass, draw);
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    is_masked: bool,
}

impl Variant {
    pub fn of(material: &Material) -> Self {
        Self { is_masked: matches!(material.alpha, AlphaMode::Mask(_)) }
    }

    pub fn spec(self) -> Spec {
        let (material, entry, inputs) = if self.is_masked {
            (super::MATERIAL, include_str!("shadow_masked.wgsl"), 3)
        } else {
            ("", include_str!("shadow_solid.wgsl"), 2)
        };
        // The filter reaches sideways, so a slope is pushed back by as much as it rises over that reach.
        let bias = wgpu::DepthBiasState { constant: 0, slope_scale: -2.0, clamp: 0.0 };
        Spec {
            label: "shadow",
            wgsl: [super::SKINNING, material, include_str!("shadow.wgsl"), entry].concat(),
            groups: [GROUP, GpuMesh::GROUP, GpuMaterial::GROUP][..inputs].to_vec(),
            buffers: &GpuMesh::BUFFERS[..inputs],
            // Both faces cast, so that open meshes do, and one pipeline serves every solid material.
            primitive: wgpu::PrimitiveState::default(),
            depth: Some(wgpu::DepthStencilState { bias, ..Spec::depth_test(true) }),
            samples: 1,
            color: None,
            blends: false,
            has_fragment: self.is_masked,
        }
    }
}
