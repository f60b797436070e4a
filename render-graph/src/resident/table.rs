//! The transform table, as a texture that vertex shaders index.

use std::ops::Range;

use becalm_systems::frame::Table;

use super::{Bound, Patch, Uploader};
use crate::owned::Owned;

/// As `ROWS_A_LINE` in `skinning.wgsl`. A row is three texels, and WebGL2 promises a width of 2,048.
const ROWS_A_LINE: u32 = 512;
/// Up to this many stretches, exactly the changed rows are sent.
const FEW_STRETCHES: usize = 32;
/// Past that, a gap of up to this many unchanged rows is sent along, which costs less than one more copy command.
const SMALL_GAP: u32 = 64;

#[derive(Default)]
pub(crate) struct TableTexture {
    texture: Option<(Owned<wgpu::Texture>, wgpu::TextureView)>,
    seen: Option<u64>,
    warned: bool,
}

impl TableTexture {
    pub fn bound(&self) -> Bound {
        self.texture.as_ref().map_or(Bound::Default, |(_, view)| Bound::Texture(view.clone()))
    }

    /// Sends the rows that changed since the last call.
    pub fn follow(&mut self, uploader: &Uploader, table: &Table) {
        becalm_profiling::scope!("upload table");
        let count = table.rows().len() as u32;
        let [_, lines] = uploader.gpu.fit([1, count.div_ceil(ROWS_A_LINE).next_power_of_two()]);
        let room = lines * ROWS_A_LINE;
        if count > room && !std::mem::replace(&mut self.warned, true) {
            tracing::warn!(
                "the scene has {count} transforms, but this GPU can draw {room}: spawn fewer models"
            );
        }

        self.texture.take_if(|(texture, _)| texture.height() != lines);
        let (texture, _) = self.texture.get_or_insert_with(|| {
            self.seen = None;
            let texture =
                uploader.texture("table", wgpu::TextureFormat::Rgba32Uint, [ROWS_A_LINE * 3, lines, 1], 1);
            let view = texture.create_view(&Default::default());
            (texture, view)
        });
        let send = |rows: Range<u32>| {
            for (rows, patch) in patches(rows.start..rows.end.min(room)) {
                let rows = &table.rows()[rows.start as usize..rows.end as usize];
                uploader.write_patch(texture, patch, bytemuck::cast_slice(rows));
            }
        };
        match self.seen.filter(|_| uploader.trusts_versions) {
            None => send(0..count),
            Some(seen) => {
                let is_scattered = table.changed_since(seen).nth(FEW_STRETCHES).is_some();
                bridged(table.changed_since(seen), if is_scattered { SMALL_GAP } else { 0 }).for_each(send);
            }
        }
        self.seen = uploader.trusts_versions.then_some(table.version());
    }
}

/// Joins stretches that are at most `gap` apart.
fn bridged(stretches: impl Iterator<Item = Range<u32>>, gap: u32) -> impl Iterator<Item = Range<u32>> {
    let mut stretches = stretches.peekable();
    std::iter::from_fn(move || {
        let mut joined = stretches.next()?;
        while let Some(next) = stretches.next_if(|next| next.start - joined.end <= gap) {
            joined.end = next.end;
        }
        Some(joined)
    })
}

/// Cuts a stretch into rectangles: the end of a line, whole lines, and the start of a line.
fn patches(mut rows: Range<u32>) -> impl Iterator<Item = (Range<u32>, Patch)> {
    std::iter::from_fn(move || {
        let left = rows.end.checked_sub(rows.start).filter(|&left| left > 0)?;
        let (x, y) = (rows.start % ROWS_A_LINE, rows.start / ROWS_A_LINE);
        let width = left.min(ROWS_A_LINE - x);
        let height = if width == ROWS_A_LINE { left / ROWS_A_LINE } else { 1 };
        let taken = rows.start..rows.start + width * height;
        rows.start = taken.end;
        Some((
            taken,
            Patch { level: 0, origin: wgpu::Origin3d { x: x * 3, y, z: 0 }, size: [width * 3, height] },
        ))
    })
}
