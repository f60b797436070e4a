//! `becalm inspect`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use becalm_systems::animation::{Inspection, inspect};
use becalm_systems::asset::read_now;
use becalm_systems::glam::Vec3;
use becalm_systems::model::{Model, PlainModel};

#[derive(clap::Args)]
pub struct Args {
    /// A glTF or GLB file.
    model: PathBuf,
    /// The clip to pose it in, by name or index. Without one it is at rest.
    #[arg(long, value_name = "NAME|INDEX")]
    clip: Option<String>,
    /// The time in that clip, clamped and not looped [default: 0].
    #[arg(long, value_name = "SECONDS", requires = "clip", allow_negative_numbers = true, value_parser = seconds)]
    time: Option<f32>,
    /// Print JSON.
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let PlainModel { model, notes } = read_now(&args.model, std::fs::read)?;
    for note in notes {
        eprintln!("note: {note}");
    }
    let moment = args.clip.map(|clip| (clip.into(), args.time.unwrap_or(0.0)));
    let inspection =
        inspect(&model, moment).with_context(|| format!("cannot pose `{}`", args.model.display()))?;
    let text = if args.json { serde_json::to_string(&inspection)? } else { describe(&model, &inspection) };
    match writeln!(io::stdout(), "{text}") {
        // A reader such as `head` has seen enough.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the description"),
    }
}

fn seconds(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|seconds: &f32| !seconds.is_nan()).ok_or("expected a number of seconds")
}

fn describe(model: &Model, Inspection { joints, draws, clips, pose, sphere }: &Inspection) -> String {
    let point = |point: Vec3| format!("({:.4}, {:.4}, {:.4})", point.x, point.y, point.z);
    let mut lines = vec![
        format!("model     {}", model.name),
        format!("draws     {draws}"),
        format!("joints    {joints}"),
        format!("parts     {}", model.parts.join(", ")),
        format!("pieces    {}", model.rig.piece_names().collect::<Vec<_>>().join(", ")),
        format!("box       {} to {}", point(pose.min), point(pose.max)),
        format!("area      {:.4}", pose.area),
        format!("centroid  {}", point(pose.centroid)),
        format!("sphere    {}, radius {:.4}", point(sphere.center), sphere.radius),
        format!("clips     {}", clips.len()),
    ];
    let clips = clips.iter().enumerate();
    lines.extend(clips.map(|(index, clip)| format!("  {index:>4}  {:>8.3} s  {}", clip.seconds, clip.name)));
    lines.join("\n")
}
