//! winit's event loop, which sleeps for as long as the pacer says.

mod game;
mod visibility;

use std::sync::Arc;

use anyhow::{Result, anyhow};
use winit::application::ApplicationHandler;
use winit::error::EventLoopError;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use self::game::Game;
use super::files::{BackgroundFiles, default_folder, package_folder};
use super::outputs::Outputs;
use super::watch::Watch;
use super::{Notice, Post, relay};
use crate::host::HostEvent;
use crate::runtime::Runtime;
use crate::{App, Options};

/// Runs a game in a window until it ends.
pub(super) fn run(app: App, options: Options, outputs: Outputs) -> Result<()> {
    let event_loop = event_loop().map_err(|error| {
        // winit's own errors begin with a place in its source.
        let error = error.to_string();
        let cause = error
            .split_once(".rs:")
            .and_then(|(_, rest)| rest.split_once(": "))
            .map_or(&*error, |parts| parts.1);
        anyhow!("cannot open a window, as no display was found ({cause}): pass --headless to run without one")
    })?;
    let proxy = event_loop.create_proxy();
    let post: Post = Arc::new(move |notice| drop(proxy.send_event(notice)));

    // Under cargo, or in a folder of its own choosing, a game's files are likely to be edited.
    let is_developed = package_folder().is_some() || app.assets_folder.is_some();
    let watch = is_developed.then(|| Watch::new(relay(&post, HostEvent::FileChanged))).and_then(|watch| {
        watch.inspect_err(|error| tracing::warn!("files will not reload when they change: {error:#}")).ok()
    });
    let files = BackgroundFiles::new(app.assets_folder.clone().unwrap_or_else(default_folder), watch)?;
    let title = app.name().to_owned();
    let runtime = super::start(app, options, files, post.clone())?;

    let mut host =
        WindowHost { launch: Some(Launch { title, runtime, outputs, post }), game: None, outcome: Ok(()) };
    event_loop.run_app(&mut host)?;
    host.outcome
}

fn event_loop() -> Result<EventLoop<Notice>, EventLoopError> {
    let mut builder = EventLoop::with_user_event();
    // Only Apple's systems need the main thread, so elsewhere a test can open a window.
    #[cfg(all(unix, not(target_vendor = "apple")))]
    winit::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut builder, true);
    builder.build()
}

/// A game that waits for its window.
struct Launch {
    title: String,
    runtime: Runtime,
    outputs: Outputs,
    post: Post,
}

struct WindowHost {
    launch: Option<Launch>,
    game: Option<Game>,
    outcome: Result<()>,
}

impl WindowHost {
    fn end(&mut self, event_loop: &ActiveEventLoop, outcome: Result<()>) {
        (self.game, self.outcome) = (None, outcome);
        event_loop.exit();
    }
}

impl ApplicationHandler<Notice> for WindowHost {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.launch.take().map(|launch| Game::open(launch, event_loop)) {
            Some(Ok(game)) => self.game = Some(game),
            Some(Err(error)) => self.end(event_loop, Err(error)),
            None => {}
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, notice: Notice) {
        if let Some(game) = &mut self.game {
            game.notice(notice);
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some(game) = &mut self.game {
            game.window_event(&event);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(game) = &mut self.game else { return };
        match game.turn(event_loop) {
            Ok(()) if game.is_over() => event_loop.exit(),
            Ok(()) => {
                event_loop.set_control_flow(game.due().map_or(ControlFlow::Wait, ControlFlow::WaitUntil))
            }
            Err(error) => self.end(event_loop, Err(error)),
        }
    }

    /// Also reached when the system quits the game, which closes no window first.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(game) = self.game.take() {
            self.outcome = game.close();
        }
    }
}
