//! Reads glTF and GLB files. Nothing in a file is trusted: every index, length and count is checked as it is used.

mod accessor;
mod buffers;
mod clip;
mod document;
mod fixtures;
mod material;
mod mesh;
mod node;
mod pieces;

use anyhow::{Result, bail};

use super::source::Source;
use crate::asset::{Asset, File};
use buffers::{Budget, Buffers, Views};
use document::Document;

/// The extensions that are read in full.
const SUPPORTED: &[&str] = &[
    super::combine::EXTENSION,
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_basisu",
    "KHR_texture_transform",
];

/// One file, being read.
struct Reader<'a> {
    file: &'a File,
    document: &'a Document,
    views: Views<'a>,
    budget: &'a Budget,
}

/// A glTF or GLB file as it was authored, checked.
impl Asset for Source {
    fn decode(file: &File) -> Result<Self> {
        becalm_profiling::scope!("read glTF");
        let (document, binary) = Document::parse(file.bytes())?;
        check_required(&document)?;
        material::ask_for_images(&document, file);
        let budget = Budget::default();
        let buffers = Buffers::read(&document, binary, file)?;
        let views = Views::read(&document, &buffers, file, &budget)?;
        let reader = Reader { file, document: &document, views, budget: &budget };

        let mut source = Self { name: file.stem().to_owned(), ..Self::default() };
        source.meshes = document.meshes.try_map(|mesh| reader.mesh(mesh))?;
        source.skins = document.skins.try_map(|skin| reader.skin(skin))?;
        reader.read_nodes(&mut source)?;
        source.clips = document.animations.try_map(|animation| reader.clip(animation, &source.nodes))?;
        reader.read_materials(&mut source)?;
        source.fixtures = fixtures::read(&document)?;
        reader.spread_instances(&mut source)?;
        source.check()?;
        reader.split_pieces(&mut source)?;

        // Only now, as a file with side files is begun twice.
        let ignored: Vec<&str> = unsupported(&document.extensions_used).collect();
        if !ignored.is_empty() {
            tracing::warn!(
                "`{}` is shown without its optional extensions {}",
                file.path(),
                ignored.join(", ")
            );
        }
        Ok(source)
    }
}

fn unsupported(extensions: &[String]) -> impl Iterator<Item = &str> {
    extensions.iter().map(String::as_str).filter(|name| !SUPPORTED.contains(name))
}

fn check_required(document: &Document) -> Result<()> {
    let Some(name) = unsupported(&document.extensions_required).next() else { return Ok(()) };
    let fix = match name {
        "KHR_materials_pbrSpecularGlossiness" => "convert it with `gltf-transform metalrough IN OUT`",
        "EXT_texture_avif" => "convert it with `gltf-transform png --formats avif IN OUT`",
        _ => "export it again without that extension, for example by importing it into Blender",
    };
    bail!("it requires the extension {name}, which is not supported; {fix}")
}
