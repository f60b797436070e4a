//! Writes the rows of what is seen and has changed into the frame's table.

use becalm_ecs::prelude::*;

use super::kinds::Kind;
use super::{Instances, Slot};
use crate::frame::{Frame, Look, Row, Table};

/// An instance's world row, and its look row.
const INSTANCE_ROWS: u32 = 2;
const WEIGHTS_PER_ROW: usize = 12;

/// The system that brings the table up to date. An instance that is not seen waits until it is.
pub fn piece_upload(mut instances: ResMut<Instances>, mut frame: ResMut<Frame>) {
    instances.free_rows(&mut frame.table);
    instances.upload(&mut frame.table);
}

impl Instances {
    fn free_rows(&mut self, table: &mut Table) {
        for index in 0..self.removed().len() {
            let slot = self.removed()[index].index();
            let (body, outfit) = (&mut self.bodies[slot], &mut self.outfits[slot]);
            if let Some(row) = body.row.take() {
                table.free(row, INSTANCE_ROWS);
            }
            if let Some(row) = outfit.mask_row.take() {
                table.free(row, outfit.mask.len() as u32);
            }
            self.retired.push(body.kind);
        }
        for kind in self.retired.drain(..).filter_map(|id| self.kinds.release(id)) {
            if let Some(first) = kind.rest {
                let rig = &kind.model.rig;
                table.free(first, pose_length(rig.rest_rows(), rig.rest_morph_weights()));
            }
        }
    }

    pub(super) fn upload(&mut self, table: &mut Table) {
        for index in 0..self.to_upload.slots().len() {
            let slot = self.to_upload.slots()[index];
            if self.is_seen(slot) {
                self.upload_one(slot, table);
            }
        }
        self.to_upload.clear();
    }

    #[inline]
    fn upload_one(&mut self, slot: Slot, table: &mut Table) {
        let body = &mut self.bodies[slot.index()];
        let row = *body.row.get_or_insert_with(|| table.allocate(INSTANCE_ROWS));
        table.set(row, body.world.into());
        if std::mem::replace(&mut body.dressed, true) {
            return;
        }
        let (outfit, kind) = (&mut self.outfits[slot.index()], &mut self.kinds[body.kind]);
        let rest = rest_rows(kind, table);
        let mut look = Look {
            pose: outfit.pose.unwrap_or(rest),
            morphs: outfit.morphs.unwrap_or(rest + kind.model.rig.rest_rows().len() as u32),
            ..outfit.look
        };
        if look.flags & Look::HIDES_PARTS != 0 {
            look.mask = *outfit.mask_row.get_or_insert_with(|| table.allocate(outfit.mask.len() as u32));
            for (index, row) in (look.mask..).zip(&outfit.mask) {
                table.set(index, *row);
            }
        }
        table.set(row + 1, look.into());
    }
}

fn rest_rows(kind: &mut Kind, table: &mut Table) -> u32 {
    let rig = &kind.model.rig;
    *kind.rest.get_or_insert_with(|| store_pose(table, rig.rest_rows(), rig.rest_morph_weights()))
}

fn pose_length(rows: &[Row], weights: &[f32]) -> u32 {
    (rows.len() + weights.len().div_ceil(WEIGHTS_PER_ROW)) as u32
}

/// Stores a pose in new rows, with its morph weights after it, and returns the first.
pub(super) fn store_pose(table: &mut Table, rows: &[Row], weights: &[f32]) -> u32 {
    let first = table.allocate(pose_length(rows, weights));
    let weights = weights
        .chunks(WEIGHTS_PER_ROW)
        .map(|chunk| Row(std::array::from_fn(|index| chunk.get(index).map_or(0, |weight| weight.to_bits()))));
    for (index, row) in (first..).zip(rows.iter().copied().chain(weights)) {
        table.set(index, row);
    }
    first
}
