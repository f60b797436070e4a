//! One character's morph weights, from a key to rows.

use glam::Vec4;

use super::Rig;
use super::key::Key;
use super::overrides::Overrides;
use crate::frame::RowsMut;

/// How many morph weights a row holds.
pub const ROW_WEIGHTS: usize = 12;

/// The weights, padded to whole rows, and as much scratch space again.
#[derive(Debug)]
pub struct MorphWeights(Box<[f32]>);

impl MorphWeights {
    pub fn new(rig: &Rig) -> Self {
        Self(vec![0.0; 2 * rig.morphs.len().next_multiple_of(ROW_WEIGHTS)].into())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, rig: &Rig) -> &[f32] {
        &self.0[..rig.morphs.len()]
    }

    pub fn sample(&mut self, rig: &Rig, key: &Key, overrides: &Overrides) {
        let (weights, under) = self.0.split_at_mut(self.0.len() / 2);
        weights[..rig.morphs.len()].copy_from_slice(rig.rest_morph_weights());
        for picks in key.picks.chunk_by(|a, b| a.layer == b.layer) {
            under.copy_from_slice(weights);
            let layer = key.layer(&picks[0]);
            let (additive, mask) = layer.map_or((false, None), |layer| (layer.additive, layer.mask.as_ref()));
            for pick in picks {
                for (range, curve) in &rig.clips[pick.clip].morphs {
                    let (values, starts) = (
                        curve.sample(pick.cursor.time),
                        if additive { curve.sample(0.0) } else { Vec4::ZERO },
                    );
                    for (lane, index) in range.clone().enumerate() {
                        let from = if additive { starts[lane] } else { under[index] };
                        weights[index] +=
                            (values[lane] - from) * pick.weight * mask.map_or(1.0, |mask| mask.morphs[index]);
                    }
                }
            }
        }
        overrides.set_morphs(weights);
    }

    /// Writes their rows, and says whether one changed.
    pub fn write(&self, rig: &Rig, out: &mut RowsMut) -> bool {
        let (rows, _) = self.0[..self.0.len() / 2].as_chunks::<ROW_WEIGHTS>();
        let rows = (rig.rest_rows().len()..).zip(rows);
        rows.fold(false, |changed, (index, weights)| out.set(index, bytemuck::cast(*weights)) | changed)
    }
}
