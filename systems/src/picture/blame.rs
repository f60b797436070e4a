//! Names what made a frame differ, and who touched it.

use becalm_ecs::prelude::*;

use super::WorldTransforms;
use super::awake::{Awake, Subject};
use super::changes::Reason;
use super::lights::Lamp;
use super::overlay::Maker;
use super::stage::Stage;
use crate::animation::{Animator, AttachedTo, Morphs, Pieces};
use crate::asset::Assets;
use crate::effects::{Bar, Billboard, Gizmos, Label, Particles};
use crate::frame::{Frame, Post, Sky};
use crate::scene::{
    Camera, Canvas, Environment, Globals, ModelRenderer, NodeSlots, PointLight, Quality, Redraw, SpotLight,
    Sun, Transform,
};

/// A component or resource that can change the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Part {
    #[default]
    Transform,
    Parent,
    Active,
    ModelRenderer,
    Model,
    Animator,
    Pieces,
    Morphs,
    AttachedTo,
    Camera,
    Sun,
    PointLight,
    SpotLight,
    Material,
    Canvas,
    Quality,
    Environment,
    Sky,
    Post,
    Globals,
    NodeSlots,
    Redraw,
    Maker(Maker),
    /// Their order or their textures.
    Sprites,
    Gizmos,
}

impl Part {
    pub fn name(self) -> String {
        if let Self::Maker(maker) = self { format!("{maker:?}") } else { format!("{self:?}") }
    }
}

impl From<Part> for Subject {
    fn from(part: Part) -> Self {
        Self { part, ..Self::default() }
    }
}

/// The resource that holds what differed this frame, for the picture systems alone.
pub struct Findings(Vec<Subject>);

impl Default for Findings {
    fn default() -> Self {
        Self(Vec::with_capacity(Self::MOST))
    }
}

impl Findings {
    const MOST: usize = 32;

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn add(&mut self, subject: Subject) {
        if self.0.len() < Self::MOST && !self.0.contains(&subject) {
            self.0.push(subject);
        }
    }

    pub(super) fn part(&mut self, part: Part) {
        self.add(part.into());
    }

    fn entity(&mut self, entity: Entity, part: Part) {
        self.add(Subject { entity: Some(entity), ..part.into() });
    }

    pub(super) fn instance(&mut self, entity: Entity, reason: Reason, worlds: &WorldTransforms) {
        match reason {
            Reason::Renderer => self.entity(entity, Part::ModelRenderer),
            Reason::Activity => self.entity(entity, Part::Active),
            Reason::Model => self.entity(entity, Part::Model),
            Reason::Transform => self.entity(worlds.mover(entity), Part::Transform),
            Reason::Pose => self.entity(entity, Part::Animator),
            Reason::View => {}
        }
    }

    /// Blames the first few of those whose sprites differ, or what moved them.
    pub(super) fn sprites(
        &mut self,
        owners: impl Iterator<Item = (Entity, Maker)>,
        worlds: &WorldTransforms,
    ) {
        for (entity, maker) in owners.take(4) {
            if worlds.has_moved(entity) {
                self.entity(worlds.mover(entity), Part::Transform);
            } else {
                self.entity(entity, Part::Maker(maker));
            }
        }
    }

    /// Finds what sets two stages apart. The camera's and the quality's settings count only if `views_differ`.
    pub(super) fn stage(&mut self, old: &Stage, new: &Stage, worlds: &WorldTransforms, views_differ: bool) {
        let mut blame = |entity: Option<Entity>, part| match entity {
            Some(entity) if worlds.has_moved(entity) => self.entity(worlds.mover(entity), Part::Transform),
            _ => self.add(Subject { entity, ..Subject::from(part) }),
        };
        let placed = |stage: &Stage| (*stage.viewpoint.camera(), stage.viewpoint.view_from_world());
        let turned = placed(old) != placed(new);
        if views_differ && turned {
            blame(new.camera.or(old.camera), Part::Camera);
        }
        if views_differ && old.canvas != new.canvas {
            blame(None, Part::Canvas);
        }
        if views_differ && old.quality != new.quality {
            blame(None, Part::Quality);
        }
        if old.lighting.sun != new.lighting.sun || (views_differ && old.sun_shadows != new.sun_shadows) {
            blame(new.sun.or(old.sun), Part::Sun);
        }
        if (old.lighting.ambient, old.lighting.fog) != (new.lighting.ambient, new.lighting.fog) {
            blame(None, Part::Environment);
        }
        if old.lighting.local != new.lighting.local {
            for (one, other) in [(old, new), (new, old)] {
                for lamp in &one.lamps {
                    let twin =
                        other.lamps.binary_search_by_key(&lamp.key(), Lamp::key).map(|at| other.lamps[at]);
                    // A lamp that the camera swept past is not to blame.
                    if twin.map_or(!turned, |twin| !twin.shines_like(lamp)) {
                        let part = if lamp.light.spot.is_some() { Part::SpotLight } else { Part::PointLight };
                        blame(Some(lamp.entity), part);
                    }
                }
            }
        }
    }
}

system_param! {
    /// The touch log of everything that can change the picture.
    pub struct Witnesses<'w> {
        places: (Touched<'w, Transform>, Touched<'w, Parent>, Touched<'w, Inactive>),
        renderers: Touched<'w, ModelRenderer>,
        poses: (Touched<'w, Animator>, Touched<'w, Pieces>, Touched<'w, Morphs>, Touched<'w, AttachedTo>),
        riders: Query<'w, &'static AttachedTo>,
        props: (Touched<'w, Camera>, Touched<'w, Sun>, Touched<'w, PointLight>, Touched<'w, SpotLight>),
        makers: (Touched<'w, Particles>, Touched<'w, Billboard>, Touched<'w, Bar>, Touched<'w, Label>),
        gizmos: Res<'w, Gizmos>,
        sizes: (Res<'w, Canvas>, Res<'w, Quality>),
        looks: (Res<'w, Assets>, Res<'w, Environment>, Res<'w, Sky>, Res<'w, Post>),
        shading: (Res<'w, Globals>, Res<'w, NodeSlots>, Res<'w, Redraw>),
    }
}

impl Witnesses<'_> {
    /// The part that was really touched, where a finding could not tell it from its like.
    fn refine(&self, part: Part, entity: Entity) -> Part {
        let (transforms, parents, toggled) = &self.places;
        let (_, pieces, morphs, _) = &self.poses;
        match part {
            Part::Transform if parents.contains(entity) => Part::Parent,
            Part::Transform if self.riders.contains(entity) && !transforms.contains(entity) => {
                Part::AttachedTo
            }
            Part::Animator if pieces.contains(entity) => Part::Pieces,
            Part::Animator if morphs.contains(entity) => Part::Morphs,
            Part::Camera | Part::Sun | Part::PointLight | Part::SpotLight | Part::Maker(_)
                if toggled.contains(entity) =>
            {
                Part::Active
            }
            _ => part,
        }
    }

    /// Shows `tell` the systems that touched a subject.
    fn testify(&self, subject: &Subject, tell: &mut dyn FnMut(&mut dyn Iterator<Item = &'static str>)) {
        let (transforms, parents, toggled) = &self.places;
        let (animators, pieces, morphs, attached) = &self.poses;
        let (cameras, suns, points, spots) = &self.props;
        let (particles, billboards, bars, labels) = &self.makers;
        let (canvas, quality) = &self.sizes;
        let (assets, environment, sky, post) = &self.looks;
        let (globals, slots, redraw) = &self.shading;
        match (subject.part, subject.entity) {
            (Part::Transform, Some(entity)) => tell(&mut transforms.by(entity)),
            (Part::Parent, Some(entity)) => tell(&mut parents.by(entity)),
            (Part::Active, Some(entity)) => tell(&mut toggled.by(entity)),
            (Part::ModelRenderer, Some(entity)) => tell(&mut self.renderers.by(entity)),
            (Part::Animator, Some(entity)) => tell(&mut animators.by(entity)),
            (Part::Pieces, Some(entity)) => tell(&mut pieces.by(entity)),
            (Part::Morphs, Some(entity)) => tell(&mut morphs.by(entity)),
            (Part::AttachedTo, Some(entity)) => tell(&mut attached.by(entity)),
            (Part::Camera, Some(entity)) => tell(&mut cameras.by(entity)),
            (Part::Sun, Some(entity)) => tell(&mut suns.by(entity)),
            (Part::PointLight, Some(entity)) => tell(&mut points.by(entity)),
            (Part::SpotLight, Some(entity)) => tell(&mut spots.by(entity)),
            (Part::Maker(Maker::Particles), Some(entity)) => tell(&mut particles.by(entity)),
            (Part::Maker(Maker::Billboard), Some(entity)) => tell(&mut billboards.by(entity)),
            (Part::Maker(Maker::Bar), Some(entity)) => tell(&mut bars.by(entity)),
            (Part::Maker(Maker::Label), Some(entity)) => tell(&mut labels.by(entity)),
            // The engine's own system only empties it.
            (Part::Gizmos, _) => tell(&mut self.gizmos.touched_by().filter(|name| *name != "gizmo_lines")),
            (Part::Model | Part::Material, _) => tell(&mut assets.touched_by()),
            (Part::Canvas, _) => tell(&mut canvas.touched_by()),
            (Part::Quality, _) => tell(&mut quality.touched_by()),
            (Part::Environment, _) => tell(&mut environment.touched_by()),
            (Part::Sky, _) => tell(&mut sky.touched_by()),
            (Part::Post, _) => tell(&mut post.touched_by()),
            (Part::Globals, _) if globals.get(subject.global.as_str()).is_some() => {
                tell(&mut globals.touched_by())
            }
            (Part::NodeSlots, _) => tell(&mut slots.touched_by()),
            (Part::Redraw, _) => tell(&mut redraw.touched_by()),
            _ => tell(&mut std::iter::empty()),
        }
    }
}

/// The system that tells [`Awake`] why this frame differs, if it does.
pub(super) fn blame(
    mut awake: ResMut<Awake>,
    findings: Res<Findings>,
    frame: Res<Frame>,
    witnesses: Witnesses,
    hierarchy: Hierarchy,
) {
    for finding in &findings.0 {
        let part = finding.entity.map_or(finding.part, |entity| witnesses.refine(finding.part, entity));
        let subject = Subject { part, ..*finding };
        let name = subject.entity.and_then(|entity| hierarchy.name(entity));
        witnesses.testify(&subject, &mut |systems| awake.note(frame.version, subject, name, systems));
    }
}
