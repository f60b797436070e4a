//! Finding what a ray hits.

mod scene_index;
mod surface;
mod tree;

use std::cell::OnceCell;

use becalm_ecs::prelude::*;
use glam::{Vec2, Vec3};
pub use scene_index::SceneIndex;
use smol_str::SmolStr;
pub(super) use surface::Surface;
use surface::Target;
use tree::Probe;

use super::{Characters, Pose};
use crate::frame::Frame;
use crate::picture::{Instances, Slot};
use crate::scene::{Ray, Viewpoint};

/// Where a ray first meets a model.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    /// Whose model it is.
    pub entity: Entity,
    /// The index of the piece, as [`Pieces`](super::Pieces) takes it. On a skin, the joint that weighs most there.
    pub piece: usize,
    /// That piece's name.
    pub piece_name: SmolStr,
    /// The name of the part, as [`ModelRenderer::hide`](crate::scene::ModelRenderer::hide) takes it.
    pub part_name: SmolStr,
    /// In the world.
    pub point: Vec3,
    /// Of the triangle, in the world, on the side that the ray came from. Of unit length.
    pub normal: Vec3,
    /// From the ray's origin.
    pub distance: f32,
}

system_param! {
    /// A system parameter that casts rays at the triangles of every model, as they were last placed and posed.
    ///
    /// Either side of a triangle counts, whatever its material. Inactive entities, disabled renderers, and hidden
    /// parts and pieces do not. It borrows no component.
    ///
    /// ```
    /// # use becalm_ecs::prelude::*;
    /// # use becalm_systems::prelude::*;
    /// struct Enemy;
    ///
    /// fn aim(picker: Picker, enemies: Query<&Enemy>) {
    ///     let ray = Ray::new(Vec3::Y, Vec3::NEG_Z);
    ///     if let Some(hit) = picker.pick_where(ray, |entity| enemies.contains(entity)) {
    ///         println!("{} at {}", hit.piece_name, hit.point);
    ///     }
    /// }
    /// ```
    pub struct Picker<'w> {
        instances: Res<'w, Instances>,
        characters: Res<'w, Characters>,
        frame: Res<'w, Frame>,
        viewpoint: Res<'w, Viewpoint>,
        index: Res<'w, SceneIndex>,
    }
}

impl Picker<'_> {
    /// The nearest thing that a ray hits.
    pub fn pick(&self, ray: Ray) -> Option<Hit> {
        self.pick_where(ray, |_| true)
    }

    /// The nearest thing under a point of the canvas, such as the pointer's position.
    pub fn pick_at(&self, screen: Vec2) -> Option<Hit> {
        self.pick(self.viewpoint.ray(screen))
    }

    /// The nearest thing that a ray hits, among the entities that pass `filter`. It goes through the others.
    pub fn pick_where(&self, ray: Ray, mut filter: impl FnMut(Entity) -> bool) -> Option<Hit> {
        self.cast(ray, &mut filter)
    }

    fn cast(&self, ray: Ray, filter: &mut dyn FnMut(Entity) -> bool) -> Option<Hit> {
        let instances = &*self.instances;
        let (mut probe, mut nearest) = (Probe::new(ray.origin, ray.direction, f32::INFINITY)?, None);
        self.index.visit(instances, &mut probe, &mut |slot, probe| {
            // A free slot is not shown.
            if instances.is_shown(slot)
                && instances.is_placed(slot)
                && probe.meets(instances.bounds(slot).transformed(&instances.world(slot)))
                && filter(instances.entity(slot))
                && let Some(touch) = self.touch(slot, probe)
            {
                nearest = Some((slot, touch));
            }
        });
        let (slot, touch) = nearest?;
        let model = instances.model(slot);
        Some(Hit {
            entity: instances.entity(slot),
            piece: touch.row,
            piece_name: model.rig.skeleton.joints[model.rig.skeleton.by_row[touch.row]].name.clone(),
            part_name: model.parts.get(touch.part as usize).map_or_default(SmolStr::from),
            point: ray.at(probe.reach),
            normal: touch.normal,
            distance: probe.reach,
        })
    }

    /// Shortens `probe` to where it meets one instance, if it does.
    fn touch(&self, slot: Slot, probe: &mut Probe) -> Option<surface::Touch> {
        let (rig, beat, pose) =
            (&self.instances.model(slot).rig, self.characters.moment.beat, OnceCell::new());
        let character = self.characters.get(slot).filter(|character| !character.is_at_rest());
        let (rows, morph_weights) = match character.map(|character| (character, character.current_rows(beat)))
        {
            None => (rig.rest_rows(), rig.rest_morph_weights()),
            Some((_, Some(rows))) => {
                let rows = &self.frame.table.rows()[rows.start as usize..rows.end as usize];
                let (rows, weights) = rows.split_at(rig.rest_rows().len());
                (rows, bytemuck::cast_slice(weights))
            }
            Some((character, None)) => {
                let time = character.script.pose_time(beat);
                let pose =
                    pose.get_or_init(|| Pose::new(rig, &character.script, character.overrides(), time));
                (&pose.rows[..], &pose.morph_weights[..])
            }
        };
        let is_hidden = |part| self.instances.hides_part(slot, part);
        let target = Target { world: self.instances.world(slot), rows, morph_weights, is_hidden: &is_hidden };
        rig.surfaces.iter().fold(None, |nearest, surface| surface.touch(&target, probe).or(nearest))
    }
}
