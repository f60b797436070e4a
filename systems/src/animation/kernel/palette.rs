//! From the local transforms of eight characters to their rows in the transform table.

#![expect(clippy::needless_range_loop, reason = "iterator adapters are not certain to be inlined")]

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4};
use glam::Affine3A;

use super::wide::{self, Matrix, Wide, splat};
use super::{Group, LANES};
use crate::animation::rig::{LEVELS, Rig, Skeleton};
use crate::frame::{Row, RowsMut};

type Constant = [[f32; 4]; 3];

/// The hierarchy with all that never moves multiplied out.
#[derive(Debug)]
pub struct Palette {
    /// One for each joint that clips move and vertices follow, in the order of their places.
    steps: Vec<Step>,
    /// Step by step: a row, and the matrix that takes its vertices into that step's space.
    rows: Vec<(usize, Constant)>,
}

#[derive(Debug)]
struct Step {
    /// Where the nearest moving ancestor's matrix is kept, and where its own is.
    parent_level: Option<usize>,
    level: usize,
    /// The still joints between the two, unless they change nothing.
    between: Option<Constant>,
    rows: Range<usize>,
}

impl Palette {
    pub fn new(skeleton: &Skeleton) -> Self {
        let constant = |affine: Affine3A| bytemuck::cast::<Row, Constant>(affine.into());
        let (mut steps, mut rows) = (Vec::<Step>::new(), Vec::new());
        // For each joint: the nearest step at or above it, and the joint's transform in that step's space.
        let mut anchors = vec![(None::<usize>, Affine3A::IDENTITY); skeleton.joints.len()];
        for (index, joint) in skeleton.joints.iter().enumerate().filter(|(_, joint)| joint.hot) {
            let (step, between) = joint.parent.map_or((None, Affine3A::IDENTITY), |parent| anchors[parent]);
            anchors[index] = match joint.place {
                None => (step, between * joint.rest.to_affine()),
                Some(place) => {
                    let parent_level = step.map(|step| steps[step].level);
                    let between = (between != Affine3A::IDENTITY).then(|| constant(between));
                    steps.push(Step { parent_level, level: joint.level, between, rows: 0..0 });
                    (Some(place), Affine3A::IDENTITY)
                }
            };
            if let (Some(step), offset) = anchors[index] {
                let own = &skeleton.rows[joint.rows.clone()];
                rows.extend(
                    own.iter().map(|&(row, inverse_bind)| (step, row, constant(offset * inverse_bind))),
                );
            }
        }
        rows.sort_by_key(|&(step, ..)| step);
        for (index, step) in steps.iter_mut().enumerate() {
            step.rows = rows.partition_point(|row| row.0 < index)..rows.partition_point(|row| row.0 <= index);
        }
        Self { steps, rows: rows.into_iter().map(|(_, row, matrix)| (row, matrix)).collect() }
    }
}

/// Up to eight characters of one rig.
pub struct Batch<'a> {
    pub rig: &'a Rig,
    poses: [&'a [Group]; LANES],
    out: [RowsMut<'a>; LANES],
    len: usize,
}

impl<'a> Batch<'a> {
    /// One character. Spare lanes repeat its pose, and write nothing.
    pub fn new(rig: &'a Rig, pose: &'a [Group], rows: RowsMut<'a>) -> Self {
        let mut out: [RowsMut; LANES] = Default::default();
        out[0] = rows;
        Self { rig, poses: [pose; LANES], out, len: 1 }
    }

    pub fn is_full(&self) -> bool {
        self.len == LANES
    }

    pub fn push(&mut self, pose: &'a [Group], rows: RowsMut<'a>) {
        (self.poses[self.len], self.out[self.len]) = (pose, rows);
        self.len += 1;
    }
}

/// Writes the rows at and below each joint that sampling changed. Rows that no clip moves are never written.
pub fn skin<'a>(batches: &mut dyn Iterator<Item = Batch<'a>>) {
    dispatch!(Level::new(), simd => skin_all(simd, batches));
}

#[inline(always)]
fn skin_all<'a, S: Simd>(simd: S, batches: &mut dyn Iterator<Item = Batch<'a>>) {
    let mut matrices = [[[splat(simd, 0.0); 4]; 3]; LEVELS];
    let mut locals = [[splat(simd, 0.0); LANES]; Group::PLANES];
    for mut batch in batches {
        skin_batch(simd, &mut batch, &mut matrices, &mut locals);
    }
}

/// `matrices` and `locals` are scratch space: the first by level, the second by plane and then by joint.
#[inline(always)]
fn skin_batch<S: Simd>(
    simd: S,
    Batch { rig, poses, out, len }: &mut Batch,
    matrices: &mut [Matrix<S>; LEVELS],
    locals: &mut [[Wide<S>; LANES]; Group::PLANES],
) {
    let live = u8::MAX >> (LANES - *len);
    let mut changes = [0_u8; LEVELS];
    for (index, steps) in rig.palette.steps.chunks(LANES).enumerate() {
        let layout = &rig.skeleton.groups[index];
        let (mut groups, mut changed) = ([&layout.rest; LANES], 0_u64);
        for lane in 0..LANES {
            groups[lane] = &poses[lane][index];
            changed |= u64::from(groups[lane].changed) << (8 * lane);
        }
        for plane in 0..if layout.scales {
            10
        } else if layout.translates {
            7
        } else {
            4
        } {
            transpose(simd, &groups, plane, &mut locals[plane]);
        }

        for (joint, step) in steps.iter().enumerate() {
            let translation = match layout.translates {
                true => [locals[4][joint], locals[5][joint], locals[6][joint]],
                false => {
                    let [.., x, y, z, _, _, _] = &layout.rest.planes;
                    [splat(simd, x.0[joint]), splat(simd, y.0[joint]), splat(simd, z.0[joint])]
                }
            };
            let rotation = [locals[0][joint], locals[1][joint], locals[2][joint], locals[3][joint]];
            let mut local = wide::rigid(rotation, translation);
            if layout.scales {
                for row in 0..3 {
                    for axis in 0..3 {
                        local[row][axis] *= locals[7 + axis][joint];
                    }
                }
            }
            if let Some(between) = &step.between {
                local = wide::multiply(&wide::splat_matrix(simd, between), &local);
            }

            let level = step.level % LEVELS;
            let mut lanes = lanes_with_bit(changed, joint) & live;
            match step.parent_level {
                Some(parent) => {
                    lanes |= changes[parent % LEVELS];
                    for row in 0..3 {
                        matrices[level][row] = wide::multiply_row(&matrices[parent % LEVELS][row], &local);
                    }
                }
                None => matrices[level] = local,
            }
            changes[level] = lanes;
            if lanes != 0 {
                for (row, constant) in &rig.palette.rows[step.rows.clone()] {
                    write(&matrices[level], &wide::splat_matrix(simd, constant), *row, lanes, out);
                }
            }
        }
    }
}

/// Turns one plane of eight characters' joints into eight joints' characters.
#[inline(always)]
fn transpose<S: Simd>(simd: S, groups: &[&Group; LANES], plane: usize, joints: &mut [Wide<S>; LANES]) {
    for first in [0, 4] {
        let mut pairs = [splat(simd, 0.0); 4];
        for lane in 0..4 {
            let low = f32x4::from_slice(simd, &groups[lane].planes[plane].0[first..first + 4]);
            let high = f32x4::from_slice(simd, &groups[lane + 4].planes[plane].0[first..first + 4]);
            pairs[lane] = simd.combine_f32x4(low, high);
        }
        joints[first..first + 4].copy_from_slice(&wide::transpose_halves(pairs));
    }
}

/// Stores `matrix × constant` as one row of each character in `lanes`.
#[inline(always)]
fn write<S: Simd>(
    matrix: &Matrix<S>,
    constant: &Matrix<S>,
    row: usize,
    lanes: u8,
    out: &mut [RowsMut; LANES],
) {
    let simd = matrix[0][0].simd;
    let x = wide::transpose_halves(wide::multiply_row(&matrix[0], constant));
    let y = wide::transpose_halves(wide::multiply_row(&matrix[1], constant));
    let z = wide::transpose_halves(wide::multiply_row(&matrix[2], constant));
    for lane in 0..4 {
        let (x, y, z) = (simd.split_f32x8(x[lane]), simd.split_f32x8(y[lane]), simd.split_f32x8(z[lane]));
        if lanes >> lane & 1 == 1 {
            out[lane].overwrite(row, bytemuck::cast([*x.0, *y.0, *z.0]));
        }
        if lanes >> (lane + 4) & 1 == 1 {
            out[lane + 4].overwrite(row, bytemuck::cast([*x.1, *y.1, *z.1]));
        }
    }
}

/// Gathers bit `bit` of each of eight bytes into one byte.
#[inline(always)]
fn lanes_with_bit(bytes: u64, bit: usize) -> u8 {
    ((bytes >> bit & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}
