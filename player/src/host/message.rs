//! Messages between a game and the page that embeds it.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

/// A named JSON value. One from the page reaches systems as an event of this type.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    /// What the two sides call it.
    pub name: String,
    /// Its data, as JSON text.
    pub json: String,
}

impl Message {
    /// Fails if `data` has no JSON form, such as a map whose keys are not strings.
    pub fn new(name: impl Into<String>, data: &impl Serialize) -> Result<Self> {
        let name = name.into();
        let json = serde_json::to_string(data).with_context(|| format!("message `{name}` is not JSON"))?;
        Ok(Self { name, json })
    }

    /// Its data as a `T`, or an error that names the message and what did not fit.
    pub fn data<'a, T: Deserialize<'a>>(&'a self) -> Result<T> {
        serde_json::from_str(&self.json).with_context(|| format!("message `{}` has other data", self.name))
    }
}
