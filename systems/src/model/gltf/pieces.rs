//! Reads what `combine` wrote: each tag's triangles go back to its node, so that compiling gives it a row.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, ensure};
use gltf::json::mesh::Semantic;
use gltf::json::validation::Checked;

use super::Reader;
use super::document::extension;
use crate::model::check::{find, label};
use crate::model::combine::{ALPHA_ATTRIBUTE, EXTENSION, Tags};
use crate::model::source::{Primitive, Source, SourceMesh};

impl Reader<'_> {
    /// Needs a checked source, and leaves one.
    pub fn split_pieces(&self, source: &mut Source) -> Result<()> {
        let tags = self
            .document
            .nodes
            .try_map(|node| extension::<Tags>(node.extensions.as_ref().map(|e| &e.others), EXTENSION))?;
        let mut holders = tags.into_iter().enumerate().filter_map(|(node, tags)| Some((node, tags?)));
        let Some((holder, tags)) = holders.next() else { return Ok(()) };
        ensure!(holders.next().is_none(), "more than one node has {EXTENSION}");
        self.document.nodes.with(holder, |_| self.split(source, holder, &tags))?;
        source.check()
    }

    fn split(&self, source: &mut Source, holder: usize, tags: &Tags) -> Result<()> {
        ensure!(
            tags.version == Tags::VERSION,
            "its {EXTENSION} has version {}, and this Becalm reads version {}; run `becalm combine` again, or update Becalm",
            tags.version,
            Tags::VERSION
        );
        let mesh =
            source.nodes[holder].mesh.take().with_context(|| format!("it has {EXTENSION}, but no mesh"))?;
        let mut pieces = vec![Vec::new(); tags.pieces.len()];
        for (index, primitive) in std::mem::take(&mut source.meshes[mesh].primitives).into_iter().enumerate()
        {
            let key = Checked::Valid(Semantic::Extras(ALPHA_ATTRIBUTE.to_owned()));
            let alphas = self.document.meshes[mesh].primitives[index].attributes.get(&key);
            let alphas =
                alphas.map(|&alphas| self.floats(alphas, |numbers| Ok(numbers.values))).transpose()?;
            scatter(primitive, alphas.as_deref(), &mut pieces)
                .with_context(|| label("primitive", index, ""))?;
        }

        let rest = source.rest_transforms();
        for (&node, mut primitives) in tags.pieces.iter().zip(pieces) {
            let name = find(&source.nodes, "node", node)?.name.clone();
            ensure!(
                source.nodes[node].mesh.is_none(),
                "its piece {} already has a mesh",
                source.node_label(node)
            );
            primitives
                .iter_mut()
                .for_each(|primitive| primitive.transform(rest[node].inverse() * rest[holder]));
            source.nodes[node].mesh = Some(source.meshes.len());
            source.meshes.push(SourceMesh { name, primitives, ..SourceMesh::default() });
        }
        Ok(())
    }
}

/// Gives each piece its share of a primitive, with the original alpha in place of the tags.
fn scatter(mut primitive: Primitive, alphas: Option<&[f32]>, pieces: &mut [Vec<Primitive>]) -> Result<()> {
    let count = primitive.positions.len();
    ensure!(primitive.colors.len() == count, "it has no COLOR_0 to hold the tags");
    ensure!(alphas.is_none_or(|alphas| alphas.len() == count), "its _{ALPHA_ATTRIBUTE} has the wrong length");
    let mut tags = Vec::with_capacity(count);
    for (vertex, color) in primitive.colors.iter_mut().enumerate() {
        tags.push((color[3] * 65_535.0).round() as usize);
        color[3] = alphas.map_or(1.0, |alphas| alphas[vertex]);
    }

    let mut shares = BTreeMap::<usize, Vec<u32>>::new();
    for element in primitive.indices.chunks(primitive.topology.corners()) {
        let tag = tags[element[0] as usize];
        ensure!(tag < pieces.len(), "a vertex is tagged {tag}, but there are only {} pieces", pieces.len());
        ensure!(
            element.iter().all(|&vertex| tags[vertex as usize] == tag),
            "a triangle or line joins two pieces"
        );
        shares.entry(tag).or_default().extend(element);
    }
    for (tag, mut indices) in shares {
        let (mut vertices, mut places) = (Vec::new(), HashMap::new());
        for index in &mut indices {
            *index = *places.entry(*index).or_insert_with(|| {
                vertices.push(*index);
                vertices.len() as u32 - 1
            });
        }
        pieces[tag].push(Primitive { indices, ..primitive.with_vertices(&vertices) });
    }
    Ok(())
}
