//! A game in its window.

use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use becalm_render_graph::Gpu;
use becalm_systems::asset::Assets;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::{CursorIcon, Fullscreen, Window};

use super::Launch;
use super::visibility::Visibility;
use crate::Options;
use crate::host::{Cursor, HostCommand, HostEvent};
use crate::native::audio::Speaker;
use crate::native::clipboard::Clipboard;
use crate::native::hud::WindowHud;
use crate::native::input::Translator;
use crate::native::outputs::{Outputs, save_capture};
use crate::native::store::{BackgroundStore, Store};
use crate::native::{DEFAULT_SIZE, Notice, Post, http, motion, relay};
use crate::pacer::Next;
use crate::runtime::Runtime;

/// A GPU that is lost this many times, each soon after the last, is not coming back.
const MAX_LOSSES: u32 = 5;
const SOON: Duration = Duration::from_secs(10);

pub(super) struct Game {
    runtime: Runtime,
    hud: WindowHud,
    window: Arc<Window>,
    input: Translator,
    clipboard: Clipboard,
    speaker: Speaker,
    store: BackgroundStore,
    outputs: Outputs,
    post: Post,
    /// Zero on the runtime's clock.
    start: Instant,
    /// The display's period, and the earliest time for another animation frame.
    refresh: Duration,
    next_refresh: Instant,
    visibility: Visibility,
    /// The game's choice, which the HUD overrides while the pointer is over it.
    cursor: Cursor,
    is_over_hud: bool,
    /// How many times in a row the GPU was lost, and when last.
    losses: (u32, Instant),
    has_loaded: bool,
    is_over: bool,
}

impl Game {
    pub fn open(launch: Launch, event_loop: &ActiveEventLoop) -> Result<Self> {
        let Launch { title, mut runtime, outputs, post } = launch;
        let [width, height] = runtime.world().resource::<Options>().size.unwrap_or(DEFAULT_SIZE);
        let attributes =
            Window::default_attributes().with_title(&title).with_inner_size(LogicalSize::new(width, height));
        let window = Arc::new(event_loop.create_window(attributes).context("cannot open a window")?);

        let store = Store::in_data_folder(&title);
        runtime.handle(HostEvent::Save(store.open()));
        let reduced_motion = motion::is_reduced();
        runtime.handle(HostEvent::ReducedMotion(reduced_motion));
        let mut hud = WindowHud::new(&window);
        hud.set_reduced_motion(reduced_motion);

        let start = Instant::now();
        let mut game = Self {
            runtime,
            hud,
            visibility: Visibility::new(&window),
            window,
            input: Translator::default(),
            clipboard: Clipboard::default(),
            speaker: Speaker::new(relay(&post, HostEvent::Audio)),
            store: store.in_background(relay(&post, HostEvent::Save)),
            outputs,
            post,
            start,
            refresh: Duration::ZERO,
            next_refresh: start,

            cursor: Cursor::Default,
            is_over_hud: false,
            losses: (0, start),
            has_loaded: false,
            is_over: false,
        };
        game.open_gpu(event_loop)?;
        game.measure();
        Ok(game)
    }

    pub fn notice(&mut self, notice: Notice) {
        notice.deliver(&mut self.runtime);
    }

    pub fn window_event(&mut self, event: &WindowEvent) {
        self.input.observe(event, self.window.scale_factor());
        let is_taken = self.hud.on_event(&self.window, event);
        if matches!(event, WindowEvent::CursorMoved { .. })
            && std::mem::replace(&mut self.is_over_hud, is_taken)
            && !is_taken
        {
            self.show_cursor();
        }
        if !is_taken {
            self.input.translate(event, |input| self.runtime.handle(HostEvent::Input(input)));
            if self.input.is_paste(event) {
                self.runtime.handle(self.clipboard.paste());
            }
        }
        match *event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.is_over = true,
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => self.measure(),
            WindowEvent::Moved(_) => self.refresh = refresh(&self.window),
            WindowEvent::Focused(_) => self.doubt_visibility(),
            WindowEvent::Occluded(is_occluded) => {
                self.visibility.is_occluded = is_occluded;
                self.doubt_visibility();
            }
            WindowEvent::RedrawRequested if self.visibility.take_answer() => self.check_visibility(),
            WindowEvent::RedrawRequested => {
                self.runtime.handle(HostEvent::Exposed);
                self.doubt_visibility();
            }
            _ => {}
        }
    }

    /// Does whatever is due.
    pub fn turn(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let now = Instant::now();
        if self.visibility.take_due(now) {
            self.check_visibility();
        }
        if self.frame_due().is_some_and(|due| due <= now) {
            self.check_visibility();
            if self.runtime.is_gpu_lost() && !self.runtime.is_hidden() {
                self.recover(event_loop)?;
            }
            self.frame(now)?;
        }
        if !self.runtime.is_hidden()
            && self.hud.update(&self.window, |reply| self.runtime.handle(HostEvent::Hud(reply)))
        {
            self.runtime.handle(HostEvent::Exposed);
        }
        if self.runtime.can_present() && !self.visibility.awaits_compositor() {
            self.window.pre_present_notify();
            if self.runtime.present(Some(&mut self.hud))? {
                self.visibility.presented(&self.window);
            }
        }
        Ok(())
    }

    /// When there is next something to do.
    pub fn due(&self) -> Option<Instant> {
        let hud = self.hud.due().filter(|_| !self.runtime.is_hidden());
        [self.frame_due(), hud, self.visibility.due()].into_iter().flatten().min()
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Writes the run's outputs, and gives the game a last frame to save in.
    pub fn close(mut self) -> Result<()> {
        let written = self.outputs.finish(&mut self.runtime, &mut self.hud);
        self.runtime.handle(HostEvent::Hidden);
        self.runtime.step(self.start.elapsed().as_secs_f64())?;
        self.carry_out_commands();
        written
    }

    fn frame_due(&self) -> Option<Instant> {
        if self.visibility.awaits_compositor() {
            return None;
        }
        match self.runtime.next() {
            Next::Frame => Some(self.next_refresh),
            Next::At(time) => self.start.checked_add(Duration::try_from_secs_f64(time).ok()?),
            // A run of so many frames has to reach its end.
            Next::Sleep => self.runtime.world().resource::<Options>().frames.map(|_| self.next_refresh),
        }
    }

    fn frame(&mut self, now: Instant) -> Result<()> {
        let frames = self.runtime.world().resource::<Options>().frames.map(u64::from);
        if frames.is_some() && !self.has_loaded {
            self.runtime.restart_report();
        }
        let drawn = self.runtime.frames().drawn;
        self.runtime.step((now - self.start).as_secs_f64())?;
        self.carry_out_commands();
        self.outputs.end_frame()?;

        // Presenting waits for the display, so after a picture the timer only has to be a little early.
        let drew = self.runtime.frames().drawn > drawn;
        self.next_refresh = now + self.refresh.mul_f32(if drew { 0.9 } else { 1.0 });
        self.has_loaded |= self.runtime.world().resource::<Assets>().progress().is_done();
        self.is_over |=
            self.has_loaded && frames.is_some_and(|frames| self.runtime.frames().total() >= frames);
        Ok(())
    }

    fn carry_out_commands(&mut self) {
        for command in self.runtime.commands().collect::<Vec<_>>() {
            match command {
                HostCommand::Copy(text) => {
                    if let Some(refusal) = self.clipboard.copy(text) {
                        self.runtime.handle(refusal);
                    }
                }
                HostCommand::Paste => self.runtime.handle(self.clipboard.paste()),
                HostCommand::Fullscreen(on) => {
                    self.window.set_fullscreen(on.then_some(Fullscreen::Borderless(None)))
                }
                HostCommand::Cursor(cursor) => {
                    self.cursor = cursor;
                    self.show_cursor();
                }
                HostCommand::Message(message) => {
                    static WARNED: Once = Once::new();
                    WARNED.call_once(|| {
                        tracing::warn!("no page embeds this game, so message `{}` goes unheard", message.name)
                    });
                }
                HostCommand::SaveCapture => save_capture(),
                HostCommand::Exit => self.is_over = true,
                HostCommand::Hud(command) => self.hud.apply(command),
                HostCommand::Audio(command) => self.speaker.apply(command),
                HostCommand::Save(command) => self.store.apply(command),
                HostCommand::Http(command) => http::fetch(command, relay(&self.post, HostEvent::Http)),
            }
        }
    }

    fn show_cursor(&self) {
        self.window.set_cursor_visible(self.cursor != Cursor::None);
        self.window.set_cursor(match self.cursor {
            Cursor::Default | Cursor::None => CursorIcon::Default,
            Cursor::Pointer => CursorIcon::Pointer,
            Cursor::Grab => CursorIcon::Grab,
            Cursor::Grabbing => CursorIcon::Grabbing,
            Cursor::Crosshair => CursorIcon::Crosshair,
        });
    }

    fn open_gpu(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let display = Box::new(event_loop.owned_display_handle());
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let surface = instance.create_surface(self.window.clone());
        // With no driver there is no surface either, and it is the driver that the player must hear of.
        let gpu = pollster::block_on(Gpu::new(instance, surface.as_ref().ok()))?;
        self.runtime.set_gpu(gpu, Some(surface.context("the GPU cannot draw to this window")?));
        Ok(())
    }

    fn recover(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let cause =
            self.runtime.gpu().and_then(Gpu::lost).unwrap_or("the window's surface failed").to_owned();
        let (count, when) = self.losses;
        self.losses = (if when.elapsed() < SOON { count + 1 } else { 1 }, Instant::now());
        ensure!(self.losses.0 < MAX_LOSSES, "the GPU was lost {MAX_LOSSES} times in a row ({cause})");
        tracing::warn!("the GPU was lost ({cause}), and is being opened again");
        self.open_gpu(event_loop).with_context(|| format!("the GPU was lost ({cause})"))
    }

    /// Tells the runtime the window's size and state.
    fn measure(&mut self) {
        let (pixels, pixel_ratio) = (self.window.inner_size(), self.window.scale_factor());
        self.visibility.has_area = pixels.width > 0 && pixels.height > 0;
        if self.visibility.has_area {
            let size = pixels.to_logical::<f32>(pixel_ratio).into();
            self.runtime.handle(HostEvent::Resized { size, pixel_ratio: pixel_ratio as f32 });
        }
        self.runtime.handle(HostEvent::Fullscreen(self.window.fullscreen().is_some()));
        self.refresh = refresh(&self.window);
        self.check_visibility();
    }

    fn doubt_visibility(&mut self) {
        self.check_visibility();
        self.visibility.doubt();
    }

    fn check_visibility(&mut self) {
        let is_hidden = self.visibility.is_hidden(&self.window);
        self.runtime.handle(if is_hidden { HostEvent::Hidden } else { HostEvent::Shown });
    }
}

/// The period of the display that the window is on.
fn refresh(window: &Window) -> Duration {
    let millihertz = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
    Duration::from_secs(1000) / millihertz.filter(|rate| *rate > 0).unwrap_or(60_000)
}
