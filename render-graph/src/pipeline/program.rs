//! A game's shader, set into the engine's.

use std::sync::Arc;

use becalm_systems::asset::{Material, Topology};
use becalm_systems::frame::Sky;
use becalm_systems::shader::{Global, Shader, ShaderError, ShaderKind};

use crate::passes::main::{mesh, sky};

/// The complete WGSL of a custom material or backdrop, for checking without a device.
///
/// ```
/// use becalm_render_graph::ShaderProgram;
/// use becalm_systems::shader::Shader;
///
/// let shader = Shader::new("sky.wgsl", "fn backdrop(at: Backdrop) -> vec3f {\n    return oops;\n}")?;
/// let program = ShaderProgram::new(&shader);
/// let line = program.wgsl().lines().position(|line| line.contains("oops")).unwrap() as u32 + 1;
/// assert_eq!(program.error_at(line, "unknown name").to_string(), "sky.wgsl:2: unknown name");
/// # Ok::<(), becalm_systems::shader::ShaderError>(())
/// ```
#[derive(Clone, Debug)]
pub struct ShaderProgram {
    wgsl: String,
    file: String,
    /// How many lines come before the game's.
    engine_lines: u32,
    entry_line: u32,
}

impl ShaderProgram {
    /// Sets `shader` into the program of a plain opaque material, or of a backdrop.
    pub fn new(shader: &Shader) -> Self {
        let shared = Arc::new(shader.clone());
        let spec = match shader.kind {
            ShaderKind::Material | ShaderKind::Loading => {
                let material = Material { shader: Some(shared), ..Material::default() };
                mesh::Variant::of(Topology::Triangles, &material, 1).spec()
            }
            ShaderKind::Backdrop => sky::Variant::of(&Sky::Backdrop(shared), 1).spec(),
        };
        Self::around(shader, spec.wgsl)
    }

    /// `wgsl` ends with the shader's text.
    pub(super) fn around(shader: &Shader, wgsl: String) -> Self {
        let engine_lines = wgsl[..wgsl.len() - shader.source.len()].matches('\n').count() as u32;
        Self { wgsl, file: shader.file.clone(), engine_lines, entry_line: shader.entry_line }
    }

    /// The text that the device compiles.
    pub fn wgsl(&self) -> &str {
        &self.wgsl
    }

    /// Turns a mistake at a `line` of [`wgsl`](Self::wgsl), counted from 1, into one in the game's file. A mistake in
    /// the engine's part, such as a call that does not fit, is put at the game's `surface` or `backdrop` function.
    pub fn error_at(&self, line: u32, message: impl Into<String>) -> ShaderError {
        let line = line.checked_sub(self.engine_lines).filter(|&line| line > 0).unwrap_or(self.entry_line);
        ShaderError { file: self.file.clone(), line, message: message.into() }
    }
}

/// Completes `engine` with the game's text, and with `load_globals()`, which fills `globals` from bind group `group`.
///
/// The values travel as whole vectors, so that no back end's rules of alignment matter.
pub(crate) fn with_shader(engine: &str, shader: &Shader, group: u32) -> String {
    let time = [Global::time()];
    let mut loads = String::new();
    let fields = shader.declared.as_deref().unwrap_or(&time);
    for (index, field) in fields.iter().filter(|field| shader.reads.contains(&field.name)).enumerate() {
        let Global { name, type_name, components } = field;
        loads +=
            &format!("globals.{name} = {type_name}(global_values[{index}].{}); ", &"xyzw"[..*components]);
    }
    let glue = include_str!("custom.wgsl")
        .replace("GROUP", &group.to_string())
        .replace("COUNT", &shader.reads.len().max(1).to_string())
        .replace("LOADS;", &loads);
    let default_globals = if shader.declared.is_none() { "struct Globals { time: f32 }\n" } else { "" };
    [&glue, engine, default_globals, &shader.source].concat()
}
