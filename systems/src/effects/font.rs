//! The letters of labels, as small pictures.

use ab_glyph::{Font, FontVec, ScaleFont, point};
use anyhow::{Context, Result};
use glam::{Vec2, vec2};

use crate::asset::{Asset, File};

/// The side of a letter's picture, in texels.
pub(super) const CELL: usize = 64;
/// The height of a line in those texels.
pub(super) const LINE: f32 = 48.0;
/// Where in the picture the pen starts, on the baseline.
pub(super) const PEN: Vec2 = vec2(7.0, 45.0);

/// One letter.
pub(super) struct Glyph {
    /// How much of each texel it covers, row by row from the top.
    pub coverage: Vec<f32>,
    /// How far it moves the pen, in texels.
    pub advance: f32,
}

/// A TrueType or OpenType font for [`Label`](super::Label)s: `assets.load::<LabelFont>("runes.ttf")`.
pub struct LabelFont {
    // A closure, so that a game that loads no font does not download the code that reads one.
    pub(super) draw: Box<dyn Fn(char) -> Option<Glyph> + Send + Sync>,
}

impl Asset for LabelFont {
    fn decode(file: &File) -> Result<Self> {
        let font = FontVec::try_from_vec(file.bytes().to_vec())
            .ok()
            .context("this is no TrueType or OpenType font")?;
        Ok(Self { draw: Box::new(move |letter| outlined(&font, letter)) })
    }
}

fn outlined(font: &FontVec, letter: char) -> Option<Glyph> {
    let id = Some(font.glyph_id(letter)).filter(|id| id.0 != 0)?;
    let mut coverage = vec![0.0; CELL * CELL];
    let outline = font.outline_glyph(id.with_scale_and_position(LINE, point(PEN.x, PEN.y)));
    // A damaged font can claim a letter of any size.
    if let Some(outline) =
        outline.filter(|outline| outline.px_bounds().width().max(outline.px_bounds().height()) < 1e3)
    {
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, covered| {
            let [x, y] = [x as f32 + corner.x, y as f32 + corner.y];
            if [x, y].iter().all(|at| (0.0..CELL as f32).contains(at)) {
                coverage[y as usize * CELL + x as usize] = covered;
            }
        });
    }
    Some(Glyph { coverage, advance: font.as_scaled(LINE).h_advance(id) })
}

/// A letter of the built-in font.
///
/// Each line of `strokes.txt` is a letter and its pen strokes. A stroke is a run of points, each an x digit and a
/// y digit, with the baseline at 2, small letters up to 6 and capitals up to 8.
pub(super) fn stroked(letter: char) -> Option<Glyph> {
    const UNIT: f32 = 4.8;
    const HALF_WIDTH: f32 = 2.6;
    let strokes = match letter {
        ' ' => "",
        _ => include_str!("strokes.txt").lines().find_map(|line| line.strip_prefix(letter))?,
    };
    let place = |&[x, y]: &[u8; 2]| PEN + vec2(f32::from(x - b'0') + 1.0, 1.5 - f32::from(y - b'0')) * UNIT;
    let points = strokes.split_whitespace().map(|stroke| stroke.as_bytes().as_chunks().0);
    let segments: Vec<_> =
        points.flat_map(|points| points.windows(2)).map(|ends| [place(&ends[0]), place(&ends[1])]).collect();
    let covered = |texel: usize| {
        let at = vec2((texel % CELL) as f32, (texel / CELL) as f32) + 0.5;
        let distances = segments.iter().map(|&[from, to]| {
            let along = (at - from).dot(to - from) / from.distance_squared(to).max(1e-6);
            at.distance(from.lerp(to, along.clamp(0.0, 1.0)))
        });
        (HALF_WIDTH + 0.5 - distances.fold(f32::MAX, f32::min)).clamp(0.0, 1.0)
    };
    let right = segments.iter().flatten().fold(PEN.x + UNIT, |right, end| right.max(end.x));
    Some(Glyph { coverage: (0..CELL * CELL).map(covered).collect(), advance: right + UNIT - PEN.x })
}
