//! Would drawing put anything on the canvas that is not there already?

use becalm_ecs::prelude::*;

use super::awake::Subject;
use super::blame::{Findings, Part};
use super::draw_list::Lister;
use super::globals::{Reader, Readers, TIME};
use super::library::Librarian;
use super::overlay::Seen;
use super::sets::{CAMERA, FIRST_CASCADE, FIRST_SPOT, VIEWS, ViewSet};
use super::{Instances, Overlay, Views, WorldTransforms};
use crate::asset::Assets;
use crate::frame::{Frame, LineVertex, Post, Sky, View};
use crate::scene::{Globals, NodeSlots, Redraw};

/// What [`dirty_aggregation`] keeps between frames.
#[derive(Default)]
pub struct Aggregator {
    librarian: Librarian,
    /// By view.
    listers: [Lister; VIEWS],
    readers: Readers,
    seen: Seen,
    lines: Vec<LineVertex>,
    requests: u64,
}

/// The system that completes the [`Frame`], and raises its version if the picture differs.
///
/// It compares only what was touched, so a frame in which nothing was costs the same however large the scene is.
pub fn dirty_aggregation(
    mut frame: ResMut<Frame>,
    mut instances: ResMut<Instances>,
    mut views: ResMut<Views>,
    mut findings: ResMut<Findings>,
    (assets, worlds, overlay, time): (Res<Assets>, Res<WorldTransforms>, Res<Overlay>, Res<Time>),
    (sky, post, globals): (Res<Sky>, Res<Post>, Res<Globals>),
    (slots, redraw): (Res<NodeSlots>, Res<Redraw>),
    parallel: Parallel,
    mut aggregator: Local<Aggregator>,
) {
    let (frame, instances, views) = (&mut *frame, &mut *instances, &mut *views);
    let (findings, aggregator) = (&mut *findings, &mut *aggregator);
    let next = frame.version + 1;
    findings.clear();

    aggregator.librarian.update(&mut frame.library, &assets, &instances.kinds, overlay.uses_sprites);
    let mut dirty = instances.changes.views;
    for &(entity, reason) in &instances.changes.culprits {
        findings.instance(entity, reason, &worlds);
    }
    if views.is_fresh {
        dirty |= copy_stage(frame, views, &worlds, findings, next);
    }
    dirty |= aggregator.edited_materials(frame, findings);
    let relisted = aggregator.relist(frame, instances, next, parallel);
    dirty |= relisted;
    instances.changes.clear();
    instances.settle();

    if sky.is_touched() && frame.sky.set(&sky, next) {
        findings.part(Part::Sky);
    }
    if post.is_touched() && frame.post.set(&post, next) {
        findings.part(Part::Post);
    }
    if relisted.has(CAMERA) || !aggregator.librarian.edits.is_empty() {
        aggregator.readers.survey(frame);
    }
    // A global that is read for the first time is not why its reader appeared.
    let appeared = relisted.has(CAMERA) || frame.sky.version() == next;
    aggregator.readers.update(frame, &globals, time.elapsed(), next, |name, reader, is_new| {
        let (Reader::Material(label) | Reader::Backdrop(label)) = reader;
        if matches!(reader, Reader::Material(_)) {
            dirty |= ViewSet::CAMERA;
        }
        if !(is_new && appeared) {
            findings.add(Subject { material: label.into(), global: name.into(), ..Part::Globals.into() });
        }
    });
    if frame.globals.contains_key(TIME) {
        time.stir();
    }
    if overlay.is_touched() || views.altered.has(CAMERA) {
        aggregator.copy_overlay(frame, &overlay, views, &worlds, findings, next);
    }
    if slots.is_touched() {
        copy_slots(frame, &slots, findings, next);
    }
    if std::mem::replace(&mut aggregator.requests, redraw.requests) != redraw.requests {
        dirty |= ViewSet::CAMERA;
        findings.part(Part::Redraw);
    }

    for view in dirty.iter() {
        if let Some(view) = view_mut(frame, view) {
            view.version = next;
        }
    }
    if !dirty.is_empty() || !findings.is_empty() || frame.lighting.version() == next {
        frame.version = next;
    }
}

fn view_mut(frame: &mut Frame, view: usize) -> Option<&mut View> {
    match view {
        CAMERA => Some(&mut frame.camera),
        FIRST_CASCADE..FIRST_SPOT => frame.cascades.get_mut(view - FIRST_CASCADE),
        _ => frame.spots.get_mut(view - FIRST_SPOT),
    }
}

/// Takes the size, lights and eyes, and returns the views that differ.
fn copy_stage(
    frame: &mut Frame,
    views: &Views,
    worlds: &WorldTransforms,
    findings: &mut Findings,
    next: u64,
) -> ViewSet {
    let stage = &views.stage;
    let mut dirty = ViewSet::NONE;
    if frame.output.set(&stage.output, next) {
        dirty |= ViewSet::CAMERA;
    }
    frame.lighting.set(&stage.lighting, next);
    let count = |views: std::ops::Range<usize>| stage.lookouts[views].iter().flatten().count();
    let fresh = || View::new(next);
    frame.cascades.resize_with(count(FIRST_CASCADE..FIRST_SPOT), fresh);
    frame.spots.resize_with(count(FIRST_SPOT..VIEWS), fresh);
    for index in views.altered.iter() {
        let differs = match stage.lookouts[index].zip(view_mut(frame, index)) {
            Some((lookout, view)) => view.eye.set(&lookout.eye, next),
            None => true,
        };
        if differs {
            dirty |= ViewSet::of(index);
        }
    }
    findings.stage(&views.before, stage, worlds, !dirty.is_empty());
    dirty
}

fn copy_slots(frame: &mut Frame, slots: &NodeSlots, findings: &mut Findings, next: u64) {
    for name in slots.0.keys() {
        if !frame.slots.contains_key(name) {
            frame.slots.insert(name.clone(), Default::default());
        }
    }
    for (name, held) in &mut frame.slots {
        if held.set(slots.0.get(name).unwrap_or(&Vec::new()), next) {
            findings.add(Subject { material: name.as_str().into(), ..Part::NodeSlots.into() });
        }
    }
}

impl Aggregator {
    /// The views that drew a material which has since been edited.
    fn edited_materials(&self, frame: &Frame, findings: &mut Findings) -> ViewSet {
        let mut dirty = ViewSet::NONE;
        if self.librarian.edits.is_empty() {
            return dirty;
        }
        let views = (CAMERA..).zip([&frame.camera]).chain((FIRST_CASCADE..).zip(&frame.cascades));
        for (index, view) in views.chain((FIRST_SPOT..).zip(&frame.spots)) {
            let edits = view.list.draws.iter().filter_map(|draw| self.librarian.edit_of(draw.material));
            for edit in edits.filter(|edit| index == CAMERA || edit.in_shadows) {
                dirty |= ViewSet::of(index);
                let name = frame.library.materials.get(&edit.material).map_or("", |material| &material.name);
                let name = if name.is_empty() { "with no name" } else { name };
                findings.add(Subject { material: name.into(), ..Part::Material.into() });
            }
        }
        dirty
    }

    /// Builds the lists that may be out of date, and returns the views whose lists differ.
    fn relist(
        &mut self,
        frame: &mut Frame,
        instances: &mut Instances,
        next: u64,
        parallel: Parallel,
    ) -> ViewSet {
        let (stale, mut differing) = (instances.changes.relist, ViewSet::NONE);
        if stale.is_empty() {
            return differing;
        }
        instances.kinds.sort_buckets();
        let (mut jobs, mut count) = ([const { None }; VIEWS], 0);
        for (index, lister) in self.listers.iter_mut().enumerate().filter(|(index, _)| stale.has(*index)) {
            jobs[count] = view_mut(frame, index).map(|view| (index, *view.eye, lister));
            count += usize::from(jobs[count].is_some());
        }
        parallel.for_each_chunk(&mut jobs[..count], 1, |_, jobs| {
            jobs.iter_mut().flatten().for_each(|(index, eye, lister)| lister.build(instances, *index, eye));
        });
        for (index, _, lister) in jobs.into_iter().flatten() {
            if view_mut(frame, index).is_some_and(|view| view.list.set(&lister.list, next)) {
                differing |= ViewSet::of(index);
            }
        }
        differing
    }

    fn copy_overlay(
        &mut self,
        frame: &mut Frame,
        overlay: &Overlay,
        views: &Views,
        worlds: &WorldTransforms,
        findings: &mut Findings,
        next: u64,
    ) {
        let Some(camera) = &views.stage.lookouts[CAMERA] else { return };
        overlay.cull_sprites(&camera.volume, &mut self.seen);
        // One that the camera swept past is not to blame.
        let is_turning = views.altered.has(CAMERA);
        let differing = self.seen.differing(&frame.sprites).filter(|&(_, stayed)| stayed || !is_turning);
        findings.sprites(differing.map(|(owner, _)| owner), worlds);
        if frame.sprites.set(&self.seen.sprites, next) && findings.is_empty() {
            findings.part(Part::Sprites);
        }
        overlay.cull_lines(&camera.volume, &mut self.lines);
        if frame.lines.set(&self.lines, next) {
            findings.part(Part::Gizmos);
        }
    }
}
