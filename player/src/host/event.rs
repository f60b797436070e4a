//! What a host tells the runtime.

use serde::Deserialize;

use super::Message;
use crate::input::InputEvent;
use crate::{audio, http, hud, save};

/// Something that happened outside the game. Systems see it in the next frame.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HostEvent {
    /// Input that the HUD did not take.
    Input(InputEvent),
    /// The canvas has a new size. A host sends one before the first frame.
    Resized {
        /// Width and height, in logical pixels.
        size: [f32; 2],
        /// Device pixels to a logical one.
        pixel_ratio: f32,
    },
    /// The game is minimised, in a background tab, scrolled out of view, paused by its page, or about to close.
    Hidden,
    /// The game can be seen again.
    Shown,
    /// The canvas lost its content, or the host's own overlay changed: show the last picture again.
    Exposed,
    /// Whether the player has asked their system for less motion.
    ReducedMotion(bool),
    /// Whether the game now fills the screen.
    Fullscreen(bool),
    /// The clipboard's text, pasted by the player or asked for by [`Paste`](super::HostCommand::Paste).
    Pasted(String),
    /// The host could not carry out a clipboard or fullscreen command.
    Refused {
        /// `"copy"`, `"paste"` or `"fullscreen"`.
        command: String,
        /// The platform's own words.
        reason: String,
    },
    /// A message from the page that embeds the game.
    Message(Message),
    /// A file under `assets/` changed, by the path that loads it.
    FileChanged(String),
    /// How many seconds a page's own thread has spent on the game so far. It wakes nothing.
    PageBusy(f64),
    /// From the HUD.
    Hud(hud::Reply),
    /// From the audio device.
    Audio(audio::Reply),
    /// From the store of saves.
    Save(save::Reply),
    /// From the network.
    Http(http::Reply),
}
