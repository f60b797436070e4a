//! The device, opened the same way on every host.

use std::sync::{Arc, OnceLock};

use becalm_systems::asset::TextureLimits;

/// An open graphics device. Clones share it.
#[derive(Clone, Debug)]
pub struct Gpu {
    /// What found the adapter, and makes surfaces.
    pub instance: wgpu::Instance,
    /// The card and its driver.
    pub adapter: wgpu::Adapter,
    /// Makes resources.
    pub device: wgpu::Device,
    /// Takes work.
    pub queue: wgpu::Queue,
    /// Asking a browser for its limits is slow.
    max_side: u32,
    trouble: Arc<Trouble>,
}

#[derive(Debug, Default)]
struct Trouble {
    lost: OnceLock<String>,
    first_error: OnceLock<String>,
}

/// Why there is no device to draw with.
#[derive(Debug, thiserror::Error)]
pub enum GpuError {
    /// No driver answered.
    #[error(
        "no GPU was found ({0}): install a Vulkan, Metal or DX12 driver (on Debian, mesa-vulkan-drivers draws in \
         software), or pass --headless --no-gpu to run without a picture"
    )]
    NoAdapter(String),
    /// A driver answered, but would not open.
    #[error("the GPU `{name}` could not be opened: {cause}")]
    Refused {
        /// The adapter's name.
        name: String,
        /// What the driver said.
        cause: String,
    },
    /// The device cannot show anything on this surface.
    #[error("the GPU `{0}` cannot draw to this window")]
    Surface(String),
}

impl Gpu {
    /// Opens the best device that can draw to `surface`, or the best of all.
    ///
    /// Every device is held to the limits of WebGL2, but for the size of textures and buffers, so what draws on one
    /// draws on all.
    pub async fn new(
        instance: wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self, GpuError> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env().unwrap_or_default(),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = instance
            .request_adapter(&options)
            .await
            .map_err(|error| GpuError::NoAdapter(error.to_string()))?;
        let offered = adapter.limits();
        let wanted = wgpu::Features::TIMESTAMP_QUERY
            | wgpu::Features::TEXTURE_COMPRESSION_BC
            | wgpu::Features::TEXTURE_COMPRESSION_ETC2
            | wgpu::Features::TEXTURE_COMPRESSION_ASTC;
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("becalm"),
            required_features: adapter.features() & wanted,
            required_limits: wgpu::Limits {
                max_buffer_size: offered.max_buffer_size,
                ..wgpu::Limits::downlevel_webgl2_defaults().using_resolution(offered)
            },
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = adapter
            .request_device(&descriptor)
            .await
            .map_err(|error| GpuError::Refused { name: adapter.get_info().name, cause: error.to_string() })?;

        let max_side = device.limits().max_texture_dimension_2d;
        let gpu = Self { instance, adapter, device, queue, max_side, trouble: Arc::default() };
        gpu.wake_on_loss(|| ());
        let trouble = gpu.trouble.clone();
        gpu.device.on_uncaptured_error(Arc::new(move |error| {
            if trouble.lost.get().is_none() && trouble.first_error.set(error.to_string()).is_ok() {
                tracing::error!("the GPU refused some work, so the picture may be wrong: {error}");
            }
        }));
        Ok(gpu)
    }

    /// Opens a device with no window. `WGPU_BACKEND` picks the back end.
    pub async fn headless() -> Result<Self, GpuError> {
        Self::new(wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env()), None)
            .await
    }

    /// Settings for a surface of `size` pixels that waits for the display.
    pub fn surface_config(
        &self,
        surface: &wgpu::Surface<'_>,
        size: [u32; 2],
    ) -> Result<wgpu::SurfaceConfiguration, GpuError> {
        let [width, height] = self.fit(size);
        let mut config = surface
            .get_default_config(&self.adapter, width, height)
            .ok_or_else(|| GpuError::Surface(self.adapter.get_info().name))?;
        // The kept picture is already encoded, and so is what a HUD draws.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let formats = surface.get_capabilities(&self.adapter).formats;
        config.format = formats.into_iter().find(|format| plain.contains(format)).unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        Ok(config)
    }

    /// What the asset store may hand to this device.
    pub fn texture_limits(&self) -> TextureLimits {
        let has = |feature| self.device.features().contains(feature);
        TextureLimits {
            max_size: self.max_side,
            bc: has(wgpu::Features::TEXTURE_COMPRESSION_BC),
            etc2: has(wgpu::Features::TEXTURE_COMPRESSION_ETC2),
            astc: has(wgpu::Features::TEXTURE_COMPRESSION_ASTC),
        }
    }

    /// The back end's name, for the readout.
    pub fn backend(&self) -> &'static str {
        match self.adapter.get_info().backend {
            wgpu::Backend::Vulkan => "Vulkan",
            wgpu::Backend::Metal => "Metal",
            wgpu::Backend::Dx12 => "DX12",
            wgpu::Backend::Gl => "WebGL2",
            wgpu::Backend::BrowserWebGpu => "WebGPU",
            wgpu::Backend::Noop => "none",
        }
    }

    /// Blocks until all submitted work is done. A browser cannot block, and returns at once.
    pub fn wait(&self) {
        // The only failure is a lost device, which `lost` reports.
        let _ = self.device.poll(wgpu::PollType::wait_indefinitely());
    }

    /// Why the device was lost, if it was. Open a new one and make a new renderer: the frame holds all the rest.
    pub fn lost(&self) -> Option<&str> {
        self.trouble.lost.get().map(String::as_str)
    }

    /// Calls `wake` when the device is lost, so that a resting game notices.
    pub fn wake_on_loss(&self, wake: impl Fn() + Send + 'static) {
        let trouble = self.trouble.clone();
        self.device.set_device_lost_callback(move |reason, message| {
            trouble.lost.get_or_init(|| format!("{reason:?}: {message}"));
            wake();
        });
    }

    /// The first work that the device refused, which was also logged.
    pub fn error(&self) -> Option<&str> {
        self.trouble.first_error.get().map(String::as_str)
    }

    /// Lets finished work call back. A browser does that by itself.
    pub(crate) fn poll(&self) {
        // The only failure is a lost device, which `lost` reports.
        let _ = self.device.poll(wgpu::PollType::Poll);
    }

    /// The nearest size that a texture can have.
    pub(crate) fn fit(&self, size: [u32; 2]) -> [u32; 2] {
        size.map(|side| side.clamp(1, self.max_side))
    }
}
