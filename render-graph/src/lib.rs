//! Becalm's wgpu render graph, whose nodes skip themselves. It draws a [`Frame`](becalm_systems::frame::Frame), by one
//! code path on Vulkan, Metal, DX12, WebGPU and WebGL2.
//!
//! ```no_run
//! use becalm_render_graph::{Gpu, Renderer};
//! use becalm_systems::frame::Frame;
//!
//! let gpu = pollster::block_on(Gpu::headless())?;
//! let mut renderer = Renderer::new(&gpu);
//! let frame = Frame::default();
//! while renderer.prepare(&frame) {}
//! let stats = renderer.render(&frame);
//! let picture = renderer.read_picture()?.wait()?;
//! println!("{} draws made {:?} pixels", stats.draws.main, picture.size);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The parts, in the order a frame meets them:
//!
//! | part | holds |
//! |---|---|
//! | [`Gpu`] | the device |
//! | [`Renderer`] | the nodes, and the versions that it has seen |
//! | [`Resident`] | the frame's meshes, materials, textures and table on the device, and their pipelines |
//! | [`graph`] | declare, compile, execute |
//! | [`passes`] | the engine's [`Node`]s |
//! | [`Readback`], [`RenderStats`] | the picture, and what it cost |

mod gpu;
pub mod graph;
mod node;
mod owned;
pub mod passes;
mod pipeline;
mod readback;
mod renderer;
mod resident;
mod stats;

pub use gpu::{Gpu, GpuError};
pub use node::Node;
pub use pipeline::ShaderProgram;
pub use readback::{Picture, ReadError, Readback};
pub use renderer::Renderer;
pub use resident::{Holdings, Resident};
pub use stats::{ByStage, GpuSpan, GpuTimes, RenderStats, Stage};
pub use wgpu;
