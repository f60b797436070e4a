//! Notices edits to a game's source and assets.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::{Context, Result};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::live::Live;
use crate::project::folder::{name_in, public_file};
use crate::project::game::Game;

/// An editor's save is several events, and a formatter's several files.
const SETTLE: Duration = Duration::from_millis(60);

/// Tells `live` about every edit from now on.
pub fn start(game: Arc<Game>, live: Live) -> Result<()> {
    let (edits, edited) = mpsc::channel();
    let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| match event {
        // The compiler's own reading is no edit.
        Ok(event) if event.kind.is_access() => {}
        Ok(event) => drop(edits.send(event.paths)),
        Err(error) => eprintln!("warning: an edit may have been missed: {error}"),
    });
    let mut watcher = watcher.context("cannot watch for edits")?;

    // A package is watched folder by folder, to leave out the thousands under `target`.
    for folder in game.packages.iter().chain([&game.workspace]) {
        watch(&mut watcher, folder, RecursiveMode::NonRecursive);
    }
    let children =
        game.packages.iter().flat_map(|package| package.read_dir().into_iter().flatten().flatten());
    let mut folders: BTreeSet<_> =
        children.map(|child| child.path()).filter(|it| is_source(it, &game)).collect();
    folders.insert(game.assets.clone());
    for folder in folders.iter().filter(|folder| folder.is_dir()) {
        watch(&mut watcher, folder, RecursiveMode::Recursive);
    }

    std::thread::spawn(move || {
        while let Ok(first) = edited.recv() {
            let rest = std::iter::from_fn(|| edited.recv_timeout(SETTLE).ok());
            let paths: BTreeSet<PathBuf> = std::iter::once(first).chain(rest).flatten().collect();
            let names = paths.iter().filter_map(|path| name_in(&game.assets, path));
            for name in names.filter(|name| public_file(&game.assets, name).is_ok()) {
                live.asset_changed(name);
            }
            let sources: Vec<_> = paths.iter().filter(|path| is_source(path, &game)).collect();
            for new_folder in sources.iter().filter(|path| path.is_dir()) {
                watch(&mut watcher, new_folder, RecursiveMode::Recursive);
            }
            if !sources.is_empty() {
                live.source_changed();
            }
        }
    });
    Ok(())
}

fn watch(watcher: &mut RecommendedWatcher, folder: &Path, mode: RecursiveMode) {
    if let Err(error) = watcher.watch(folder, mode) {
        eprintln!("warning: edits in `{}` will not be noticed: {error}", folder.display());
    }
}

/// Whether the compiler may read `path`. An asset counts, as `include_bytes!` may name it: a build that
/// comes out the same reloads nothing.
fn is_source(path: &Path, game: &Game) -> bool {
    let is_output = |step: &str| {
        step.starts_with('.')
            || step.ends_with('~')
            || matches!(step, "" | "Cargo.lock" | "dist" | "node_modules" | "target")
    };
    let holds_as_source = |package: &PathBuf| {
        // A package may itself lie in a target folder.
        let is_built = path.starts_with(&game.target_dir) && !package.starts_with(&game.target_dir);
        !is_built && name_in(package, path).is_some_and(|name| !name.split('/').any(is_output))
    };
    path == game.workspace.join("Cargo.toml") || game.packages.iter().any(holds_as_source)
}
