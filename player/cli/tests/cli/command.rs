//! Runs the command in a folder of its own.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::{Command, Output};

use becalm_profiling::test_data::{shared, skip};
use serde_json::Value;

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder that holds a copy of a public model as `name`, or `None` without the public data.
    pub fn with_model(model: &str, name: &str) -> Option<Self> {
        let (model, folder) = (shared(&format!("models/{model}"))?, Self::new());
        std::fs::copy(model, folder.path(name)).unwrap();
        Some(folder)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, words: impl IntoIterator<Item: AsRef<OsStr>>) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_becalm"));
        command.args(words).current_dir(self.0.path());
        for display in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
            command.env_remove(display);
        }
        command
    }

    pub fn run(&self, line: &str) -> Output {
        self.command(line.split(' ')).output().unwrap()
    }

    /// What a line that must succeed without a warning prints.
    pub fn succeed(&self, line: &str) -> String {
        succeeded(self.run(line))
    }

    /// The same for a line that draws, or `None` on a machine with no GPU.
    pub fn draw(&self, line: &str) -> Option<String> {
        let output = self.run(line);
        if String::from_utf8_lossy(&output.stderr).contains("no GPU was found") {
            return skip("there is no GPU");
        }
        Some(succeeded(output))
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&std::fs::read(self.path(name)).unwrap()).unwrap()
    }
}

#[track_caller]
pub fn succeeded(output: Output) -> String {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !message.contains("WARN"), "{}: {message}", output.status);
    String::from_utf8(output.stdout).unwrap()
}

/// Checks for this exit status, no panic, and a message that has all of `words`.
#[track_caller]
pub fn assert_fails(output: &Output, status: i32, words: &[&str]) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(status), "{message}");
    let (_, error) = message.split_once("error:").unwrap_or_else(|| panic!("{message}"));
    assert!(!message.contains("panicked") && words.iter().all(|word| error.contains(word)), "{message}");
}

/// An object's keys, in the alphabet's order.
pub fn keys(object: &Value) -> Vec<&str> {
    let mut keys: Vec<_> = object.as_object().unwrap().keys().map(String::as_str).collect();
    keys.sort_unstable();
    keys
}
