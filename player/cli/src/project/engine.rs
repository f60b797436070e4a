//! Where a new game gets `becalm` from.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// A source of the `becalm` package.
#[derive(Debug, PartialEq)]
pub enum Engine {
    /// The package's own folder.
    Folder(PathBuf),
    Git {
        url: String,
        rev: Option<String>,
    },
    /// The release that has the tool's version.
    Registry,
}

impl Engine {
    /// The engine that this tool came from.
    pub fn own() -> Self {
        let installs = std::env::current_exe().ok().and_then(|tool| {
            // `cargo install` keeps this list beside its `bin` folder.
            fs::read_to_string(tool.parent()?.parent()?.join(".crates.toml")).ok()
        });
        let checkout = || Self::in_folder(Path::new(env!("CARGO_MANIFEST_DIR")).parent()?);
        installs.as_deref().and_then(Self::installed_from_git).or_else(checkout).unwrap_or(Self::Registry)
    }

    /// A checkout's path, or a git URL with an optional `#revision`.
    pub fn parse(text: &str) -> Result<Self> {
        if text.contains("://") {
            let (url, rev) = text.split_once('#').map_or((text, None), |(url, rev)| (url, Some(rev.into())));
            return Ok(Self::Git { url: url.into(), rev });
        }
        let path = Path::new(text);
        Self::in_folder(path).or_else(|| Self::in_folder(&path.join("player"))).with_context(|| {
            format!("`{text}` is neither a checkout of Becalm nor a git URL, such as https://host/becalm.git")
        })
    }

    fn in_folder(folder: &Path) -> Option<Self> {
        let folder = folder.canonicalize().ok()?;
        folder.join("page/mount.js").is_file().then_some(Self::Folder(folder))
    }

    /// Reads a line such as `"becalm-cli 0.1.0 (git+URL?branch=main#REV)" = ["becalm"]`.
    fn installed_from_git(installs: &str) -> Option<Self> {
        let line = installs.lines().find(|line| line.starts_with("\"becalm-cli "))?;
        let (source, rev) = line.split_once("(git+")?.1.split_once(")\"")?.0.split_once('#')?;
        Some(Self::Git { url: source.split('?').next()?.into(), rev: Some(rev.into()) })
    }

    /// The keys that name it in a table of Cargo.toml.
    pub fn keys(&self) -> String {
        // A JSON string is a TOML string too.
        let quote = |text: &str| serde_json::Value::from(text).to_string();
        match self {
            // Cargo cannot read the prefix that Windows gives a canonical path.
            Self::Folder(folder) => {
                format!("path = {}", quote(folder.to_string_lossy().trim_start_matches(r"\\?\")))
            }
            Self::Git { url, rev: None } => format!("git = {}", quote(url)),
            Self::Git { url, rev: Some(rev) } => format!("git = {}, rev = {}", quote(url), quote(rev)),
            Self::Registry => format!("version = \"{}\"", env!("CARGO_PKG_VERSION")),
        }
    }

    /// Starts the package in `dir` on the versions that a checkout was tested with.
    pub fn share_lock_file(&self, dir: &Path) -> std::io::Result<()> {
        match self {
            Self::Folder(folder) if folder.with_file_name("Cargo.lock").is_file() => {
                fs::copy(folder.with_file_name("Cargo.lock"), dir.join("Cargo.lock")).map(drop)
            }
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Engine;

    #[test]
    fn a_tool_from_git_names_its_own_revision() {
        let installs =
            "[v1]\n\"becalm-cli 0.1.0 (git+file:///src/becalm?branch=main#1a2b)\" = [\"becalm\"]\n";
        let keys = Engine::installed_from_git(installs).unwrap().keys();
        assert_eq!(keys, r#"git = "file:///src/becalm", rev = "1a2b""#);
        let installs = "[v1]\n\"becalm-cli 0.1.0 (path+file:///src/becalm/player/cli)\" = [\"becalm\"]\n";
        assert_eq!(Engine::installed_from_git(installs), None);
    }

    #[test]
    fn a_checkout_is_found_by_its_root_or_its_package() {
        let player = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
        assert_eq!(Engine::parse(player).unwrap(), Engine::parse(&format!("{player}/..")).unwrap());
        assert!(Engine::parse(env!("CARGO_MANIFEST_DIR")).unwrap_err().to_string().contains("neither"));
    }
}
