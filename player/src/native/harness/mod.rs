//! A game with no window, on a fake clock: for tests, and for `--headless`.

mod clock;
mod script;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use becalm_ecs::prelude::*;
use becalm_render_graph::{Gpu, Picture};
use becalm_systems::asset::Assets;
use becalm_systems::scene::Canvas;
use crossbeam_channel::Receiver;

pub use self::clock::Activity;
use super::files::{BlockingFiles, default_folder};
use super::outputs::{Outputs, write_png};
use super::store::Store;
use super::{DEFAULT_SIZE, Notice, Post, hud, relay};
use crate::host::{HostCommand, HostEvent};
use crate::http::{self, Answer};
use crate::runtime::Runtime;
use crate::{App, Options, Report};

/// How many frames `--headless` runs when `--frames` does not say.
const DEFAULT_FRAMES: u32 = 60;
/// A test's canvas, when its options give no size. Small, since tests often draw in software.
const TEST_SIZE: [u32; 2] = [320, 180];
/// How long a test waits for a request before it fails.
const PATIENCE: Duration = Duration::from_secs(120);

type Network = Box<dyn FnMut(&http::Command) -> Result<Answer, String>>;

/// Steps a game with no window, on a fake clock, with scripted input.
///
/// It drives the frame loop and the pacer that a window does. Loads, jobs and requests take no time on its clock:
/// it waits for them between frames, so a test gives the same result on any machine. Saves and the clipboard are
/// its own, and nothing is played.
///
/// ```
/// use becalm::Harness;
/// use becalm::prelude::*;
///
/// #[derive(Default)]
/// struct Jumps(u32);
///
/// fn jump(input: Res<Input>, mut jumps: ResMut<Jumps>) {
///     jumps.0 += u32::from(input.pressed(Key::Space));
/// }
///
/// let mut game = Harness::without_gpu(App::new("Hop").init_resource::<Jumps>().add_system(jump))?;
/// game.press(Key::Space).run_for(1.0)?;
/// assert_eq!(game.resource::<Jumps>().0, 1);
/// assert_eq!(game.run_for(1.0)?.animation_frames, 0);
/// # anyhow::Ok(())
/// ```
pub struct Harness {
    runtime: Runtime,
    /// What went wrong in a call that could not say so.
    failure: Option<anyhow::Error>,
    hud: hud::Surface,
    store: Store,
    network: Option<Network>,
    /// How many requests the real network has yet to answer.
    requests: u32,
    clipboard: String,
    commands: Vec<HostCommand>,
    post: Post,
    notices: Receiver<Notice>,
    /// The fake clock, in seconds.
    now: f64,
    /// When the last frame ran.
    last_frame: Option<f64>,
    /// Whether frames wait for the game's own jobs and requests, and not only for loads.
    is_test: bool,
    has_exited: bool,
}

impl Harness {
    /// Takes the game out of `app`, to draw on the best GPU there is. No frame runs yet.
    ///
    /// [`App::set_options`] gives it a size (by default 320×180), threads (one), launch parameters and the audit.
    pub fn new(app: &mut App) -> Result<Self> {
        let mut options = app.options.take().unwrap_or_default();
        options.size.get_or_insert(TEST_SIZE);
        options.threads.get_or_insert(1);
        Self::open(app.take(), options, true)
    }

    /// The same with no GPU, which is much quicker. Frames still count as drawn or skipped.
    pub fn without_gpu(app: &mut App) -> Result<Self> {
        app.options.get_or_insert_default().no_gpu = true;
        Self::new(app)
    }

    /// The same as [`new`](Self::new), but any frame whose picture skipping has altered is an error.
    pub fn audited(app: &mut App) -> Result<Self> {
        app.options.get_or_insert_default().audit = true;
        Self::new(app)
    }

    /// Keeps saves in a folder, where another harness finds them.
    ///
    /// # Panics
    /// After the first frame, which has read the saves.
    pub fn save_in(&mut self, folder: impl Into<PathBuf>) -> &mut Self {
        assert!(self.last_frame.is_none(), "call `save_in` before the first frame, which reads the saves");
        self.store = Store::in_folder(folder);
        self
    }

    /// Answers requests in place of the network.
    pub fn mock_http(
        &mut self,
        answer: impl FnMut(&http::Command) -> Result<Answer, String> + 'static,
    ) -> &mut Self {
        self.network = Some(Box::new(answer));
        self
    }

    /// The game's entities and resources.
    pub fn world(&self) -> &World {
        self.runtime.world()
    }

    /// The same, to change between frames. It wakes a resting game for one frame.
    ///
    /// If that game is behind with its fixed steps, it first gets a frame to catch up in, so that they do not see the
    /// change. An error from that frame comes with the next call that moves the clock.
    pub fn world_mut(&mut self) -> &mut World {
        if self.runtime.owes_steps() && self.last_frame < Some(self.now) && self.failure.is_none() {
            self.failure = self.frame().err();
        }
        self.runtime.world_mut()
    }

    /// One of the game's resources.
    ///
    /// # Panics
    /// If it has no such resource.
    #[track_caller]
    pub fn resource<T: 'static>(&self) -> &T {
        self.world().resource()
    }

    /// The device that it draws with, if it has one.
    pub fn gpu(&self) -> Option<&Gpu> {
        self.runtime.gpu()
    }

    /// What `--report` would write now.
    pub fn report(&self) -> Report {
        self.runtime.report()
    }

    /// What the game has asked of its host since the last call, apart from the HUD and saves.
    pub fn take_commands(&mut self) -> Vec<HostCommand> {
        std::mem::take(&mut self.commands)
    }

    /// What a window would show now, HUD included. Fails with no GPU, or before the first frame.
    pub fn screenshot(&mut self) -> Result<Picture> {
        self.runtime.screenshot(&mut self.hud)
    }

    /// Writes a [`screenshot`](Self::screenshot) as a PNG.
    pub fn save_screenshot(&mut self, path: impl AsRef<Path>) -> Result<()> {
        write_png(path.as_ref(), &self.screenshot()?)
    }

    /// Destroys the device, as a driver's reset does. The next frames recover.
    pub fn lose_gpu(&mut self) -> &mut Self {
        if let Some(gpu) = self.runtime.gpu() {
            gpu.device.destroy();
            gpu.wait();
        }
        self
    }

    fn open(app: App, mut options: Options, is_test: bool) -> Result<Self> {
        ensure!(!(options.no_gpu && options.audit), "the audit compares pictures, so it needs a GPU");
        options.headless = true;
        let (size, wants_gpu) = (options.size.unwrap_or(DEFAULT_SIZE), !options.no_gpu);
        let (sender, notices) = crossbeam_channel::unbounded();
        let post: Post = Arc::new(move |notice| drop(sender.send(notice)));
        let files = BlockingFiles(app.assets_folder.clone().unwrap_or_else(default_folder));
        let mut harness = Self {
            failure: None,
            runtime: super::start(app, options, files, post.clone())?,
            hud: hud::Surface::new(),
            store: Store::in_memory(),
            network: None,
            requests: 0,
            clipboard: String::new(),
            commands: Vec::new(),
            post,
            notices,
            now: 0.0,
            last_frame: None,
            is_test,
            has_exited: false,
        };
        if is_test {
            // Jobs then run between frames, in the order that they were started.
            harness.world().jobs().set_threads(0, drop);
        }
        if wants_gpu {
            harness.open_gpu()?;
        }
        harness.resize(size.map(|side| side as f32), 1.0);
        Ok(harness)
    }

    fn open_gpu(&mut self) -> Result<()> {
        self.runtime.set_gpu(pollster::block_on(Gpu::headless())?, None);
        Ok(())
    }

    /// Runs a frame at the clock's time.
    fn frame(&mut self) -> Result<()> {
        if self.last_frame.replace(self.now).is_none() {
            self.runtime.handle(HostEvent::Save(self.store.open()));
        }
        if self.runtime.is_gpu_lost() {
            self.open_gpu()?;
        }
        let mut news = Vec::new();
        self.runtime.step_with(self.now, |world| {
            let is_loading = !world.resource::<Assets>().progress().is_done();
            if is_loading && self.is_test {
                while world.jobs().run_stranded() {}
            } else if is_loading && world.jobs().pending() > 0 {
                news.extend(self.notices.recv().ok());
            }
            is_loading
        })?;
        news.into_iter().for_each(|notice| self.deliver(notice));
        self.runtime.wait_for_gpu();
        if let Some(error) = self.runtime.gpu().and_then(Gpu::error) {
            bail!("the GPU refused some work: {error}");
        }
        for command in self.runtime.commands().collect::<Vec<_>>() {
            self.carry_out(command);
        }
        let Canvas { size, pixel_ratio, .. } = *self.resource();
        self.hud.update_headless(size, pixel_ratio, |reply| self.runtime.handle(HostEvent::Hud(reply)));
        self.take_notices()
    }

    fn carry_out(&mut self, command: HostCommand) {
        if !matches!(command, HostCommand::Hud(_) | HostCommand::Save(_)) && self.is_test {
            self.commands.push(command.clone());
        }
        match command {
            HostCommand::Hud(command) => self.hud.apply(command),
            HostCommand::Save(command) => {
                if let Some(reply) = self.store.apply(command) {
                    self.send(HostEvent::Save(reply));
                }
            }
            HostCommand::Http(command) => match &mut self.network {
                Some(network) => {
                    let answer = network(&command);
                    self.send(HostEvent::Http(http::Reply {
                        request: command.id,
                        url: command.url().into(),
                        answer,
                    }));
                }
                None => {
                    self.requests += 1;
                    super::http::fetch(command, relay(&self.post, HostEvent::Http));
                }
            },
            HostCommand::Copy(text) => self.clipboard = text,
            HostCommand::Paste => _ = self.send(HostEvent::Pasted(self.clipboard.clone())),
            HostCommand::Fullscreen(fullscreen) => _ = self.send(HostEvent::Fullscreen(fullscreen)),
            HostCommand::Exit => {
                self.has_exited = true;
                self.send(HostEvent::Hidden);
            }
            HostCommand::Audio(_)
            | HostCommand::Cursor(_)
            | HostCommand::Message(_)
            | HostCommand::SaveCapture => {}
        }
    }

    fn deliver(&mut self, notice: Notice) {
        self.requests -= u32::from(matches!(notice, Notice::Event(HostEvent::Http(_))));
        notice.deliver(&mut self.runtime);
    }

    /// Passes on what other threads have sent. A test first waits for all that is still to come.
    fn take_notices(&mut self) -> Result<()> {
        self.failure.take().map_or(Ok(()), Err)?;
        while self.world().jobs().run_stranded() {}
        loop {
            let awaited = self.is_test && self.requests > 0;
            match if awaited {
                self.notices.recv_timeout(PATIENCE).ok()
            } else {
                self.notices.try_recv().ok()
            } {
                Some(notice) => self.deliver(notice),
                None if awaited => bail!("a request has had no answer for {PATIENCE:?}"),
                None => return Ok(()),
            }
        }
    }
}

/// Runs a game for `--headless`.
pub(super) fn run(app: App, options: Options, mut outputs: Outputs) -> Result<()> {
    let frames = options.frames.unwrap_or(DEFAULT_FRAMES);
    let mut game = Harness::open(app, options, false)?;
    for _ in 0..frames {
        let is_last = game.has_exited;
        game.step()?;
        outputs.end_frame()?;
        if is_last {
            break;
        }
    }
    outputs.finish(&mut game.runtime, &mut game.hud)
}
