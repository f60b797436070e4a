//! Turns the instances in a view into draws.
//!
//! The order depends on materials, meshes, entity ids and depths alone. So leaving an instance out never reorders the
//! rest, and surfaces at the same depth show the same way with culling and without.

use std::ops::Range;

use glam::Vec4;

use super::Instances;
use super::instances::{Body, Sight};
use super::kinds::{Bucket, Role};
use super::sets::CAMERA;
use crate::frame::{Draw, DrawList, Eye};

/// Builds draw lists, and keeps its storage between them.
#[derive(Default)]
pub(super) struct Lister {
    /// The last list built.
    pub list: DrawList,
    /// The bucket and world row of each solid batch, by entity id.
    solid: Vec<(u32, u32)>,
    blended: Vec<Blended>,
    /// For each bucket, first its count and then where its next instance goes.
    cursors: Vec<u32>,
}

struct Blended {
    /// In view space, so that the least is the farthest.
    z: f32,
    order: u32,
    bucket: u32,
    row: u32,
}

impl Lister {
    /// Lists a view, in time proportional to what it holds.
    pub fn build(&mut self, instances: &Instances, view: usize, eye: &Eye) {
        let buckets = instances.kinds.buckets();
        self.solid.clear();
        self.blended.clear();
        self.cursors.clear();
        self.cursors.resize(buckets.len(), 0);
        let z_from_world = eye.view_from_world.row(2);
        for slot in instances.members[view].iter().filter_map(|id| instances.slot_by_id(id)) {
            self.gather(
                instances,
                &instances.bodies[slot.index()],
                &instances.sights[slot.index()],
                view,
                z_from_world,
            );
        }

        let list = &mut self.list;
        list.draws.clear();
        let mut end = 0;
        for (bucket, cursor) in buckets.iter().zip(&mut self.cursors).filter(|(_, count)| **count > 0) {
            let start = end;
            end += std::mem::replace(cursor, start);
            list.draws.push(draw(bucket, start..end));
        }
        list.instances.clear();
        list.instances.resize(end as usize, 0);
        for &(bucket, row) in &self.solid {
            let cursor = &mut self.cursors[bucket as usize];
            list.instances[*cursor as usize] = row;
            *cursor += 1;
        }

        self.blended.sort_unstable_by(|a, b| a.z.total_cmp(&b.z).then(a.order.cmp(&b.order)));
        for run in self.blended.chunk_by(|a, b| a.bucket == b.bucket) {
            let start = list.instances.len() as u32;
            list.instances.extend(run.iter().map(|blended| blended.row));
            list.draws.push(draw(&buckets[run[0].bucket as usize], start..list.instances.len() as u32));
        }
    }

    #[inline]
    fn gather(&mut self, instances: &Instances, body: &Body, sight: &Sight, view: usize, z_from_world: Vec4) {
        let row = body.row.expect("piece_upload gives every seen instance its rows");
        for batch in &instances.kinds[body.kind].batches {
            let bucket = batch.bucket(sight.grades[view], sight.mirrored);
            match (batch.role, view) {
                (Role::Caster, _) | (Role::Thin, CAMERA) => {
                    self.cursors[bucket] += 1;
                    self.solid.push((bucket as u32, row));
                }
                (Role::Blended, CAMERA) => self.blended.push(Blended {
                    z: z_from_world.dot(body.world.transform_point3(batch.center).extend(1.0)),
                    order: self.blended.len() as u32,
                    bucket: bucket as u32,
                    row,
                }),
                _ => {}
            }
        }
    }
}

fn draw(bucket: &Bucket, instances: Range<u32>) -> Draw {
    let Bucket { material, mesh, level, mirrored } = *bucket;
    Draw { mesh, material, level, mirrored, instances }
}
