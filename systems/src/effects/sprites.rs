//! Gathers particles and billboards into the overlay's sprites.

use std::collections::BTreeMap;
use std::sync::Arc;

use becalm_ecs::Component;
use becalm_ecs::prelude::*;
use glam::Vec3;

use super::glyphs::{Glyphs, Replica};
use super::{Bar, Billboard, Label, Particles};
use crate::asset::{Assets, Texture};
use crate::frame::{Sprite, SpriteBatch, Sprites};
use crate::picture::{Maker, Overlay, Run, WorldTransforms, world_transform};
use crate::scene::Viewpoint;

/// The texture coordinates of a sprite's left, bottom, right and top.
pub(super) const WHOLE_TEXTURE: [f32; 4] = [0.0, 1.0, 1.0, 0.0];

/// The active entities with a `T` that makes sprites.
type Shown<'w, T> = Query<'w, (Entity, &'static T), Without<Inactive>>;
type AllShown<'w> = (Shown<'w, Particles>, Shown<'w, Billboard>, Shown<'w, Bar>, Shown<'w, Label>);

/// Every `T`, active or not, and those that were edited.
type Makers<'w, T> = (Query<'w, &'static T>, Touched<'w, T>);

/// Whether one was edited, moved, or switched on or off.
fn has_changed<T: Component>(
    (all, touched): &Makers<T>,
    places: &WorldTransforms,
    switched: &Touched<Inactive>,
) -> bool {
    let mut others = places.moved().iter().copied().chain(switched.iter());
    !touched.is_empty() || (!all.is_empty() && others.any(|entity| all.contains(entity)))
}

/// The resource that [`sprites`] keeps between frames.
#[derive(Default)]
pub struct Gathering {
    glyphs: Glyphs,
    /// Distance ahead of the camera, entity and component, to draw from back to front.
    order: Vec<(f32, Entity, Maker)>,
    view: Option<(Vec3, u64)>,
}

/// The system that turns [`Particles`], [`Bar`]s, [`Billboard`]s and [`Label`]s into sprites, when one changed.
pub fn sprites(
    shown: AllShown,
    (particles, billboards, bars, labels): (Makers<Particles>, Makers<Billboard>, Makers<Bar>, Makers<Label>),
    switched: Touched<Inactive>,
    (time, places, viewpoint, assets): (Res<Time>, Res<WorldTransforms>, Res<Viewpoint>, Res<Assets>),
    mut overlay: ResMut<Overlay>,
    mut kept: ResMut<Gathering>,
) {
    let is_edited = has_changed(&particles, &places, &switched)
        || has_changed(&billboards, &places, &switched)
        || has_changed(&bars, &places, &switched)
        || has_changed(&labels, &places, &switched);
    let uses_sprites = particles.0.len() + billboards.0.len() + bars.0.len() + labels.0.len() > 0;
    let view = Some((viewpoint.forward(), assets.version()));
    if is_edited || (uses_sprites && view != kept.view) {
        kept.view = view;
        kept.gather(&shown, |entity| places.position(entity), &viewpoint, &time, &assets, &mut overlay);
        overlay.uses_sprites = uses_sprites;
    }
}

/// Every sprite, straight from the components. Letters are painted anew, but in the cells that they have in the
/// running atlas, so that they are filtered alike.
pub(crate) fn sprites_from_scratch(world: &mut World, viewpoint: &Viewpoint) -> Sprites {
    let places: BTreeMap<_, Vec3> = world
        .iter::<(Entity, (Option<&Particles>, Option<&Billboard>, Option<&Bar>, Option<&Label>))>()
        .filter(|(_, makers)| !matches!(makers, (None, None, None, None)))
        .map(|(entity, _)| (entity, world_transform(world, entity).translation.into()))
        .collect();
    let mut replica = world.remove_resource::<Replica>().unwrap_or_default();
    let glyphs = replica.follow(&world.resource::<Gathering>().glyphs, world.resource()).clone();
    world.insert_resource(replica);
    let (mut gathering, mut overlay) = (Gathering { glyphs, ..Gathering::default() }, Overlay::default());
    let gathered = world.run(|shown: AllShown, time: Res<Time>, assets: Res<Assets>| {
        gathering.gather(&shown, |entity| places[&entity], viewpoint, &time, &assets, &mut overlay);
    });
    gathered.expect("picture::plugin adds the resources");
    overlay.sprites
}

impl Gathering {
    fn gather(
        &mut self,
        (particles, billboards, bars, labels): &AllShown,
        position: impl Fn(Entity) -> Vec3,
        viewpoint: &Viewpoint,
        time: &Time,
        assets: &Assets,
        overlay: &mut Overlay,
    ) {
        let Self { glyphs, order, .. } = self;
        glyphs.prepare(|| labels.iter().map(|(_, label)| label), assets);

        let entry =
            |entity, offset, maker| (viewpoint.forward().dot(position(entity) + offset), entity, maker);
        order.clear();
        order.extend(particles.iter().map(|(entity, _)| entry(entity, Vec3::ZERO, Maker::Particles)));
        order.extend(billboards.iter().map(|(entity, it)| entry(entity, it.offset, Maker::Billboard)));
        order.extend(bars.iter().map(|(entity, it)| entry(entity, it.offset, Maker::Bar)));
        order.extend(labels.iter().map(|(entity, it)| entry(entity, it.offset, Maker::Label)));
        order.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then((a.1, a.2).cmp(&(b.1, b.2))));

        let Overlay { sprites: out, runs, .. } = overlay;
        out.quads.clear();
        out.batches.clear();
        runs.clear();
        for &(_, entity, maker) in &*order {
            let (place, start) = (position(entity), out.quads.len());
            // `None` for one whose texture is still loading.
            let mut gather = || {
                match maker {
                    Maker::Particles => {
                        let it = particles.find(entity)?.1;
                        let texture = it
                            .texture
                            .as_ref()
                            .map_or(Some(None), |texture| assets.get(texture).map(Some))?;
                        append(out, texture, it.sprites(time.elapsed()));
                    }
                    Maker::Billboard => {
                        let it = billboards.find(entity)?.1;
                        append(out, Some(assets.get(&it.texture)?), [it.sprite(place)]);
                    }
                    Maker::Bar => append(out, None, bars.find(entity)?.1.sprites(place)),
                    Maker::Label => {
                        append(out, Some(glyphs.texture()?), glyphs.sprites(labels.find(entity)?.1, place));
                    }
                }
                Some(())
            };
            gather();
            let batch = out.batches.len().saturating_sub(1);
            runs.push(Run { owner: (entity, maker), quads: start..out.quads.len(), batch });
        }
    }
}

/// Sprites without a texture ignore their batch's, so they join whichever is beside them.
fn append(out: &mut Sprites, texture: Option<&Arc<Texture>>, quads: impl IntoIterator<Item = Sprite>) {
    let start = out.quads.len() as u32;
    out.quads.extend(quads);
    let end = out.quads.len() as u32;
    match out.batches.last_mut() {
        _ if start == end => {}
        Some(last) if texture.is_none() || last.texture.as_ref().is_none_or(|own| Some(own) == texture) => {
            last.quads.end = end;
            last.texture = last.texture.take().or_else(|| texture.cloned());
        }
        _ => out.batches.push(SpriteBatch { texture: texture.cloned(), quads: start..end }),
    }
}
