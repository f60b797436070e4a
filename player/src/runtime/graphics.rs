//! Everything that lives on one GPU, and is made again when that is lost.

use anyhow::Result;
use becalm_render_graph::{Gpu, Node, Picture, Readback, Renderer};
use becalm_systems::frame::Frame;

use super::audit::Audit;
use super::screen::{Acquired, Screen};

/// Makes a game's own node, once for each renderer.
pub(crate) type NodeMaker = Box<dyn Fn() -> Box<dyn Node>>;

/// What a host draws over the picture, at the display's full resolution: a window's HUD.
pub trait Overlay {
    /// Uploads what it needs to draw onto `target`. The device may differ from last time.
    fn prepare(&mut self, gpu: &Gpu, target: &wgpu::Texture);
    /// Draws, in the pass that has just scaled the picture onto the target.
    fn draw(&self, pass: &mut wgpu::RenderPass<'static>);
}

pub(super) struct Graphics {
    pub gpu: Gpu,
    pub renderer: Renderer,
    audit: Option<Audit>,
    screen: Option<Screen>,
    is_surface_lost: bool,
}

impl Graphics {
    pub fn new(gpu: Gpu, surface: Option<wgpu::Surface<'static>>, nodes: &[NodeMaker]) -> Self {
        let renderer = renderer(&gpu, nodes);
        Self { gpu, renderer, audit: None, screen: surface.map(Screen::new), is_surface_lost: false }
    }

    pub fn is_lost(&self) -> bool {
        self.is_surface_lost || self.gpu.lost().is_some()
    }

    /// Starts to compare the kept picture, which is frame `number`, with `fresh`.
    #[inline(never)]
    pub fn start_audit(&mut self, number: u64, fresh: &Frame, nodes: &[NodeMaker]) -> Result<()> {
        let audit = self.audit.get_or_insert_with(|| Audit::new(renderer(&self.gpu, nodes)));
        audit.check(&self.gpu, number, fresh, &self.renderer)
    }

    /// How many more frames have passed the audit.
    pub fn collect_audits(&mut self) -> Result<u64> {
        match self.audit.as_mut().map_or(Ok(0), Audit::collect) {
            // Its pictures went with the device.
            Err(_) if self.is_lost() => Ok(0),
            outcome => outcome,
        }
    }

    pub fn awaits_audit(&self) -> bool {
        !self.is_lost() && self.audit.as_ref().is_some_and(Audit::is_waiting)
    }

    /// Shows the kept picture on a surface of `size` pixels. False if that must be tried again.
    #[inline(never)]
    pub fn present(&mut self, size: [u32; 2], overlay: Option<&mut dyn Overlay>) -> Result<bool> {
        let Some(screen) = &mut self.screen else { return Ok(true) };
        match screen.acquire(&self.gpu, size)? {
            Acquired::Texture(target) => {
                self.compose(&target.texture, overlay);
                self.gpu.queue.present(target);
                return Ok(true);
            }
            Acquired::Later => {}
            Acquired::Lost => self.is_surface_lost = true,
        }
        Ok(false)
    }

    /// What a surface of `size` pixels would show. Waits for the GPU, which a page cannot do.
    pub fn screenshot(&mut self, size: [u32; 2], overlay: &mut dyn Overlay) -> Result<Picture> {
        let target = Readback::target(&self.gpu, size, wgpu::TextureFormat::Rgba8Unorm);
        self.compose(&target, Some(overlay));
        Ok(Readback::start(&self.gpu, &target).wait()?)
    }

    /// Scales the kept picture onto `target`, under the overlay.
    fn compose(&mut self, target: &wgpu::Texture, overlay: Option<&mut dyn Overlay>) {
        let Some(overlay) = overlay else { return self.renderer.present(target, None) };
        overlay.prepare(&self.gpu, target);
        self.renderer.present(target, Some(&mut |pass| overlay.draw(pass)));
    }
}

fn renderer(gpu: &Gpu, nodes: &[NodeMaker]) -> Renderer {
    let mut renderer = Renderer::new(gpu);
    for node in nodes {
        renderer.add_node(node());
    }
    renderer
}
