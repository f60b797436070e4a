//! The engine's nodes, a Rust and a WGSL file each, and the names of what they write.
//!
//! | output | writer | holds |
//! |---|---|---|
//! | `cascade 0` to `3`, `spot 0` to `3` | the node of that name | depth from a light |
//! | [`HDR`] | `main` | the lit scene |
//! | [`SCENE_DEPTH`] | `main` | its depth |
//! | [`BLOOM`] | `bloom blur` | the glow |
//! | [`OVERLAY`] | `overlay` | gizmos |
//! | [`PICTURE`] | `tone map` | what is presented |

pub(crate) mod bloom;
pub(crate) mod main;
pub(crate) mod overlay;
pub(crate) mod present;
pub(crate) mod shadow;
pub(crate) mod tone_map;

use becalm_systems::frame::{Eye, Frame};

use crate::graph::{Attachments, Declaration, Recorder, Target};
use crate::pipeline::Recipe;
use crate::resident::{Bound, Layout};
use crate::{Node, Resident};

/// The lit scene as linear light, in [`LIGHT`]. Kept.
pub const HDR: &str = "hdr";
/// The scene's depth, in [`DEPTH`] with [`samples`] a pixel: 1 at the near plane. Stored only while something reads it.
pub const SCENE_DEPTH: &str = "depth";
/// The blurred bright parts of [`HDR`], at half its size. Black while there is no bloom.
pub const BLOOM: &str = "bloom";
/// What is laid over the tone-mapped scene, premultiplied, in [`LIGHT`]. Clear while there are no gizmos.
pub const OVERLAY: &str = "overlay";
/// WGSL for `decode_srgb`, which readies an encoded colour for a target that encodes it again.
pub const DECODE_SRGB: &str = include_str!("decode_srgb.wgsl");

/// The finished picture, sRGB-encoded in [`DISPLAY`]. Kept.
pub const PICTURE: &str = "picture";

/// The format of linear light.
pub const LIGHT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
/// The format of every depth texture.
pub const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
/// The format of the finished picture.
pub const DISPLAY: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

const SKINNING: &str = include_str!("skinning.wgsl");
const MATERIAL: &str = include_str!("material.wgsl");

/// How many samples a pixel the main pass takes.
pub fn samples(frame: &Frame) -> u32 {
    if frame.output.msaa { 4 } else { 1 }
}

/// The picture's width and height on this device.
pub fn size(frame: &Frame, resident: &Resident) -> [u32; 2] {
    resident.gpu().fit(frame.output.size)
}

pub(crate) fn engine_nodes() -> Vec<Box<dyn Node>> {
    let mut nodes: Vec<Box<dyn Node>> = shadow::Shadow::all().map(|node| Box::new(node) as _).collect();
    nodes.push(Box::<main::Main>::default());
    nodes.push(Box::<bloom::Bright>::default());
    nodes.push(Box::<bloom::Blur>::default());
    nodes.push(Box::<overlay::Overlay>::default());
    nodes.push(Box::<tone_map::ToneMap>::default());
    nodes
}

fn clip_from_world(eye: &Eye) -> glam::Mat4 {
    eye.clip_from_view * eye.view_from_world
}

fn is_orthographic(eye: &Eye) -> bool {
    eye.clip_from_view.z_axis.w == 0.0
}

/// A colour output that is drawn with as many samples as the scene's depth has.
struct Antialiased {
    resolved: &'static str,
    samples: &'static str,
}

impl Antialiased {
    fn declare(&self, frame: &Frame, node: &mut Declaration, target: Target) {
        node.write(self.resolved, target);
        if frame.output.msaa {
            node.write(self.samples, Target::transient(target.size, target.format).samples(samples(frame)));
        }
    }

    fn attachments(&self, frame: &Frame) -> Attachments<'static> {
        let samples = frame.output.msaa.then_some(self.samples);
        Attachments { color: Some(self.resolved), samples, depth: Some(SCENE_DEPTH) }
    }
}

/// Fills `output` with a pipeline made by `Spec::screen`.
fn draw_screen(
    recorder: &mut Recorder,
    resident: &mut Resident,
    recipe: &Recipe,
    (layout, bound): (Layout, Vec<Bound>),
    output: &str,
) {
    let Some(pipeline) = resident.pipeline(recipe) else { return };
    let mut pass = recorder.begin(Attachments::color(output));
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &resident.bindings.group(layout, bound), &[]);
    pass.draw(0..3, 0..1);
}
