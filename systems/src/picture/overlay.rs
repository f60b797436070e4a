//! Sprites and lines on their way into the frame.

use becalm_ecs::Entity;
use glam::vec2;

use super::volume::Volume;
use crate::frame::{LineVertex, SpriteBatch, Sprites};
use crate::sphere::Sphere;

/// The resource that effects fill between `visibility` and `dirty_aggregation`.
///
/// It keeps its value from frame to frame. Whenever it was borrowed mutably or the camera moved, the part of it
/// that the camera sees is compared with the frame.
#[derive(Clone, Debug, Default)]
pub struct Overlay {
    /// Particles and billboards.
    pub sprites: Sprites,
    /// Gizmos, two vertices a line.
    pub lines: Vec<LineVertex>,
    /// Whether the scene holds anything that makes sprites, so that their pipeline is ready in time.
    pub uses_sprites: bool,
    /// The entity and component to name if the sprites differ.
    pub source: Option<(Entity, &'static str)>,
}

impl Overlay {
    /// Copies into `seen` the sprites that reach into `volume`.
    pub(super) fn cull_sprites(&self, volume: &Volume, seen: &mut Sprites) {
        seen.quads.clear();
        seen.batches.clear();
        // Room for all, so that a particle drifting into view allocates nothing.
        seen.quads.reserve(self.sprites.quads.len());
        for batch in &self.sprites.batches {
            let start = seen.quads.len() as u32;
            let quads = &self.sprites.quads[batch.quads.start as usize..batch.quads.end as usize];
            seen.quads.extend(quads.iter().filter(|sprite| {
                let [left, bottom, right, top] = sprite.rect.map(f32::abs);
                let radius = vec2(left.max(right), bottom.max(top)).length();
                volume.reaches(Sphere { center: sprite.position.into(), radius })
            }));
            let quads = start..seen.quads.len() as u32;
            match seen.batches.last_mut() {
                Some(last) if last.texture == batch.texture => last.quads.end = quads.end,
                _ if quads.is_empty() => {}
                _ => seen.batches.push(SpriteBatch { texture: batch.texture.clone(), quads }),
            }
        }
    }

    /// Copies into `seen` the lines that may reach into `volume`.
    pub(super) fn cull_lines(&self, volume: &Volume, seen: &mut Vec<LineVertex>) {
        seen.clear();
        seen.reserve(self.lines.len());
        let lines = self.lines.as_chunks::<2>().0.iter();
        seen.extend(
            lines.filter(|[a, b]| volume.reaches_line(a.position.into(), b.position.into())).flatten(),
        );
    }
}
