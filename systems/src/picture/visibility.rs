//! Finds what each view holds: what is in the camera, and what can shadow it.

use becalm_ecs::prelude::*;

use super::changes::Reason;
use super::instances::Sight;
use super::lookout::{Lookouts, look};
use super::sets::{CAMERA, VIEWS, ViewSet};
use super::stage::{Problem, Props, Stage};
use super::{Instances, Slot, WorldTransforms};
use crate::scene::{Camera, PointLight, SpotLight, Sun, Viewpoint};

/// The resource that holds the camera's and the lights' views, for the picture systems alone.
#[derive(Default)]
pub struct Views {
    pub(super) stage: Stage,
    /// The stage as it was before it was last set.
    pub(super) before: Stage,
    /// Whether the stage was set this frame.
    pub(super) is_fresh: bool,
    /// The views that differ from last frame's.
    pub(super) altered: ViewSet,
    warned: Vec<Problem>,
    /// What was found for each instance that was tested.
    found: Vec<(Slot, Sight)>,
}

/// The system that culls. It tests the instances that changed, and the rest only against views that changed.
pub fn visibility(
    mut views: ResMut<Views>,
    mut viewpoint: ResMut<Viewpoint>,
    mut instances: ResMut<Instances>,
    worlds: Res<WorldTransforms>,
    props: Props,
    touched: (Touched<Camera>, Touched<Sun>, Touched<PointLight>, Touched<SpotLight>, Touched<Inactive>),
    parallel: Parallel,
) {
    let (views, instances) = (&mut *views, &mut *instances);
    let (cameras, suns, points, spots, toggled) = &touched;
    views.is_fresh = views.stage.lookouts[CAMERA].is_none()
        || props.is_touched()
        || !(cameras.is_empty()
            && suns.is_empty()
            && points.is_empty()
            && spots.is_empty()
            && toggled.is_empty())
        || (!worlds.moved().is_empty() && views.stage.watched.iter().any(|entity| worlds.has_moved(*entity)));

    views.altered = ViewSet::NONE;
    if views.is_fresh {
        std::mem::swap(&mut views.stage, &mut views.before);
        views.stage.set(&props, |entity| worlds.get(entity));
        *viewpoint = views.stage.viewpoint;
        for view in (0..VIEWS).filter(|view| views.stage.lookouts[*view] != views.before.lookouts[*view]) {
            views.altered |= ViewSet::of(view);
        }
    }
    let unseen = (views.stage.camera.is_none() && !instances.is_empty()).then_some(Problem::NoCamera);
    for problem in views.stage.problems.iter().chain(&unseen) {
        if !views.warned.contains(problem) {
            views.warned.push(*problem);
            tracing::warn!("{problem}");
        }
    }

    let altered = if instances.changes.reclassified { ViewSet::ALL } else { views.altered };
    instances.changes.relist |= altered;
    cull(instances, &views.stage.lookouts, altered, &mut views.found, &parallel);
}

/// Tests the queued instances against every view, and all others against those that were `altered`.
fn cull(
    instances: &mut Instances,
    lookouts: &Lookouts,
    altered: ViewSet,
    found: &mut Vec<(Slot, Sight)>,
    parallel: &Parallel,
) {
    found.clear();
    if altered.is_empty() {
        found.extend(instances.to_cull.slots().iter().map(|slot| (*slot, Sight::default())));
    } else {
        found.extend((0..instances.capacity() as u32).map(|slot| (Slot(slot), Sight::default())));
    }
    parallel.for_each(found, |(slot, found)| {
        let body = &instances.bodies[slot.index()];
        if body.shown {
            let which = if instances.to_cull.has(*slot) { ViewSet::ALL } else { altered };
            *found = instances.sights[slot.index()];
            look(lookouts, which, body, &instances.kinds[body.kind], found);
        }
    });
    for &(slot, found) in &*found {
        if found == instances.sights[slot.index()] && instances.changes.relist.has(CAMERA) {
            continue;
        }
        let body = &instances.bodies[slot.index()];
        let reason = if instances.to_cull.has(slot) { body.reason } else { Reason::View };
        if found.views.has(CAMERA) && instances.kinds[body.kind].blends {
            instances.changes.relist |= ViewSet::CAMERA;
        }
        instances.see(slot, found, reason);
    }
    instances.to_cull.clear();
}
