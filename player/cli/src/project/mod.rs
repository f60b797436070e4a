//! A game as a cargo package: starting one, building its page, and serving it.

mod bindings;
mod build;
mod compile;
mod engine;
mod folder;
mod game;
mod new;
mod page;
mod progress;
mod serve;
mod shaders;
mod variant;
mod viewer;

pub use viewer::serve_viewer;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write a small working game, with a test.
    New(new::Args),
    /// Write a game's page to a folder that any static host can serve.
    Build(build::Args),
    /// Serve a game's page, and rebuild it when its source changes.
    Serve(serve::Args),
}

pub fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::New(args) => new::run(args),
        Command::Build(args) => build::run(args),
        Command::Serve(args) => serve::run(args),
    }
}
