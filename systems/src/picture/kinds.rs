//! What the instances of one model, in one material, have in common.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use crate::asset::{AlphaMode, AssetId, Assets, Digest, Handle, Material, MaterialId, Mesh, Topology};
use crate::model::Model;
use crate::scene::ModelRenderer;
use crate::sphere::Sphere;

/// A kind's place in [`Kinds`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct KindId(u32);

/// A model as one version of it was loaded, with the material that replaces its own.
pub(super) struct Kind {
    pub model: Arc<Model>,
    model_id: AssetId,
    pub material: Option<Handle<Material>>,
    pub batches: Vec<KindBatch>,
    /// Whether any batch is blended.
    pub blends: bool,
    /// Whether any batch casts shadows.
    pub casts: bool,
    /// Whether an instance's alpha can alter its shadow.
    pub cuts_shadow: bool,
    /// The first of its rest pose's rows, which its rest morph weights follow; from when it is first seen.
    pub rest: Option<u32>,
    /// The errors of every batch's coarser levels, in rising order.
    errors: Vec<f32>,
    users: u32,
}

/// One of a kind's meshes.
pub(super) struct KindBatch {
    pub mesh: Arc<Mesh>,
    pub material: MaterialId,
    pub role: Role,
    /// Its middle at rest, in model space, by which a blended one is sorted.
    pub center: Vec3,
    /// Its level of detail at each grade.
    levels: Vec<u8>,
    first_bucket: u32,
}

/// How a batch takes part in the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Its material has not loaded.
    Missing,
    /// Solid triangles.
    Caster,
    /// Solid points or lines.
    Thin,
    Blended,
}

/// All that one draw call's instances share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bucket {
    pub material: MaterialId,
    pub mesh: Digest,
    pub level: u8,
    pub mirrored: bool,
}

impl Kind {
    fn new(model_id: AssetId, model: &Arc<Model>, material: Option<&Handle<Material>>) -> Self {
        let coarser = model.batches.iter().flat_map(|batch| batch.mesh.levels.iter().skip(1));
        let mut errors: Vec<f32> = coarser.map(|level| level.error).collect();
        errors.sort_unstable_by(f32::total_cmp);
        errors.dedup();
        // A grade is a byte. Dropping a step only keeps a finer level for longer.
        while errors.len() > usize::from(u8::MAX) {
            errors = errors.into_iter().step_by(2).collect();
        }
        let batches = model.batches.iter().map(|batch| {
            let level_within =
                |error: &f32| batch.mesh.levels.iter().rposition(|level| level.error <= *error);
            let coarser = errors.iter().map(|error| level_within(error).unwrap_or(0) as u8);
            KindBatch {
                mesh: batch.mesh.clone(),
                material: material.unwrap_or(&batch.material).id(),
                role: Role::Missing,
                center: Vec3::ZERO,
                levels: [0].into_iter().chain(coarser).collect(),
                first_bucket: 0,
            }
        });
        Self {
            batches: batches.collect(),
            model: model.clone(),
            model_id,
            material: material.cloned(),
            blends: false,
            casts: false,
            cuts_shadow: false,
            rest: None,
            errors,
            users: 0,
        }
    }

    /// How many of its levels stray by less than `tolerance`, in model space. A right `guess` saves a search.
    #[inline]
    pub fn grade(&self, tolerance: f32, guess: u8) -> u8 {
        let is_within = |error: &f32| *error < tolerance;
        match self.errors.split_at_checked(guess.into()) {
            Some((within, beyond))
                if within.last().is_none_or(is_within) && !beyond.first().is_some_and(is_within) =>
            {
                guess
            }
            _ => self.errors.partition_point(is_within) as u8,
        }
    }

    /// Whether its model has loaded again since.
    pub fn is_stale(&self, assets: &Assets) -> bool {
        assets.by_id(self.model_id).is_some_and(|model| !Arc::ptr_eq(model, &self.model))
    }

    /// Reads its materials, and says whether a batch's role changed.
    pub fn classify(&mut self, assets: &Assets) -> bool {
        let mut changed = false;
        self.cuts_shadow = false;
        for (batch, own) in self.batches.iter_mut().zip(&self.model.batches) {
            let material = assets.get(self.material.as_ref().unwrap_or(&own.material));
            let role = match material {
                None => Role::Missing,
                Some(material) if material.alpha == AlphaMode::Blend => Role::Blended,
                Some(_) if batch.mesh.topology == Topology::Triangles => Role::Caster,
                Some(_) => Role::Thin,
            };
            if role != batch.role && role == Role::Blended {
                batch.center = rest_center(&batch.mesh, &self.model);
            }
            changed |= std::mem::replace(&mut batch.role, role) != role;
            self.cuts_shadow |=
                role == Role::Caster && material.is_some_and(|m| matches!(m.alpha, AlphaMode::Mask(_)));
        }
        self.blends = self.batches.iter().any(|batch| batch.role == Role::Blended);
        self.casts = self.batches.iter().any(|batch| batch.role == Role::Caster);
        changed
    }
}

fn rest_center(mesh: &Mesh, model: &Model) -> Vec3 {
    let rows = model.rig.rest_rows();
    let points = mesh.shape.iter().map(|vertex| {
        Affine3A::from(rows[usize::from(vertex.influences.rows[0])]).transform_point3(vertex.position.into())
    });
    Sphere::around(points).unwrap_or_default().center
}

impl KindBatch {
    /// Its place in [`Kinds::buckets`].
    #[inline]
    pub fn bucket(&self, grade: u8, mirrored: bool) -> usize {
        self.first_bucket as usize + usize::from(self.levels[usize::from(grade)]) * 2 + usize::from(mirrored)
    }
}

/// The kinds that have instances.
#[derive(Default)]
pub(super) struct Kinds {
    kinds: Vec<Option<Kind>>,
    free: Vec<KindId>,
    /// By the model's address, which a kind keeps from being reused.
    by_key: BTreeMap<(usize, Option<MaterialId>), KindId>,
    buckets: Vec<Bucket>,
    /// Whether `buckets` covers every kind.
    bucketed: bool,
    /// Rises when a kind with a replaced material comes or goes: the library has no other news of its pairs.
    pub replacements: u64,
}

impl Kinds {
    /// Counts one more user of a kind, which is made if it is new.
    pub fn claim(&mut self, renderer: &ModelRenderer, model: &Arc<Model>, assets: &Assets) -> KindId {
        let (model_id, material) = (renderer.model.asset_id(), renderer.material.as_ref());
        let id = *self.by_key.entry(key(model, material)).or_insert_with(|| {
            let mut kind = Kind::new(model_id, model, material);
            kind.classify(assets);
            self.bucketed = false;
            self.replacements += u64::from(material.is_some());
            let id = self.free.pop().unwrap_or_else(|| {
                self.kinds.push(None);
                KindId(self.kinds.len() as u32 - 1)
            });
            self.kinds[id.0 as usize] = Some(kind);
            id
        });
        self[id].users += 1;
        id
    }

    /// Counts one user less, and gives up the kind if it was the last.
    pub fn release(&mut self, id: KindId) -> Option<Kind> {
        self[id].users -= 1;
        let kind = self.kinds[id.0 as usize].take_if(|kind| kind.users == 0)?;
        self.by_key.remove(&key(&kind.model, kind.material.as_ref()));
        self.free.push(id);
        self.replacements += u64::from(kind.material.is_some());
        Some(kind)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Kind> {
        self.kinds.iter().flatten()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Kind> {
        self.kinds.iter_mut().flatten()
    }

    /// Every draw that the kinds can make, in drawing order, as of the last [`Self::sort_buckets`].
    pub fn buckets(&self) -> &[Bucket] {
        &self.buckets
    }

    /// Gives new kinds their buckets. Batches with one mesh and material share them, whatever their models.
    pub fn sort_buckets(&mut self) {
        if std::mem::replace(&mut self.bucketed, true) {
            return;
        }
        let mut batches: Vec<_> =
            self.kinds.iter_mut().flatten().flat_map(|kind| &mut kind.batches).collect();
        batches.sort_unstable_by_key(|batch| (batch.material, batch.mesh.digest));
        self.buckets.clear();
        for same in batches.chunk_by_mut(|a, b| (a.material, a.mesh.digest) == (b.material, b.mesh.digest)) {
            let (material, mesh, first) = (same[0].material, same[0].mesh.digest, self.buckets.len() as u32);
            for level in 0..same[0].mesh.levels.len().max(1) as u8 {
                self.buckets.extend([false, true].map(|mirrored| Bucket { material, mesh, level, mirrored }));
            }
            same.iter_mut().for_each(|batch| batch.first_bucket = first);
        }
    }
}

fn key(model: &Arc<Model>, material: Option<&Handle<Material>>) -> (usize, Option<MaterialId>) {
    (Arc::as_ptr(model).addr(), material.map(Handle::id))
}

impl Index<KindId> for Kinds {
    type Output = Kind;

    #[inline]
    fn index(&self, id: KindId) -> &Kind {
        self.kinds[id.0 as usize].as_ref().expect("a kind lives as long as its instances")
    }
}

impl IndexMut<KindId> for Kinds {
    fn index_mut(&mut self, id: KindId) -> &mut Kind {
        self.kinds[id.0 as usize].as_mut().expect("a kind lives as long as its instances")
    }
}
