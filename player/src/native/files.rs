//! A game's files, read from a folder.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::{env, fs, thread};

use becalm_systems::asset::{Files, limits};
use crossbeam_channel::Sender;

use super::watch::Watch;

type Done = Box<dyn FnOnce(io::Result<Vec<u8>>) + Send>;

/// The `assets/` of the package that cargo is running, or else the one beside the executable.
pub fn default_folder() -> PathBuf {
    let beside_executable = || Some(env::current_exe().ok()?.parent()?.to_owned());
    package_folder().or_else(beside_executable).unwrap_or_default().join("assets")
}

/// The game's package, when `cargo run` or `cargo test` started it.
pub fn package_folder() -> Option<PathBuf> {
    env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from)
}

/// Reads on the caller's thread, so that a headless run loads in the same order every time.
pub struct BlockingFiles(pub PathBuf);

impl Files for BlockingFiles {
    fn read(&self, path: &str, done: Done) {
        done(read(&self.0, path));
    }
}

/// Reads on a thread of its own, which ends when this is dropped.
pub struct BackgroundFiles(Sender<(String, Done)>);

impl BackgroundFiles {
    /// Every file that is read is also given to `watch`.
    pub fn new(folder: PathBuf, mut watch: Option<Watch>) -> io::Result<Self> {
        let (sender, requests) = crossbeam_channel::unbounded::<(String, Done)>();
        thread::Builder::new().name("becalm-files".into()).spawn(move || {
            for (path, done) in requests {
                if let Some(watch) = &mut watch {
                    watch.add(&folder.join(&path), &path);
                }
                done(read(&folder, &path));
            }
        })?;
        Ok(Self(sender))
    }
}

impl Files for BackgroundFiles {
    fn read(&self, path: &str, done: Done) {
        if let Err(unsent) = self.0.send((path.to_owned(), done)) {
            unsent.0.1(Err(io::Error::other("the thread that reads files has ended")));
        }
    }
}

fn read(folder: &Path, path: &str) -> io::Result<Vec<u8>> {
    let file = fs::File::open(folder.join(path)).map_err(|error| match folder.is_empty() {
        true => error,
        false => io::Error::new(error.kind(), format!("{error}, in `{}`", folder.display())),
    })?;
    let length = usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX);
    limits::FILE_BYTES.check(length).map_err(io::Error::other)?;
    let mut bytes = Vec::with_capacity(length);
    // A pipe states no length. One byte past the limit is enough for the store to refuse it.
    file.take(limits::FILE_BYTES.most as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
