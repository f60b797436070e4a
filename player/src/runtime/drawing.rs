//! From a frame to the kept picture, and from that to the surface.

use anyhow::Result;
use becalm_ecs::World;
use becalm_profiling::{now_ns, scope};
use becalm_systems::frame::Frame;
use becalm_systems::picture::audit_frame;
use becalm_systems::scene::Canvas;

use super::{Overlay, Runtime};
use crate::Options;
use crate::host::HostEvent;

impl Runtime {
    /// Whether the surface lacks the kept picture, and may be given it now.
    pub fn can_present(&self) -> bool {
        let is_resizing = || self.held.iter().any(|event| matches!(event, HostEvent::Resized { .. }));
        self.is_exposed
            && self.drawn.is_some()
            && !self.pacer.is_hidden()
            && !is_resizing()
            && !self.is_gpu_lost()
    }

    /// Puts the kept picture on the surface, under `overlay`, if it [can](Self::can_present). Says whether it did.
    pub fn present(&mut self, overlay: Option<&mut dyn Overlay>) -> Result<bool> {
        let (true, Some(graphics)) = (self.can_present(), &mut self.graphics) else { return Ok(false) };
        scope!("present");
        self.is_exposed = !graphics.present(surface_size(&self.world), overlay)?;
        if self.is_exposed {
            self.pacer.stir();
        }
        Ok(!self.is_exposed)
    }

    /// Says whether there is a new picture, and whether the renderer has more to prepare.
    pub(super) fn draw(&mut self) -> Result<(bool, bool)> {
        if self.pacer.is_hidden() || self.is_gpu_lost() {
            return Ok((false, false));
        }
        let (frame, options) = (self.world.resource::<Frame>(), self.world.resource::<Options>());
        let mut is_new = self.drawn != Some(frame.version);
        let Some(graphics) = &mut self.graphics else {
            self.drawn = Some(frame.version);
            return Ok((is_new, false));
        };

        let started = now_ns();
        let mut is_preparing = graphics.renderer.prepare(frame);
        while is_preparing && options.is_headless() && !graphics.is_lost() {
            is_preparing = graphics.renderer.prepare(frame);
        }
        is_new |= graphics.renderer.needs_redraw();
        // The last picture stays while pipelines are built one a tick, unless every frame must have its own.
        if is_new && is_preparing && !options.always_draw && options.frames.is_none() {
            is_new = graphics.renderer.is_ready_for(frame);
        }
        if is_new {
            self.drawn = Some(frame.version);
            graphics.renderer.set_timing(options.is_measured() || options.is_recorded());
            let stats = graphics.renderer.render(frame);
            self.meter.add_picture(stats, now_ns() - started);
            self.is_exposed = true;
        }
        if options.audit && !is_preparing {
            scope!("audit");
            let fresh = audit_frame(&mut self.world);
            graphics.start_audit(self.meter.frames.total() + 1, &fresh, &self.nodes)?;
        }
        self.meter.audited += graphics.collect_audits()?;
        Ok((is_new, is_preparing))
    }
}

pub(super) fn surface_size(world: &World) -> [u32; 2] {
    let canvas = world.resource::<Canvas>();
    (canvas.size * canvas.pixel_ratio).round().to_array().map(|side| (side as u32).clamp(1, canvas.max_side))
}
