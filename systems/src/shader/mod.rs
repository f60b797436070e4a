//! A game's own WGSL and the globals that it reads.

use crate::asset::Digest;

/// The text of a custom material or backdrop.
#[derive(Clone, Debug, PartialEq)]
pub struct Shader {
    /// Identifies the text.
    pub digest: Digest,
    /// The file's name, for error messages.
    pub file: String,
    /// The WGSL.
    pub source: String,
    /// The names of the globals that the text may read, `time` among them. In doubt, a name is listed.
    pub reads: Vec<String>,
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
