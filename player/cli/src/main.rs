//! The `becalm` command.

mod combine;
mod graph;
mod inspect;
mod profile;
mod project;
mod view;

use std::io::{self, ErrorKind::BrokenPipe};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A game runtime for the browser and the desktop that does only the work a player can see.
#[derive(Parser)]
#[command(name = "becalm", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Show a model, or a crowd of them.
    View(view::Args),
    /// Describe a model, and one pose of it.
    Inspect(inspect::Args),
    /// Merge the pieces of models into one boned mesh.
    Combine(combine::Args),
    #[command(flatten)]
    Project(project::Command),
    /// Summarise a capture, or compare it with a baseline.
    Profile(profile::Args),
    /// Write a game's schedule and render graph as Graphviz.
    Graph(graph::Args),
}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::View(args) => view::run(args),
        Command::Inspect(args) => inspect::run(args),
        Command::Combine(args) => combine::run(args),
        Command::Project(command) => project::run(command),
        Command::Profile(args) => profile::run(args),
        Command::Graph(args) => graph::run(args),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has all that it wants, as with `| head`.
        Err(error) if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
