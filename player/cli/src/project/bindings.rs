//! Turns the compiler's wasm into a folder that a page can import.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use wasm_bindgen_cli_support::Bindgen;

use super::folder::hash;
use super::game::Game;
use super::variant::{Profile, Variant};

/// How wasm-bindgen-rayon starts a worker, which warns in the console once for each, and the form that does not.
const OLD_INIT: &str = "pkg.default(data.module, data.memory)";
const INIT: &str = "pkg.default({ module_or_path: data.module, memory: data.memory })";

/// One variant, ready to load: `game.js`, `game_bg.wasm` and their snippets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Built {
    /// Its folder under [`Game::built_dir`]. The name changes with the content.
    pub folder: String,
    /// The wasm file's size.
    pub bytes: u64,
    /// The least memory that it starts with, in wasm pages.
    pub pages: u64,
}

/// Runs wasm-bindgen on `wasm`, unless that was the last file that it saw for this variant.
pub fn generate(game: &Game, variant: Variant, profile: Profile, wasm: &Path) -> Result<Built> {
    let input = fs::read(wasm).with_context(|| format!("cannot read `{}`", wasm.display()))?;
    let folder = format!("{variant}-{}", hash(&input));
    let record = game.built_dir().join(format!("{}.{}.{variant}.json", game.name, profile.name()));
    let last = fs::read(&record).ok().and_then(|json| serde_json::from_slice::<Built>(&json).ok());
    let out = game.built_dir().join(&folder);
    if let Some(last) = last.as_ref().filter(|last| last.folder == folder && out.is_dir()) {
        return Ok(last.clone());
    }

    let mut output = Bindgen::new()
        .input_bytes("game", input)
        .web(true)?
        .typescript(false)
        .omit_default_module_path(false)
        // `main` must wait for the pool, so the page calls it.
        .emit_start(false)
        .remove_name_section(profile == Profile::Release)
        .remove_producers_section(true)
        .generate_output()
        .context("cannot bind the game to JavaScript; install the tool from the engine that the game uses")?;
    output.emit(&out).with_context(|| format!("cannot write `{}`", out.display()))?;
    for (name, source) in output.local_modules().iter().filter(|(_, source)| source.contains(OLD_INIT)) {
        fs::write(out.join("snippets").join(name), source.replace(OLD_INIT, INIT))?;
    }

    let pages = output.wasm().memories.iter().map(|memory| memory.initial).max().unwrap_or_default();
    let built = Built { folder, bytes: fs::metadata(out.join("game_bg.wasm"))?.len(), pages };
    fs::write(&record, serde_json::to_vec(&built)?)?;
    if let Some(last) = last.filter(|last| last.folder != built.folder) {
        // One that will not go, because a browser is still reading it, costs only disk space.
        let _ = fs::remove_dir_all(game.built_dir().join(last.folder));
    }
    Ok(built)
}
