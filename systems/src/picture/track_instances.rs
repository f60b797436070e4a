//! Keeps [`Instances`] in step with the world's renderers and the loaded models.

use std::collections::BTreeSet;
use std::sync::Arc;

use becalm_ecs::prelude::*;

use super::changes::Reason;
use super::sets::ViewSet;
use super::{Instances, Slot, WorldTransforms};
use crate::asset::{AssetId, Assets, Material, MaterialId};
use crate::frame::{Look, Row};
use crate::model::Model;
use crate::scene::ModelRenderer;

const PARTS_PER_ROW: usize = 384;

/// What [`track_instances`] remembers.
#[derive(Default)]
pub struct Tracker {
    assets_version: u64,
    /// Renderers whose models have not loaded.
    waiting: BTreeSet<Entity>,
    /// Renderers to look at again because a model loaded.
    reloaded: Vec<Entity>,
    edited: Vec<MaterialId>,
    unknown_parts: Vec<(AssetId, String)>,
}

/// The system that adds, updates and removes instances, in time proportional to the renderers that were touched.
pub fn track_instances(
    mut instances: ResMut<Instances>,
    assets: Res<Assets>,
    worlds: Res<WorldTransforms>,
    renderers: Query<(&ModelRenderer, Option<&Inactive>)>,
    touched: Touched<ModelRenderer>,
    toggled: Touched<Inactive>,
    mut tracker: Local<Tracker>,
) {
    let (instances, tracker) = (&mut *instances, &mut *tracker);
    instances.begin_tracking();
    if tracker.assets_version != assets.version() {
        tracker.follow_assets(instances, &assets);
    }
    let mut reloaded = std::mem::take(&mut tracker.reloaded);
    let entities = (touched.iter().map(|entity| (entity, Reason::Renderer)))
        .chain(toggled.iter().map(|entity| (entity, Reason::Activity)))
        .chain(reloaded.drain(..).map(|entity| (entity, Reason::Model)));
    for (entity, reason) in entities {
        let found = renderers.find(entity);
        let model = found.and_then(|(renderer, _)| assets.get(&renderer.model));
        let mut last_place = None;
        if let Some(slot) = instances.slot_of(entity)
            && model.is_none_or(|model| !Arc::ptr_eq(model, instances.model(slot)))
        {
            last_place = instances.is_placed(slot).then(|| instances.world(slot));
            instances.remove(slot, reason);
        }
        if found.is_some() && model.is_none() {
            tracker.waiting.insert(entity);
        } else {
            tracker.waiting.remove(&entity);
        }
        if let Some(((renderer, inactive), model)) = found.zip(model) {
            let slot = instances.slot_of(entity).unwrap_or_else(|| {
                let kind = instances.kinds.claim(renderer, model, &assets);
                instances.add(entity, kind, worlds.find(entity).or(last_place), reason)
            });
            instances.follow(slot, renderer, inactive.is_none(), &assets, reason);
            tracker.check_parts(renderer, model);
        }
    }
    tracker.reloaded = reloaded;
}

impl Tracker {
    fn follow_assets(&mut self, instances: &mut Instances, assets: &Assets) {
        let mut model_loaded = false;
        self.edited.clear();
        for id in assets.changed_since(std::mem::replace(&mut self.assets_version, assets.version())) {
            model_loaded |= assets.by_id::<Model>(id).is_some();
            self.edited.extend(assets.by_id::<Material>(id).map(|_| MaterialId::from(id)));
        }
        if !self.edited.is_empty() {
            self.edited.sort_unstable();
            for kind in instances.kinds.iter_mut() {
                if kind.batches.iter().any(|batch| self.edited.binary_search(&batch.material).is_ok()) {
                    instances.changes.reclassified |= kind.classify(assets);
                }
            }
        }
        if model_loaded {
            self.reloaded.extend(&self.waiting);
            if instances.kinds.iter().any(|kind| kind.is_stale(assets)) {
                let bodies = instances.slots().map(|slot| &instances.bodies[slot.index()]);
                let stale = bodies.filter(|body| instances.kinds[body.kind].is_stale(assets));
                self.reloaded.extend(stale.map(|body| body.entity));
            }
        }
    }

    fn check_parts(&mut self, renderer: &ModelRenderer, model: &Model) {
        let id = renderer.model.asset_id();
        for part in renderer.hidden.iter().filter(|part| !model.parts.contains(part)) {
            if !self.unknown_parts.iter().any(|(model, name)| *model == id && name == part) {
                self.unknown_parts.push((id, part.clone()));
                tracing::warn!(
                    "a ModelRenderer hides {part:?}, but model {:?} has no such part; its parts are {:?}",
                    model.name,
                    model.parts
                );
            }
        }
    }
}

impl Instances {
    /// Makes an instance match its renderer, and notes whatever differed.
    pub(super) fn follow(
        &mut self,
        slot: Slot,
        renderer: &ModelRenderer,
        active: bool,
        assets: &Assets,
        reason: Reason,
    ) {
        let body = &mut self.bodies[slot.index()];
        let switches = (renderer.enabled && active, renderer.cast_shadows);
        if (body.shown, body.casts) != switches {
            (body.shown, body.casts) = switches;
            self.recull(slot, reason);
        }

        let old = self.bodies[slot.index()].kind;
        if self.kinds[old].material != renderer.material {
            let model = self.kinds[old].model.clone();
            self.bodies[slot.index()].kind = self.kinds.claim(renderer, &model, assets);
            self.retired.push(old);
            self.changes.relist |= self.sights[slot.index()].views;
            self.recull(slot, reason);
            self.redress(slot, ViewSet::ALL, reason);
        }

        let (outfit, kind) = (&mut self.outfits[slot.index()], &self.kinds[self.bodies[slot.index()].kind]);
        let remasked = set_mask(&mut outfit.mask, &kind.model.parts, renderer);
        let hides = outfit.mask.iter().any(|row| *row != Row::default());
        let look = Look {
            tint: renderer.tint.to_array(),
            values: renderer.values.into(),
            flags: (u32::from(renderer.receive_shadows) * Look::RECEIVES_SHADOWS)
                | (u32::from(hides) * Look::HIDES_PARTS),
            ..Look::default()
        };
        let old = std::mem::replace(&mut outfit.look, look);
        if remasked || (kind.cuts_shadow && old.tint[3].to_bits() != look.tint[3].to_bits()) {
            self.redress(slot, ViewSet::ALL, reason);
        } else if Row::from(old) != Row::from(look) {
            self.redress(slot, ViewSet::CAMERA, reason);
        }
    }
}

/// Sets the bits of the parts that `renderer` hides, and says whether any bit changed.
fn set_mask(mask: &mut Vec<Row>, parts: &[String], renderer: &ModelRenderer) -> bool {
    if mask.is_empty() && renderer.hidden.is_empty() {
        return false;
    }
    mask.resize(parts.len().div_ceil(PARTS_PER_ROW), Row::default());
    let mut changed = false;
    for (word, parts) in bytemuck::cast_slice_mut::<Row, u32>(mask).iter_mut().zip(parts.chunks(32)) {
        let bits = parts.iter().rev().fold(0, |bits, part| bits << 1 | u32::from(renderer.is_hidden(part)));
        changed |= std::mem::replace(word, bits) != bits;
    }
    changed
}
