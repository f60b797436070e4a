//! A Wayland compositor with no screen, and a game in a window on it.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use becalm::prelude::*;
use becalm::profiling::test_data::skip;

use super::process::{Process, Running, play_or_prepare};

const NOBODY: u32 = 65534;
const CONFIG: &str = "xwayland disable
swaybg_command -
output * resolution 160x120
exec echo \"ready $WAYLAND_DISPLAY $SWAYSOCK\"
";

pub struct Compositor {
    pub game: Running,
    _sway: Process,
    socket: String,
}

impl Compositor {
    /// As [`Desktop::play`](super::desktop::Desktop::play). The window is on workspace 1.
    pub fn play(game: impl FnOnce(&Path) -> App) -> Option<Self> {
        let folder = play_or_prepare(game)?;
        let config = folder.path().join("sway.conf");
        std::fs::write(&config, CONFIG).unwrap();
        let mut sway = Command::new("sway");
        sway.args(["--unsupported-gpu", "--config"]).arg(config).env("XDG_RUNTIME_DIR", folder.path());
        sway.env("WLR_BACKENDS", "headless").env("WLR_RENDERER", "pixman").env_remove("SWAYSOCK");
        // sway refuses to run as root, as a container's tests do.
        if folder.path().metadata().unwrap().uid() == 0 {
            chown(folder.path(), Some(NOBODY), Some(NOBODY)).unwrap();
            sway.uid(NOBODY).gid(NOBODY).current_dir(folder.path());
        }
        let Ok(mut sway) = sway.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().map(Process) else {
            return skip("sway is not installed");
        };
        let mut output = BufReader::new(sway.0.stdout.as_mut().unwrap()).lines().map_while(Result::ok);
        let ready = output.find(|line| line.starts_with("ready ")).expect("sway did not start");
        let (display, socket) = ready["ready ".len()..].split_once(' ').unwrap();
        let game = Running::start(folder, &[("WAYLAND_DISPLAY", display)]);
        Some(Self { game, _sway: sway, socket: socket.to_owned() })
    }

    pub fn show_workspace(&self, name: &str) {
        let output =
            Command::new("swaymsg").args(["--socket", &self.socket, "workspace", name]).output().unwrap();
        assert!(output.status.success(), "swaymsg: {}", String::from_utf8_lossy(&output.stderr));
    }
}
