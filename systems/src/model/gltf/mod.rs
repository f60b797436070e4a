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
mod unread;

use std::collections::BTreeSet;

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
    /// The position accessors that several primitives use.
    shared_positions: BTreeSet<usize>,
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
        let shared_positions = mesh::shared_positions(&document);
        let reader = Reader { file, document: &document, views, budget: &budget, shared_positions };

        let mut source = Self { name: file.stem().to_owned(), ..Self::default() };
        source.meshes = document.meshes.try_map(|mesh| reader.mesh(mesh))?;
        source.skins = document.skins.try_map(|skin| reader.skin(skin))?;
        reader.read_nodes(&mut source)?;
        source.clips = document.animations.try_map(|animation| reader.clip(animation, &source.nodes))?;
        reader.read_materials(&mut source)?;
        source.fixtures = fixtures::read(&document)?;
        reader.spread_instances(&mut source)?;
        source.check()?;
        reader.check_unread()?;
        reader.split_pieces(&mut source)?;

        let ignored = unsupported(&document.extensions_used);
        if !ignored.is_empty() {
            source.notes.push(format!("its optional extensions {} are left out", ignored.join(", ")));
        }
        // Only now, as a file with side files is begun twice.
        for note in &source.notes {
            tracing::warn!("`{}`: {note}", file.path());
        }
        Ok(source)
    }
}

fn unsupported(extensions: &[String]) -> Vec<&str> {
    extensions.iter().map(String::as_str).filter(|name| !SUPPORTED.contains(name)).collect()
}

fn check_required(document: &Document) -> Result<()> {
    let names = unsupported(&document.extensions_required);
    let fix = match names[..] {
        [] => return Ok(()),
        ["KHR_materials_pbrSpecularGlossiness"] => "convert it with `gltf-transform metalrough IN OUT`",
        ["EXT_texture_avif"] => "convert it with `gltf-transform png --formats avif IN OUT`",
        [_] => "export it again without that extension, for example by importing it into Blender",
        _ => "export it again without those extensions, for example by importing it into Blender",
    };
    bail!("it requires {}, which Becalm does not support; {fix}", names.join(" and "))
}
