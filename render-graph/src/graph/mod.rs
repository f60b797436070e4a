//! The generic graph: declare, compile, execute.
//!
//! Each frame every node fills in a [`Declaration`]. [`compile`] turns those into a [`Plan`] with no device in sight,
//! and the nodes that the plan keeps then draw through a [`Recorder`].
//!
//! ```
//! use becalm_render_graph::graph::{Declaration, Target, Verdict, compile};
//! use becalm_render_graph::wgpu::TextureFormat;
//!
//! let target = Target::transient([64, 64], TextureFormat::Rgba8Unorm);
//! let (mut glow, mut mix) = (Declaration::new("glow"), Declaration::new("mix"));
//! mix.read("halo").write("picture", target.kept());
//! glow.need("lamps", false).write("halo", target);
//!
//! let plan = compile(&[mix, glow], "picture", true, |_| false)?;
//! assert_eq!(plan.verdict("glow"), Some(Verdict::Empty("lamps")));
//! assert_eq!(plan.verdict("mix"), Some(Verdict::Run));
//! # Ok::<(), becalm_render_graph::graph::GraphError>(())
//! ```

mod compile;
mod declaration;
mod error;
mod execute;
mod graphviz;
mod order;
mod plan;
mod recorder;
mod textures;
mod timer;

pub use compile::compile;
pub use declaration::{Declaration, Layer, Target};
pub use error::GraphError;
pub(crate) use execute::Executor;
pub use plan::{Cost, Output, Plan, Step, Verdict};
pub use recorder::{Attachments, Pass, Recorder};
