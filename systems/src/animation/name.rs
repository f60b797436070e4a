//! How gameplay refers to a part of a rig.

use std::fmt;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

/// A clip, joint, piece or morph target: pass a string or a `usize` wherever one is wanted.
///
/// A name of up to 23 bytes is held without allocating.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged)]
pub enum NameOrIndex {
    /// As the model spells it.
    Name(SmolStr),
    /// Its place in the model, from 0.
    Index(usize),
}

impl From<&str> for NameOrIndex {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

impl From<&String> for NameOrIndex {
    fn from(name: &String) -> Self {
        name.as_str().into()
    }
}

impl From<String> for NameOrIndex {
    fn from(name: String) -> Self {
        name.as_str().into()
    }
}

impl From<usize> for NameOrIndex {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

impl From<&Self> for NameOrIndex {
    fn from(other: &Self) -> Self {
        other.clone()
    }
}

impl PartialEq<&str> for NameOrIndex {
    fn eq(&self, other: &&str) -> bool {
        matches!(self, Self::Name(name) if name == other)
    }
}

impl fmt::Display for NameOrIndex {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => write!(formatter, "`{name}`"),
            Self::Index(index) => write!(formatter, "number {index}"),
        }
    }
}
