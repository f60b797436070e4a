//! Asks the desktop whether the player wants less motion.

use std::process::{Command, Stdio};

/// The program that prints the setting, and the last word that it prints when motion is reduced.
const QUERY: (&str, &[&str], &str) = if cfg!(target_os = "macos") {
    ("defaults", &["read", "com.apple.universalaccess", "reduceMotion"], "1")
} else if cfg!(windows) {
    ("reg", &["query", r"HKCU\Control Panel\Desktop\WindowMetrics", "/v", "MinAnimate"], "0")
} else {
    ("gsettings", &["get", "org.gnome.desktop.interface", "enable-animations"], "false")
};

/// False on a desktop that has no such setting. Takes a few milliseconds.
pub fn is_reduced() -> bool {
    let (program, arguments, reduced) = QUERY;
    let output = Command::new(program).args(arguments).stdin(Stdio::null()).output();
    output.is_ok_and(|output| {
        String::from_utf8_lossy(&output.stdout).split_whitespace().last() == Some(reduced)
    })
}
