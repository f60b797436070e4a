//! [`Options`] as command-line flags.

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command};

use crate::Options;

/// Each flag's name, the name of its value if it takes one, and its help.
const FLAGS: &[(&str, Option<&str>, &str)] = &[
    ("threads", Some("N"), "Threads that run systems, the frame's own among them [default: one a core]"),
    ("always-draw", None, "Turn off frame skipping and the pacer"),
    ("audit", None, "Compare every frame with one drawn from scratch, and fail at the first that differs"),
    ("perf", None, "Show the readout"),
    ("headless", None, "Run with no window, stepping 1/60 s a frame"),
    ("no-gpu", None, "Run headless, and stop each frame before the renderer"),
    ("frames", Some("N"), "End after N frames [default: 60 when headless]"),
    ("size", Some("WxH"), "The canvas's size in logical pixels [default: 1280x720]"),
    ("screenshot", Some("F.png"), "Write the last picture"),
    ("report", Some("F.json"), "Write the readout"),
    ("profile", None, "Serve every frame's scopes to puffin_viewer, on loopback"),
    ("profile-port", Some("N"), "The port for --profile [default: 8585]"),
    ("capture", Some("F.puffin"), "Write every frame's scopes"),
    ("graph", Some("DIR"), "Write schedule.dot and render.dot"),
];

impl clap::Args for Options {
    fn augment_args(command: Command) -> Command {
        let flags = FLAGS.iter().map(|&(name, value_name, help)| {
            let flag = Arg::new(name).long(name).help(help);
            match value_name {
                None => flag.action(ArgAction::Set).num_args(0).default_missing_value("true"),
                Some(value_name) => flag.value_name(value_name).value_parser(move |value: &str| {
                    let checked = Self::default().set(name, value);
                    checked.map(|()| value.to_owned()).map_err(|error| error.root_cause().to_string())
                }),
            }
        });
        let param = Arg::new("param")
            .long("param")
            .value_name("NAME=VALUE")
            .action(ArgAction::Append)
            .help("Pass a launch parameter to the game");
        command
            .args(flags)
            .arg(param)
            .mut_arg("no-gpu", |flag| flag.conflicts_with_all(["screenshot", "audit"]))
            .mut_arg("profile-port", |flag| flag.requires("profile"))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Options {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut options = Self::default();
        options.update_from_arg_matches(matches)?;
        Ok(options)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for (name, ..) in FLAGS {
            if let Some(value) = matches.get_one::<String>(name) {
                self.set(name, value).map_err(|error| clap::Error::raw(ErrorKind::InvalidValue, error))?;
            }
        }
        for param in matches.get_many::<String>("param").into_iter().flatten() {
            let (name, value) = param.split_once('=').unwrap_or((param, ""));
            self.params.insert(name.to_owned(), value.to_owned());
        }
        Ok(())
    }
}
