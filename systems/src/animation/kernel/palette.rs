//! From the local transforms of eight characters to their rows in the transform table.

#![expect(clippy::needless_range_loop, reason = "iterator adapters are not certain to be inlined")]

use std::cell::Cell;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4};
use glam::Affine3A;

use super::wide::{self, Matrix, Wide, load, splat};
use super::{Group, LANES, Lanes};
use crate::animation::rig::{LEVELS, Rig, Skeleton};
use crate::frame::{Row, RowsMut};

type Constant = [[f32; 4]; 3];
type RowCells = [Cell<[f32; 4]>; 3];

/// The level that holds the identity, as the parent of every top joint.
const MODEL: u8 = LEVELS as u8 - 1;

/// The hierarchy with all that never moves multiplied out.
#[derive(Debug)]
pub struct Palette {
    /// One for each joint that clips move and vertices follow, in the order of their places.
    steps: Vec<Step>,
    /// Step by step.
    outputs: Vec<Output>,
}

#[derive(Debug)]
struct Step {
    /// Where the nearest moving ancestor's matrix is kept, and where its own is.
    parent_level: u8,
    level: u8,
    /// The still joints between the two, unless they change nothing.
    between: Option<Constant>,
    outputs: Range<usize>,
}

/// One row: the matrix kept at a level, times a constant.
#[derive(Debug)]
struct Output {
    row: u32,
    /// The same as its step's. Reading it here keeps the compiler from holding that matrix in too few registers.
    level: u8,
    constant: Constant,
}

impl Palette {
    pub fn new(skeleton: &Skeleton) -> Self {
        let constant = |affine: Affine3A| bytemuck::cast::<Row, Constant>(affine.into());
        let (mut steps, mut outputs) = (Vec::<Step>::new(), Vec::new());
        // For each joint: the nearest step at or above it, and the joint's transform in that step's space.
        let mut anchors = vec![(None::<usize>, Affine3A::IDENTITY); skeleton.joints.len()];
        for (index, joint) in skeleton.joints.iter().enumerate().filter(|(_, joint)| joint.hot) {
            let (step, between) = joint.parent.map_or((None, Affine3A::IDENTITY), |parent| anchors[parent]);
            anchors[index] = match joint.place {
                None => (step, between * joint.rest.to_affine()),
                Some(place) => {
                    let parent_level = step.map_or(MODEL, |step| steps[step].level);
                    let between = (between != Affine3A::IDENTITY).then(|| constant(between));
                    steps.push(Step { parent_level, level: joint.level as u8, between, outputs: 0..0 });
                    (Some(place), Affine3A::IDENTITY)
                }
            };
            if let (Some(step), offset) = anchors[index] {
                outputs.extend(skeleton.rows[joint.rows.clone()].iter().map(|&(row, inverse_bind)| {
                    (
                        step,
                        Output {
                            row: row as u32,
                            level: steps[step].level,
                            constant: constant(offset * inverse_bind),
                        },
                    )
                }));
            }
        }
        outputs.sort_by_key(|(step, _)| *step);
        let before = |index: usize| outputs.partition_point(|(step, _)| *step < index);
        steps
            .iter_mut()
            .enumerate()
            .for_each(|(index, step)| step.outputs = before(index)..before(index + 1));
        Self { steps, outputs: outputs.into_iter().map(|(_, output)| output).collect() }
    }
}

/// Up to eight characters of one rig. Spare lanes repeat the first, and write the same rows over again.
pub struct Batch<'a> {
    rig: &'a Rig,
    poses: [&'a [Group]; LANES],
    rows: [&'a [RowCells]; LANES],
    stamps: [&'a [Cell<u64>]; LANES],
    version: u64,
    len: usize,
}

impl<'a> Batch<'a> {
    #[inline]
    pub fn new(rig: &'a Rig, pose: &'a [Group], rows: RowsMut<'a>) -> Self {
        let (version, (rows, stamps)) = (rows.version, cells(rows));
        Self { rig, poses: [pose; LANES], rows: [rows; LANES], stamps: [stamps; LANES], version, len: 1 }
    }

    #[inline]
    pub fn has_room_for(&self, rig: &Rig) -> bool {
        self.len < LANES && std::ptr::eq(self.rig, rig)
    }

    #[inline]
    pub fn push(&mut self, pose: &'a [Group], rows: RowsMut<'a>) {
        self.poses[self.len] = pose;
        (self.rows[self.len], self.stamps[self.len]) = cells(rows);
        self.len += 1;
    }
}

#[inline]
fn cells(RowsMut { rows, stamps, .. }: RowsMut<'_>) -> (&[RowCells], &[Cell<u64>]) {
    (
        Cell::from_mut(bytemuck::cast_slice_mut(rows)).as_slice_of_cells().as_chunks().0,
        Cell::from_mut(stamps).as_slice_of_cells(),
    )
}

/// The skinning kernel, and its scratch space.
#[derive(Default)]
pub struct Skinner {
    /// By level.
    matrices: [[[Lanes; 4]; 3]; LEVELS],
    /// By joint of the group in hand, then by plane.
    locals: [[Lanes; Group::PLANES]; LANES],
}

/// By level, a bit for each lane in which that joint or one above it changed.
///
/// Its alignment becomes the stack frame's, which keeps spilled vectors from straddling cache lines.
#[repr(align(32))]
struct Changes([u8; LEVELS]);

impl Skinner {
    /// Writes and stamps the rows at and below each joint that sampling changed. Rows that no clip moves never are.
    pub fn skin(&mut self, batch: &Batch) {
        dispatch!(Level::new(), simd => self.skin_lanes(simd, batch));
    }

    #[inline(always)]
    fn skin_lanes<S: Simd>(&mut self, simd: S, batch: &Batch) {
        let (Palette { steps, outputs }, Self { matrices, locals }) = (&batch.rig.palette, self);
        for axis in 0..3 {
            matrices[usize::from(MODEL)][axis][axis] = Lanes([1.0; LANES]);
        }
        // Equal lengths let one comparison stand for the bounds checks of all lanes.
        let (mut rows, mut stamps, count) = (batch.rows, batch.stamps, batch.stamps[0].len());
        for lane in 0..LANES {
            (rows[lane], stamps[lane]) = (&rows[lane][..count], &stamps[lane][..count]);
        }
        let Changes(changes) = &mut Changes([0; LEVELS]);

        for (index, steps) in steps.chunks(LANES).enumerate() {
            let layout = &batch.rig.skeleton.groups[index];
            let (mut groups, mut changed) = ([&layout.rest; LANES], 0_u64);
            for lane in 0..LANES {
                groups[lane] = &batch.poses[lane][index];
                changed |= u64::from(groups[lane].changed) << (8 * lane);
            }
            for plane in 0..if layout.scales {
                10
            } else if layout.translates {
                7
            } else {
                4
            } {
                transpose(simd, &groups, plane, locals);
            }

            for (joint, (step, local)) in steps.iter().zip(&*locals).enumerate() {
                let (mut parent, level) =
                    (usize::from(step.parent_level) % LEVELS, usize::from(step.level) % LEVELS);
                let lanes = lanes_with_bit(changed, joint) | changes[parent];
                changes[level] = lanes;
                if let Some(between) = &step.between {
                    descend(matrices, parent, &wide::splat_matrix(simd, between), level);
                    parent = level;
                }
                if layout.scales {
                    descend(matrices, parent, &scaled(simd, local), level);
                } else if layout.translates {
                    descend(
                        matrices,
                        parent,
                        &wide::rigid(load(simd, local), load(simd, &local[4..])),
                        level,
                    );
                } else {
                    let [.., x, y, z, _, _, _] = &layout.rest.planes;
                    let rest = [splat(simd, x.0[joint]), splat(simd, y.0[joint]), splat(simd, z.0[joint])];
                    descend(matrices, parent, &wide::rigid(load(simd, local), rest), level);
                }
                if lanes != 0 {
                    for output in &outputs[step.outputs.clone()] {
                        write(simd, &matrices[usize::from(output.level) % LEVELS], output, &rows);
                        stamp(&stamps, output.row as usize, lanes, batch.version);
                    }
                }
            }
        }
    }
}

/// Turns one plane of eight characters' joints into that plane of eight joints' characters.
#[inline(always)]
fn transpose<S: Simd>(
    simd: S,
    groups: &[&Group; LANES],
    plane: usize,
    joints: &mut [[Lanes; Group::PLANES]; LANES],
) {
    for first in [0, 4] {
        let mut pairs = [splat(simd, 0.0); 4];
        for pair in 0..4 {
            let low = f32x4::from_slice(simd, &groups[pair].planes[plane].0[first..first + 4]);
            let high = f32x4::from_slice(simd, &groups[pair + 4].planes[plane].0[first..first + 4]);
            pairs[pair] = simd.combine_f32x4(low, high);
        }
        let spread = wide::transpose_halves(pairs);
        for joint in 0..4 {
            spread[joint].store_array(&mut joints[first + joint][plane].0);
        }
    }
}

/// The matrix of a joint that has a scale.
#[inline(always)]
fn scaled<S: Simd>(simd: S, local: &[Lanes; Group::PLANES]) -> Matrix<S> {
    let mut matrix = wide::rigid(load(simd, local), load(simd, &local[4..]));
    let scale: [Wide<S>; 3] = load(simd, &local[7..]);
    for row in 0..3 {
        for axis in 0..3 {
            matrix[row][axis] *= scale[axis];
        }
    }
    matrix
}

/// Keeps at `level` the matrix kept at `parent`, which may be the same, times `local`.
#[inline(always)]
fn descend<S: Simd>(
    matrices: &mut [[[Lanes; 4]; 3]; LEVELS],
    parent: usize,
    local: &Matrix<S>,
    level: usize,
) {
    for row in 0..3 {
        let product = wide::multiply_row(&load(local[0][0].simd, &matrices[parent][row]), local);
        wide::store(product, &mut matrices[level][row]);
    }
}

/// Stores one row of every character. Where it did not change, that is the same bits again.
#[inline(always)]
fn write<S: Simd>(simd: S, matrix: &[[Lanes; 4]; 3], output: &Output, rows: &[&[RowCells]; LANES]) {
    let (row, constant) = (output.row as usize, wide::splat_matrix(simd, &output.constant));
    let mut targets = [&rows[0][row]; LANES];
    for lane in 1..LANES {
        targets[lane] = &rows[lane][row];
    }
    for part in 0..3 {
        let pairs = wide::transpose_halves(wide::multiply_row(&load(simd, &matrix[part]), &constant));
        for lane in 0..4 {
            let (low, high) = simd.split_f32x8(pairs[lane]);
            targets[lane][part].set(*low);
            targets[lane + 4][part].set(*high);
        }
    }
}

#[inline(always)]
fn stamp(stamps: &[&[Cell<u64>]; LANES], row: usize, lanes: u8, version: u64) {
    if lanes == u8::MAX {
        for lane in 0..LANES {
            stamps[lane][row].set(version);
        }
    } else {
        for lane in 0..LANES {
            let stamp = &stamps[lane][row];
            stamp.set(std::hint::select_unpredictable(lanes >> lane & 1 == 1, version, stamp.get()));
        }
    }
}

/// Gathers bit `bit` of each of eight bytes into one byte.
#[inline(always)]
fn lanes_with_bit(bytes: u64, bit: usize) -> u8 {
    ((bytes >> bit & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}
