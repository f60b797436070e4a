//! A game's own files.

use std::ops::Deref;

use anyhow::Result;
use serde::de::DeserializeOwned;

use super::{Asset, File};

/// A JSON file, read through serde: `assets.load::<Json<Waves>>("waves.json")`.
#[derive(Clone, Debug, PartialEq)]
pub struct Json<T>(pub T);

impl<T: DeserializeOwned + Send + Sync + 'static> Asset for Json<T> {
    fn decode(file: &File) -> Result<Self> {
        Ok(Self(serde_json::from_str(file.text()?)?))
    }
}

impl<T> Deref for Json<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// A text file.
impl Asset for String {
    fn decode(file: &File) -> Result<Self> {
        Ok(file.text()?.to_owned())
    }

    fn same_as(&self, other: &Self) -> bool {
        self == other
    }
}

/// Any file, as it is.
impl Asset for Vec<u8> {
    fn decode(file: &File) -> Result<Self> {
        Ok(file.bytes().to_vec())
    }

    fn same_as(&self, other: &Self) -> bool {
        self == other
    }
}
