//! A virtual X display, and a game in a window on it.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use becalm::prelude::*;
use becalm::profiling::test_data::skip;
use becalm::render::Gpu;

/// Set in the process that is the game, to the folder that it shares with its test.
const FOLDER: &str = "BECALM_TEST_WINDOW_FOLDER";
/// Begins a line that the game prints for its test.
const MARK: &str = "game: ";
const PATIENCE: Duration = Duration::from_secs(90);

/// Prints a line for the test to [`Desktop::hear`].
pub fn say(line: impl std::fmt::Display) {
    println!("\n{MARK}{line}");
}

/// A process that ends with its test.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Desktop {
    game: Process,
    _manager: Option<Process>,
    _server: Process,
    display: String,
    lines: Receiver<String>,
    folder: tempfile::TempDir,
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
        if let Some(folder) = env::var_os(FOLDER) {
            game(&PathBuf::from(folder)).add_startup_system(|| say("started")).run().unwrap();
            return None;
        }
        if let Err(error) = pollster::block_on(Gpu::headless()) {
            return skip(&error.to_string());
        }
        let folder = tempfile::tempdir().unwrap();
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

        let mut game = Command::new(env::current_exe().unwrap());
        game.args([thread::current().name().unwrap(), "--exact", "--nocapture"])
            .env_remove("WAYLAND_DISPLAY");
        game.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", "1");
        game.env(FOLDER, folder.path()).env("XDG_DATA_HOME", folder.path());
        let mut game = Process(game.stdout(Stdio::piped()).spawn().unwrap());
        let (sender, lines) = channel();
        let output = BufReader::new(game.0.stdout.take().unwrap()).lines().map_while(Result::ok);
        thread::spawn(move || {
            output
                .filter_map(|line| line.strip_prefix(MARK).map(String::from))
                .try_for_each(|line| sender.send(line))
        });

        let desktop = Self { game, _manager: manager, _server: server, display, lines, folder };
        desktop.hear("started");
        desktop.on_window("windowmove 0 0");
        desktop.on_window("windowfocus --sync");
        Some(desktop)
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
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

    /// Waits for the game to say a line that begins so, and returns the rest of it.
    pub fn hear(&self, beginning: &str) -> String {
        let (end, mut heard) = (Instant::now() + PATIENCE, Vec::new());
        while let Ok(line) = self.lines.recv_timeout(end.saturating_duration_since(Instant::now())) {
            match line.strip_prefix(beginning) {
                Some(rest) => return rest.trim().to_owned(),
                None => heard.push(line),
            }
        }
        panic!("the game never said `{beginning}`, but {:?}", &heard[heard.len().saturating_sub(20)..]);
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

    /// How often each pool worker has been switched to, as the kernel counts it.
    pub fn worker_wakes(&self) -> Vec<String> {
        let threads = fs::read_dir(format!("/proc/{}/task", self.game.0.id())).unwrap();
        let statuses =
            threads.filter_map(|thread| fs::read_to_string(thread.ok()?.path().join("status")).ok());
        let workers = statuses.filter(|status| status.contains("becalm-pool"));
        workers.map(|status| status.lines().filter(|line| line.contains("ctxt_switches")).collect()).collect()
    }

    /// Waits for the game to end well.
    pub fn wait_for_exit(&mut self) {
        while self.lines.recv_timeout(PATIENCE).is_ok() {}
        assert!(self.game.0.wait().unwrap().success());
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
