//! The one transform table, which every vertex shader indexes.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4};

/// Twelve 32-bit words: an affine transform, a [`Look`], morph weights, or bits of a part mask.
///
/// Rows compare by their bits.
#[repr(C, align(16))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct Row(pub [u32; 12]);

impl From<Affine3A> for Row {
    /// The top three rows of the matrix, one after another.
    fn from(affine: Affine3A) -> Self {
        let rows = Mat4::from(affine).transpose();
        bytemuck::cast([rows.x_axis, rows.y_axis, rows.z_axis])
    }
}

impl From<Row> for Affine3A {
    fn from(row: Row) -> Self {
        let [x, y, z] = bytemuck::cast::<Row, [glam::Vec4; 3]>(row);
        Self::from_mat4(Mat4::from_cols(x, y, z, glam::Vec4::W).transpose())
    }
}

impl From<Look> for Row {
    fn from(look: Look) -> Self {
        bytemuck::cast(look)
    }
}

/// The row after an instance's world row.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Look {
    /// Multiplies the base colour.
    pub tint: [f32; 4],
    /// Whatever the game's shader makes of them.
    pub values: [f32; 4],
    /// A set of the constants below.
    pub flags: u32,
    /// The first of its model-space rows.
    pub pose: u32,
    /// The first row of its morph weights, twelve to a row.
    pub morphs: u32,
    /// The first row of its part mask, 384 bits to a row, set for hidden. Read only with [`Self::HIDES_PARTS`].
    pub mask: u32,
}

impl Look {
    /// Shadows fall on the instance.
    pub const RECEIVES_SHADOWS: u32 = 1;
    /// The instance has a part mask.
    pub const HIDES_PARTS: u32 = 2;
}

/// Rows, and when each last changed. It has its own count of versions, as a row may change out of sight.
#[derive(Clone, Debug, Default)]
pub struct Table {
    rows: Vec<Row>,
    versions: Vec<u64>,
    version: u64,
}

impl Table {
    /// Every row, used or free.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// Rises when a row changes.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Reserves `count` neighbouring rows, and returns the first.
    pub fn allocate(&mut self, count: u32) -> u32 {
        let first = self.rows.len();
        self.version += 1;
        self.rows.resize(first + count as usize, Row::default());
        self.versions.resize(first + count as usize, self.version);
        first as u32
    }

    /// Stores a row if it differs, and says whether it did.
    pub fn set(&mut self, index: u32, row: Row) -> bool {
        let differs = self.rows[index as usize] != row;
        if differs {
            self.version += 1;
            self.rows[index as usize] = row;
            self.versions[index as usize] = self.version;
        }
        differs
    }

    /// The stretches of rows that changed after `version`, in order.
    pub fn changed_since(&self, version: u64) -> impl Iterator<Item = Range<u32>> {
        let mut end = 0;
        self.versions.chunk_by(move |a, b| (*a > version) == (*b > version)).filter_map(move |run| {
            let start = end;
            end += run.len() as u32;
            (run[0] > version).then_some(start..end)
        })
    }
}
