//! The textures behind a plan's outputs: pooled, or kept with a note of what they hold.

use std::collections::BTreeMap;

use super::{Output, Plan};
use crate::owned::Owned;

/// Where one output lives in one frame.
#[derive(Clone)]
pub(super) struct Views {
    /// All of its texture, for readers.
    pub whole: wgpu::TextureView,
    /// Its own layer, for its writer.
    pub attachment: wgpu::TextureView,
}

/// What makes two textures interchangeable.
#[derive(Clone, Copy, PartialEq)]
struct Shape {
    size: [u32; 2],
    format: wgpu::TextureFormat,
    samples: u32,
    layers: Option<u32>,
}

/// An array's or output's name, its edition, and whether it is a one-texel stand-in.
type Key = (&'static str, u32, bool);

struct Allocation {
    _texture: Owned<wgpu::Texture>,
    shape: Shape,
    /// Each layer, and the stamp that it holds.
    layers: Vec<(Views, Option<u64>)>,
}

#[derive(Default)]
pub(super) struct Textures {
    kept: BTreeMap<Key, Allocation>,
    pool: Vec<Allocation>,
}

impl Textures {
    pub fn holds(&self, output: &Output) -> bool {
        let stand_in = has_stand_in(output);
        self.kept.get(&key(output, stand_in)).is_some_and(|kept| {
            kept.shape == shape(output, stand_in) && kept.layers[layer(output)].1 == Some(output.stamp)
        })
    }

    /// Notes that `output` has been written.
    pub fn stamp(&mut self, output: &Output) {
        if let Some(kept) = self.kept.get_mut(&key(output, has_stand_in(output))) {
            kept.layers[layer(output)].1 = Some(output.stamp);
        }
    }

    /// Makes every kept output out of date.
    pub fn forget(&mut self) {
        self.kept.values_mut().flat_map(|kept| &mut kept.layers).for_each(|(_, stamp)| *stamp = None);
    }

    /// Frees what `plan` no longer declares, and finds a texture for each output that it uses.
    pub fn assign(&mut self, device: &wgpu::Device, plan: &Plan) -> Vec<Option<Views>> {
        self.kept.retain(|held, kept| {
            plan.outputs
                .iter()
                .any(|output| (key(output, held.2), shape(output, held.2)) == (*held, kept.shape))
        });
        self.pool.retain(|pooled| {
            plan.outputs.iter().any(|output| !output.target.is_kept && shape(output, false) == pooled.shape)
        });

        let mut views = vec![None; plan.outputs.len()];
        let mut busy_until = vec![None; self.pool.len()];
        for (index, step) in plan.steps.iter().enumerate() {
            for &write in &step.writes {
                let output = &plan.outputs[write];
                if step.verdict != super::Verdict::Run && output.last_read.is_none() {
                    continue;
                }
                let stand_in = has_stand_in(output);
                let (key, shape) = (key(output, stand_in), shape(output, stand_in));
                let allocation = if output.target.is_kept || output.is_neutral {
                    &*self.kept.entry(key).or_insert_with(|| allocate(device, key.0, shape))
                } else {
                    let is_free = |at: &usize| self.pool[*at].shape == shape && busy_until[*at] < Some(index);
                    let at = (0..self.pool.len()).find(is_free).unwrap_or_else(|| {
                        self.pool.push(allocate(device, "pooled", shape));
                        busy_until.push(None);
                        self.pool.len() - 1
                    });
                    busy_until[at] = output.last_read.or(Some(index));
                    &self.pool[at]
                };
                views[write] = Some(allocation.layers[layer(output)].0.clone());
            }
        }
        views
    }
}

/// A neutral layer is cleared in place, as its neighbours may be in use.
fn has_stand_in(output: &Output) -> bool {
    output.is_neutral && output.target.layer.is_none()
}

fn key(output: &Output, stand_in: bool) -> Key {
    (output.target.layer.map_or(output.name, |layer| layer.array), output.edition, stand_in)
}

fn layer(output: &Output) -> usize {
    output.target.layer.map_or(0, |layer| layer.index as usize)
}

fn shape(output: &Output, stand_in: bool) -> Shape {
    let target = output.target;
    Shape {
        size: if stand_in { [1, 1] } else { target.size },
        format: target.format,
        samples: target.samples,
        // WebGL2 takes a texture of one layer for no array at all.
        layers: target.layer.map(|layer| layer.count.max(2)),
    }
}

fn allocate(device: &wgpu::Device, name: &str, shape: Shape) -> Allocation {
    let mut usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
    if shape.samples == 1 {
        usage |= wgpu::TextureUsages::TEXTURE_BINDING;
        usage.set(wgpu::TextureUsages::COPY_SRC, shape.format.has_color_aspect());
    }
    let count = shape.layers.unwrap_or(1);
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some(name),
        size: wgpu::Extent3d { width: shape.size[0], height: shape.size[1], depth_or_array_layers: count },
        mip_level_count: 1,
        sample_count: shape.samples,
        dimension: wgpu::TextureDimension::D2,
        format: shape.format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let whole = texture.create_view(&Default::default());
    let layers = (0..count).map(|index| {
        let attachment = texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::D2),
            base_array_layer: index,
            array_layer_count: Some(1),
            ..Default::default()
        });
        (Views { whole: whole.clone(), attachment }, None)
    });
    Allocation { layers: layers.collect(), shape, _texture: Owned(texture) }
}
