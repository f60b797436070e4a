//! A second frame, built the slow and obvious way, to check the first against.

use std::collections::BTreeMap;

use becalm_ecs::prelude::*;

use super::changes::Reason;
use super::draw_list::Lister;
use super::instances::Sight;
use super::lookout::look;
use super::piece_upload::store_pose;
use super::sets::{CAMERA, FIRST_CASCADE, FIRST_SPOT, VIEWS, ViewSet};
use super::stage::{Props, Stage};
use super::volume::Volume;
use super::{Instances, globals, library, world_transform};
use crate::animation::pose_from_scratch;
use crate::asset::Assets;
use crate::effects::{Gizmos, sprites_from_scratch};
use crate::frame::{Frame, Post, Sky, Table, Versioned, View};
use crate::scene::{Camera, Globals, ModelRenderer, NodeSlots, PointLight, SpotLight, Sun};

/// Builds a frame straight from the world's components, with no touch log, no culling and no held rows.
///
/// Call it after the schedule has run. Its pixels must equal those of the [`Frame`] resource. All that it takes from
/// the running engine is each instance's bounds, so as to choose the same levels of detail, the time of the
/// clips' last run, and the order of the letters in the atlas, which it paints for itself.
/// Its versions mean nothing.
#[inline(never)]
pub fn audit_frame(world: &mut World) -> Frame {
    let places: BTreeMap<_, _> = world
        .iter::<(Entity, (Option<&Camera>, Option<&Sun>, Option<&PointLight>, Option<&SpotLight>))>()
        .filter(|(_, props)| !matches!(props, (None, None, None, None)))
        .map(|(entity, _)| (entity, world_transform(world, entity)))
        .collect();
    let mut stage = Stage::default();
    let set = world.run(|props: Props| stage.set(&props, |entity| places[&entity]));
    set.expect("picture::plugin adds the resources");
    for lookout in stage.lookouts.iter_mut().flatten() {
        lookout.volume = Volume::default();
    }
    let version = world.resource::<Frame>().version;
    let mut frame = Frame { version, ..Frame::default() };
    let instances = instances(world, &stage, &mut frame.table);

    let mut lister = Lister::default();
    let mut views = (0..VIEWS).map(|view| {
        let eye = stage.lookouts[view]?.eye;
        lister.build(&instances, view, &eye);
        let list = Versioned::new(std::mem::take(&mut lister.list), version);
        Some(View { version, eye: Versioned::new(eye, version), list })
    });
    frame.camera = views.nth(CAMERA).flatten().unwrap_or_default();
    frame.cascades = views.by_ref().take(FIRST_SPOT - FIRST_CASCADE).flatten().collect();
    frame.spots = views.flatten().collect();

    library::stock(&mut frame.library, world.resource(), &instances.kinds, version);
    frame.output = Versioned::new(stage.output, version);
    frame.lighting = Versioned::new(stage.lighting, version);
    frame.sky = Versioned::new(world.resource::<Sky>().clone(), version);
    frame.post = Versioned::new(*world.resource::<Post>(), version);

    frame.sprites = Versioned::new(sprites_from_scratch(world, &stage.viewpoint), version);
    frame.library.edit(version).sprites = !frame.sprites.quads.is_empty();
    frame.lines = Versioned::new(world.resource::<Gizmos>().drawn.clone(), version);
    for (name, bytes) in &world.resource::<NodeSlots>().0 {
        frame.slots.insert(name.clone(), Versioned::new(bytes.clone(), version));
    }

    let backdrop = if let Sky::Backdrop(shader) = &*frame.sky { Some(shader) } else { None };
    let shaders =
        frame.library.materials.values().filter_map(|material| material.shader.as_ref()).chain(backdrop);
    let (values, seconds) = (world.resource::<Globals>(), world.resource::<Time>().elapsed());
    let read = shaders.flat_map(|shader| shader.globals());
    let read = read.map(|name| (name.into(), globals::value(values, name, seconds)));
    frame.globals = Versioned::new(read.collect(), version);
    frame
}

/// Every renderer that is shown, posed afresh and put in every view.
fn instances(world: &World, stage: &Stage, table: &mut Table) -> Instances {
    let (assets, running) = (world.resource::<Assets>(), world.resource::<Instances>());
    let mut instances = Instances::default();
    for (entity, renderer) in world.iter::<(Entity, &ModelRenderer)>() {
        let Some(model) =
            assets.get(&renderer.model).filter(|_| renderer.enabled && !world.has::<Inactive>(entity))
        else {
            continue;
        };
        let kind = instances.kinds.claim(renderer, model, assets);
        let place = world_transform(world, entity);
        let slot = instances.add(entity, kind, Some(place), Reason::Renderer);
        instances.follow(slot, renderer, true, assets, Reason::Renderer);
        if let Some(twin) = running.slot_of(entity) {
            instances.set_bounds(slot, running.bounds(twin));
        }
        if let Some((rows, weights)) = pose_from_scratch(world, entity, model) {
            let first = store_pose(table, &rows, &weights);
            instances.set_pose_rows(slot, Some(first));
            instances.set_morph_rows(slot, Some(first + rows.len() as u32));
        }
        let (body, kind) = (&instances.bodies[slot.index()], &instances.kinds[kind]);
        let mut sight = Sight::default();
        look(&stage.lookouts, ViewSet::ALL, body, kind, &mut sight);
        instances.see(slot, sight, Reason::View);
    }
    instances.upload(table);
    instances.kinds.sort_buckets();
    instances
}
