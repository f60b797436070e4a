//! Vector icons, which need no font and no file.

/// A shape in the colour and size of the text around it, sharp at any scale.
///
/// It is SVG path data in a square of 24 units, as icon sets publish it:
///
/// ```
/// # use becalm::hud::Icon;
/// const FLAG: Icon = Icon::stroked("M5 21V4h13l-3 4 3 4H5");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Icon {
    pub(super) path: &'static str,
    pub(super) filled: bool,
}

impl Icon {
    /// The path's outline, 2 units wide, with round ends and corners.
    pub const fn stroked(path: &'static str) -> Self {
        Self { path, filled: false }
    }

    /// The path's outline and its inside.
    pub const fn filled(path: &'static str) -> Self {
        Self { path, filled: true }
    }

    /// The same shape without its inside: an empty heart, a star not yet won.
    pub const fn hollow(self) -> Self {
        Self::stroked(self.path)
    }
}

#[allow(missing_docs)]
impl Icon {
    pub const BACK: Self = Self::stroked("M14.5 5.5 8 12l6.5 6.5");
    pub const NEXT: Self = Self::stroked("M9.5 5.5 16 12l-6.5 6.5");
    pub const CLOSE: Self = Self::stroked("M6.5 6.5l11 11M17.5 6.5l-11 11");
    pub const CHECK: Self = Self::stroked("M5 12.5l4.5 4.5L19 7");
    pub const PLUS: Self = Self::stroked("M12 5.5v13M5.5 12h13");
    pub const MENU: Self = Self::stroked("M4.5 6.5h15M4.5 12h15M4.5 17.5h15");
    pub const PLAY: Self = Self::filled("M8 5.5v13L18.5 12Z");
    pub const PAUSE: Self = Self::filled("M7 5.5h2v13H7ZM15 5.5h2v13h-2Z");
    pub const UNDO: Self = Self::stroked("M8.5 4.5 4 9l4.5 4.5M4 9h10.5a5.25 5.25 0 0 1 0 10.5H9");
    pub const REDO: Self = Self::stroked("M15.5 4.5 20 9l-4.5 4.5M20 9H9.5a5.25 5.25 0 0 0 0 10.5H15");
    pub const RETRY: Self = Self::stroked("M19.2 14.6A7.6 7.6 0 1 1 18.3 8L19.5 9.5M19.8 4.5v5.2h-5.2");
    pub const HOME: Self = Self::stroked("M4.5 10.5 12 4l7.5 6.5V20h-5v-6h-5v6h-5Z");
    pub const GRID: Self =
        Self::stroked("M4.5 4.5H10V10H4.5ZM14 4.5h5.5V10H14ZM4.5 14H10v5.5H4.5ZM14 14h5.5v5.5H14Z");
    pub const SETTINGS: Self = Self::stroked(
        "M4 7.5h8M17.5 7.5H20M4 16.5h2.5M12 16.5h8M12 7.5a2.75 2.75 0 0 0 5.5 0a2.75 2.75 0 0 0-5.5 0\
         M6.5 16.5a2.75 2.75 0 0 0 5.5 0a2.75 2.75 0 0 0-5.5 0",
    );
    pub const CLOCK: Self = Self::stroked("M3.5 12a8.5 8.5 0 0 0 17 0a8.5 8.5 0 0 0-17 0M12 7.5V12l3 2");
    pub const INFO: Self = Self::stroked("M3.5 12a8.5 8.5 0 0 0 17 0a8.5 8.5 0 0 0-17 0M12 11.5V16M12 8v.1");
    pub const LOCK: Self = Self::stroked("M5.5 11h13v9h-13ZM8.25 11V7.75a3.75 3.75 0 0 1 7.5 0V11");
    pub const HINT: Self = Self::stroked("M9.25 16.5v-2.2a5.75 5.75 0 1 1 5.5 0v2.2ZM10 20.5h4");
    pub const SOUND: Self =
        Self::stroked("M3.5 9.5H7L11.5 5.5v13L7 14.5H3.5ZM15 9.5q1.8 2.5 0 5M18 6.5q4 5.5 0 11");
    pub const SHARE: Self = Self::stroked("M12 14.5v-11M8 7.5l4-4 4 4M5 12.5V20h14v-7.5");
    pub const PASTE: Self = Self::stroked("M9 3.5h6v4H9ZM9 5.5H5.5v15h13v-15H15M9 12h6M9 16h4");
    pub const FULLSCREEN: Self = Self::stroked("M4.5 9V4.5H9M15 4.5h4.5V9M19.5 15v4.5H15M9 19.5H4.5V15");
    pub const HEART: Self = Self::filled(
        "M12 20C7 16.4 3.3 13.2 3.3 9.2 3.3 4 9.8 3.2 12 7.8 14.2 3.2 20.7 4 20.7 9.2 20.7 13.2 17 16.4 12 20Z",
    );
    pub const STAR: Self =
        Self::filled("M12 3.4l2.7 5.7 6.1.8-4.5 4.3 1.1 6.1-5.4-3-5.4 3 1.1-6.1L3.2 9.9l6.1-.8Z");
    pub const CROWN: Self = Self::filled("M5.2 18.5 3.3 8l5 4L12 5l3.7 7 5-4-1.9 10.5Z");
}
