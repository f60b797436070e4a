//! A game's own WGSL and the globals that it reads.
//!
//! ```
//! use becalm_systems::shader::Shader;
//!
//! let pulse = Shader::new(
//!     "pulse.wgsl",
//!     "struct Globals { time: f32, glow: vec3f, unused: f32 }
//!
//!      fn surface(given: Surface) -> Surface {
//!          var out = given;
//!          out.emissive = globals.glow * abs(sin(globals.time));
//!          return out;
//!      }",
//! )?;
//! assert!(pulse.globals().eq(["time", "glow"]));
//! # Ok::<(), becalm_systems::shader::ShaderError>(())
//! ```

mod files;
mod globals;
mod tokens;

pub use files::follow_shader_files;
pub use globals::Global;

use crate::asset::{Digest, Handle};

/// The text of a custom material or backdrop.
#[derive(Clone, Debug, PartialEq)]
pub struct Shader {
    /// Identifies the file's name and text.
    pub digest: Digest,
    /// The file's name, for error messages.
    pub file: String,
    /// The WGSL.
    pub source: String,
    /// What it draws.
    pub kind: ShaderKind,
    /// The line of its `surface` or `backdrop` function.
    pub entry_line: u32,
    /// The fields of its `struct Globals`, or `None` if it has none, and so gets `time` alone.
    pub declared: Option<Vec<Global>>,
    /// The names of the globals that the text may read, `time` among them. In doubt, a name is listed.
    pub reads: Vec<String>,
    /// The file that it takes its text from, if [`Shader::load`] made it.
    follows: Option<Handle<Shader>>,
}

/// What a shader draws, told by the function that it defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShaderKind {
    /// `fn surface(given: Surface) -> Surface`
    Material,
    /// `fn backdrop(at: Backdrop) -> vec3f`
    Backdrop,
    /// Nothing yet: its file has not loaded.
    Loading,
}

/// A mistake in a game's WGSL.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}:{line}: {message}")]
pub struct ShaderError {
    /// The game's file.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// What is wrong.
    pub message: String,
}

impl Shader {
    /// The most fields that `struct Globals` may have.
    pub const MAX_GLOBALS: usize = 64;

    /// Finds out what `source` draws and reads. The rest of it is checked by the renderer, and by `becalm build`.
    pub fn new(file: &str, source: &str) -> Result<Self, ShaderError> {
        let source = source.trim_start_matches('\u{feff}');
        let error = |(line, message)| ShaderError { file: file.to_owned(), line, message };
        let tokens = tokens::split(source);
        let defines = |name| tokens::find(&tokens, &["fn", name]).map(|at| tokens[at].line);
        let (kind, entry_line) = match (defines("surface"), defines("backdrop")) {
            (Some(line), None) => (ShaderKind::Material, line),
            (None, Some(line)) => (ShaderKind::Backdrop, line),
            (_, line) => {
                let rule = "a shader defines exactly one of `fn surface(given: Surface) -> Surface` and \
                            `fn backdrop(at: Backdrop) -> vec3f`";
                return Err(error((line.unwrap_or(1), rule.to_owned())));
            }
        };
        let declared = globals::declared(&tokens).map_err(error)?;
        let reads = globals::read(&tokens, declared.as_deref().unwrap_or(&[Global::time()]));
        Ok(Self {
            digest: Digest::of([file.as_bytes(), source.as_bytes()]),
            file: file.to_owned(),
            source: source.to_owned(),
            kind,
            entry_line,
            declared,
            reads,
            follows: None,
        })
    }

    /// The globals whose change can change what it draws.
    pub fn globals(&self) -> impl Iterator<Item = &str> {
        self.reads.iter().map(String::as_str)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reads(body: &str) -> Vec<String> {
        let text = format!(
            "struct Globals {{ time: f32, tint: vec3<f32>, count: u32, }}
             fn backdrop(at: Backdrop) -> vec3f {{ {body} }}"
        );
        Shader::new("sky.wgsl", &text).unwrap().reads
    }

    fn error(text: &str) -> String {
        Shader::new("sky.wgsl", text).unwrap_err().to_string()
    }

    #[test]
    fn only_the_fields_that_are_named_are_read() {
        assert_eq!(reads("return globals.tint;"), ["tint"]);
        assert_eq!(reads("return globals /* here */ .\n tint * globals.time;"), ["time", "tint"]);
    }

    #[test]
    fn comments_and_look_alike_names_read_nothing() {
        assert!(
            reads("// globals.time\r\n /* /* nested */ globals.time */ let time = my_globals.time;")
                .is_empty()
        );
    }

    #[test]
    fn handing_the_whole_struct_on_reads_everything() {
        for body in ["let all = globals;", "paint(&globals);", "return (globals).tint;"] {
            assert_eq!(reads(body), ["time", "tint", "count"], "{body}");
        }
    }

    #[test]
    fn time_needs_no_declaration() {
        let text = "\u{feff}fn surface(s: Surface) -> Surface { return wave(s, globals.time); }";
        let shader = Shader::new("wave.wgsl", text).unwrap();
        assert_eq!((shader.kind, shader.reads), (ShaderKind::Material, vec!["time".to_owned()]));
    }

    #[test]
    fn mistakes_name_the_file_and_line() {
        assert!(error("fn main() {}").starts_with("sky.wgsl:1: a shader defines exactly one"));
        assert!(error("fn surface() {}\nfn backdrop() {}").starts_with("sky.wgsl:2: "));
        let matrix = error("fn backdrop() {}\nstruct Globals {\n time: f32,\n turn: mat4x4f }");
        assert!(matrix.starts_with("sky.wgsl:4: ") && matrix.contains("`turn`"), "{matrix}");
        assert!(error("fn backdrop() {}\nstruct Globals { a: f32; b: f32 }").starts_with("sky.wgsl:2: "));
    }
}
