//! A rig's hierarchy as the skinning kernel walks it.

use std::ops::Range;

use glam::{Affine3A, Vec3};

use super::wide::Matrix;
use crate::animation::rig::{LEVELS, Skeleton, as_shift};
use crate::frame::Row;

/// The level that holds the identity, as the parent of every top joint.
pub(super) const MODEL: u8 = LEVELS as u8 - 1;

/// The hierarchy with all that never moves multiplied out.
#[derive(Debug)]
pub struct Palette {
    /// One for each joint that clips move and vertices follow, in the order of their places.
    pub(super) steps: Vec<Step>,
    /// Step by step.
    pub(super) outputs: Vec<Output>,
    /// The rows that no clip moves.
    pub still_rows: Vec<usize>,
}

#[derive(Debug)]
pub(super) struct Step {
    /// Where the nearest moving ancestor's matrix is kept, and where its own is.
    pub parent_level: u8,
    pub level: u8,
    /// The still joints between the two, unless they change nothing.
    pub between: Option<Matrix<f32>>,
    pub outputs: Range<usize>,
}

/// One row: the matrix kept at a level, times a constant.
#[derive(Clone, Copy, Debug)]
pub(super) struct Output {
    pub row: u32,
    /// The same as its step's. Reading it here keeps the compiler from holding that matrix in too few registers.
    pub level: u8,
    /// Whether the constant only translates.
    pub is_shift: bool,
    pub constant: Matrix<f32>,
}

impl Palette {
    pub fn new(skeleton: &Skeleton) -> Self {
        let constant = |affine: Affine3A| bytemuck::cast::<Row, Matrix<f32>>(affine.into());
        let (mut steps, mut outputs, mut still_rows) = (Vec::<Step>::new(), Vec::new(), Vec::new());
        // For each joint: the nearest step at or above it, and the joint's transform in that step's frame.
        let mut anchors = vec![(None::<usize>, Affine3A::IDENTITY); skeleton.joints.len()];
        for (index, joint) in skeleton.joints.iter().enumerate().filter(|(_, joint)| joint.hot) {
            let (step, between) = joint.parent.map_or((None, Affine3A::IDENTITY), |parent| anchors[parent]);
            anchors[index] = match joint.place {
                None => (step, between * joint.rest.to_affine()),
                Some(place) => {
                    let parent_level = step.map_or(MODEL, |step| steps[step].level);
                    let between = between * joint.alignment.kernel_to_parent();
                    let between = (as_shift(between) != Some(Vec3::ZERO)).then(|| constant(between));
                    steps.push(Step { parent_level, level: joint.level as u8, between, outputs: 0..0 });
                    (Some(place), joint.alignment.joint_to_kernel())
                }
            };
            for &(row, inverse_bind) in &skeleton.rows[joint.rows.clone()] {
                let (Some(step), offset) = anchors[index] else {
                    still_rows.push(row);
                    continue;
                };
                let shift = as_shift(offset * inverse_bind);
                let constant = constant(shift.map_or(offset * inverse_bind, Affine3A::from_translation));
                let (row, level, is_shift) = (row as u32, steps[step].level, shift.is_some());
                outputs.push((step, Output { row, level, is_shift, constant }));
            }
        }
        outputs.sort_by_key(|(step, _)| *step);
        let before = |index: usize| outputs.partition_point(|(step, _)| *step < index);
        for (index, step) in steps.iter_mut().enumerate() {
            step.outputs = before(index)..before(index + 1);
        }
        Self { steps, outputs: outputs.into_iter().map(|(_, output)| output).collect(), still_rows }
    }
}
