//! Checks a game's WGSL before it is published.

use std::error::Error;
use std::path::Path;

use anyhow::{Result, ensure};
use becalm_render_graph::ShaderProgram;
use becalm_render_graph::wgpu::naga::front::wgsl;
use becalm_render_graph::wgpu::naga::valid::{Capabilities, ValidationFlags, Validator};
use becalm_systems::asset::read_now;
use becalm_systems::shader::{Shader, ShaderError};

use super::folder::public_files;
use super::game::Game;

/// Fails with the first mistake in each `.wgsl` file among the game's assets and source, by file and line.
///
/// A file is a material, a backdrop, or a whole program for a game's own node.
pub fn check(game: &Game) -> Result<()> {
    let mut mistakes = Vec::new();
    for folder in [Some(&game.assets), game.source.as_ref()].into_iter().flatten() {
        for (_, path) in public_files(folder)?.iter().filter(|(name, _)| name.ends_with(".wgsl")) {
            mistakes.extend(check_file(path)?.map(|mistake| mistake.to_string()));
        }
    }
    ensure!(mistakes.is_empty(), "the game's shaders have mistakes\n\n{}", mistakes.join("\n"));
    Ok(())
}

fn check_file(path: &Path) -> Result<Option<ShaderError>> {
    let (file, text) = (path.to_string_lossy(), read_now::<String>(path, std::fs::read)?);
    if ["@vertex", "@fragment", "@compute"].iter().any(|stage| text.contains(stage)) {
        return Ok(first_mistake(&text).map(|(line, message)| ShaderError {
            file: file.into(),
            line,
            message,
        }));
    }
    Ok(Shader::new(&file, &text).map_or_else(Some, |shader| {
        let program = ShaderProgram::new(&shader);
        first_mistake(program.wgsl()).map(|(line, message)| program.error_at(line, message))
    }))
}

/// A line, counted from 1, and what is wrong there.
fn first_mistake(text: &str) -> Option<(u32, String)> {
    let (place, message) = match wgsl::parse_str(text) {
        Err(error) => (error.location(text), error.message().to_owned()),
        Ok(module) => {
            let error =
                Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).err()?;
            let causes = std::iter::successors(Some(error.as_inner() as &dyn Error), |&error| error.source());
            let causes: Vec<_> = causes.map(ToString::to_string).collect();
            // The last span is the narrowest.
            (error.spans().last().map(|(span, _)| span.location(text)), causes.join(": "))
        }
    };
    Some((place.map_or(1, |place| place.line_number), message))
}

#[cfg(test)]
mod tests {
    use super::check_file;

    fn mistake_line(text: &str) -> Option<u32> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("sky.wgsl");
        std::fs::write(&path, text).unwrap();
        check_file(&path).unwrap().map(|mistake| mistake.line)
    }

    #[test]
    fn a_mistake_is_found_at_its_own_line() {
        let backdrop = |body| mistake_line(&format!("fn backdrop(at: Backdrop) -> vec3f {{\n\n{body}\n}}"));
        assert_eq!(backdrop("return vec3f(globals.time);"), None);
        assert_eq!(backdrop("return oops;"), Some(3));
        assert_eq!(backdrop("return vec2f(globals.time);"), Some(3));
        assert_eq!(mistake_line("fn surface(given: Surface) -> Surface { return given; }"), None);
    }

    #[test]
    fn a_whole_program_is_checked_as_it_stands() {
        let program =
            |body| mistake_line(&format!("@fragment fn main() -> @location(0) vec4f {{\n{body}\n}}"));
        assert_eq!(program("return vec4f(1.0);"), None);
        assert_eq!(program("return oops;"), Some(2));
    }
}
