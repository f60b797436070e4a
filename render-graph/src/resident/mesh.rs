//! A mesh's buffers.

use std::cell::OnceCell;
use std::sync::Arc;

use becalm_systems::asset::{Mesh, ShapeVertex, SurfaceVertex, Topology};
use becalm_systems::frame::Draw;
use wgpu::{BufferUsages, VertexBufferLayout, VertexStepMode, vertex_attr_array};

use super::{Bindings, Bound, Layout, Patch, Slot, Uploader};
use crate::graph::Pass;
use crate::owned::Owned;

/// As `EXTRAS_WIDTH` in `skinning.wgsl`.
const EXTRAS_WIDTH: usize = 2048;

pub(crate) struct GpuMesh {
    source: Arc<Mesh>,
    shape: Owned<wgpu::Buffer>,
    surface: Owned<wgpu::Buffer>,
    /// As wound, and reversed. Mirrored instances draw the second, and so need no pipeline of their own.
    indices: [OnceCell<Owned<wgpu::Buffer>>; 2],
    group: wgpu::BindGroup,
    _extras: Option<(Owned<wgpu::Buffer>, Owned<wgpu::Texture>)>,
}

impl GpuMesh {
    /// Group 1 of every pipeline that draws meshes.
    pub const GROUP: Layout = &[Slot::VertexUniform, Slot::Words];

    /// The instances' world rows, the shape, and the surface. A plain shadow takes only the first two.
    pub const BUFFERS: [VertexBufferLayout<'static>; 3] = [
        VertexBufferLayout {
            array_stride: size_of::<u32>() as u64,
            step_mode: VertexStepMode::Instance,
            attributes: &vertex_attr_array![0 => Uint32],
        },
        VertexBufferLayout {
            array_stride: size_of::<ShapeVertex>() as u64,
            step_mode: VertexStepMode::Vertex,
            attributes: &vertex_attr_array![1 => Float32x3, 2 => Uint32, 3 => Uint16x4, 4 => Unorm16x4],
        },
        VertexBufferLayout {
            array_stride: size_of::<SurfaceVertex>() as u64,
            step_mode: VertexStepMode::Vertex,
            attributes: &vertex_attr_array![5 => Snorm16x4, 6 => Snorm16x4, 7 => Float32x4, 8 => Unorm16x4],
        },
    ];

    pub fn new(uploader: &Uploader, bindings: &mut Bindings, source: &Arc<Mesh>) -> Self {
        becalm_profiling::scope!("upload mesh");
        let extras = extras(uploader, source);
        let bound = extras.iter().flat_map(|(counts, texture)| {
            [Bound::Buffer(counts.0.clone()), Bound::Texture(texture.create_view(&Default::default()))]
        });
        let mesh = Self {
            source: source.clone(),
            shape: uploader.filled_buffer("shape", BufferUsages::VERTEX, bytemuck::cast_slice(&source.shape)),
            surface: uploader.filled_buffer(
                "surface",
                BufferUsages::VERTEX,
                bytemuck::cast_slice(&source.surface),
            ),
            indices: Default::default(),
            group: bindings.group(Self::GROUP, bound.collect()),
            _extras: extras,
        };
        mesh.indices(uploader, false);
        mesh
    }

    pub fn topology(&self) -> Topology {
        self.source.topology
    }

    /// Draws in a pass whose pipeline, instances and other groups are set.
    pub fn draw(&self, uploader: &Uploader, pass: &mut Pass, draw: &Draw) {
        let levels = &self.source.levels;
        let Some(level) = levels.get(usize::from(draw.level)).or(levels.last()) else { return };
        let format =
            if self.has_short_indices() { wgpu::IndexFormat::Uint16 } else { wgpu::IndexFormat::Uint32 };
        let reversed = draw.mirrored && self.topology() == Topology::Triangles;
        pass.set_bind_group(1, &self.group, &[]);
        pass.set_vertex_buffer(1, self.shape.slice(..));
        pass.set_vertex_buffer(2, self.surface.slice(..));
        pass.set_index_buffer(self.indices(uploader, reversed).slice(..), format);
        pass.draw_indexed(level.indices.clone(), draw.instances.clone());
    }

    /// WebGL2 always reads 65,535 as the end of a strip.
    fn has_short_indices(&self) -> bool {
        self.source.shape.len() <= usize::from(u16::MAX)
    }

    fn indices(&self, uploader: &Uploader, reversed: bool) -> &wgpu::Buffer {
        self.indices[usize::from(reversed)].get_or_init(|| {
            let mut indices = self.source.indices.clone();
            if reversed {
                indices.as_chunks_mut::<3>().0.iter_mut().for_each(|triangle| triangle.swap(1, 2));
            }
            if self.has_short_indices() {
                let pair = |pair: &[u32]| pair[0] | pair.get(1).map_or(0, |second| second << 16);
                indices = indices.chunks(2).map(pair).collect();
            }
            uploader.filled_buffer("indices", BufferUsages::INDEX, bytemuck::cast_slice(&indices))
        })
    }
}

/// What does not fit a vertex buffer: `MeshExtras` of `skinning.wgsl`, and the texels that it describes.
fn extras(uploader: &Uploader, mesh: &Mesh) -> Option<(Owned<wgpu::Buffer>, Owned<wgpu::Texture>)> {
    let deltas =
        mesh.morphs.iter().flat_map(|morphs| &morphs.deltas).flat_map(|delta| [delta.position, delta.normal]);
    let mut texels: Vec<[u32; 4]> = (mesh.more_influences.iter().map(|&set| bytemuck::cast(set)))
        .chain(deltas.map(|[x, y, z]| [x, y, z, 0.0].map(f32::to_bits)))
        .collect();
    if texels.is_empty() {
        return None;
    }
    let size = [EXTRAS_WIDTH as u32, texels.len().div_ceil(EXTRAS_WIDTH) as u32];
    if uploader.gpu.fit(size) != size {
        tracing::warn!(
            "a mesh of {} vertices has more morph targets than this GPU can hold, and is drawn without them: split it",
            mesh.shape.len()
        );
        return None;
    }
    texels.resize(texels.len().next_multiple_of(EXTRAS_WIDTH), [0; 4]);
    let texture = uploader.texture("mesh extras", wgpu::TextureFormat::Rgba32Uint, [size[0], size[1], 1], 1);
    uploader.write_patch(&texture, Patch { size, ..Patch::default() }, bytemuck::cast_slice(&texels));

    let vertices = mesh.shape.len() as u32;
    let (targets, first_weight) =
        mesh.morphs.as_ref().map_or((0, 0), |morphs| (morphs.targets, morphs.first_weight));
    let counts = [vertices, mesh.more_influences.len() as u32 / vertices, targets, first_weight];
    Some((uploader.filled_buffer("mesh extras", BufferUsages::UNIFORM, bytemuck::bytes_of(&counts)), texture))
}
