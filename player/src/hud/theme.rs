//! The look that widgets start from.

use becalm_systems::asset::Handle;
use becalm_systems::color::Color;

use super::{Font, Shadow};

/// The colours, shapes and fonts that widgets start from. Any element can be styled further.
#[derive(Clone, Debug)]
pub struct Theme {
    /// Panels and cards.
    pub surface: Color,
    /// Plain buttons, fields and tracks.
    pub control: Color,
    /// Text and icons.
    pub text: Color,
    /// Captions.
    pub muted: Color,
    /// Primary buttons, whatever is on or filled, and focus rings.
    pub accent: Color,
    /// Text on the accent.
    pub on_accent: Color,
    /// The edges of cards and fields, and dividers.
    pub line: Color,
    /// What covers the screen behind a modal panel.
    pub scrim: Color,
    /// Under cards.
    pub shadow: Shadow,
    /// Of buttons and fields. Cards are rounder.
    pub radius: f32,
    /// Of plain text. Headings, captions and icons follow it.
    pub text_size: f32,
    /// `None` is the system's.
    pub font: Option<Handle<Font>>,
    /// For bold text, if `font` has no weight axis. Without it the host thickens `font`.
    pub bold_font: Option<Handle<Font>>,
}

impl Theme {
    /// Light text on deep blue, with gold. The default.
    pub fn dark() -> Self {
        Self {
            surface: Color::hex(0x1f2440),
            control: Color::hex(0x363d66),
            text: Color::hex(0xf4f5fc),
            muted: Color::hex(0xa9b0d4),
            accent: Color::hex(0xffc857),
            on_accent: Color::hex(0x2b1d00),
            line: Color::WHITE.with_alpha(0.1),
            scrim: Color::hex(0x070914).with_alpha(0.6),
            shadow: Shadow { drop: 8.0, blur: 24.0, color: Color::BLACK.with_alpha(0.35) },
            radius: 12.0,
            text_size: 16.0,
            font: None,
            bold_font: None,
        }
    }

    /// Dark text on warm white, with indigo.
    pub fn light() -> Self {
        Self {
            surface: Color::hex(0xfffdf8),
            control: Color::hex(0xe6e2ee),
            text: Color::hex(0x252238),
            muted: Color::hex(0x67637d),
            accent: Color::hex(0x5a4bd8),
            on_accent: Color::WHITE,
            line: Color::BLACK.with_alpha(0.1),
            scrim: Color::hex(0x1b1830).with_alpha(0.45),
            shadow: Shadow { drop: 6.0, blur: 20.0, color: Color::hex(0x1b1830).with_alpha(0.22) },
            ..Self::dark()
        }
    }
}

impl Default for Theme {
    fn default() -> Self {
        Self::dark()
    }
}
