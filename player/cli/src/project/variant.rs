//! The builds of one game, of which a browser fetches one.

use std::fmt;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

/// A back end, with or without threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Variant {
    /// For an isolated page with WebGPU.
    WebgpuThreads,
    /// For an isolated page with only WebGL2.
    WebglThreads,
    /// For a page with WebGPU that is not isolated.
    Webgpu,
    /// For a page with only WebGL2 that is not isolated.
    Webgl,
}

impl Variant {
    pub fn has_threads(self) -> bool {
        matches!(self, Self::WebgpuThreads | Self::WebglThreads)
    }

    /// The feature of `becalm` that brings in its back end.
    pub fn feature(self) -> &'static str {
        match self {
            Self::WebgpuThreads | Self::Webgpu => "webgpu",
            Self::WebglThreads | Self::Webgl => "webgl",
        }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.feature(), if self.has_threads() { "-threads" } else { "" })
    }
}

/// How hard the compiler tries. The engine's `page/cargo/web.toml` defines both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    Dev,
    Release,
}

impl Profile {
    pub fn name(self) -> &'static str {
        match self {
            Self::Dev => "web-dev",
            Self::Release => "web-release",
        }
    }
}
