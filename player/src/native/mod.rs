//! The desktop host: a window, or none.

mod audio;
mod clipboard;
mod files;
mod flags;
mod harness;
mod http;
mod hud;
mod input;
mod motion;
mod outputs;
mod overlay;
mod store;
mod watch;
mod window;

use std::sync::Arc;

use anyhow::Result;
use becalm_ecs::Threads;
use becalm_systems::asset::Files;
use clap::{Args, FromArgMatches};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;

pub use self::harness::{Activity, Harness};
use self::outputs::Outputs;
use crate::host::{Host, HostEvent};
use crate::runtime::Runtime;
use crate::{App, Options};

/// The canvas's size, in logical pixels, when no option gives one.
const DEFAULT_SIZE: [u32; 2] = [1280, 720];

/// News for the frame's thread, from any other.
enum Notice {
    Wake,
    Event(HostEvent),
}

impl Notice {
    fn deliver(self, runtime: &mut Runtime) {
        match self {
            Self::Wake => runtime.wake(),
            Self::Event(event) => runtime.handle(event),
        }
    }
}

/// Sends a [`Notice`], or drops it if the game has ended.
type Post = Arc<dyn Fn(Notice) + Send + Sync>;

/// Runs a game until it ends.
pub(crate) fn run(mut app: App) -> Result<()> {
    let options = app.options.take().unwrap_or_else(|| parse_command_line(app.name()));
    let outputs = Outputs::open(&options)?;
    let outcome = if options.is_headless() {
        harness::run(app, options, outputs)
    } else {
        window::run(app, options, outputs)
    };
    outcome.map_err(outputs::keep_audit_pictures)
}

/// Ends the process after `--help`, or with status 2 after a mistake.
fn parse_command_line(game: &str) -> Options {
    let matches = Options::augment_args(clap::Command::new("game")).about(game.to_owned()).get_matches();
    Options::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
}

fn start(app: App, options: Options, files: impl Files, post: Post) -> Result<Runtime> {
    log_warnings();
    let count =
        options.threads.or_else(|| Some(std::thread::available_parallelism().ok()?.get())).unwrap_or(1);
    let threads = Threads::new(count);
    let waker = Arc::new(move || post(Notice::Wake));
    Runtime::new(app, Host { options, threads, files: Arc::new(files), waker })
}

/// Prints warnings, unless the game has set up logging of its own.
fn log_warnings() {
    // winit warns of a desktop's oddities, which nobody here can mend.
    let levels = Targets::new().with_default(Level::WARN).with_target("winit", Level::ERROR);
    let log = tracing_subscriber::fmt::layer().without_time().with_target(false).with_writer(std::io::stderr);
    let _ = tracing::subscriber::set_global_default(tracing_subscriber::registry().with(levels).with(log));
}

/// Passes replies from another thread to the frame's.
fn relay<T>(post: &Post, event: fn(T) -> HostEvent) -> impl Fn(T) + Send + use<T> {
    let post = post.clone();
    move |reply| post(Notice::Event(event(reply)))
}
