//! Notices when a file that the game has read is saved again.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

/// An editor saves in several steps. A file is reported once it has been left alone for this long.
const SETTLE: Duration = Duration::from_millis(60);

/// Watches files until it is dropped. It wakes nothing while they stay as they are.
pub struct Watch {
    watcher: RecommendedWatcher,
    folders: BTreeSet<PathBuf>,
    /// The path that loads each file, by its place on disk.
    names: Arc<Mutex<BTreeMap<PathBuf, String>>>,
}

impl Watch {
    /// `changed` gets the path that loads the file.
    pub fn new(changed: impl Fn(String) + Send + 'static) -> Result<Self> {
        let names = Arc::<Mutex<BTreeMap<PathBuf, String>>>::default();
        let (sender, saves) = crossbeam_channel::unbounded();
        let known = names.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| match event {
            Ok(event) if event.kind.is_create() || event.kind.is_modify() => {
                let known = known.lock().expect("nothing panics with the lock");
                for name in event.paths.iter().filter_map(|path| known.get(path)) {
                    // The receiver outlives the watcher.
                    let _ = sender.send(name.clone());
                }
            }
            Ok(_) => {}
            Err(error) => tracing::warn!("a change to a file may have been missed: {error}"),
        })?;
        thread::Builder::new().name("becalm-watch".into()).spawn(move || {
            while let Ok(first) = saves.recv() {
                let mut burst = BTreeSet::from([first]);
                burst.extend(std::iter::from_fn(|| saves.recv_timeout(SETTLE).ok()));
                burst.into_iter().for_each(&changed);
            }
        })?;
        Ok(Self { watcher, folders: BTreeSet::new(), names })
    }

    /// Watches `file`, which need not exist yet, and reports it as `name`.
    pub fn add(&mut self, file: &Path, name: &str) {
        // Editors replace a file rather than write to it, so it is the folder that has to be watched.
        let Some((folder, file)) = place(file) else { return };
        self.names.lock().expect("nothing panics with the lock").insert(file, name.to_owned());
        if self.folders.insert(folder.clone())
            && let Err(error) = self.watcher.watch(&folder, RecursiveMode::NonRecursive)
        {
            tracing::warn!("files in `{}` will not reload when they change: {error}", folder.display());
        }
    }
}

/// A file's folder and its own path, as the watcher spells them.
fn place(file: &Path) -> Option<(PathBuf, PathBuf)> {
    let file = file.canonicalize().or_else(|_| std::path::absolute(file)).ok()?;
    let folder = file.parent()?.canonicalize().ok()?;
    let file = folder.join(file.file_name()?);
    Some((folder, file))
}
