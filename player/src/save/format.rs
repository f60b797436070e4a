//! A save as text: `{"version":1,"data":…}`.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

/// A type that can be saved.
pub trait Save: Serialize + DeserializeOwned {
    /// Its name in the store: up to 64 lower-case letters, digits, `-` and `_`.
    const NAME: &'static str;

    /// Raise it when an older build of the game would misread the type.
    const VERSION: u32 = 1;

    /// Reads what an older version wrote. By default it is read as this version, which suits new fields that
    /// have `#[serde(default)]`. After an error the save is kept aside as damaged.
    fn upgrade(old: OldSave) -> anyhow::Result<Self> {
        old.read()
    }
}

/// What an older version of a type wrote.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct OldSave<'a> {
    /// The [`Save::VERSION`] that wrote it.
    pub version: u32,
    #[serde(borrow)]
    data: &'a RawValue,
}

impl OldSave<'_> {
    /// Reads it as the type that it was then.
    pub fn read<T: DeserializeOwned>(self) -> anyhow::Result<T> {
        Ok(serde_json::from_str(self.data.get())?)
    }
}

/// Why a save cannot be used.
pub(super) enum Unusable {
    Damaged(String),
    Newer(u32),
}

pub(super) fn write<T: Save>(value: &T, text: &mut Vec<u8>) -> serde_json::Result<()> {
    #[derive(Serialize)]
    struct Envelope<'a, T> {
        version: u32,
        data: &'a T,
    }
    text.clear();
    serde_json::to_writer(text, &Envelope { version: T::VERSION, data: value })
}

pub(super) fn read<T: Save>(text: &str) -> Result<T, Unusable> {
    let damaged = |error: anyhow::Error| Unusable::Damaged(format!("{error:#}"));
    let save: OldSave =
        serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| damaged(error.into()))?;
    match save.version.cmp(&T::VERSION) {
        std::cmp::Ordering::Less => T::upgrade(save).map_err(damaged),
        std::cmp::Ordering::Equal => save.read().map_err(damaged),
        std::cmp::Ordering::Greater => Err(Unusable::Newer(save.version)),
    }
}
