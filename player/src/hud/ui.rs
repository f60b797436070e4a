//! Widgets: each adds a few nodes, styled by the theme.

use std::fmt::{Display, Write};
use std::hash::Hash;
use std::ops::RangeInclusive;

use becalm_systems::asset::Handle;
use becalm_systems::color::Color;

use super::{Align, Element, Flow, Hud, Icon, Image, Kind, Length, NodeId, Property, Reply, Shadow, Theme};

/// The least height of anything that a finger presses.
const TOUCH: f32 = 44.0;
/// The width of a toggle's or a slider's knob.
const KNOB: f32 = Kind::SLIDER_KNOB;
/// A radius that makes any box a pill.
const ROUND: f32 = 999.0;

/// The inside of an element, to which widgets are added in order.
///
/// Text is anything that implements `Display`; numbers and `format_args!` allocate nothing.
pub struct Ui<'a> {
    hud: &'a mut Hud,
    parent: usize,
    key: Option<NodeId>,
}

impl<'a> Ui<'a> {
    pub(super) fn new(hud: &'a mut Hud, parent: usize) -> Self {
        Self { hud, parent, key: None }
    }

    /// The theme in use.
    pub fn theme(&self) -> &Theme {
        &self.hud.theme
    }

    /// Names the next element. Otherwise a control is known by its label, and anything else by its rank
    /// among siblings of its kind.
    ///
    /// A steady key keeps the focus on a button whose label changes. A new key makes a new element, which
    /// enters while the old one exits.
    pub fn key(&mut self, key: impl Hash) -> &mut Self {
        self.key = Some(NodeId::ROOT.child(key));
        self
    }

    /// Children from the top down, each as wide as the column.
    pub fn column(&mut self) -> Element<'_> {
        self.add(Kind::Box).gap(8.0)
    }

    /// Children from left to right, centred in its height.
    pub fn row(&mut self) -> Element<'_> {
        self.add(Kind::Box).flow(Flow::Row).gap(8.0)
    }

    /// Children in rows of this many equal columns.
    pub fn grid(&mut self, columns: u16) -> Element<'_> {
        self.add(Kind::Box).flow(Flow::Grid(columns.max(1))).gap(8.0)
    }

    /// A column that looks like a panel.
    pub fn card(&mut self) -> Element<'_> {
        self.add(Kind::Box).card()
    }

    /// A column that gives way when room is short, and scrolls.
    pub fn list(&mut self) -> Element<'_> {
        // It reaches a little past its place, to have room for focus rings and its scroll bar.
        self.column().scroll().padding_xy(8.0, 4.0).margin_xy(-8.0, -4.0).with(Property::Solid(true))
    }

    /// A column laid over this element, outside its flow: a badge, say. See [`Element::anchor`].
    pub fn overlay(&mut self) -> Element<'_> {
        let key = self.key.take().unwrap_or_default();
        Ui::new(self.hud, self.parent).into_layer(key).gap(8.0)
    }

    /// Empty room, which takes all that is spare. [`Element::rect`] tells where the scene can go.
    pub fn space(&mut self) -> Element<'_> {
        self.add(Kind::Box).grow().align_self(Align::Fill)
    }

    /// A thin line across a column.
    pub fn divider(&mut self) -> Element<'_> {
        let line = self.theme().line;
        self.add(Kind::Box).height(1.0).rigid().paint(line)
    }

    /// Text, which wraps between words. It is never read as markup.
    pub fn text(&mut self, text: impl Display) -> Element<'_> {
        self.words(Kind::Text, text)
    }

    /// Large bold text.
    pub fn heading(&mut self, text: impl Display) -> Element<'_> {
        let size = self.theme().text_size * 1.5;
        self.words(Kind::Heading, text).text_size(size).bold()
    }

    /// Small quiet text.
    pub fn caption(&mut self, text: impl Display) -> Element<'_> {
        let Theme { text_size, muted, .. } = *self.theme();
        self.text(text).text_size(text_size * 0.875).color(muted)
    }

    /// An icon in the text's colour, 1.375 times the text's size unless it is given a size.
    pub fn icon(&mut self, icon: Icon) -> Element<'_> {
        self.add(Kind::Icon { filled: icon.filled }).text(icon.path).rigid()
    }

    /// An image, a logical pixel to each of its own unless it is given a size. It keeps its proportions.
    pub fn image(&mut self, image: &Handle<Image>) -> Element<'_> {
        self.tinted_image(image, Color::WHITE)
    }

    /// An image multiplied by a colour. Each tint is baked once: see [`Hud::preload`].
    pub fn tinted_image(&mut self, image: &Handle<Image>, tint: Color) -> Element<'_> {
        let media = self.hud.media.image(image, tint);
        self.add(Kind::Image(media)).rigid()
    }

    /// A button that shows its label. Ask it whether it was [`clicked`](Element::clicked).
    pub fn button(&mut self, label: impl Display) -> Element<'_> {
        self.tile(&label).flow(Flow::Row).gap(8.0).padding_xy(18.0, 8.0).show(|ui| {
            ui.text(label);
        })
    }

    /// A button with an icon before its label.
    pub fn button_with(&mut self, icon: Icon, label: impl Display) -> Element<'_> {
        self.tile(&label).flow(Flow::Row).gap(8.0).padding_xy(16.0, 8.0).show(|ui| {
            ui.icon(icon);
            ui.text(label);
        })
    }

    /// A square button that shows only an icon. The label is for screen readers and tests.
    pub fn icon_button(&mut self, icon: Icon, label: impl Display) -> Element<'_> {
        self.tile(label).padding(0.0).size(TOUCH, TOUCH).min_width(0.0).min_height(0.0).rigid().show(|ui| {
            ui.icon(icon);
        })
    }

    /// An empty button, to fill with [`show`](Element::show). The label is for screen readers and tests.
    pub fn tile(&mut self, label: impl Display) -> Element<'_> {
        let Theme { control, radius, .. } = *self.theme();
        let button = self.control(Kind::Button, label).background(control).radius(radius).bold();
        button.center().padding(6.0).gap(2.0).min_height(TOUCH)
    }

    /// A labelled switch, which flips `on` when it is pressed.
    pub fn toggle(&mut self, label: impl Display, on: &mut bool) -> Element<'_> {
        let Theme { control, accent, radius, .. } = *self.theme();
        let mut toggle = self.control(Kind::Toggle(*on), &label);
        toggle.changed = toggle.clicked();
        *on ^= toggle.changed;
        toggle.node().kind = Kind::Toggle(*on);
        toggle.flow(Flow::Row).gap(16.0).min_height(TOUCH).radius(radius).show(|ui| {
            ui.text(label).grow();
            let track = ui.row().size(48.0, KNOB + 6.0).padding(3.0).rigid().radius(ROUND).transition(0.15);
            track.paint(if *on { accent } else { control }).show(|ui| {
                ui.knob().offset(if *on { 20.0 } else { 0.0 }, 0.0).transition(0.15);
            });
        })
    }

    /// A labelled slider, which sets `value` as it is dragged.
    pub fn slider(
        &mut self,
        label: impl Display,
        value: &mut f32,
        range: RangeInclusive<f32>,
    ) -> Element<'_> {
        self.stepped_slider(label, value, range, 0.0)
    }

    /// A slider that stops only at whole steps from the start of its range.
    pub fn stepped_slider(
        &mut self,
        label: impl Display,
        value: &mut f32,
        range: RangeInclusive<f32>,
        step: f32,
    ) -> Element<'_> {
        let Theme { control, accent, radius, .. } = *self.theme();
        let (min, step) = (finite(*range.start()), finite(step).max(0.0));
        let max = finite(*range.end()).max(min);
        let mut changed = false;
        self.key.get_or_insert_with(|| key_of(&label));
        let mut row = self.row().gap(16.0).show(|ui| {
            ui.text(&label);
            let mut slider = ui.control(Kind::Slider { value: min, min, max, step }, &label);
            if let Some(&Reply::Slide(_, to, _)) = slider.last_edit() {
                let to = if step > 0.0 { min + ((to - min) / step).round() * step } else { to };
                let to = finite(to).clamp(min, max);
                changed = std::mem::replace(value, to) != to;
            }
            let value = finite(*value).clamp(min, max);
            slider.node().kind = Kind::Slider { value, min, max, step };
            let share = finite((value - min) / (max - min));
            slider.flow(Flow::Row).share(1.0).min_width(120.0).height(TOUCH).radius(radius).show(|ui| {
                ui.overlay().fill_layer().justify(Align::Center).show(|ui| {
                    ui.bar(share, 6.0, control, accent, Kind::Box).margin_xy(KNOB / 2.0, 0.0);
                });
                ui.add(Kind::Box).share(share);
                ui.knob();
                ui.add(Kind::Box).share(1.0 - share);
            });
        });
        row.changed = changed;
        row
    }

    /// One line of editable text. Enter [`submits`](Element::submitted) it.
    pub fn text_field(&mut self, label: impl Display, text: &mut String) -> Element<'_> {
        self.text_area(label, text, 1)
    }

    /// Editable text, this many lines high, which scrolls if it has more.
    pub fn text_area(&mut self, label: impl Display, text: &mut String, lines: u16) -> Element<'_> {
        let Theme { control, line, radius, .. } = *self.theme();
        let mut field = self.control(Kind::Field { lines: lines.max(1) }, &label);
        if let Some(Reply::Type(_, typed, _)) = field.last_edit()
            && typed != text
        {
            text.clone_from(typed);
            field.changed = true;
        }
        let field = field.text(text).placeholder(label).background(control).border(1.0, line).radius(radius);
        field.padding_xy(14.0, 12.0).min_width(80.0).text_align(Align::Start)
    }

    /// A bar filled to a share between 0 and 1. The label is for screen readers.
    pub fn progress(&mut self, label: impl Display, share: f32) -> Element<'_> {
        let Theme { control, accent, .. } = *self.theme();
        let share = finite(share).clamp(0.0, 1.0);
        self.bar(share, 10.0, control, accent, Kind::Progress(share)).min_width(80.0).label(label)
    }

    fn bar(&mut self, share: f32, height: f32, track: Color, fill: Color, kind: Kind) -> Element<'_> {
        self.add_firm(kind).height(height).radius(ROUND).paint(track).show(|ui| {
            ui.add(Kind::Box).width(Length::Percent(share * 100.0)).grow().radius(ROUND).paint(fill);
        })
    }

    /// A word longer than the parent is wide breaks, and does not stick out.
    fn words(&mut self, kind: Kind, text: impl Display) -> Element<'_> {
        self.add(kind).text(text).max_width(Length::Percent(100.0))
    }

    fn knob(&mut self) -> Element<'_> {
        let shadow = Shadow { drop: 1.0, blur: 4.0, color: Color::BLACK.with_alpha(0.35) };
        self.add(Kind::Box).size(KNOB, KNOB).rigid().radius(ROUND).paint(Color::WHITE).shadow(shadow)
    }

    fn control(&mut self, kind: Kind, label: impl Display) -> Element<'_> {
        self.key.get_or_insert_with(|| key_of(&label));
        self.add_firm(kind).label(label).with(Property::Solid(true))
    }

    /// Adds a node that gives way in a row, but is never squashed in a column.
    fn add_firm(&mut self, kind: Kind) -> Element<'_> {
        let mut style = self.hud.draft.nodes()[self.parent].style.iter();
        let flow = style.rfind(|property| matches!(property, Property::Flow(_)));
        let in_row = flow == Some(&Property::Flow(Flow::Row));
        self.add(kind).when(!in_row, Element::rigid)
    }

    fn add(&mut self, kind: Kind) -> Element<'_> {
        let index = self.hud.draft.push(self.parent, kind, self.key.take().unwrap_or_default());
        Element::new(self.hud, index, self.parent)
    }

    /// A layer over the parent, and the one box that it anchors.
    pub(super) fn into_layer(self, key: NodeId) -> Element<'a> {
        let layer = self.hud.draft.push(self.parent, Kind::Layer { modal: false, depth: 0 }, key);
        let centred = [Property::Align(Align::Center), Property::Justify(Align::Center)];
        self.hud.draft.node(layer).style.extend(centred);
        let index = self.hud.draft.push(layer, Kind::Box, NodeId::ROOT);
        Element::new(self.hud, index, layer).min_height(0.0)
    }
}

/// A number that compares equal to itself and that JSON can hold.
fn finite(number: f32) -> f32 {
    if number.is_finite() { number } else { 0.0 }
}

/// Hashes a label as it is formatted, with no string in between.
fn key_of(label: &dyn Display) -> NodeId {
    struct Key(NodeId);

    impl Write for Key {
        fn write_str(&mut self, part: &str) -> std::fmt::Result {
            self.0 = self.0.child(part);
            Ok(())
        }
    }

    let mut key = Key(NodeId::ROOT);
    write!(key, "{label}").expect("a Display implementation returned an error");
    key.0
}
