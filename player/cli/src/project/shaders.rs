//! Checks a game's WGSL before it is published.

use anyhow::{Result, ensure};
use becalm_systems::asset::read_now;
use becalm_systems::shader::Shader;

use super::folder::public_files;
use super::game::Game;

/// Fails with every mistake in the `.wgsl` files among the game's assets, by file and line.
pub fn check(game: &Game) -> Result<()> {
    let files = public_files(&game.assets)?.into_iter().filter(|(name, _)| name.ends_with(".wgsl"));
    let mistakes = files.filter_map(|(_, path)| check_file(&path).err());
    let mistakes: Vec<_> = mistakes.map(|error| format!("{error:#}")).collect();
    ensure!(mistakes.is_empty(), "the game's shaders have mistakes\n\n{}", mistakes.join("\n"));
    Ok(())
}

fn check_file(path: &std::path::Path) -> Result<()> {
    Shader::new(&path.to_string_lossy(), &read_now::<String>(path, std::fs::read)?)?;
    Ok(())
}
