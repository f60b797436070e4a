//! Faults in the elements that nothing draws: a file with one is damaged all the same.

use anyhow::{Context, Result};
use gltf::json::{Accessor, Index};
use percent_encoding::percent_decode_str;

use super::Reader;
use super::buffers::inline;
use super::material::image_of;
use crate::asset::check_relative;
use crate::model::check::{find, label};

impl Reader<'_> {
    /// Checks the indices, counts and URIs that reading did not come to.
    pub fn check_unread(&self) -> Result<()> {
        let document = self.document;
        let exists = |index: &Index<Accessor>| find(&document.accessors, "accessor", index.value()).map(drop);
        document.accessors.try_map(|accessor| self.check_extent(accessor))?;
        document.meshes.try_map(|mesh| {
            mesh.primitives.iter().enumerate().try_for_each(|(index, primitive)| {
                let tangents = primitive.targets.iter().flatten().flat_map(|target| &target.tangents);
                let mut accessors = primitive.attributes.values().chain(&primitive.indices).chain(tangents);
                accessors.try_for_each(exists).with_context(|| label("primitive", index, ""))
            })
        })?;
        document.animations.try_map(|animation| {
            animation
                .samplers
                .iter()
                .flat_map(|sampler| [&sampler.input, &sampler.output])
                .try_for_each(exists)
        })?;
        document.skins.try_map(|skin| {
            skin.skeleton.map(|node| find(&document.nodes, "node", node.value())).transpose()
        })?;
        document.textures.try_map(|texture| {
            texture
                .sampler
                .map(|sampler| find(&document.samplers, "sampler", sampler.value()))
                .transpose()?;
            image_of(texture, self.file)?.map(|image| find(&document.images, "image", image)).transpose()
        })?;
        document.images.try_map(|image| {
            image.buffer_view.map(|view| self.views.get(view.value())).transpose()?;
            check_uri(image.uri.as_deref())
        })?;
        document.buffers.try_map(|buffer| check_uri(buffer.uri.as_deref())).map(drop)
    }
}

fn check_uri(uri: Option<&str>) -> Result<()> {
    let side_file = uri.filter(|uri| inline(uri).is_none());
    side_file.map_or(Ok(()), |uri| check_relative(&percent_decode_str(uri).decode_utf8_lossy()))
}
