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
pub(crate) mod spread;
mod store;
mod texels;
mod texture;

use becalm_ecs::prelude::*;
pub use data::Json;
pub use decoders::Decoders;
pub use digest::Digest;
pub(crate) use file::check_relative;
pub use file::{Asset, File, Files, read_now};
pub use handle::{AssetId, Handle};
pub use loading::{Progress, finish_loads, start_loads};
pub use material::{AlphaMode, Filter, Map, Material, MaterialId, Sampler, Wrap};
pub use mesh::{DetailLevel, Influences, Mesh, MorphDelta, Morphs, ShapeVertex, SurfaceVertex, Topology};
pub use store::{Assets, LoadState};
pub use texture::{Texture, TextureFormat, TextureLimits};

/// Adds the store and its systems.
pub fn plugin(app: &mut impl Setup) {
    app.init_resource::<Assets>()
        .init_resource::<Decoders>()
        .add_system(finish_loads.in_phase(Phase::Input))
        .add_system(start_loads.lazy().in_phase(Phase::Picture));
}

/// What gameplay names every day.
pub mod prelude {
    pub use super::{AlphaMode, Assets, Decoders, Handle, Json, LoadState, Material, Texture};
}
