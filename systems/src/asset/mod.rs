//! Meshes, textures and materials, and the store that loads and frees them.

pub(crate) mod codec;
mod data;
mod decoders;
mod digest;
mod file;
pub(crate) mod fitting;
mod handle;
pub mod limits;
mod loading;
mod material;
mod mesh;
mod store;
mod texels;
mod texture;

pub use data::Json;
pub use decoders::Decoders;
pub use digest::Digest;
pub use file::{Asset, File, Files, read_now};
pub use handle::{AssetId, Handle};
pub use loading::Progress;
pub use material::{AlphaMode, Filter, Map, Material, MaterialId, Sampler, Wrap};
pub use mesh::{Influences, Level, Mesh, MorphDelta, Morphs, ShapeVertex, SurfaceVertex, Topology};
pub use store::{Assets, LoadState};
pub use texture::{Texture, TextureFormat, TextureLimits};

/// What gameplay names every day.
pub mod prelude {
    pub use super::{AlphaMode, Assets, Decoders, Handle, Json, LoadState, Material, Texture};
}
