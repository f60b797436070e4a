//! The state of the window or the page, and its news, as systems see them.

/// The resource that describes the window or the page. The host writes it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Platform {
    /// Whether the game is out of sight. Its clocks then stand still, and frames run only when there is news.
    pub hidden: bool,
    /// Whether the game fills the screen.
    pub fullscreen: bool,
    /// Whether the player has asked their system for less motion.
    pub reduced_motion: bool,
    /// The URL of the game's own page, without its hash: the start of a link that carries launch parameters.
    /// `None` on the desktop, and in a mounted game.
    pub address: Option<String>,
}

/// The event of going out of sight, or coming back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lifecycle {
    /// Save now: this frame may be the last.
    Hidden,
    /// The game can be seen again.
    Shown,
}

/// The event that brings the clipboard's text, when the player pastes or the game asks for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pasted(pub String);

/// The event of a clipboard or fullscreen command that the host could not carry out. It is also logged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refused {
    /// `"copy"`, `"paste"` or `"fullscreen"`.
    pub command: String,
    /// The platform's own words.
    pub reason: String,
}
