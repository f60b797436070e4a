//! Which files of a folder are public, and their names in a URL.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

/// A name that changes with `content`.
pub fn hash(content: &[u8]) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(content))
}

/// The file that `name` means in `root`. Hidden files are refused, as is any step or link that leads out.
pub fn public_file(root: &Path, name: &str) -> Result<PathBuf> {
    let is_plain = |step: Component| matches!(step, Component::Normal(step) if !is_hidden(step));
    ensure!(Path::new(name).components().all(is_plain), "`{name}` is hidden, or outside the folder");
    let path = root.join(name).canonicalize().ok().filter(|path| path.is_file());
    let path = path.with_context(|| format!("there is no file `{name}`"))?;
    ensure!(path.starts_with(root.canonicalize()?), "`{name}` links out of its folder; copy the file in");
    Ok(path)
}

/// The name and path of every file in `root` that is not hidden, in order. A missing folder has none.
pub fn public_files(root: &Path) -> Result<Vec<(String, PathBuf)>> {
    if !root.exists() {
        return Ok(Vec::new());
    }
    let entries = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.file_name())) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let name = name_in(root, entry.path());
            let name = name.with_context(|| format!("`{}` is not a UTF-8 name", entry.path().display()))?;
            let path = public_file(root, &name).with_context(|| format!("in `{}`", root.display()))?;
            files.push((name, path));
        }
    }
    Ok(files)
}

/// `path` from `root`, with forward slashes.
pub fn name_in(root: &Path, path: &Path) -> Option<String> {
    let steps = path.strip_prefix(root).ok()?.iter().map(|step| step.to_str());
    Some(steps.collect::<Option<Vec<_>>>()?.join("/"))
}

fn is_hidden(name: &std::ffi::OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn game() -> tempfile::TempDir {
        let game = tempfile::tempdir().unwrap();
        fs::create_dir_all(game.path().join("assets/trees")).unwrap();
        for name in ["secret.txt", "assets/.env", "assets/trees/old oak.glb"] {
            fs::write(game.path().join(name), name).unwrap();
        }
        game
    }

    #[test]
    fn only_plain_files_inside_the_folder_are_public() {
        let game = game();
        let assets = game.path().join("assets");
        let names: Vec<_> = public_files(&assets).unwrap().into_iter().map(|(name, _)| name).collect();
        assert_eq!(names, ["trees/old oak.glb"]);
        let absolute = game.path().join("secret.txt");
        for name in ["../secret.txt", "trees/../../secret.txt", ".env", "trees", absolute.to_str().unwrap()] {
            assert!(public_file(&assets, name).is_err(), "{name}");
        }
    }

    #[test]
    #[cfg(unix)]
    fn a_link_out_of_the_folder_is_refused_by_name() {
        let game = game();
        let assets = game.path().join("assets");
        std::os::unix::fs::symlink("../secret.txt", assets.join("leak.txt")).unwrap();
        assert!(public_file(&assets, "leak.txt").is_err());
        assert!(format!("{:#}", public_files(&assets).unwrap_err()).contains("`leak.txt` links out"));
    }
}
