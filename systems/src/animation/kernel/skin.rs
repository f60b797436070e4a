//! From the keys of a batch of characters to their rows in the transform table.

#![expect(clippy::needless_range_loop, reason = "iterator adapters are not certain to be inlined")]

use std::cell::Cell;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4, f32x8};

use super::batch::{Batch, Member, RowCells};
use super::palette::{MODEL, Output, Palette};
use super::sample::{sample, sample_solo};
use super::wide::{self, Matrix, Vector, load, unroll};
use super::{Group, LANES, Lanes};
use crate::animation::Piece;
use crate::animation::rig::{GroupLayout, LEVELS, Rig};
use crate::frame::SharedRows;
use crate::model::source::Property;

/// The skinning kernel, and its scratch space.
#[derive(Default)]
pub struct Skinner {
    /// The group in hand, by character.
    sampled: [Group; LANES],
    /// The same by joint, with characters in the lanes.
    locals: [Group; LANES],
    /// By level.
    matrices: [Matrix<Lanes>; LEVELS],
}

/// By level, a bit for each lane in which a row at or above that joint changed.
///
/// Its alignment becomes the stack frame's, which keeps spilled vectors from straddling cache lines.
#[repr(align(32))]
struct Changes([u8; LEVELS]);

/// Where the lanes' rows go. Spare lanes repeat the first, and write the same rows over again.
struct Targets<'a> {
    rows: [&'a [RowCells]; LANES],
    stamps: [&'a [Cell<u64>]; LANES],
    version: u64,
}

/// The rows that the next batch will write. A large crowd's are in no cache, so they are fetched meanwhile.
pub struct Upcoming<'a> {
    pub table: &'a SharedRows<'a>,
    pub first_rows: [u32; LANES],
}

impl Skinner {
    /// Writes the rows that clips move. It stamps those that differ, and those below them.
    pub fn skin(&mut self, batch: &Batch, upcoming: Option<&Upcoming>) {
        self.skin_on(Level::new(), batch, upcoming);
    }

    fn skin_on(&mut self, level: Level, batch: &Batch, upcoming: Option<&Upcoming>) {
        dispatch!(level, simd => self.skin_all(simd, batch, upcoming));
    }

    #[inline(always)]
    fn skin_all<S: Simd>(&mut self, simd: S, batch: &Batch, mut upcoming: Option<&Upcoming>) {
        unroll!(axis, 3, {
            self.matrices[usize::from(MODEL)][axis][axis] = Lanes([1.0; LANES]);
        });
        let members = &batch.members[..batch.len];
        if S::f32s::LEN >= LANES {
            self.skin_lanes::<S, f32x8<S>>(simd, batch, members, upcoming);
        } else {
            for members in members.chunks(4) {
                self.skin_lanes::<S, f32x4<S>>(simd, batch, members, upcoming.take());
            }
        }
    }

    #[inline(always)]
    fn skin_lanes<S: Simd, V: Vector<S>>(
        &mut self,
        simd: S,
        batch: &Batch,
        members: &[Option<Member>],
        upcoming: Option<&Upcoming>,
    ) {
        let Self { sampled, locals, matrices } = self;
        let (Some(rig), Some(Some(first))) = (batch.rig, members.first()) else { return };
        let Palette { steps, outputs, .. } = &rig.palette;
        // Equal lengths let one comparison stand for the bounds checks of all lanes.
        let (mut lanes, count) = ([first; LANES], first.stamps.len());
        let mut targets = Targets {
            rows: [&first.rows[..count]; LANES],
            stamps: [first.stamps; LANES],
            version: batch.version,
        };
        for lane in 1..V::LEN {
            lanes[lane] = members.get(lane).and_then(Option::as_ref).unwrap_or(first);
            (targets.rows[lane], targets.stamps[lane]) =
                (&lanes[lane].rows[..count], &lanes[lane].stamps[..count]);
        }
        let (Changes(changes), mut posed) = (&mut Changes([0; LEVELS]), 0);

        for (index, steps) in steps.chunks(LANES).enumerate() {
            let layout = &rig.skeleton.groups[index];
            for lane in 0..V::LEN {
                let (member, out) = (lanes[lane], &mut sampled[lane]);
                match member.solo {
                    _ if lane >= members.len() => sampled[lane] = sampled[0],
                    Some(groups) => {
                        let at = &batch.keys.pick(member.picks.start).cursor;
                        sample_solo::<S, V>(simd, &rig.keys, &groups[index], layout, at, steps.len(), out);
                    }
                    None => sample(rig, &batch.key(member), index, out),
                }
                if !member.turns.is_empty() && lane < members.len() {
                    turn(rig, member.turns, index, &mut sampled[lane]);
                }
            }
            for first in [0, 4] {
                if first < steps.len() {
                    transpose::<S, V>(simd, sampled, layout, first, locals);
                }
            }

            for (joint, (step, local)) in steps.iter().zip(&*locals).enumerate() {
                let (mut parent, level) =
                    (usize::from(step.parent_level) % LEVELS, usize::from(step.level) % LEVELS);
                let mut changed = changes[parent];
                if let Some(between) = &step.between {
                    descend::<S, V>(simd, matrices, parent, &wide::splat_matrix(simd, between), level);
                    parent = level;
                }
                if layout.scales {
                    descend::<S, V>(simd, matrices, parent, &scaled(simd, &local.planes), level);
                } else {
                    let [.., x, y, z, _, _, _] = &layout.rest.planes;
                    let translation = match layout.translates {
                        true => load(simd, &local.planes[4..], 0),
                        false => [
                            V::splat(simd, x.0[joint]),
                            V::splat(simd, y.0[joint]),
                            V::splat(simd, z.0[joint]),
                        ],
                    };
                    let local = wide::rigid(simd, load(simd, &local.planes, 0), translation);
                    descend::<S, V>(simd, matrices, parent, &local, level);
                }
                for (number, output) in step.outputs.clone().zip(&outputs[step.outputs.clone()]) {
                    if let Some(Upcoming { table, first_rows }) = upcoming {
                        table.prefetch(first_rows[number % LANES] as usize + number / LANES * LANES);
                    }
                    let (matrix, row) = (&matrices[usize::from(output.level) % LEVELS], output.row as usize);
                    if u32::from(changed) + 1 == 1 << V::LEN {
                        write::<S, V, false>(simd, matrix, output, &targets);
                        unroll!(lane, V::LEN, {
                            targets.stamps[lane][row].set(targets.version);
                        });
                    } else {
                        changed |= write::<S, V, true>(simd, matrix, output, &targets);
                        targets.stamp(row, changed);
                    }
                }
                changes[level] = changed;
                posed |= changed;
            }
        }
        for lane in 0..V::LEN {
            lanes[lane].is_posed.set(lanes[lane].is_posed.get() | (posed >> lane & 1 == 1));
        }
    }
}

impl Targets<'_> {
    #[inline(always)]
    fn stamp(&self, row: usize, mut lanes: u8) {
        while lanes != 0 {
            self.stamps[lanes.trailing_zeros() as usize % LANES][row].set(self.version);
            lanes &= lanes - 1;
        }
    }
}

/// Applies those of `turns` that fall in one group.
#[inline(never)]
fn turn(rig: &Rig, turns: &[(usize, Piece)], index: usize, group: &mut Group) {
    for (joint, piece) in turns {
        let joint = &rig.skeleton.joints[*joint];
        if let Some(place) = joint.place.filter(|place| place / LANES == index) {
            let rotation = piece.rotation_in_parent(joint.read(group, place % LANES).rotation);
            group.set(
                place % LANES,
                Property::Rotation,
                joint.alignment.apply(Property::Rotation, rotation.into()),
            );
        }
    }
}

/// Turns four joints of each character, from `first` on, into the characters of each of those joints.
#[inline(always)]
fn transpose<S: Simd, V: Vector<S>>(
    simd: S,
    characters: &[Group; LANES],
    layout: &GroupLayout,
    first: usize,
    joints: &mut [Group; LANES],
) {
    for plane in 0..layout.planes().min(Group::PLANES) {
        let mut quads = [V::splat(simd, 0.0); 4];
        unroll!(lane, 4, {
            let (low, high) = (&characters[lane].planes[plane].0, &characters[lane + 4].planes[plane].0);
            quads[lane] = V::join(simd, &low[first..first + 4], &high[first..first + 4]);
        });
        let spread = V::transpose(quads);
        unroll!(joint, 4, {
            wide::store([spread[joint]], &mut joints[first + joint].planes[plane..], 0);
        });
    }
}

/// The matrix of a joint that has a scale.
#[inline(always)]
fn scaled<S: Simd, V: Vector<S>>(simd: S, local: &[Lanes; Group::PLANES]) -> Matrix<V> {
    let mut matrix: Matrix<V> = wide::rigid(simd, load(simd, local, 0), load(simd, &local[4..], 0));
    let scale: [V; 3] = load(simd, &local[7..], 0);
    unroll!(row, 3, {
        unroll!(axis, 3, {
            matrix[row][axis] *= scale[axis];
        });
    });
    matrix
}

/// Keeps at `level` the matrix kept at `parent`, which may be the same, times `local`.
#[inline(always)]
fn descend<S: Simd, V: Vector<S>>(
    simd: S,
    matrices: &mut [Matrix<Lanes>; LEVELS],
    parent: usize,
    local: &Matrix<V>,
    level: usize,
) {
    unroll!(row, 3, {
        let product = wide::multiply_row(&load(simd, &matrices[parent][row], 0), local);
        wide::store(product, &mut matrices[level][row], 0);
    });
}

/// Stores one row of every character. If it `COMPARES`, it gives a bit for each whose row differed.
#[inline(always)]
fn write<S: Simd, V: Vector<S>, const COMPARES: bool>(
    simd: S,
    matrix: &Matrix<Lanes>,
    output: &Output,
    targets: &Targets,
) -> u8 {
    let (row, is_shift, constant) = (output.row as usize, output.is_shift, &output.constant);
    let (mut cells, mut differs) = ([&targets.rows[0][row]; LANES], [V::splat(simd, 0.0).to_bits(); 4]);
    unroll!(lane, V::LEN, {
        cells[lane] = &targets.rows[lane][row];
    });
    unroll!(part, 3, {
        let [x, y, z, w]: [V; 4] = load(simd, &matrix[part], 0);
        let product = match is_shift {
            true => {
                [x, y, z, z.mul_add(constant[2][3], y.mul_add(constant[1][3], x.mul_add(constant[0][3], w)))]
            }
            false => wide::multiply_row(&[x, y, z, w], &wide::splat_matrix(simd, constant)),
        };
        let mut quads = V::transpose(product);
        if V::LEN > 4 {
            // Without this, the compiler transposes each half by itself, with shuffles that cross the register.
            unroll!(quad, 4, {
                quads[quad] += 0.0;
            });
        }
        if COMPARES {
            unroll!(lane, 4, {
                let old = V::join(simd, &cells[lane][part].get(), &cells[lane + 4][part].get());
                differs[lane] |= old.to_bits() ^ quads[lane].to_bits();
            });
        }
        unroll!(lane, V::LEN, {
            cells[lane][part].set(quads[lane % 4].quad(lane / 4));
        });
    });
    let [a, b, c, d] = differs;
    let [a, b, c, d] = V::transpose([V::from_bits(a), V::from_bits(b), V::from_bits(c), V::from_bits(d)]);
    (!(a.to_bits() | b.to_bits() | c.to_bits() | d.to_bits()).simd_eq(V::splat(simd, 0.0).to_bits()))
        .to_bitmask() as u8
}

#[cfg(test)]
mod tests {
    use glam::Affine3A;

    use super::*;
    use crate::animation::animator::Script;
    use crate::frame::{Row, RowsMut};

    /// A desktop's baseline has the 128-bit vectors of a page.
    #[test]
    fn narrow_vectors_give_the_same_rows_and_the_same_changes() {
        let rig = crate::model::mannequin().rig;
        let (run, count) = (rig.find_clip("Run").unwrap(), rig.table_rows());
        let (mut rows, mut stamps) = (vec![Row::default(); 7 * count], vec![0; 7 * count]);
        for (version, moved) in [(1, [true; 7]), (2, [false, true, false, false, false, false, true])] {
            let time = |index: usize| (index as f32 + if moved[index] { version as f32 } else { 1.0 }) * 0.07;
            let scripts: Vec<_> = (0..7).map(|index| Script::fixed(&rig, run, time(index))).collect();
            let (mut is_posed, mut batch) = ([false; 7], Batch::default());
            batch.restart(&rig);
            let targets = rows.chunks_mut(count).zip(stamps.chunks_mut(count));
            for (((rows, stamps), script), is_posed) in targets.zip(&scripts).zip(&mut is_posed) {
                batch.push((script, 0.0), &[], RowsMut { rows, stamps, version }, is_posed);
            }
            Skinner::default().skin_on(Level::baseline(), &batch, None);
            assert_eq!(is_posed, moved);
            for (index, (rows, stamps)) in rows.chunks(count).zip(stamps.chunks(count)).enumerate() {
                assert_eq!(stamps.contains(&version), moved[index]);
                let expected = rig.pose(run, time(index)).rows;
                for row in rig.palette.outputs.iter().map(|output| output.row as usize) {
                    assert!(Affine3A::from(rows[row]).abs_diff_eq(expected[row].into(), 1e-5));
                }
            }
        }
    }
}
