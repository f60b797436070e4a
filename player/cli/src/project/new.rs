//! `becalm new`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::engine::Engine;

const TEMPLATE: [(&str, &str); 5] = [
    ("Cargo.toml", include_str!("../../template/game/Cargo.toml.in")),
    (".gitignore", include_str!("../../template/game/gitignore")),
    ("README.md", include_str!("../../template/game/README.md")),
    ("src/main.rs", include_str!("../../template/game/main.rs")),
    ("assets/level.json", include_str!("../../template/game/level.json")),
];

/// Names that cargo refuses for a binary, or that would clash with a dependency.
const TAKEN: [&str; 7] = ["becalm", "build", "deps", "examples", "incremental", "serde", "test"];

#[derive(clap::Args)]
pub struct Args {
    /// A new or empty folder, which also names the game.
    dir: PathBuf,
    /// A checkout or git URL of Becalm [default: the one that this tool came from]
    #[arg(long, value_name = "PATH|URL")]
    engine: Option<String>,
}

pub fn run(args: Args) -> Result<()> {
    let shown = args.dir.display();
    let engine = args.engine.as_deref().map_or_else(|| Ok(Engine::own()), Engine::parse)?;
    let name = package_name(&std::path::absolute(&args.dir)?)?;
    let taken = TEMPLATE
        .iter()
        .map(|(file, _)| *file)
        .chain(["Cargo.lock"])
        .find(|file| args.dir.join(file).exists());
    if let Some(file) = taken {
        anyhow::bail!("`{shown}` already has a {file}; choose a new folder");
    }

    let write = || {
        for (file, text) in TEMPLATE {
            let path = args.dir.join(file);
            fs::create_dir_all(path.parent().unwrap_or(&args.dir))?;
            fs::write(path, text.replace("{name}", &name).replace("{engine}", &engine.keys()))?;
        }
        engine.share_lock_file(&args.dir)
    };
    write().with_context(|| format!("cannot write to `{shown}`"))?;
    println!("Wrote {name} to {shown}. In that folder:\n");
    println!("  becalm serve    play it in a browser");
    println!("  cargo run       play it in a window");
    println!("  cargo test      test it");
    println!("  becalm build    write a page to publish");
    Ok(())
}

/// The folder's name as cargo accepts it: `My Game` is `my-game`.
fn package_name(dir: &Path) -> Result<String> {
    let folder = dir.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let words = folder.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    ensure!(!name.is_empty(), "`{folder}` cannot name a package; use some of the letters a to z");
    let is_usable = name.starts_with(|first: char| first.is_ascii_alphabetic()) && !TAKEN.contains(&&*name);
    Ok(if is_usable { name } else { format!("game-{name}") })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_folder_name_becomes_a_package_name() {
        let name = |folder: &str| package_name(Path::new(folder)).ok();
        assert_eq!(name("/games/My Game!").as_deref(), Some("my-game"));
        assert_eq!(name("/games/2048").as_deref(), Some("game-2048"));
        assert_eq!(name("/games/test").as_deref(), Some("game-test"));
        assert_eq!(name("/games/…"), None);
    }

    #[test]
    fn nothing_is_overwritten() {
        let dir = tempfile::tempdir().unwrap();
        fs::write(dir.path().join("README.md"), "mine").unwrap();
        let error = run(Args { dir: dir.path().into(), engine: None }).unwrap_err();
        assert!(error.to_string().contains("already has a README.md"), "{error}");
        assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 1);
    }
}
