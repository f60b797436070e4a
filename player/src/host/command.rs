//! What the runtime asks of its host.

use serde::Serialize;

use super::Message;
#[cfg(doc)]
use super::Refused;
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
    /// Hand the player the last profiled frames, as a `.puffin` file.
    SaveCapture,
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

/// The resource through which systems ask things of the window or the page.
#[derive(Debug, Default)]
pub struct Outbox {
    pub(crate) commands: Vec<HostCommand>,
    cursor: Cursor,
}

impl Outbox {
    /// Queues a command. The host carries them out in order, after the frame.
    pub fn send(&mut self, command: HostCommand) {
        self.commands.push(command);
    }

    /// Puts text on the clipboard. A browser allows it only soon after a tap or a key, or else sends [`Refused`].
    pub fn copy(&mut self, text: impl Into<String>) {
        self.send(HostCommand::Copy(text.into()));
    }

    /// Asks for the clipboard's text, which arrives as [`Pasted`](super::Pasted), or else [`Refused`].
    pub fn paste(&mut self) {
        self.send(HostCommand::Paste);
    }

    /// Enters or leaves fullscreen. [`Platform`](super::Platform) says when it has happened.
    pub fn set_fullscreen(&mut self, fullscreen: bool) {
        self.send(HostCommand::Fullscreen(fullscreen));
    }

    /// Chooses the mouse pointer's look. Setting the one that it has costs nothing.
    pub fn set_cursor(&mut self, cursor: Cursor) {
        if std::mem::replace(&mut self.cursor, cursor) != cursor {
            self.send(HostCommand::Cursor(cursor));
        }
    }

    /// Sends `data` as JSON to the page that embeds the game. Fails if it has no JSON form.
    pub fn message(&mut self, name: &str, data: &impl Serialize) -> anyhow::Result<()> {
        self.send(HostCommand::Message(Message::new(name, data)?));
        Ok(())
    }

    /// Ends the game, after one more frame in which systems see it hidden, and can save.
    pub fn exit(&mut self) {
        self.send(HostCommand::Exit);
    }
}
