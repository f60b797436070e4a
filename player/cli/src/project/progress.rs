//! Shows that a long step is still going.

use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

/// A spinner on a terminal, and plain lines in a log.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn start(title: String) -> Self {
        let style = ProgressStyle::with_template("{spinner} {prefix} [{elapsed}] {wide_msg}");
        let bar =
            ProgressBar::new_spinner().with_style(style.expect("the template is valid")).with_prefix(title);
        if bar.is_hidden() {
            eprintln!("Building {}", bar.prefix());
        } else {
            bar.enable_steady_tick(Duration::from_millis(120));
        }
        Self(bar)
    }

    /// Replaces what the step is doing now.
    pub fn doing(&self, what: &str) {
        if self.0.is_hidden() {
            eprintln!("  {what}");
        } else {
            self.0.set_message(what.to_owned());
        }
    }

    /// Prints text that stays.
    pub fn print(&self, text: &str) {
        self.0.suspend(|| eprintln!("{}", text.trim_end()));
    }

    pub fn finish(self, outcome: &str) {
        self.print(&format!("Built {} in {}: {outcome}", self.0.prefix(), HumanDuration(self.0.elapsed())));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
