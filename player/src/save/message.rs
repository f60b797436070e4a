//! What passes between the game and its host's store, which knows only names and texts.

use serde::{Deserialize, Serialize};

/// From the game to the host, which carries them out in order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub enum Command {
    /// Replace a text, wholly or not at all.
    Write { name: String, text: String },
    /// Delete a text, if it is there.
    Remove { name: String },
    /// Give a text another name, and answer with [`Reply::Moved`].
    Move { name: String, to: String },
}

impl Command {
    /// The text that it is about.
    pub fn name(&self) -> &str {
        let (Self::Write { name, .. } | Self::Remove { name } | Self::Move { name, .. }) = self;
        name
    }
}

/// From the host to the game. A write that went well is not reported, as that would wake it.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub enum Reply {
    /// Every name and text in the store, or why it cannot be read. It comes before the first frame.
    Opened(Result<Vec<(String, String)>, String>),
    /// Another tab has replaced this text, or deleted it.
    Changed(String, Option<String>),
    /// This name is free again.
    Moved(String),
    /// A command failed, and left the store as it was.
    Failed { name: String, full: bool, reason: String },
}

/// Something that went wrong with a save, in words that a player can be shown. It is also an event.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum SaveError {
    /// It could not be read.
    #[error("The save \"{name}\" is damaged, and is kept aside as \"{kept_as}\" ({reason}).")]
    Damaged { name: String, kept_as: String, reason: String },
    /// A later version of the game wrote it.
    #[error(
        "The save \"{name}\" is from a newer game (version {version}), and is kept aside as \"{kept_as}\"."
    )]
    Newer { name: String, kept_as: String, version: u32 },
    /// The store has no room.
    #[error("There is no room to save \"{name}\". Free some storage space.")]
    Full { name: String },
    /// The store cannot be used.
    #[error("\"{name}\" cannot be saved, because storage is blocked ({reason}).")]
    Blocked { name: String, reason: String },
    /// The game asked for something impossible.
    #[error("\"{name}\" cannot be saved: {reason}.")]
    Invalid { name: String, reason: String },
}
