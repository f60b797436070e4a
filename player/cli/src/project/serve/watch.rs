//! Notices edits to a game's source and assets.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::live::Live;
use crate::project::folder::{name_in, public_file};
use crate::project::game::Game;

/// An editor's save is several events, and a formatter's several files.
const SETTLE: Duration = Duration::from_millis(60);

/// Tells `live` about every edit, until the watcher is dropped.
pub fn start(game: &Game, live: Live) -> Result<RecommendedWatcher> {
    let (edits, edited) = mpsc::channel();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| match event {
        // The compiler's own reading is no edit.
        Ok(event) if event.kind.is_access() => {}
        Ok(event) => drop(edits.send(event.paths)),
        Err(error) => eprintln!("warning: an edit may have been missed: {error}"),
    })?;
    let mut watch = |folder: &Path, mode| {
        watcher.watch(folder, mode).with_context(|| format!("cannot watch `{}`", folder.display()))
    };
    watch(&game.workspace, RecursiveMode::NonRecursive)?;
    for folder in game.packages.iter().chain([&game.assets]).filter(|folder| folder.is_dir()) {
        watch(folder, RecursiveMode::Recursive)?;
    }

    let (assets, target_dir) = (game.assets.clone(), game.target_dir.clone());
    let packages = game.packages.clone();
    std::thread::spawn(move || {
        while let Ok(first) = edited.recv() {
            let rest = std::iter::from_fn(|| edited.recv_timeout(SETTLE).ok());
            let paths: BTreeSet<PathBuf> = std::iter::once(first).chain(rest).flatten().collect();
            let names = paths.iter().filter_map(|path| name_in(&assets, path));
            for name in names.filter(|name| public_file(&assets, name).is_ok()) {
                live.asset_changed(name);
            }
            if paths.iter().any(|path| !path.starts_with(&target_dir) && is_source(path, &packages)) {
                live.source_changed();
            }
        }
    });
    Ok(watcher)
}

/// Whether the compiler may read `path`. An asset counts, as `include_bytes!` may name it: a build that
/// comes out the same reloads nothing.
fn is_source(path: &Path, packages: &[PathBuf]) -> bool {
    let is_output = |step: &str| step.starts_with('.') || matches!(step, "dist" | "node_modules" | "target");
    let mut names = packages.iter().filter_map(|package| name_in(package, path));
    path.ends_with("Cargo.toml")
        || names.any(|name| !name.split('/').any(is_output) && !name.ends_with('~') && name != "Cargo.lock")
}
