//! A virtual X display, and a game in a window on it.

use std::io::{BufRead, BufReader};
use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use becalm::prelude::*;
use becalm::profiling::test_data::skip;

use super::process::{PATIENCE, Process, Running, play_or_prepare};

pub struct Desktop {
    game: Running,
    _manager: Option<Process>,
    _server: Process,
    display: String,
}

impl Deref for Desktop {
    type Target = Running;

    fn deref(&self) -> &Running {
        &self.game
    }
}

impl DerefMut for Desktop {
    fn deref_mut(&mut self) -> &mut Running {
        &mut self.game
    }
}

impl Desktop {
    /// Runs the calling test again in a process of its own, where this call plays the game and returns `None`.
    ///
    /// `game` gets a folder that the test can read and write. The window is at the screen's top left corner.
    pub fn play(game: impl FnOnce(&Path) -> App) -> Option<Self> {
        Self::open(game, false)
    }

    /// As [`play`](Self::play), under a window manager, which can minimise the window and puts a frame around it.
    pub fn play_managed(game: impl FnOnce(&Path) -> App) -> Option<Self> {
        Self::open(game, true)
    }

    fn open(game: impl FnOnce(&Path) -> App, is_managed: bool) -> Option<Self> {
        let folder = play_or_prepare(game)?;
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-noreset",
            "-screen",
            "0",
            "400x300x24",
            "-fbdir",
        ]);
        let server =
            server.arg(folder.path()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().map(Process);
        let (Ok(mut server), Ok(_)) = (server, Command::new("xdotool").arg("version").output()) else {
            return skip("Xvfb or xdotool is not installed");
        };
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");
        let manager = if is_managed { Some(manage(&display, folder.path())?) } else { None };

        let game = Running::start(folder, &[("DISPLAY", display.as_str()), ("WINIT_X11_SCALE_FACTOR", "1")]);
        let desktop = Self { game, _manager: manager, _server: server, display };
        desktop.on_window("windowmove 0 0");
        desktop.on_window("windowfocus --sync");
        Some(desktop)
    }

    /// Runs xdotool with these words, and returns what it prints.
    pub fn xdotool(&self, words: &str) -> String {
        let output =
            Command::new("xdotool").args(words.split(' ')).env("DISPLAY", &self.display).output().unwrap();
        assert!(output.status.success(), "xdotool {words}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Runs one of xdotool's window commands on the game's window.
    pub fn on_window(&self, words: &str) {
        let window = self.xdotool("search --sync --name ^Test$");
        let (command, rest) = words.split_at(words.find(|c: char| c.is_ascii_digit()).unwrap_or(words.len()));
        self.xdotool(format!("{} {} {rest}", command.trim(), window.trim()).trim());
    }

    /// Waits for a pixel of the screen to pass a test.
    pub fn see(&self, x: usize, y: usize, test: impl Fn([u8; 4]) -> bool) {
        let end = Instant::now() + PATIENCE;
        while !test(self.pixel(x, y)) {
            assert!(Instant::now() < end, "({x}, {y}) stays {:?}", self.pixel(x, y));
            thread::sleep(Duration::from_millis(20));
        }
    }

    /// Xvfb keeps its screen as an XWD file: a header, a colour map, and then rows of BGRX.
    fn pixel(&self, x: usize, y: usize) -> [u8; 4] {
        let file = fs::read(self.folder().join("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(file.as_chunks().0[index]) as usize;
        let (header, stride, colors) = (field(0), field(12), field(19));
        let bgr = &file[header + colors * 12 + y * stride + x * 4..];
        [bgr[2], bgr[1], bgr[0], 255]
    }
}

/// Starts a window manager, and waits until it has taken over the display.
fn manage(display: &str, folder: &Path) -> Option<Process> {
    let mut manager = Command::new("openbox");
    manager.args(["--sm-disable", "--startup", "echo ready"]).env("DISPLAY", display);
    manager.env("XDG_CONFIG_HOME", folder).env("XDG_CACHE_HOME", folder);
    let Ok(mut manager) = manager.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().map(Process) else {
        return skip("openbox is not installed");
    };
    let mut output = BufReader::new(manager.0.stdout.as_mut().unwrap()).lines().map_while(Result::ok);
    assert!(output.any(|line| line == "ready"), "openbox did not start");
    Some(manager)
}
