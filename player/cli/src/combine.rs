//! `becalm combine`.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use becalm_systems::asset::read_now;
use becalm_systems::model::combine;
use becalm_systems::model::source::Source;

#[derive(clap::Args)]
pub struct Args {
    /// glTF or GLB files. Each node with a mesh becomes a piece, numbered in the order given.
    #[arg(required = true, value_name = "MODEL")]
    models: Vec<PathBuf>,
    /// The GLB to write. It holds each vertex's piece index in a 16-bit colour alpha, so there can be 65,535 pieces.
    /// Existing vertex alpha moves to the attribute _ALPHA.
    #[arg(short, long, value_name = "OUT.glb")]
    output: PathBuf,
}

pub fn run(Args { models, output }: Args) -> Result<()> {
    let name = output.display();
    if let Ok(existing) = output.canonicalize() {
        let is_input = models.iter().any(|model| model.canonicalize().is_ok_and(|model| model == existing));
        ensure!(!is_input, "`{name}` is one of the models, and would be lost; choose another output");
    }
    let sources =
        models.iter().map(|model| read_now::<Source>(model, fs::read)).collect::<Result<Vec<_>>>()?;
    let combined = combine(&sources)?;

    // A failed write must not leave half a file where a game's watcher or an earlier result is.
    let partial = output.with_added_extension("partial");
    let written = fs::write(&partial, &combined.glb).and_then(|()| fs::rename(&partial, &output));
    written
        .inspect_err(|_| drop(fs::remove_file(&partial)))
        .with_context(|| format!("cannot write `{name}`"))?;

    for note in &combined.notes {
        eprintln!("note: {note}");
    }
    let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let (pieces, primitives) =
        (counted(combined.pieces.len(), "piece"), counted(combined.primitives, "primitive"));
    println!("wrote {name}: {pieces} in {primitives}, {}", indicatif::HumanBytes(combined.glb.len() as u64));
    Ok(())
}
