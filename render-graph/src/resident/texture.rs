//! Images and samplers.

use std::collections::{BTreeMap, HashMap};
use std::rc::{Rc, Weak};

use becalm_systems::asset::{Digest, Filter, Sampler, Texture, TextureFormat, Wrap};

use super::{Patch, Uploader};
use crate::owned::Owned;

const ANISOTROPY: u16 = 4;

/// An image on the GPU, which is freed with its last user.
pub(crate) struct GpuTexture {
    pub view: wgpu::TextureView,
    _texture: Owned<wgpu::Texture>,
}

/// Finds the one copy of each image and sampler.
#[derive(Default)]
pub(crate) struct Textures {
    images: BTreeMap<Digest, Weak<GpuTexture>>,
    samplers: HashMap<Sampler, wgpu::Sampler>,
}

impl Textures {
    pub fn image(&mut self, uploader: &Uploader, texture: &Texture) -> Rc<GpuTexture> {
        self.images.get(&texture.digest).and_then(Weak::upgrade).unwrap_or_else(|| {
            let image = Rc::new(upload(uploader, texture));
            self.images.insert(texture.digest, Rc::downgrade(&image));
            image
        })
    }

    /// Forgets the images that have been freed.
    pub fn sweep(&mut self) {
        self.images.retain(|_, image| image.strong_count() > 0);
    }

    pub fn count(&self) -> usize {
        self.images.values().filter(|image| image.strong_count() > 0).count()
    }

    pub fn sampler(&mut self, gpu: &crate::Gpu, sampler: Sampler) -> wgpu::Sampler {
        let make = || {
            let filter = |filter| match filter {
                Filter::Linear => wgpu::FilterMode::Linear,
                Filter::Nearest => wgpu::FilterMode::Nearest,
            };
            let [address_mode_u, address_mode_v] = sampler.wrap.map(|wrap| match wrap {
                Wrap::Repeat => wgpu::AddressMode::Repeat,
                Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
                Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
            });
            let is_smooth = [sampler.magnify, sampler.minify] == [Filter::Linear; 2];
            // On a software device, anisotropic filtering can take a minute for one small picture.
            let is_fast = gpu.adapter.get_info().device_type != wgpu::DeviceType::Cpu;
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u,
                address_mode_v,
                mag_filter: filter(sampler.magnify),
                min_filter: filter(sampler.minify),
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                anisotropy_clamp: if is_smooth && is_fast { ANISOTROPY } else { 1 },
                ..Default::default()
            })
        };
        self.samplers.entry(sampler).or_insert_with(make).clone()
    }
}

fn upload(uploader: &Uploader, source: &Texture) -> GpuTexture {
    becalm_profiling::scope!("upload texture");
    let linear = match source.format {
        TextureFormat::Rgba8 => wgpu::TextureFormat::Rgba8Unorm,
        TextureFormat::Bc1 => wgpu::TextureFormat::Bc1RgbaUnorm,
        TextureFormat::Bc3 => wgpu::TextureFormat::Bc3RgbaUnorm,
        TextureFormat::Bc7 => wgpu::TextureFormat::Bc7RgbaUnorm,
        TextureFormat::Etc2 => wgpu::TextureFormat::Etc2Rgba8Unorm,
        TextureFormat::Astc => {
            wgpu::TextureFormat::Astc { block: wgpu::AstcBlock::B4x4, channel: wgpu::AstcChannel::Unorm }
        }
    };
    let format = if source.srgb { linear.add_srgb_suffix() } else { linear };
    let size_at = |level: usize| source.size.map(|side| (side >> level).max(1));

    // The store fits what it loads to the device, but a game may make a texture, or lose its device for a lesser one.
    let first = (0..source.levels.len()).find(|&level| uploader.gpu.fit(size_at(level)) == size_at(level));
    let texture = match first.filter(|_| uploader.gpu.device.features().contains(format.required_features()))
    {
        Some(first) => {
            let ([width, height], levels) = (size_at(first), &source.levels[first..]);
            let texture = uploader.texture("image", format, [width, height, 1], levels.len() as u32);
            for (level, bytes) in levels.iter().enumerate() {
                let size =
                    size_at(first + level).map(|side| side.next_multiple_of(format.block_dimensions().0));
                uploader.write_patch(
                    &texture,
                    Patch { level: level as u32, size, ..Patch::default() },
                    bytes,
                );
            }
            texture
        }
        None => {
            tracing::warn!(
                "this GPU cannot sample a {:?} texture of {:?} texels, so it is drawn black: load it through `Assets`",
                source.format,
                source.size
            );
            uploader.texture("image", wgpu::TextureFormat::Rgba8Unorm, [1, 1, 1], 1)
        }
    };
    GpuTexture { view: texture.create_view(&Default::default()), _texture: texture }
}
