//! The page around a game: the engine's modules, and the few files that are written for each game.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result};
use serde::Serialize;

use super::bindings::Built;
use super::folder::public_files;
use super::game::Game;
use super::variant::Variant;

/// The headers that let a page share memory between its workers.
pub const ISOLATION: [(&str, &str); 2] =
    [("cross-origin-opener-policy", "same-origin"), ("cross-origin-embedder-policy", "require-corp")];

/// The first is for other sites, and each variant has its own copy of the second.
const NOT_PRELOADED: [&str; 2] = ["mount.js", "worker/fault.js"];

/// What the page's modules know about the game. The engine's `page/game.d.ts` describes the same.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Manifest {
    /// The server builds a variant when the page asks.
    Served { profile: bool },
    /// Everything lies beside the modules' folder.
    Published { variants: BTreeMap<Variant, Built>, assets: BTreeMap<String, String>, isolate: bool },
}

/// Files by their names in a URL.
pub type Files = BTreeMap<String, Vec<u8>>;

/// The engine's modules and styles, and the manifest as `game.js`.
pub fn modules(game: &Game, manifest: &Manifest) -> Result<Files> {
    let mut modules = Files::new();
    for (name, path) in public_files(&game.page)? {
        let is_code = name.ends_with(".js") && !name.ends_with("-types.js");
        if (is_code || name.ends_with(".css")) && !name.starts_with("root/") {
            modules.insert(name, fs::read(path)?);
        }
    }
    if let Manifest::Published { .. } = manifest {
        modules.retain(|name, _| !name.starts_with("live/"));
    }
    modules
        .insert("game.js".into(), format!("export default {};\n", serde_json::to_string(manifest)?).into());
    Ok(modules)
}

/// The files whose names never change, for modules that lie in `folder`.
pub fn root_files(game: &Game, folder: &str, modules: &Files) -> Result<Files> {
    // Without these, a browser learns of each module only from the one before it. The worker finds its own in
    // the cache.
    let needed =
        modules.keys().filter(|name| name.ends_with(".js") && !NOT_PRELOADED.contains(&name.as_str()));
    let preloads = needed.map(|name| format!(r#"<link rel="modulepreload" href="{folder}/{name}" />"#));
    let preloads = preloads.collect::<Vec<_>>().join("\n    ");

    let mut files = Files::new();
    for (name, path) in public_files(&game.page.join("root"))? {
        let text = fs::read_to_string(&path).with_context(|| format!("cannot read `{}`", path.display()))?;
        let text = text.replace("{modules}", folder).replace("<!-- preloads -->", &preloads);
        files.insert(name, text.replace("{name}", &escape_html(&game.name)).into());
    }
    files.insert("becalm.js".into(), format!("export {{ mount }} from \"./{folder}/mount.js\";\n").into());
    Ok(files)
}

fn escape_html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}
