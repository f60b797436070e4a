//! Keeps the frame's library equal to what is loaded.

use std::collections::BTreeMap;

use super::kinds::Kinds;
use crate::asset::{AlphaMode, Assets, Material, MaterialId};
use crate::frame::{Library, Versioned};
use crate::model::Model;

/// What the library was last made from.
#[derive(Default)]
pub(super) struct Librarian {
    assets: u64,
    replacements: u64,
    /// The materials that took another value this frame, in rising order.
    pub edits: Vec<Edit>,
}

/// A material that took another value.
#[derive(Clone, Copy)]
pub(super) struct Edit {
    pub material: MaterialId,
    /// Whether shadows can tell.
    pub in_shadows: bool,
}

impl Librarian {
    /// Costs nothing if no asset changed, and an edited material costs only itself.
    pub fn update(
        &mut self,
        library: &mut Versioned<Library>,
        assets: &Assets,
        kinds: &Kinds,
        sprites: bool,
    ) {
        let version = library.version() + 1;
        let mut restock = std::mem::replace(&mut self.replacements, kinds.replacements) != kinds.replacements;
        self.edits.clear();
        for id in assets.changed_since(std::mem::replace(&mut self.assets, assets.version())) {
            let material = MaterialId::from(id);
            match (library.materials.get(&material), assets.by_id::<Material>(id)) {
                (Some(old), Some(new)) if **old == **new => {}
                (Some(old), Some(new)) => {
                    self.edits.push(Edit { material, in_shadows: shadows_differ(old, new) });
                    library
                        .edit(version)
                        .materials
                        .insert(material, Versioned::new(Material::clone(new), version));
                }
                _ => restock = true,
            }
        }
        self.edits.sort_unstable_by_key(|edit| edit.material);
        if restock {
            stock(library, assets, kinds, version);
        }
        if library.sprites != sprites {
            library.edit(version).sprites = sprites;
        }
    }

    /// The edit of a material, if there was one.
    pub fn edit_of(&self, material: MaterialId) -> Option<Edit> {
        self.edits.binary_search_by_key(&material, |edit| edit.material).ok().map(|at| self.edits[at])
    }
}

fn shadows_differ(old: &Material, new: &Material) -> bool {
    let cut_differs = old.base_color.a != new.base_color.a || old.base_color_map != new.base_color_map;
    old.alpha != new.alpha
        || old.double_sided != new.double_sided
        || (matches!(new.alpha, AlphaMode::Mask(_)) && cut_differs)
}

/// Lists every mesh, material and pair. A material that is listed already keeps its version.
pub(super) fn stock(library: &mut Versioned<Library>, assets: &Assets, kinds: &Kinds, version: u64) {
    let loaded =
        assets.iter::<Model>().flat_map(|(_, model)| &model.batches).map(|b| (&b.mesh, b.material.id()));
    let drawn = kinds.iter().flat_map(|kind| &kind.batches).map(|batch| (&batch.mesh, batch.material));
    let mut meshes = BTreeMap::new();
    let mut pairs = Vec::new();
    for (mesh, material) in loaded.chain(drawn) {
        meshes.entry(mesh.digest).or_insert_with(|| mesh.clone());
        pairs.push((mesh.digest, material));
    }
    let materials = || assets.iter::<Material>().map(|(id, material)| (MaterialId::from(id), material));
    pairs.sort_unstable();
    pairs.dedup();
    if pairs == library.pairs && materials().map(|(id, _)| id).eq(library.materials.keys().copied()) {
        return;
    }
    let library = library.edit(version);
    let mut held = std::mem::take(&mut library.materials);
    for (id, material) in materials() {
        let entry = held.remove(&id).unwrap_or_else(|| Versioned::new(Material::clone(material), version));
        library.materials.insert(id, entry);
    }
    (library.meshes, library.pairs) = (meshes, pairs);
}
