//! What an element can be told about its layout, look and motion. Lengths are logical pixels.

use becalm_systems::color::Color;
use serde::{Serialize, Serializer};

use super::MediaId;

/// A width or a height. A bare number is logical pixels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Length {
    /// Logical pixels.
    Px(f32),
    /// Hundredths of the room inside the parent.
    Percent(f32),
}

impl From<f32> for Length {
    fn from(pixels: f32) -> Self {
        Self::Px(pixels)
    }
}

/// Where things sit along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Align {
    /// At the left or the top.
    Start,
    /// In the middle.
    Center,
    /// At the right or the bottom.
    End,
    /// From edge to edge: stretched across the flow, and spread apart along it.
    Fill,
}

/// Where a panel sits in the safe area, or an overlay in its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Anchor {
    TopLeft,
    Top,
    TopRight,
    Left,
    Center,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
}

impl Anchor {
    /// Across, then down.
    pub(super) fn alignment(self) -> [Align; 2] {
        const ORDER: [Align; 3] = [Align::Start, Align::Center, Align::End];
        [ORDER[self as usize % 3], ORDER[self as usize / 3]]
    }
}

/// A soft shadow under a box or under text.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Shadow {
    /// How far down it falls.
    pub drop: f32,
    /// The width of its soft edge.
    pub blur: f32,
    /// Its colour.
    #[serde(serialize_with = "srgb")]
    pub color: Color,
}

/// A way from an element's resting look, and how long the way takes.
///
/// The host plays it by itself, so it costs the game no frame. With reduced motion nothing moves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Motion {
    /// Right and down from its place.
    pub offset: [f32; 2],
    /// Times its size, about its middle.
    pub scale: f32,
    /// Times its opacity.
    pub opacity: f32,
    /// How long it takes.
    pub seconds: f32,
    /// Seconds before it starts.
    pub delay: f32,
}

impl Motion {
    const STILL: Self = Self { offset: [0.0; 2], scale: 1.0, opacity: 1.0, seconds: 0.25, delay: 0.0 };

    /// Transparent.
    pub const FADE: Self = Self::STILL.faded(0.0);
    /// Transparent and a little smaller.
    pub const POP: Self = Self::scale(0.9).faded(0.0);

    /// Transparent and moved.
    pub const fn slide(right: f32, down: f32) -> Self {
        Self::shift(right, down).faded(0.0)
    }

    /// Only moved.
    pub const fn shift(right: f32, down: f32) -> Self {
        Self { offset: [right, down], ..Self::STILL }
    }

    /// Only resized.
    pub const fn scale(scale: f32) -> Self {
        Self { scale, ..Self::STILL }
    }

    /// The same, with this opacity at its far end.
    pub const fn faded(self, opacity: f32) -> Self {
        Self { opacity, ..self }
    }

    /// The same, taking this long.
    pub const fn lasting(self, seconds: f32) -> Self {
        Self { seconds, ..self }
    }

    /// The same, starting this many seconds late.
    pub const fn after(self, delay: f32) -> Self {
        Self { delay, ..self }
    }
}

/// One statement about a node. A later one replaces an earlier one of its kind.
///
/// The methods of [`Element`](super::Element) make these, and say what each means.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub enum Property {
    Flow(Flow),
    Wrap(bool),
    Gap(f32),
    /// Top, right, bottom, left.
    Padding([f32; 4]),
    /// Top, right, bottom, left.
    Margin([f32; 4]),
    Align(Align),
    Justify(Align),
    AlignSelf(Align),
    Grow(f32),
    Shrink(f32),
    Basis(Length),
    Width(Length),
    Height(Length),
    MinWidth(Length),
    MinHeight(Length),
    MaxWidth(Length),
    MaxHeight(Length),
    Aspect(f32),
    Overflow(Overflow),

    /// The colours at the top and at the bottom.
    Background(#[serde(serialize_with = "srgb")] Color, #[serde(serialize_with = "srgb")] Color),
    /// Drawn inside the box, so that it takes no room.
    Border(f32, #[serde(serialize_with = "srgb")] Color),
    Radius(f32),
    Shadow(Shadow),
    /// Whether the pointer stops here, and never reaches the scene.
    Solid(bool),

    // Descendants inherit these.
    Color(#[serde(serialize_with = "srgb")] Color),
    /// The colour of focus rings and carets.
    Accent(#[serde(serialize_with = "srgb")] Color),
    TextSize(f32),
    Bold(bool),
    Font(MediaId),
    TextAlign(Align),
    TextShadow(Shadow),
    OneLine(bool),

    Opacity(f32),
    Offset([f32; 2]),
    Scale(f32),
    Transition(f32),
    Enter(Motion),
    Exit(Motion),
    /// There and back, this many times.
    Pulse(Motion, u32),

    /// Whether screen readers speak its changes.
    Announce(bool),
    /// Whether it takes the keyboard's focus when this becomes true.
    Focus(bool),
}

/// How children are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Flow {
    /// Downwards.
    Column,
    /// Rightwards.
    Row,
    /// In rows of this many equal columns.
    Grid(u16),
}

/// What happens to children that do not fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Overflow {
    /// They stick out.
    Show,
    /// They are cut off.
    Clip,
    /// They scroll up and down.
    Scroll,
}

/// A colour travels as the number `0xRRGGBBAA`.
fn srgb<S: Serializer>(color: &Color, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_u32(u32::from_be_bytes(color.to_srgb_bytes()))
}
