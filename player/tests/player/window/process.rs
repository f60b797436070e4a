//! A game in a process of its own, which its test listens to.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use becalm::prelude::*;
use becalm::profiling::test_data::skip;
use becalm::render::Gpu;
use tempfile::TempDir;

/// Set in the process that is the game, to the folder that it shares with its test.
const FOLDER: &str = "BECALM_TEST_WINDOW_FOLDER";
/// Begins a line that the game prints for its test.
const MARK: &str = "game: ";
pub const PATIENCE: Duration = Duration::from_secs(90);

/// Prints a line for the test to [`Running::hear`].
pub fn say(line: impl std::fmt::Display) {
    println!("\n{MARK}{line}");
}

/// A process that ends with its test.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// In the game's process, plays the game and returns `None`. In the test's, returns a folder for both to use.
pub fn play_or_prepare(game: impl FnOnce(&Path) -> App) -> Option<TempDir> {
    if let Some(folder) = env::var_os(FOLDER) {
        game(&PathBuf::from(folder)).add_startup_system(|| say("started")).run().unwrap();
        return None;
    }
    match pollster::block_on(Gpu::headless()) {
        Ok(_) => Some(tempfile::tempdir().unwrap()),
        Err(error) => skip(&error.to_string()),
    }
}

pub struct Running {
    game: Process,
    lines: Receiver<String>,
    folder: TempDir,
}

impl Running {
    /// Runs the calling test again as the game, on the display that `variables` name, and waits for it to start.
    pub fn start(folder: TempDir, variables: &[(&str, &str)]) -> Self {
        let mut game = Command::new(env::current_exe().unwrap());
        game.args([thread::current().name().unwrap(), "--exact", "--nocapture"]);
        game.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").envs(variables.iter().copied());
        game.envs([FOLDER, "XDG_DATA_HOME", "XDG_RUNTIME_DIR"].map(|name| (name, folder.path())));
        let mut game = Process(game.stdout(Stdio::piped()).spawn().unwrap());
        let (sender, lines) = channel();
        let output = BufReader::new(game.0.stdout.take().unwrap()).lines().map_while(Result::ok);
        thread::spawn(move || {
            output
                .filter_map(|line| line.strip_prefix(MARK).map(String::from))
                .try_for_each(|line| sender.send(line))
        });
        let running = Self { game, lines, folder };
        running.hear("started");
        running
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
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

    /// How often each thread whose name begins so has gone to sleep, as the kernel counts it.
    pub fn sleeps(&self, name: &str) -> Vec<u64> {
        let threads = fs::read_dir(format!("/proc/{}/task", self.game.0.id())).unwrap();
        let statuses =
            threads.filter_map(|thread| fs::read_to_string(thread.ok()?.path().join("status")).ok());
        let count = |status: String| {
            status.lines().find_map(|line| line.strip_prefix("voluntary_ctxt_switches:")?.trim().parse().ok())
        };
        statuses.filter(|status| status.starts_with(&format!("Name:\t{name}"))).filter_map(count).collect()
    }

    /// Waits for the game to end well.
    pub fn wait_for_exit(&mut self) {
        while self.lines.recv_timeout(PATIENCE).is_ok() {}
        assert!(self.game.0.wait().unwrap().success());
    }
}
