//! A node's properties, sorted into what layout, painting and its descendants need.

use becalm_systems::color::Color;
use egui::{Color32, Vec2};
use taffy::style_helpers::{FromLength, FromPercent, auto, evenly_sized_tracks, length, percent};
use taffy::{AlignContent, AlignItems, Display, FlexDirection, FlexWrap, Position};

use crate::hud::{Align, Flow, Kind, Length, MediaId, Motion, Node, Overflow, Property, Shadow};

/// How a node's own box is drawn and moved.
#[derive(Clone, Copy, PartialEq)]
pub struct Look {
    /// Top and bottom.
    pub background: [Color32; 2],
    pub border: egui::Stroke,
    pub radius: f32,
    pub shadow: Option<Shadow>,
    pub overflow: Overflow,
    pub solid: bool,
    pub focus: bool,
    pub opacity: f32,
    pub offset: Vec2,
    pub scale: f32,
    pub transition: f32,
    pub enter: Option<Motion>,
    pub exit: Option<Motion>,
    pub pulse: Option<(Motion, u32)>,
}

/// What descendants inherit.
#[derive(Clone, Copy, PartialEq)]
pub struct TextStyle {
    pub color: Color32,
    pub accent: Color32,
    pub size: f32,
    pub bold: bool,
    pub font: Option<MediaId>,
    pub align: Align,
    pub shadow: Option<Shadow>,
    pub one_line: bool,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            background: [Color32::TRANSPARENT; 2],
            border: egui::Stroke::NONE,
            radius: 0.0,
            shadow: None,
            overflow: Overflow::Show,
            solid: false,
            focus: false,
            opacity: 1.0,
            offset: Vec2::ZERO,
            scale: 1.0,
            transition: 0.0,
            enter: None,
            exit: None,
            pulse: None,
        }
    }
}

impl Default for TextStyle {
    fn default() -> Self {
        let (color, accent, align) = (Color32::WHITE, Color32::WHITE, Align::Start);
        Self { color, accent, size: 16.0, bold: false, font: None, align, shadow: None, one_line: false }
    }
}

impl TextStyle {
    pub fn line_height(&self) -> f32 {
        self.size * 1.3
    }
}

pub fn color32(color: Color) -> Color32 {
    let [r, g, b, a] = color.to_srgb_bytes();
    Color32::from_rgba_unmultiplied(r, g, b, a)
}

/// Applies a node's properties in order, starting from its parent's text style.
pub fn resolve(node: &Node, mut text: TextStyle) -> (taffy::Style, Look, TextStyle) {
    let mut look = Look::default();
    let mut layout = taffy::Style {
        position: Position::Relative,
        flex_direction: FlexDirection::Column,
        ..Default::default()
    };
    if matches!(node.kind, Kind::Layer { .. }) {
        (layout.position, layout.inset) = (Position::Absolute, length(0.0));
    }
    for &property in &node.style {
        match property {
            Property::Flow(flow) => set_flow(&mut layout, flow),
            Property::Wrap(wrap) => layout.flex_wrap = if wrap { FlexWrap::Wrap } else { FlexWrap::NoWrap },
            Property::Gap(gap) => layout.gap = length(gap.max(0.0)),
            Property::Padding(each) => layout.padding = edges(each.map(|edge| edge.max(0.0))),
            Property::Margin(each) => layout.margin = edges(each),
            Property::Align(align) => layout.align_items = across(align),
            Property::Justify(align) => layout.justify_content = along(align),
            Property::AlignSelf(align) => layout.align_self = Some(across(align)),
            Property::Grow(grow) => layout.flex_grow = grow.max(0.0),
            Property::Shrink(shrink) => layout.flex_shrink = shrink,
            Property::Basis(basis) => layout.flex_basis = extent(basis),
            Property::Width(width) => layout.size.width = extent(width),
            Property::Height(height) => layout.size.height = extent(height),
            Property::MinWidth(width) => layout.min_size.width = extent(width),
            Property::MinHeight(height) => layout.min_size.height = extent(height),
            Property::MaxWidth(width) => layout.max_size.width = extent(width),
            Property::MaxHeight(height) => layout.max_size.height = extent(height),
            Property::Aspect(ratio) => layout.aspect_ratio = ratio.is_normal().then_some(ratio.abs()),
            Property::Overflow(overflow) => look.overflow = overflow,

            Property::Background(top, bottom) => look.background = [top, bottom].map(color32),
            Property::Border(width, color) => look.border = egui::Stroke::new(width, color32(color)),
            Property::Radius(radius) => look.radius = radius,
            Property::Shadow(shadow) => look.shadow = Some(shadow),
            Property::Solid(solid) => look.solid = solid,

            Property::Color(color) => text.color = color32(color),
            Property::Accent(color) => text.accent = color32(color),
            // The glyph atlas has no room for anything larger.
            Property::TextSize(size) => text.size = size.clamp(1.0, 400.0),
            Property::Bold(bold) => text.bold = bold,
            Property::Font(font) => text.font = Some(font),
            Property::TextAlign(align) => text.align = align,
            Property::TextShadow(shadow) => text.shadow = Some(shadow),
            Property::OneLine(one_line) => text.one_line = one_line,

            Property::Opacity(opacity) => look.opacity = opacity.clamp(0.0, 1.0),
            Property::Offset(offset) => look.offset = offset.into(),
            Property::Scale(scale) => look.scale = scale,
            Property::Transition(seconds) => look.transition = seconds,
            Property::Enter(motion) => look.enter = Some(motion),
            Property::Exit(motion) => look.exit = Some(motion),
            Property::Pulse(motion, beats) => look.pulse = Some((motion, beats)),

            Property::Focus(focus) => look.focus = focus,
            Property::Announce(_) => {}
        }
    }
    if look.overflow != Overflow::Show {
        layout.overflow = taffy::Point { x: taffy::Overflow::Hidden, y: taffy::Overflow::Hidden };
    }
    (layout, look, text)
}

/// Gives a picture its own size if it was given none, and its own proportions if it was given one side.
pub fn fit_picture(layout: &mut taffy::Style, natural: Vec2) {
    match (layout.size.width == auto(), layout.size.height == auto()) {
        (true, true) => layout.size = taffy::Size { width: length(natural.x), height: length(natural.y) },
        (false, false) => {}
        _ => layout.aspect_ratio = Some(natural.x / natural.y),
    }
}

fn set_flow(layout: &mut taffy::Style, flow: Flow) {
    layout.flex_direction = if flow == Flow::Row { FlexDirection::Row } else { FlexDirection::Column };
    (layout.display, layout.align_content) = (Display::Flex, AlignContent::NORMAL);
    if let Flow::Grid(columns) = flow {
        (layout.display, layout.align_content) = (Display::Grid, AlignContent::START);
        layout.grid_template_columns = evenly_sized_tracks(columns.max(1));
    }
}

fn extent<T: FromLength + FromPercent>(extent: Length) -> T {
    match extent {
        Length::Px(pixels) => length(pixels.max(0.0)),
        Length::Percent(hundredths) => percent(hundredths.max(0.0) / 100.0),
    }
}

fn edges<T: FromLength>(edges: [f32; 4]) -> taffy::Rect<T> {
    let [top, right, bottom, left] = edges.map(length);
    taffy::Rect { left, right, top, bottom }
}

fn across(align: Align) -> AlignItems {
    match align {
        Align::Start => AlignItems::FLEX_START,
        Align::Center => AlignItems::CENTER,
        Align::End => AlignItems::FLEX_END,
        Align::Fill => AlignItems::STRETCH,
    }
}

/// What does not fit sticks out at the end only, where it can be scrolled to.
fn along(align: Align) -> AlignContent {
    match align {
        Align::Start => AlignContent::FLEX_START,
        Align::Center => AlignContent::SAFE_CENTER,
        Align::End => AlignContent::SAFE_FLEX_END,
        Align::Fill => AlignContent::SPACE_BETWEEN,
    }
}
