//! `becalm view`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use becalm::prelude::*;
use becalm::viewer::{self, Crowd, MAX_COUNT};
use becalm_systems::asset::read_now;
use becalm_systems::model::mannequin;

#[derive(clap::Args)]
pub struct Args {
    /// A glTF or GLB file [default: a mannequin]
    model: Option<PathBuf>,
    /// How many copies to stand in a square grid
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_COUNT)))]
    count: u32,
    /// The clip that each copy loops, from a phase of its own [default: they stand still]
    #[arg(long, value_name = "NAME|INDEX")]
    clip: Option<String>,
    /// The most poses a second [default: one every frame]
    #[arg(long, value_name = "HZ", value_parser = rate)]
    pose_rate: Option<f32>,
    /// Build the viewer for the browser, and serve it
    #[arg(long, conflicts_with_all = ["headless", "no-gpu", "frames", "size", "screenshot", "report", "capture", "graph", "profile-port"])]
    web: bool,
    #[command(flatten)]
    options: Options,
}

pub fn run(args: Args) -> Result<()> {
    if !args.options.is_headless() {
        check(&args)?;
    }
    if args.web {
        return crate::project::serve_viewer(args.model.as_deref(), &page_flags(&args));
    }
    let name = |path: &PathBuf| {
        path.to_str().map(String::from).with_context(|| format!("the path `{}` is not UTF-8", path.display()))
    };
    let model = args.model.as_ref().map(name).transpose()?;
    App::new(format!("{} - Becalm", model.as_deref().unwrap_or("Mannequin")))
        .set_options(args.options)
        .set_assets_folder("")
        .insert_resource(Crowd { model, count: args.count, clip: args.clip, pose_rate: args.pose_rate })
        .add_plugin(viewer::plugin)
        .run()
}

/// Finds a bad file or an unknown clip before a window opens or a page is built.
fn check(args: &Args) -> Result<()> {
    let model = match &args.model {
        Some(path) => read_now::<becalm_systems::model::PlainModel>(path, std::fs::read)?.model,
        None => mannequin(),
    };
    args.clip.as_deref().map(|clip| model.rig.find_clip(clip)).transpose()?;
    Ok(())
}

/// The flags that mean something in a page, as they go in its URL.
fn page_flags(args: &Args) -> Vec<(&str, String)> {
    let Options { threads, always_draw, audit, perf, profile, .. } = args.options;
    let flags = [
        ("count", Some(args.count.to_string())),
        ("clip", args.clip.clone()),
        ("pose-rate", args.pose_rate.map(|rate| rate.to_string())),
        ("threads", threads.map(|count| count.to_string())),
        ("always-draw", always_draw.then(String::new)),
        ("audit", audit.then(String::new)),
        ("perf", perf.then(String::new)),
        ("profile", profile.then(String::new)),
    ];
    let params = args.options.params.iter().map(|(name, value)| (name.as_str(), value.clone()));
    flags.into_iter().filter_map(|(name, value)| Some((name, value?))).chain(params).collect()
}

fn rate(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|rate: &f32| rate.is_finite() && *rate > 0.0).ok_or("expected a number above 0")
}
