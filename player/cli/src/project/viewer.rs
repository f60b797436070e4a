//! The page of `becalm view --web`: a game of one line, built in the user's cache.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::engine::Engine;
use super::game::Choice;
use super::serve;

const MANIFEST: &str = include_str!("../../template/viewer/Cargo.toml.in");
const MAIN: &str = include_str!("../../template/viewer/main.rs");

/// Serves the viewer with these launch parameters, and `model`'s folder as its assets.
pub fn serve_viewer(model: Option<&Path>, flags: &[(&str, String)]) -> Result<()> {
    let cache = directories::ProjectDirs::from("", "", "becalm").context("cannot find your home folder")?;
    let dir = cache.cache_dir().join("viewer");
    write_package(&dir).with_context(|| format!("cannot write to `{}`", dir.display()))?;

    let mut game = Choice { dir, ..Choice::default() };
    let mut hash = form_urlencoded::Serializer::new(String::new());
    if let Some(model) = model {
        let model = model.canonicalize().with_context(|| format!("cannot read `{}`", model.display()))?;
        hash.append_pair("model", &model.file_name().unwrap_or_default().to_string_lossy());
        game.assets = model.parent().map(Path::to_owned);
    }
    serve::run(serve::Args::for_viewer(game, hash.extend_pairs(flags).finish()))
}

fn write_package(dir: &Path) -> std::io::Result<()> {
    let engine = Engine::own();
    let manifest = MANIFEST.replace("{engine}", &engine.keys());
    // Writing the same files again would make cargo rebuild them.
    if fs::read_to_string(dir.join("Cargo.toml")).is_ok_and(|old| old == manifest) {
        return Ok(());
    }
    fs::create_dir_all(dir.join("src"))?;
    fs::write(dir.join("src/main.rs"), MAIN)?;
    engine.share_lock_file(dir)?;
    fs::write(dir.join("Cargo.toml"), manifest)
}
