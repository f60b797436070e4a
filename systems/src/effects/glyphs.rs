//! The one texture that holds every letter in use, and the setting of labels from it.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Vec3, vec2};

use super::billboard::quad;
use super::font::{CELL, Glyph, LINE, PEN, stroked};
use super::{Label, LabelFont};
use crate::asset::{AssetId, Assets, Texture};
use crate::frame::Sprite;

const COLUMNS: usize = 16;
/// As many letters as fit in the tallest texture that every device has.
const CAPACITY: usize = COLUMNS * 2048 / CELL;

/// A letter in a font, or in the built-in one.
type Key = (Option<AssetId>, char);

/// The letters that labels have asked for.
#[derive(Clone, Default)]
pub(super) struct Glyphs {
    /// Each letter's cell and advance. Nothing depends on the map's order.
    cells: HashMap<Key, (usize, f32)>,
    texels: Vec<u8>,
    texture: Option<Arc<Texture>>,
    fonts: Vec<(AssetId, Arc<LabelFont>)>,
    has_overflowed: bool,
}

impl Glyphs {
    /// Makes sure of every letter in `labels`, dropping the others if there is no room or a font was reloaded.
    pub fn prepare<'a, I: Iterator<Item = &'a Label>>(&mut self, labels: impl Fn() -> I, assets: &Assets) {
        let is_current = |(id, font): &(AssetId, Arc<LabelFont>)| {
            assets.by_id(*id).is_some_and(|now| Arc::ptr_eq(now, font))
        };
        if !(self.fonts.iter().all(is_current) && labels().all(|label| self.add(label, assets))) {
            *self = Self { has_overflowed: self.has_overflowed, ..Self::default() };
            if !labels().all(|label| self.add(label, assets))
                && !std::mem::replace(&mut self.has_overflowed, true)
            {
                tracing::warn!(
                    "labels use more than {CAPACITY} different letters, so some are left out: use the HUD for long text"
                );
            }
        }
        self.bake();
    }

    fn bake(&mut self) {
        if self.texture.is_none() && !self.texels.is_empty() {
            let size = [COLUMNS * CELL, self.height()].map(|side| side as u32);
            self.texture = Texture::from_rgba(size, self.texels.clone()).ok().map(Arc::new);
        }
    }

    pub fn texture(&self) -> Option<&Arc<Texture>> {
        self.texture.as_ref()
    }

    fn height(&self) -> usize {
        self.texels.len() / (COLUMNS * CELL * 4)
    }

    /// Says whether there was room. A label whose font is still loading needs none.
    fn add(&mut self, label: &Label, assets: &Assets) -> bool {
        let font = match &label.font {
            None => None,
            Some(handle) => {
                let Some(font) = assets.get(handle) else { return true };
                if !self.fonts.iter().any(|(id, _)| *id == handle.asset_id()) {
                    self.fonts.push((handle.asset_id(), font.clone()));
                }
                Some(font)
            }
        };
        for letter in label.text.lines().flat_map(str::chars) {
            if self.cells.contains_key(&key(label, letter)) {
                continue;
            }
            if self.cells.len() == CAPACITY {
                return false;
            }
            if !self.enter(key(label, letter), font) {
                tracing::warn!(
                    "the label {:?} shows ? for {letter:?}: give it a `font` that has that letter",
                    label.text
                );
            }
        }
        true
    }

    /// Gives a letter the next cell, and says whether any font has it.
    fn enter(&mut self, key: Key, font: Option<&Arc<LabelFont>>) -> bool {
        let glyph = font.and_then(|font| (font.draw)(key.1)).or_else(|| stroked(key.1));
        let is_known = glyph.is_some();
        if let Some(glyph) = glyph.or_else(|| stroked('?')) {
            self.paint(self.cells.len(), &glyph);
            self.cells.insert(key, (self.cells.len(), glyph.advance));
        }
        is_known
    }

    /// Paints a white letter with a dark outline, which any background can be read against.
    fn paint(&mut self, cell: usize, glyph: &Glyph) {
        self.texture = None;
        self.texels.resize((cell / COLUMNS + 1).next_power_of_two() * COLUMNS * CELL * CELL * 4, 0);
        let around = |at: usize| at.saturating_sub(2)..CELL.min(at + 3);
        for (index, covered) in glyph.coverage.iter().enumerate() {
            let (x, y) = (index % CELL, index / CELL);
            let near = around(y).flat_map(|row| &glyph.coverage[row * CELL..][around(x)]).sum::<f32>();
            let texel = (cell / COLUMNS * CELL + y) * COLUMNS * CELL + cell % COLUMNS * CELL + x;
            let [light, alpha] = [covered.sqrt(), near / 4.0].map(|share| (share * 255.0) as u8);
            self.texels[texel * 4..][..4].copy_from_slice(&[light, light, light, alpha]);
        }
    }

    /// One sprite for each letter of a label that has been [prepared](Self::prepare).
    pub fn sprites(&self, label: &Label, place: Vec3) -> impl Iterator<Item = Sprite> {
        let metres = label.height / LINE;
        let share = CELL as f32 / vec2((COLUMNS * CELL) as f32, self.height() as f32);
        label.text.lines().rev().enumerate().flat_map(move |(lines_below, line)| {
            let letters = line.chars().filter_map(|letter| self.cells.get(&key(label, letter)));
            let mut pen = letters.clone().map(|(_, advance)| advance).sum::<f32>() / -2.0;
            letters.map(move |&(cell, advance)| {
                let low = vec2(pen - PEN.x, lines_below as f32 * LINE - CELL as f32 / 2.0);
                pen += advance;
                let corner = vec2((cell % COLUMNS) as f32, (cell / COLUMNS) as f32) * share;
                Sprite {
                    uv: [corner.x, corner.y + share.y, corner.x + share.x, corner.y],
                    ..quad(
                        place + label.offset,
                        low * metres,
                        (low + CELL as f32) * metres,
                        label.color,
                        0,
                        label.on_top,
                    )
                }
            })
        })
    }
}

/// The resource that holds the audit's own atlas.
#[derive(Default)]
pub(super) struct Replica {
    glyphs: Glyphs,
    /// What each cell was painted from.
    sources: Vec<(Key, Option<Arc<LabelFont>>)>,
}

impl Replica {
    /// An atlas of the letters of `running` in the same order, painted from the fonts as they are now.
    pub fn follow(&mut self, running: &Glyphs, assets: &Assets) -> &Glyphs {
        let mut wanted = vec![((None, ' '), None); running.cells.len()];
        for (&key, &(cell, _)) in &running.cells {
            wanted[cell] = (key, key.0.and_then(|font| assets.by_id::<LabelFont>(font)).cloned());
        }
        let identity = |(key, font): &(Key, Option<Arc<LabelFont>>)| (*key, font.as_ref().map(Arc::as_ptr));
        if !self.sources.iter().map(identity).eq(wanted.iter().take(self.sources.len()).map(identity)) {
            *self = Self::default();
        }
        for (key, font) in &wanted[self.sources.len()..] {
            self.glyphs.enter(*key, font.as_ref());
        }
        self.sources = wanted;
        self.glyphs.has_overflowed = running.has_overflowed;
        self.glyphs.bake();
        &self.glyphs
    }
}

fn key(label: &Label, letter: char) -> Key {
    (label.font.as_ref().map(|font| font.asset_id()), letter)
}
