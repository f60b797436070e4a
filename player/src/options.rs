//! How a game was launched: its flags, its URL's hash, or the options that mounted it.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail};

/// The settings that every game takes, and its own launch parameters. Systems read it as a resource.
///
/// `--always-draw` on a command line is `#always-draw` in a URL, and `--param level=3` is `#level=3`.
/// On the desktop this is also a `clap::Args`, to flatten into a game's own command line.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// Run with no window, stepping 1/60 s a frame.
    pub headless: bool,
    /// Run headless, and stop each frame before the renderer.
    pub no_gpu: bool,
    /// End after this many frames, counted from the end of the first loads.
    pub frames: Option<u32>,
    /// The canvas's width and height, in logical pixels.
    pub size: Option<[u32; 2]>,
    /// Where to write the last picture, as a PNG.
    pub screenshot: Option<PathBuf>,
    /// Where to write the report, as JSON.
    pub report: Option<PathBuf>,
    /// How many threads run systems, the frame's own among them. By default, one a core.
    pub threads: Option<usize>,
    /// Turn off frame skipping and the pacer.
    pub always_draw: bool,
    /// Compare every frame with one drawn from scratch, and fail at the first that differs.
    pub audit: bool,
    /// Show the readout. A game's settings may change this during play.
    pub perf: bool,
    /// Send every frame's scopes to `puffin_viewer`.
    pub profile: bool,
    /// The port on which the viewer finds them, if not its usual one.
    pub profile_port: Option<u16>,
    /// Where to write every frame's scopes, as a `.puffin` file.
    pub capture: Option<PathBuf>,
    /// The folder in which to write the schedule and the render graph, as Graphviz.
    pub graph: Option<PathBuf>,
    /// The game's own launch parameters.
    pub params: BTreeMap<String, String>,
}

impl Options {
    /// The longest side of a canvas that `size` accepts.
    pub const MAX_SIDE: u32 = 16_384;
    /// The most threads that `threads` accepts.
    pub const MAX_THREADS: u32 = 256;

    /// Options from names and values, each as [`set`](Self::set) takes it.
    pub fn from_pairs(pairs: impl IntoIterator<Item = (String, String)>) -> Result<Self> {
        let mut options = Self::default();
        for (name, value) in pairs {
            options.set(&name, &value)?;
        }
        Ok(options)
    }

    /// Sets an option by the name of its flag. Any other name sets a launch parameter.
    ///
    /// A switch with an empty value is on. A value that does not fit is an error that says what would.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        if !self.assign(name, value.trim()).with_context(|| format!("`{value}` does not fit `{name}`"))? {
            self.params.insert(name.to_owned(), value.to_owned());
        }
        Ok(())
    }

    /// A launch parameter as a `T`: `None` if it was not given, and an error if it does not parse.
    pub fn param<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>> {
        let parse = |value: &String| {
            value.parse().map_err(|why| anyhow!("`{value}` does not fit launch parameter `{name}`: {why}"))
        };
        self.params.get(name).map(parse).transpose()
    }

    /// Whether the game runs with no window.
    pub fn is_headless(&self) -> bool {
        self.headless || self.no_gpu
    }

    /// Whether every system is timed in every frame.
    pub(crate) fn is_measured(&self) -> bool {
        self.perf || self.report.is_some() || self.graph.is_some()
    }

    /// Whether puffin's scopes are on.
    pub(crate) fn is_recorded(&self) -> bool {
        self.perf || self.profile || self.capture.is_some()
    }

    /// Stores a built-in option, and says whether `name` is one.
    fn assign(&mut self, name: &str, value: &str) -> Result<bool> {
        match name {
            "headless" => self.headless = switch(value)?,
            "no-gpu" => self.no_gpu = switch(value)?,
            "frames" => self.frames = Some(count(value, u32::MAX)?),
            "size" => self.size = Some(size(value)?),
            "screenshot" => self.screenshot = Some(png(value)?),
            "report" => self.report = Some(value.into()),
            "threads" => self.threads = Some(count(value, Self::MAX_THREADS)? as usize),
            "always-draw" => self.always_draw = switch(value)?,
            "audit" => self.audit = switch(value)?,
            "perf" => self.perf = switch(value)?,
            "profile" => self.profile = switch(value)?,
            "profile-port" => self.profile_port = Some(count(value, u16::MAX.into())? as u16),
            "capture" => self.capture = Some(value.into()),
            "graph" => self.graph = Some(value.into()),
            _ => return Ok(false),
        }
        Ok(true)
    }
}

fn switch(value: &str) -> Result<bool> {
    match value {
        "" | "true" | "1" => Ok(true),
        "false" | "0" => Ok(false),
        _ => bail!("expected `true` or `false`"),
    }
}

fn count(value: &str, max: u32) -> Result<u32> {
    let count = value.trim().parse().ok().filter(|count| (1..=max).contains(count));
    count.with_context(|| format!("expected a whole number from 1 to {max}"))
}

fn png(value: &str) -> Result<PathBuf> {
    let path = PathBuf::from(value);
    let is_png = path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("png"));
    is_png.then_some(path).context("expected a name that ends in .png")
}

fn size(value: &str) -> Result<[u32; 2]> {
    let (width, height) =
        value.split_once(['x', 'X', '×']).context("expected a width and a height, such as 1280x720")?;
    Ok([count(width, Options::MAX_SIDE)?, count(height, Options::MAX_SIDE)?])
}
