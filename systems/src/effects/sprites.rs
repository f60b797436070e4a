//! Gathers particles and billboards into the overlay's sprites.

use std::sync::Arc;

use becalm_ecs::Component;
use becalm_ecs::prelude::*;
use glam::Vec3;

use super::glyphs::Glyphs;
use super::{Bar, Billboard, Label, Particles};
use crate::asset::{Assets, Texture};
use crate::frame::{Sprite, SpriteBatch, Sprites};
use crate::picture::{Overlay, WorldTransforms};
use crate::scene::Viewpoint;

/// The texture coordinates of a sprite's left, bottom, right and top.
pub(super) const WHOLE_TEXTURE: [f32; 4] = [0.0, 1.0, 1.0, 0.0];

/// The active entities with a `T` that makes sprites, all of them, and those that were edited.
type Makers<'w, T> =
    (Query<'w, (Entity, &'static T), Without<Inactive>>, Query<'w, &'static T>, Touched<'w, T>);

/// One that was edited, moved, or switched on or off.
fn changed<T: Component>(
    (_, all, touched): &Makers<T>,
    places: &WorldTransforms,
    switched: &Touched<Inactive>,
) -> Option<Entity> {
    let others = places.moved().iter().copied().chain(switched.iter());
    touched
        .iter()
        .next()
        .or_else(|| others.take_while(|_| !all.is_empty()).find(|&entity| all.contains(entity)))
}

/// What [`sprites`] keeps between frames.
#[derive(Default)]
pub struct Gathering {
    glyphs: Glyphs,
    /// Distance ahead of the camera, entity and kind, to draw from back to front.
    order: Vec<(f32, Entity, Kind)>,
    view: Option<(Vec3, u64)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Particles,
    Billboard,
    Bar,
    Label,
}

/// The system that turns [`Particles`], [`Bar`]s, [`Billboard`]s and [`Label`]s into sprites, when one changed.
pub fn sprites(
    (particles, billboards, bars, labels): (Makers<Particles>, Makers<Billboard>, Makers<Bar>, Makers<Label>),
    switched: Touched<Inactive>,
    (time, places, viewpoint, assets): (Res<Time>, Res<WorldTransforms>, Res<Viewpoint>, Res<Assets>),
    mut overlay: ResMut<Overlay>,
    mut kept: Local<Gathering>,
) {
    let source = None
        .or_else(|| Some((changed(&particles, &places, &switched)?, "Particles")))
        .or_else(|| Some((changed(&billboards, &places, &switched)?, "Billboard")))
        .or_else(|| Some((changed(&bars, &places, &switched)?, "Bar")))
        .or_else(|| Some((changed(&labels, &places, &switched)?, "Label")));
    let uses_sprites = particles.1.len() + billboards.1.len() + bars.1.len() + labels.1.len() > 0;
    let view = Some((viewpoint.forward(), assets.version()));
    if source.is_none() && (!uses_sprites || view == kept.view) {
        return;
    }
    let (particles, billboards, bars, labels) = (particles.0, billboards.0, bars.0, labels.0);
    let Gathering { glyphs, order, view: last_view } = &mut *kept;
    *last_view = view;
    glyphs.prepare(|| labels.iter().map(|(_, label)| label), &assets);

    let entry =
        |entity, offset, kind| (viewpoint.forward().dot(places.position(entity) + offset), entity, kind);
    order.clear();
    order.extend(particles.iter().map(|(entity, _)| entry(entity, Vec3::ZERO, Kind::Particles)));
    order.extend(billboards.iter().map(|(entity, it)| entry(entity, it.offset, Kind::Billboard)));
    order.extend(bars.iter().map(|(entity, it)| entry(entity, it.offset, Kind::Bar)));
    order.extend(labels.iter().map(|(entity, it)| entry(entity, it.offset, Kind::Label)));
    order.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then((a.1, a.2).cmp(&(b.1, b.2))));

    let out = &mut overlay.sprites;
    out.quads.clear();
    out.batches.clear();
    for &(_, entity, kind) in &*order {
        let place = places.position(entity);
        // `None` for one whose texture is still loading.
        let mut gather = || {
            match kind {
                Kind::Particles => {
                    let it = particles.find(entity)?.1;
                    let texture =
                        it.texture.as_ref().map_or(Some(None), |texture| assets.get(texture).map(Some))?;
                    append(out, texture, it.sprites(time.elapsed()));
                }
                Kind::Billboard => {
                    let it = billboards.find(entity)?.1;
                    append(out, Some(assets.get(&it.texture)?), [it.sprite(place)]);
                }
                Kind::Bar => append(out, None, bars.find(entity)?.1.sprites(place)),
                Kind::Label => {
                    append(out, Some(glyphs.texture()?), glyphs.sprites(labels.find(entity)?.1, place))
                }
            }
            Some(())
        };
        gather();
    }
    overlay.uses_sprites = uses_sprites;
    overlay.source = source;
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
