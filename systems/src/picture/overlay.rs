//! Sprites and lines on their way into the frame.

use std::ops::Range;

use becalm_ecs::Entity;
use glam::vec2;

use super::volume::Volume;
use crate::frame::{LineVertex, Sprite, SpriteBatch, Sprites};
use crate::sphere::Sphere;

/// The resource that effects fill between `visibility` and `dirty_aggregation`.
///
/// It keeps its value from frame to frame. Whenever it was borrowed mutably or the camera moved, the part of it
/// that the camera sees is compared with the frame.
#[derive(Debug, Default)]
pub struct Overlay {
    /// Particles and billboards.
    pub(crate) sprites: Sprites,
    /// Who made them, in the same order.
    pub(crate) runs: Vec<Run>,
    /// Gizmos, two vertices a line.
    pub(crate) lines: Vec<LineVertex>,
    /// Whether the scene holds anything that makes sprites, so that their pipeline is ready in time.
    pub(crate) uses_sprites: bool,
}

/// A component that makes sprites.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Maker {
    Particles,
    Billboard,
    Bar,
    Label,
}

/// The sprites of one component, which are all in one batch.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub owner: (Entity, Maker),
    pub quads: Range<usize>,
    pub batch: usize,
}

/// The sprites that a camera sees, and their runs in the order of their owners.
#[derive(Default)]
pub(super) struct Seen {
    pub sprites: Sprites,
    runs: Vec<Run>,
    runs_before: Vec<Run>,
}

impl Seen {
    /// The owners whose sprites differ from those seen `before`, each with whether it is seen in both.
    pub fn differing<'a>(&'a self, before: &'a Sprites) -> impl Iterator<Item = ((Entity, Maker), bool)> {
        fn find<'a>(owner: (Entity, Maker), runs: &[Run], sprites: &'a Sprites) -> Option<&'a [Sprite]> {
            let at = runs.binary_search_by_key(&owner, |run| run.owner).ok()?;
            sprites.quads.get(runs[at].quads.clone())
        }
        self.runs.iter().chain(&self.runs_before).filter_map(move |&Run { owner, .. }| {
            let (old, new) = (find(owner, &self.runs_before, before), find(owner, &self.runs, &self.sprites));
            (old != new).then_some((owner, old.is_some() && new.is_some()))
        })
    }
}

impl Overlay {
    /// Copies into `seen` the sprites that reach into `volume`.
    pub(super) fn cull_sprites(&self, volume: &Volume, seen: &mut Seen) {
        let Seen { sprites: seen, runs, runs_before } = seen;
        runs_before.clear();
        seen.quads.clear();
        seen.batches.clear();
        // Room for all, so that a particle drifting into view allocates nothing.
        runs_before.reserve(self.runs.len());
        runs_before.append(runs);
        runs.reserve(self.runs.len());
        seen.quads.reserve(self.sprites.quads.len());
        for run in &self.runs {
            let start = seen.quads.len();
            seen.quads.extend(self.sprites.quads[run.quads.clone()].iter().filter(|sprite| {
                let [left, bottom, right, top] = sprite.rect.map(f32::abs);
                let radius = vec2(left.max(right), bottom.max(top)).length();
                volume.reaches(Sphere { center: sprite.position.into(), radius })
            }));
            let end = seen.quads.len();
            if start == end {
                continue;
            }
            let texture = &self.sprites.batches[run.batch].texture;
            match seen.batches.last_mut() {
                Some(last) if last.texture == *texture => last.quads.end = end as u32,
                _ => seen
                    .batches
                    .push(SpriteBatch { texture: texture.clone(), quads: start as u32..end as u32 }),
            }
            runs.push(Run { owner: run.owner, quads: start..end, batch: seen.batches.len() - 1 });
        }
        runs.sort_unstable_by_key(|run| run.owner);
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
