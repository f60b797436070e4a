//! Becalm's wgpu render graph, whose nodes skip themselves.

mod gpu;
mod readback;
mod renderer;
mod stats;

pub use gpu::{Gpu, GpuError};
pub use readback::{Picture, ReadError, Readback};
pub use renderer::{Node, Renderer};
pub use stats::{ByStage, GpuSpan, GpuTimes, RenderStats, Stage};
pub use wgpu;
