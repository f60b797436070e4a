//! Bytes on their way to becoming an asset.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use anyhow::{Context, Result, anyhow, bail, ensure};
use becalm_ecs::prelude::Jobs;

use super::fitting::Claim;
use super::{Assets, Decoders, TextureLimits, limits};

/// Something that [`Assets`] can hold, and make from a file.
pub trait Asset: Sized + Send + Sync + 'static {
    /// Makes one from a file. It runs as a job, and the store adds the file's path to any error.
    fn decode(file: &File) -> Result<Self>;

    /// Whether putting `other` in its place would change nothing.
    fn same_as(&self, _other: &Self) -> bool {
        false
    }

    /// Enters the assets that are part of this one, as it joins a store.
    #[doc(hidden)]
    fn enter_parts(&self, _assets: &mut Assets) {}
}

/// Where a host finds a game's files.
pub trait Files: Send + Sync + 'static {
    /// Starts reading, without blocking, and calls `done` once from any thread.
    ///
    /// `path` has forward slashes and is not percent-encoded.
    fn read(&self, path: &str, done: Box<dyn FnOnce(io::Result<Vec<u8>>) + Send>);
}

impl<F: Files + ?Sized> Files for Arc<F> {
    fn read(&self, path: &str, done: Box<dyn FnOnce(io::Result<Vec<u8>>) + Send>) {
        F::read(self, path, done);
    }
}

/// A file's bytes, the side files that it names, and what the device and the game can decode.
pub struct File {
    path: String,
    bytes: Vec<u8>,
    sides: BTreeMap<String, io::Result<Vec<u8>>>,
    wanted: Mutex<BTreeSet<String>>,
    pub(crate) decoders: Decoders,
    pub(super) texture_limits: TextureLimits,
    /// A file outside any store has no memory budget.
    pub(super) claim: Option<Arc<Claim>>,
    /// Where its images are decoded side by side, in a store.
    pub(crate) jobs: Option<Jobs>,
}

impl File {
    /// A file for tools and tests, with every decoder. Its textures keep their size, and are plain RGBA.
    pub fn new(path: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self::with_decoders(path, bytes.into(), Decoders::all())
    }

    /// A file that may use only these decoders.
    pub fn with_decoders(path: &str, bytes: Vec<u8>, decoders: Decoders) -> Self {
        Self {
            path: tidy(path),
            bytes,
            sides: BTreeMap::new(),
            wanted: Mutex::default(),
            decoders,
            texture_limits: TextureLimits {
                max_size: limits::IMAGE_SIDE.most as u32,
                ..TextureLimits::default()
            },
            claim: None,
            jobs: None,
        }
    }

    /// The same file, for a device with these limits.
    pub fn for_device(self, texture_limits: TextureLimits) -> Self {
        Self { texture_limits, ..self }
    }

    /// The path that it was asked for by.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Its name without folder or extension.
    pub fn stem(&self) -> &str {
        let name = self.path.rsplit('/').next().unwrap_or_default();
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    /// Its content.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Its content as UTF-8, without a byte-order mark.
    pub fn text(&self) -> Result<&str> {
        Ok(str::from_utf8(&self.bytes).context("it is not UTF-8 text")?.trim_start_matches('\u{feff}'))
    }

    /// The content of a file that this one names, by its path from this one's folder.
    ///
    /// The first call for a path fails. Pass the error on: the store then reads every side file that was asked
    /// for, all at once, and decodes again.
    pub fn side(&self, relative: &str) -> Result<&[u8]> {
        check_relative(relative)?;
        let folder = self.path.rfind('/').map_or("", |slash| &self.path[..=slash]);
        let path = tidy(&format!("{folder}{relative}"));
        match self.sides.get(&path) {
            Some(Ok(bytes)) => {
                limits::FILE_BYTES.check(bytes.len()).with_context(|| format!("cannot read `{path}`"))?;
                Ok(bytes)
            }
            Some(Err(error)) => bail!("cannot read `{path}`: {error}"),
            None => {
                self.wanted().insert(path);
                bail!("`{relative}` has not been read yet")
            }
        }
    }

    /// Decodes it on this thread, reading any side files with `read`.
    pub fn decode<T: Asset>(mut self, mut read: impl FnMut(String) -> io::Result<Vec<u8>>) -> Result<T> {
        loop {
            match self.attempt(T::decode) {
                Attempt::Done(outcome) => return outcome,
                Attempt::Needs(paths) => {
                    for path in paths {
                        self.supply(path.clone(), read(path));
                    }
                }
            }
        }
    }

    pub(super) fn attempt<T>(&self, decode: fn(&Self) -> Result<T>) -> Attempt<T> {
        let outcome = limits::FILE_BYTES.check(self.bytes.len()).and_then(|()| decode(self));
        let wanted = std::mem::take(&mut *self.wanted());
        if wanted.is_empty() {
            Attempt::Done(outcome.with_context(|| format!("cannot load `{}`", self.path)))
        } else {
            Attempt::Needs(wanted)
        }
    }

    fn wanted(&self) -> MutexGuard<'_, BTreeSet<String>> {
        self.wanted.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn supply(&mut self, path: String, content: io::Result<Vec<u8>>) {
        self.sides.insert(path, content);
    }
}

/// How one try at decoding ended.
pub(super) enum Attempt<T> {
    Done(Result<T>),
    Needs(BTreeSet<String>),
}

/// Reads and decodes a file on this thread, with every decoder. For tools and tests: a game uses [`Assets::load`].
///
/// `read` is not called for a file on disk that is past the size limit, or that is a device or a pipe.
///
/// ```no_run
/// # use becalm_systems::{asset::read_now, model::Model};
/// let knight: Model = read_now("Knight.glb", std::fs::read)?;
/// # anyhow::Ok(())
/// ```
pub fn read_now<T: Asset>(
    path: impl AsRef<Path>,
    mut read: impl FnMut(String) -> io::Result<Vec<u8>>,
) -> Result<T> {
    let path = path.as_ref();
    let path = path.to_str().with_context(|| format!("the path `{}` is not UTF-8", path.display()))?;
    let mut read = |path: String| check_on_disk(&path).and_then(|()| read(path));
    let bytes = read(path.to_owned()).map_err(|error| unreadable(path, &error))?;
    File::new(path, bytes).decode(read)
}

/// Any other fault is left for the read to name.
fn check_on_disk(path: &str) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(about) if about.is_file() => limits::FILE_BYTES
            .check(usize::try_from(about.len()).unwrap_or(usize::MAX))
            .map_err(io::Error::other),
        Ok(about) if !about.is_dir() => Err(io::Error::other("it is a device or a pipe, not a file")),
        _ => Ok(()),
    }
}

/// Refuses the name of a side file that is absolute or remote.
pub(crate) fn check_relative(name: &str) -> Result<()> {
    // A colon begins a scheme or a drive wherever it is, as `..` could bring it to the front.
    ensure!(
        !name.starts_with(['/', '\\']) && !name.contains(':'),
        "`{name}` is absolute or remote; put the file beside this one, and name it by a relative path"
    );
    Ok(())
}

pub(super) fn unreadable(path: &str, error: &io::Error) -> anyhow::Error {
    anyhow!("cannot read `{path}`: {error}")
}

/// One spelling for a path: forward slashes, and no `.`, empty or needless `..` steps.
pub(super) fn tidy(path: &str) -> String {
    let mut steps = Vec::new();
    for (index, step) in path.split(['/', '\\']).enumerate() {
        match step {
            "" if index > 0 => {}
            "." => {}
            ".." if steps.last().is_some_and(|last| !matches!(*last, ".." | "")) => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    steps.join("/")
}

#[cfg(test)]
mod tests {
    use super::tidy;

    #[test]
    fn a_path_has_one_spelling() {
        assert_eq!(tidy("./models//trees/../oak.glb"), "models/oak.glb");
        assert_eq!(tidy(r"models\oak.glb"), "models/oak.glb");
        assert_eq!(tidy("/srv/a/../oak.glb"), "/srv/oak.glb");
        assert_eq!(tidy("../../oak.glb"), "../../oak.glb");
    }
}
