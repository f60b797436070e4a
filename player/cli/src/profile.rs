//! `becalm profile`: what a capture comes to, alone or beside a baseline.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use becalm_profiling::{ScopeSummary, Summary};
use serde::Serialize;

#[derive(clap::Args)]
pub struct Args {
    /// A .puffin file, from --capture or from the readout's button.
    file: PathBuf,
    /// An earlier capture to compare medians with.
    baseline: Option<PathBuf>,
    /// Print JSON.
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Output<'a> {
    #[serde(flatten)]
    summary: &'a Summary,
    /// `null` without a baseline.
    changes: Option<Vec<Change<'a>>>,
}

/// One scope's median in both captures. A scope that only one has is `null` in the other.
#[derive(Serialize)]
struct Change<'a> {
    name: &'a str,
    median_ms: Option<f64>,
    baseline_median_ms: Option<f64>,
    percent: Option<f64>,
}

pub fn run(args: Args) -> Result<()> {
    let summary = read(&args.file)?;
    let baseline = args.baseline.as_deref().map(read).transpose()?;
    let output =
        Output { summary: &summary, changes: baseline.as_ref().map(|baseline| changes(&summary, baseline)) };
    let out = &mut std::io::stdout().lock();
    if args.json {
        Ok(writeln!(out, "{}", serde_json::to_string_pretty(&output)?)?)
    } else {
        print(&output, out)
    }
}

fn read(path: &Path) -> Result<Summary> {
    let file = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Summary::of(&file).with_context(|| path.display().to_string())
}

/// The summary's scopes in its order, then those that only the baseline has.
fn changes<'a>(summary: &'a Summary, baseline: &'a Summary) -> Vec<Change<'a>> {
    let gone = baseline.scopes.iter().filter(|scope| summary.scope(&scope.name).is_none());
    let change = |ScopeSummary { name, .. }: &'a ScopeSummary| {
        let [median_ms, baseline_median_ms] =
            [summary, baseline].map(|of| Some(of.scope(name)?.time.median_ms));
        let both = median_ms.zip(baseline_median_ms.filter(|&before| before > 0.0));
        Change {
            name,
            median_ms,
            baseline_median_ms,
            percent: both.map(|(now, before)| (now / before - 1.0) * 100.0),
        }
    };
    summary.scopes.iter().chain(gone).map(change).collect()
}

fn print(Output { summary, changes }: &Output, out: &mut impl Write) -> Result<()> {
    let frame = summary.frame;
    writeln!(
        out,
        "{} frames: median {:.3} ms, 95th percentile {:.3} ms, worst {:.3} ms\n",
        summary.frames, frame.median_ms, frame.p95_ms, frame.worst_ms
    )?;
    let against = if changes.is_some() { "   baseline   change" } else { "" };
    writeln!(out, " median ms     p95 ms   worst ms   frames{against}  scope")?;
    for (index, scope) in summary.scopes.iter().enumerate() {
        let time = scope.time;
        write!(
            out,
            "{:10.4} {:10.4} {:10.4} {:8}",
            time.median_ms, time.p95_ms, time.worst_ms, scope.frames
        )?;
        match changes.as_ref().map(|changes| (changes[index].baseline_median_ms, changes[index].percent)) {
            Some((Some(before), Some(percent))) => write!(out, " {before:10.4} {percent:+7.1}%")?,
            Some((Some(before), None)) => write!(out, " {before:10.4} {:>8}", "n/a")?,
            Some((None, _)) => write!(out, " {:>10} {:>8}", "", "new")?,
            None => {}
        }
        writeln!(out, "  {}", scope.name.escape_debug())?;
    }
    for gone in changes.iter().flatten().skip(summary.scopes.len()) {
        let before = gone.baseline_median_ms.unwrap_or_default();
        writeln!(out, "{:41} {before:10.4} {:>8}  {}", "", "gone", gone.name.escape_debug())?;
    }
    writeln!(out, "\nSlowest frames, with the scopes that spent most themselves:")?;
    for frame in &summary.slowest {
        let scopes: Vec<_> =
            frame.scopes.iter().map(|(name, ms)| format!("{} {ms:.3}", name.escape_debug())).collect();
        writeln!(out, "  #{:<6} {:9.3} ms  {}", frame.index, frame.ms, scopes.join(", "))?;
    }
    Ok(())
}
