//! The calls that style an element.

use becalm_systems::asset::Handle;
use becalm_systems::color::Color;

use super::{Align, Element, Flow, Font, Length, Motion, Overflow, Property, Shadow, Theme};

/// # Layout
///
/// It is CSS flexbox, in logical pixels, with sizes that include the padding.
impl Element<'_> {
    /// How its children are laid out. A row centres them in its height.
    pub fn flow(self, flow: Flow) -> Self {
        self.with(Property::Flow(flow)).align(if flow == Flow::Row { Align::Center } else { Align::Fill })
    }

    /// Lets children that do not fit start another row or column.
    pub fn wrap(self) -> Self {
        self.with(Property::Wrap(true))
    }

    /// Room between its children.
    pub fn gap(self, gap: f32) -> Self {
        self.with(Property::Gap(gap))
    }

    /// Room inside every edge.
    pub fn padding(self, all: f32) -> Self {
        self.padding_xy(all, all)
    }

    /// Room inside its left and right edges, and inside its top and bottom.
    pub fn padding_xy(self, x: f32, y: f32) -> Self {
        self.padding_each([y, x, y, x])
    }

    /// Room inside its top, right, bottom and left edges.
    pub fn padding_each(self, edges: [f32; 4]) -> Self {
        self.with(Property::Padding(edges))
    }

    /// Room outside every edge.
    pub fn margin(self, all: f32) -> Self {
        self.margin_xy(all, all)
    }

    /// Room outside its left and right edges, and outside its top and bottom.
    pub fn margin_xy(self, x: f32, y: f32) -> Self {
        self.margin_each([y, x, y, x])
    }

    /// Room outside its top, right, bottom and left edges.
    pub fn margin_each(self, edges: [f32; 4]) -> Self {
        self.with(Property::Margin(edges))
    }

    /// Where its children sit across its flow.
    pub fn align(self, align: Align) -> Self {
        self.with(Property::Align(align))
    }

    /// Where its children sit along its flow.
    pub fn justify(self, justify: Align) -> Self {
        self.with(Property::Justify(justify))
    }

    /// Centres its children both ways, and its text.
    pub fn center(self) -> Self {
        self.align(Align::Center).justify(Align::Center).text_align(Align::Center)
    }

    /// Where it sits across its parent's flow, whatever its siblings do.
    pub fn align_self(self, align: Align) -> Self {
        self.with(Property::AlignSelf(align))
    }

    /// Takes spare room along its parent's flow, on top of what it needs.
    pub fn grow(self) -> Self {
        self.with(Property::Grow(1.0))
    }

    /// Divides its parent's length with its siblings in proportion to their shares, whatever they hold.
    pub fn share(self, share: f32) -> Self {
        self.with(Property::Grow(share)).with(Property::Basis(Length::Px(0.0)))
    }

    /// Never gives way when room is short.
    pub fn rigid(self) -> Self {
        self.with(Property::Shrink(0.0))
    }

    /// Its width, if there is room.
    pub fn width(self, width: impl Into<Length>) -> Self {
        self.with(Property::Width(width.into()))
    }

    /// Its height, if there is room.
    pub fn height(self, height: impl Into<Length>) -> Self {
        self.with(Property::Height(height.into()))
    }

    /// Its width and height, if there is room.
    pub fn size(self, width: impl Into<Length>, height: impl Into<Length>) -> Self {
        self.width(width).height(height)
    }

    /// Its least width. Without one it is at least as wide as its contents must be.
    pub fn min_width(self, width: impl Into<Length>) -> Self {
        self.with(Property::MinWidth(width.into()))
    }

    /// Its least height. Without one it is at least as high as its contents.
    pub fn min_height(self, height: impl Into<Length>) -> Self {
        self.with(Property::MinHeight(height.into()))
    }

    /// Its greatest width.
    pub fn max_width(self, width: impl Into<Length>) -> Self {
        self.with(Property::MaxWidth(width.into()))
    }

    /// Its greatest height.
    pub fn max_height(self, height: impl Into<Length>) -> Self {
        self.with(Property::MaxHeight(height.into()))
    }

    /// Its width divided by its height, where only one of them is settled.
    pub fn aspect(self, ratio: f32) -> Self {
        self.with(Property::Aspect(ratio))
    }

    /// Cuts off whatever sticks out of it.
    pub fn clip(self) -> Self {
        self.with(Property::Overflow(Overflow::Clip))
    }

    /// Scrolls its children up and down when they do not fit.
    pub fn scroll(self) -> Self {
        self.with(Property::Overflow(Overflow::Scroll))
    }
}

/// # Look
impl Element<'_> {
    /// Fills it. A filled element keeps the pointer from the scene.
    pub fn background(self, color: Color) -> Self {
        self.gradient(color, color)
    }

    /// Fills it with a blend from top to bottom.
    pub fn gradient(self, top: Color, bottom: Color) -> Self {
        self.with(Property::Background(top, bottom)).with(Property::Solid(true))
    }

    /// Lets the pointer through to what is behind it, although it is filled.
    pub fn pass_through(self) -> Self {
        self.with(Property::Solid(false))
    }

    /// A line inside its edge, which takes no room.
    pub fn border(self, width: f32, color: Color) -> Self {
        self.with(Property::Border(width, color))
    }

    /// Rounds its corners. Half its height or more makes a pill.
    pub fn radius(self, radius: f32) -> Self {
        self.with(Property::Radius(radius))
    }

    /// A shadow under it, or a glow.
    pub fn shadow(self, shadow: Shadow) -> Self {
        self.with(Property::Shadow(shadow))
    }

    /// From 0 for unseen to 1, for it and all inside it.
    pub fn opacity(self, opacity: f32) -> Self {
        self.with(Property::Opacity(opacity))
    }

    /// Shows it away from its place, without moving anything else.
    pub fn offset(self, right: f32, down: f32) -> Self {
        self.with(Property::Offset([right, down]))
    }

    /// Shows it resized about its middle, without moving anything else.
    pub fn scale(self, scale: f32) -> Self {
        self.with(Property::Scale(scale))
    }

    /// The look of the one button that the player most likely wants.
    pub fn primary(self) -> Self {
        let Theme { accent, on_accent, .. } = self.hud.theme;
        let glow = Shadow { drop: 3.0, blur: 12.0, color: accent.with_alpha(0.3) };
        self.gradient(accent.lerp(Color::WHITE, 0.1), accent.brightened(0.85)).color(on_accent).shadow(glow)
    }

    /// Takes away the fill, border and shadow: a quiet button, or a panel with no card.
    pub fn bare(mut self) -> Self {
        let is_control = self.node().kind != super::Kind::Box;
        self.node().style.retain(|property| match property {
            Property::Background(..) | Property::Border(..) | Property::Shadow(_) => false,
            Property::Solid(_) | Property::Overflow(_) => is_control,
            _ => true,
        });
        self
    }

    pub(super) fn card(self) -> Self {
        let Theme { surface, line, shadow, radius, .. } = self.hud.theme;
        self.background(surface).border(1.0, line).shadow(shadow).radius(radius * 1.5).padding(20.0).gap(12.0)
    }

    /// Fills a part of a widget, leaving the pointer to the whole.
    pub(super) fn paint(self, color: Color) -> Self {
        self.with(Property::Background(color, color))
    }
}

/// # Text
///
/// All that is inside it inherits these.
impl Element<'_> {
    /// The colour of text and icons.
    pub fn color(self, color: Color) -> Self {
        self.with(Property::Color(color))
    }

    /// The font's size. A line is 1.3 times as high.
    pub fn text_size(self, size: f32) -> Self {
        self.with(Property::TextSize(size))
    }

    /// Heavy text.
    pub fn bold(self) -> Self {
        let font = self.hud.theme.bold_font.clone();
        self.weight(true, font)
    }

    /// Ordinary text, inside something bold.
    pub fn regular(self) -> Self {
        let font = self.hud.theme.font.clone();
        self.weight(false, font)
    }

    /// Another font than the theme's. The system's stands in until it has loaded, and for letters that it lacks.
    pub fn font(self, font: &Handle<Font>) -> Self {
        let font = self.hud.media.font(font);
        self.with(Property::Font(font))
    }

    /// Where lines sit in the text's box.
    pub fn text_align(self, align: Align) -> Self {
        self.with(Property::TextAlign(align))
    }

    /// A shadow under text, to lift it from the scene.
    pub fn text_shadow(self, shadow: Shadow) -> Self {
        self.with(Property::TextShadow(shadow))
    }

    /// Keeps text from wrapping.
    pub fn one_line(self) -> Self {
        self.with(Property::OneLine(true))
    }

    fn weight(self, bold: bool, font: Option<Handle<Font>>) -> Self {
        let element = self.with(Property::Bold(bold));
        match font {
            Some(font) => element.font(&font),
            None => element,
        }
    }
}

/// # Motion
///
/// The host plays these by itself while the game rests, and skips them for players who want reduced motion.
impl Element<'_> {
    /// Eases changes of its opacity, offset, scale and plain background over this many seconds.
    pub fn transition(self, seconds: f32) -> Self {
        self.with(Property::Transition(seconds))
    }

    /// Where it comes from as it appears.
    pub fn enter(self, from: Motion) -> Self {
        self.with(Property::Enter(from))
    }

    /// Where it goes once it is no longer described. Meanwhile it takes no room and no input.
    pub fn exit(self, to: Motion) -> Self {
        self.with(Property::Exit(to))
    }

    /// Goes there and back `beats` times, then holds still. It starts again when either argument changes.
    pub fn pulse(self, to: Motion, beats: u32) -> Self {
        self.with(Property::Pulse(to, beats))
    }
}
