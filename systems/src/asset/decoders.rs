//! The decoders that a game asks for.

use anyhow::anyhow;

use super::codec::{ImageCodec, draco, ktx, meshopt, raster};

/// The resource that says which optional formats a game reads. A decoder that it never names is not in its download.
///
/// PNG, JPEG and quantized meshes need no entry.
///
/// ```
/// # use becalm_systems::asset::Decoders;
/// let decoders = Decoders::default().with_meshopt().with_webp();
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Decoders {
    pub(crate) draco: Option<draco::Decode>,
    pub(crate) meshopt: Option<meshopt::Decode>,
    pub(crate) webp: Option<ImageCodec>,
    pub(crate) ktx2: Option<ImageCodec>,
}

impl Decoders {
    /// Every decoder.
    pub fn all() -> Self {
        Self::default().with_draco().with_meshopt().with_webp().with_ktx2()
    }

    /// Adds Draco-compressed meshes.
    pub fn with_draco(self) -> Self {
        Self { draco: Some(draco::decode), ..self }
    }

    /// Adds meshopt-compressed meshes and clips, as `gltfpack -c` writes them.
    pub fn with_meshopt(self) -> Self {
        Self { meshopt: Some(meshopt::decode), ..self }
    }

    /// Adds WebP images.
    pub fn with_webp(self) -> Self {
        Self { webp: Some(raster::WEBP), ..self }
    }

    /// Adds KTX2 textures, Basis Universal among them.
    pub fn with_ktx2(self) -> Self {
        Self { ktx2: Some(ktx::KTX2), ..self }
    }

    /// The error for a file that needs the decoder that `with_{name}` adds.
    pub(crate) fn missing(name: &str) -> anyhow::Error {
        anyhow!(
            "it needs the {name} decoder; add `.insert_resource(Decoders::default().with_{name}())` to the app"
        )
    }
}
