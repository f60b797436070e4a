//! What the device holds on the frame's behalf: its assets, its table and the pipelines that draw them.

mod binding;
mod material;
mod mesh;
mod table;
mod texture;
mod upload;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Arc, Weak};

use becalm_systems::asset::{Digest, Material, MaterialId, Texture};
use becalm_systems::frame::{Draw, Frame, Library};
use becalm_systems::shader::Shader;
pub(crate) use binding::{Bindings, Bound, Layout, Slot};
use glam::Vec4;
pub(crate) use material::GpuMaterial;
pub(crate) use mesh::GpuMesh;
use table::TableTexture;
pub(crate) use texture::{GpuTexture, Textures};
pub(crate) use upload::{Patch, Stream, Uniform, Uploader};

use crate::Gpu;
use crate::pipeline::{Pipelines, Recipe};

/// The device, and what the renderer keeps on it.
pub struct Resident {
    pub(crate) uploader: Uploader,
    pub(crate) bindings: Bindings,
    textures: Textures,
    pub(crate) table: TableTexture,
    pub(crate) pipelines: Pipelines,
    meshes: BTreeMap<Digest, Rc<GpuMesh>>,
    materials: BTreeMap<MaterialId, GpuMaterial>,
    /// The values of each shader's globals.
    globals: BTreeMap<Digest, Uniform>,
    /// Sprites' images, which stay for as long as the game holds them.
    sprite_images: BTreeMap<Digest, (Weak<Texture>, Rc<GpuTexture>)>,
    warned: bool,
}

/// How many assets are on the device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Holdings {
    pub meshes: usize,
    pub materials: usize,
    pub textures: usize,
}

impl Resident {
    /// The group that holds a custom shader's globals.
    pub(crate) const GLOBALS: Layout = &[Slot::Uniform];

    pub(crate) fn new(gpu: &Gpu) -> Self {
        let uploader = Uploader::new(gpu);
        Self {
            bindings: Bindings::new(&uploader),
            uploader,
            textures: Textures::default(),
            table: TableTexture::default(),
            pipelines: Pipelines::default(),
            meshes: BTreeMap::new(),
            materials: BTreeMap::new(),
            globals: BTreeMap::new(),
            sprite_images: BTreeMap::new(),
            warned: false,
        }
    }

    /// The device.
    pub fn gpu(&self) -> &Gpu {
        &self.uploader.gpu
    }

    /// Writes the start of a buffer before this frame's passes run, and counts the bytes in the readout.
    pub fn write(&self, buffer: &wgpu::Buffer, bytes: &[u8]) {
        self.uploader.write(buffer, bytes);
    }

    pub(crate) fn holdings(&self) -> Holdings {
        Holdings {
            meshes: self.meshes.len(),
            materials: self.materials.len(),
            textures: self.textures.count(),
        }
    }

    /// Frees what the frame has dropped.
    pub(crate) fn sweep(&mut self, frame: &Frame, recipes: &[Recipe]) {
        self.meshes.retain(|digest, _| frame.library.meshes.contains_key(digest));
        self.materials.retain(|id, _| frame.library.materials.contains_key(id));
        self.globals.retain(|digest, _| {
            recipes.iter().any(|recipe| recipe.shader().is_some_and(|shader| shader.digest == *digest))
        });
        self.textures.sweep();
        self.pipelines.sweep(recipes);
    }

    /// Frees what no recent frame has used.
    pub(crate) fn next_frame(&mut self) {
        self.bindings.next_frame();
        let before = self.sprite_images.len();
        self.sprite_images.retain(|_, (source, _)| source.strong_count() > 0);
        if self.sprite_images.len() < before {
            self.textures.sweep();
        }
    }

    pub(crate) fn sprite_image(&mut self, texture: &Arc<Texture>) -> wgpu::TextureView {
        let image = self.textures.image(&self.uploader, texture);
        let view = image.view.clone();
        self.sprite_images.insert(texture.digest, (Arc::downgrade(texture), image));
        view
    }

    /// Uploads assets that are not here yet until about `budget` bytes have gone, and says whether any are left.
    pub(crate) fn load(&mut self, library: &Library, budget: u64) -> bool {
        let limit = self.uploader.bytes() + budget;
        for (digest, mesh) in &library.meshes {
            if !self.meshes.contains_key(digest) {
                if self.uploader.bytes() >= limit {
                    return true;
                }
                self.meshes.insert(*digest, Rc::new(GpuMesh::new(&self.uploader, &mut self.bindings, mesh)));
            }
        }
        for (id, material) in &library.materials {
            if !self.materials.get(id).is_some_and(|held| held.has_maps_of(material)) {
                if self.uploader.bytes() >= limit {
                    return true;
                }
                self.material(*id, material);
            }
        }
        false
    }

    /// A draw's mesh, uploaded now if it has to be, and its material.
    pub(crate) fn look_up<'a>(
        &mut self,
        library: &'a Library,
        draw: &Draw,
    ) -> Option<(Rc<GpuMesh>, &'a Material)> {
        let Some((mesh, material)) =
            library.meshes.get(&draw.mesh).zip(library.materials.get(&draw.material))
        else {
            if !std::mem::replace(&mut self.warned, true) {
                tracing::warn!(
                    "a draw was left out, as its mesh or material is not in the frame's library: {draw:?}"
                );
            }
            return None;
        };
        let upload = || Rc::new(GpuMesh::new(&self.uploader, &mut self.bindings, mesh));
        Some((self.meshes.entry(draw.mesh).or_insert_with(upload).clone(), material))
    }

    /// The group that holds this value of the material.
    pub(crate) fn material(&mut self, id: MaterialId, material: &Material) -> wgpu::BindGroup {
        self.materials.entry(id).or_default().follow(
            &self.uploader,
            &mut self.bindings,
            &mut self.textures,
            material,
        )
    }

    /// The group that holds the globals which `shader` reads, in the order of [`Shader::reads`].
    pub(crate) fn globals(&mut self, frame: &Frame, shader: &Shader) -> wgpu::BindGroup {
        let values: Vec<Vec4> =
            shader.globals().map(|name| frame.globals.get(name).copied().unwrap_or_default()).collect();
        let bytes: &[u8] = bytemuck::cast_slice(&values);
        let buffer =
            self.globals.entry(shader.digest).or_default().set_start(&self.uploader, bytes.len(), bytes);
        self.bindings.group(Self::GLOBALS, vec![Bound::Buffer(buffer)])
    }

    /// The pipeline, built now if it has to be. `None` while a game's shader is being checked, or if it is wrong.
    pub(crate) fn pipeline(&mut self, recipe: &Recipe) -> Option<wgpu::RenderPipeline> {
        self.pipelines.get(&self.uploader, &mut self.bindings, recipe)
    }
}
