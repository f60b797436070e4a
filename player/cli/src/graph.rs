//! `becalm graph`.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use becalm::prelude::*;
use becalm::viewer::{self, Crowd};

#[derive(clap::Args)]
pub struct Args {
    /// The game's package [default: the current folder if it has one, or else the viewer's crowd]
    dir: Option<PathBuf>,
    /// One of the package's examples
    #[arg(long, value_name = "NAME")]
    example: Option<String>,
    /// Describe the viewer's crowd, wherever this runs
    #[arg(long, conflicts_with_all = ["dir", "example"])]
    viewer: bool,
    /// The folder in which to write schedule.dot and render.dot
    #[arg(short, long, value_name = "DIR", default_value = ".")]
    output: PathBuf,
    /// How many frames to run; the graphs describe the last
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    /// Write the schedule alone
    #[arg(long)]
    no_gpu: bool,
    /// Build the game without optimisation, which is quicker but distorts the costs
    #[arg(long)]
    dev: bool,
}

pub fn run(args: Args) -> Result<()> {
    let is_game = args.dir.is_some() || args.example.is_some() || is_in_a_package();
    if is_game && !args.viewer {
        run_game(&args)?
    } else {
        run_viewer(&args)?
    }
    for name in ["schedule.dot"].into_iter().chain((!args.no_gpu).then_some("render.dot")) {
        let file = args.output.join(name);
        ensure!(
            file.is_file(),
            "the game wrote no `{name}`: its `main` must let `App::run` read the flag --graph"
        );
        println!("{}", file.display());
    }
    Ok(())
}

/// The root of a workspace has a manifest too, but is no game.
fn is_in_a_package() -> bool {
    std::fs::read_to_string("Cargo.toml")
        .is_ok_and(|text| text.lines().any(|line| line.trim() == "[package]"))
}

fn run_viewer(args: &Args) -> Result<()> {
    let options = Options {
        headless: true,
        no_gpu: args.no_gpu,
        frames: Some(args.frames),
        size: Some([320, 180]),
        graph: Some(args.output.clone()),
        ..Options::default()
    };
    let crowd = Crowd { count: 9, clip: Some("Run".into()), ..Crowd::default() };
    App::new("Viewer").set_options(options).insert_resource(crowd).add_plugin(viewer::plugin).run()
}

fn run_game(args: &Args) -> Result<()> {
    let package = args.dir.as_deref().unwrap_or(Path::new("."));
    ensure!(
        package.join("Cargo.toml").is_file(),
        "`{}` has no Cargo.toml, so it is not a game",
        package.display()
    );
    let status = Command::new("cargo")
        .current_dir(package)
        .arg("run")
        .args((!args.dev).then_some("--release"))
        .args(args.example.iter().flat_map(|example| ["--example", example]))
        .args([
            "--",
            if args.no_gpu { "--no-gpu" } else { "--headless" },
            "--frames",
            &args.frames.to_string(),
        ])
        .arg("--graph")
        .arg(std::path::absolute(&args.output)?)
        .status()
        .context("cannot run `cargo`: install Rust from https://rustup.rs")?;
    ensure!(status.success(), "the game did not build or run; the reason is above");
    Ok(())
}
