//! Meshes, textures and materials, and the store that loads and frees them.

mod digest;
mod material;
mod mesh;
mod texture;

pub use digest::Digest;
pub use material::{AlphaMode, Filter, Map, Material, MaterialId, Sampler, Wrap};
pub use mesh::{Influences, Level, Mesh, MorphDelta, Morphs, ShapeVertex, SurfaceVertex, Topology};
pub use texture::{Texture, TextureFormat, TextureLimits};

/// What gameplay names every day.
pub mod prelude {}
