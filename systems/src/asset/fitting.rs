//! Fitting a file's images to the device, and to the memory that textures may take together.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Result;

use super::codec::Encoded;
use super::{File, Texture, TextureFormat, TextureLimits, limits};

/// Textures that would pass this together, uncompressed and with mip levels, are compressed at load.
const DEFAULT_BUDGET: u64 = 256 << 20;
/// A texture no larger than this saves too little to be worth its loss.
const SMALL_SIDE: u32 = 128;

/// How much a store's loaded textures would take uncompressed, and how much they may.
#[derive(Clone)]
pub(super) struct TextureMemory {
    pub budget: u64,
    claimed: Arc<AtomicU64>,
}

impl Default for TextureMemory {
    fn default() -> Self {
        Self { budget: DEFAULT_BUDGET, claimed: Arc::default() }
    }
}

/// One file's share of [`TextureMemory`], given back when it is dropped.
pub(super) struct Claim {
    memory: TextureMemory,
    bytes: AtomicU64,
}

impl Claim {
    pub fn new(memory: TextureMemory) -> Self {
        Self { memory, bytes: AtomicU64::new(0) }
    }

    /// Sets this share, and returns the room that the others leave for it.
    pub fn set(&self, bytes: u64) -> u64 {
        self.memory.claimed.fetch_sub(self.bytes.swap(bytes, Ordering::Relaxed), Ordering::Relaxed);
        self.memory.budget.saturating_sub(self.memory.claimed.fetch_add(bytes, Ordering::Relaxed))
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.set(0);
    }
}

/// What is done to each image of one file.
#[derive(Clone)]
pub(crate) struct Fitting {
    path: String,
    device: TextureLimits,
    saving: Saving,
}

#[derive(Clone, Copy)]
enum Saving {
    None,
    Compress,
    DropLevels(u32),
}

impl Fitting {
    /// Decides from the headers alone, before any image is decoded.
    pub fn plan(file: &File, sizes: impl IntoIterator<Item = [u32; 2]>) -> Result<Self> {
        let (mut decoded, mut held) = (0_usize, 0);
        for mut size in sizes {
            decoded = decoded.saturating_add(TextureFormat::Rgba8.bytes(size));
            while !file.texture_limits.holds(size) {
                size = size.map(|side| side / 2);
            }
            held += TextureFormat::Rgba8.bytes(size) as u64 * 4 / 3;
        }
        limits::IMAGE_BYTES.check(decoded)?;
        let room = file.claim.as_ref().map_or(u64::MAX, |claim| claim.set(held));
        let saving = if held <= room {
            Saving::None
        } else if file.texture_limits.bc {
            Saving::Compress
        } else {
            // A file that comes when the budget is spent loses one level, not all of them.
            let room = file.claim.as_ref().map_or(room, |claim| room.max(claim.memory.budget / 4));
            Saving::DropLevels((1..).find(|levels| held >> (2 * levels) <= room).unwrap_or(1))
        };
        Ok(Self { path: file.path().to_owned(), device: file.texture_limits, saving })
    }

    /// Decodes an image, and gives it mip levels. `name` is for warnings.
    pub fn texture(&self, image: &Encoded, name: &str, srgb: bool) -> Result<Texture> {
        let (path, device) = (&self.path, self.device);
        becalm_profiling::scope!("decode image");
        let mut texels = image.decode(device)?;
        texels.add_mips(srgb);
        let [width, height] = texels.size;
        while !device.holds(texels.size) && texels.halve() {}
        if texels.size != [width, height] {
            let most = device.max_size;
            tracing::warn!(
                "`{path}`: {name} is {width}×{height}, past this device's {most}, so it is scaled down"
            );
        }
        let can_save = |size: [u32; 2]| size[0].max(size[1]) > SMALL_SIDE && size[0].min(size[1]) >= 4;
        match self.saving {
            _ if texels.format != TextureFormat::Rgba8 || !can_save(texels.size) => {}
            Saving::None => {}
            Saving::Compress => texels.compress(srgb),
            Saving::DropLevels(levels) => {
                for _ in 0..levels {
                    if can_save(texels.size) {
                        texels.halve();
                    }
                }
                let [width, height] = texels.size;
                tracing::warn!(
                    "`{path}`: textures are past their memory budget, and there is no encoder for this device's \
                     formats, so {name} drops its largest mip levels and is {width}×{height}; ship it as KTX2 to \
                     keep its size"
                );
            }
        }
        Ok(texels.into_texture(srgb))
    }
}
