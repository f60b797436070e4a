//! A game's own fonts.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use becalm_systems::asset::{Asset, File};

/// A TrueType or OpenType font, for [`Theme::font`](super::Theme::font) or [`Element::font`](super::Element::font).
#[derive(Clone, Debug, PartialEq)]
pub struct Font {
    pub(super) file: Arc<[u8]>,
    /// Whether it is bold, or has an axis that can make it so.
    pub(super) bold: bool,
}

impl Asset for Font {
    fn decode(file: &File) -> Result<Self> {
        let bytes = file.bytes();
        match bytes.first_chunk() {
            Some(b"\0\x01\0\0" | b"OTTO" | b"true") => {}
            Some(b"wOFF" | b"wOF2") => bail!("a window cannot read WOFF; use the font's .ttf or .otf file"),
            _ => bail!("it is not a TrueType or OpenType font"),
        }
        let tables = tables(bytes).context("the font is cut short")?;
        let table = |tag: &[u8; 4]| tables.iter().find(|table| table.0 == tag).map(|table| table.1);
        ensure!(
            [b"cmap", b"head", b"hmtx"].into_iter().all(|tag| table(tag).is_some()),
            "the font has no letters"
        );
        let weight = table(b"OS/2").and_then(|os2| number(os2, 4, 2)).unwrap_or(400);
        Ok(Self { file: bytes.into(), bold: weight >= 600 || table(b"fvar").is_some() })
    }

    fn same_as(&self, other: &Self) -> bool {
        self == other
    }
}

/// Each table's tag and content. After a header of 12 bytes come records of tag, checksum, offset and length.
fn tables(font: &[u8]) -> Option<Vec<(&[u8], &[u8])>> {
    let records = font.get(12..12 + 16 * number(font, 4, 2)?)?.chunks(16);
    records.map(|at| Some((&at[..4], font.get(number(at, 8, 4)?..)?.get(..number(at, 12, 4)?)?))).collect()
}

/// The big-endian number in `length` bytes from `start`.
fn number(bytes: &[u8], start: usize, length: usize) -> Option<usize> {
    Some(bytes.get(start..start + length)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
}
