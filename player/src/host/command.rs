//! What the runtime asks of its host.

use serde::Serialize;

use super::Message;
use crate::{audio, http, hud, save};

/// Something that only a host can do.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum HostCommand {
    /// Put this text on the clipboard.
    Copy(String),
    /// Read the clipboard, and answer with [`Pasted`](super::HostEvent::Pasted).
    Paste,
    /// Enter or leave fullscreen.
    Fullscreen(bool),
    /// Show this pointer over the scene.
    Cursor(Cursor),
    /// Pass this to the page that embeds the game.
    Message(Message),
    /// End the game.
    Exit,
    /// For the HUD.
    Hud(hud::Command),
    /// For the audio device.
    Audio(audio::Command),
    /// For the store of saves.
    Save(save::Command),
    /// For the network.
    Http(http::Command),
}

/// The look of the mouse pointer. As JSON, its name in CSS.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cursor {
    /// The system's arrow.
    #[default]
    Default,
    /// A pointing hand.
    Pointer,
    /// An open hand.
    Grab,
    /// A closed hand.
    Grabbing,
    /// A thin cross.
    Crosshair,
    /// Nothing.
    None,
}

/// The resource that holds this frame's commands until the host takes them.
#[derive(Debug, Default)]
pub struct Outbox(pub(crate) Vec<HostCommand>);

impl Outbox {
    /// Queues a command. The host carries them out in order, after the frame.
    pub fn send(&mut self, command: HostCommand) {
        self.0.push(command);
    }
}
