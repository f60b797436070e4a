//! Draws frames.
#![allow(unused)]

use becalm_systems::frame::Frame;
use becalm_systems::shader::ShaderError;

use crate::{Gpu, GpuTimes, ReadError, Readback, RenderStats};

/// A game's own step of the render graph.
pub trait Node {}

/// Draws frames on one device.
pub struct Renderer {
    gpu: Gpu,
}

impl Renderer {
    /// A renderer that has seen no frame.
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone() }
    }

    /// Uploads what is loaded and warms a few pipelines. True while there is more to do. Free when idle.
    pub fn prepare(&mut self, frame: &Frame) -> bool {
        false
    }

    /// Whether to render again although the frame's version has not risen.
    pub fn needs_redraw(&self) -> bool {
        false
    }

    /// Draws into the kept picture.
    pub fn render(&mut self, frame: &Frame) -> RenderStats {
        RenderStats::default()
    }

    /// Scales the kept picture onto all of `target`, then lets `hud` draw over it.
    pub fn present(
        &mut self,
        target: &wgpu::Texture,
        hud: Option<&mut dyn FnMut(&mut wgpu::RenderPass<'static>)>,
    ) {
    }

    /// Starts to read the kept picture.
    pub fn read_picture(&self) -> Result<Readback, ReadError> {
        Err(ReadError::NothingDrawn)
    }

    /// Turns every skip on or off.
    pub fn set_skipping(&mut self, skipping: bool) {}

    /// Adds a game's own node.
    pub fn add_node(&mut self, node: Box<dyn Node>) {}

    /// The last frame's graph.
    pub fn graphviz(&self) -> String {
        String::new()
    }

    /// Pipelines built so far.
    pub fn pipelines(&self) -> u32 {
        0
    }

    /// Mistakes in the shaders that are loaded. Each was also logged once.
    pub fn shader_errors(&self) -> Vec<ShaderError> {
        Vec::new()
    }

    /// The latest picture's pass times, once.
    pub fn take_gpu_times(&mut self) -> Option<GpuTimes> {
        None
    }
}
