//! What the pointer and the keyboard do to buttons, sliders, fields and lists.

use egui::{CursorIcon, EventFilter, Id, Key, Rect, Response, Sense, TextEdit, Ui, UiBuilder, pos2, vec2};

use super::document::Item;
use super::fonts::Fonts;
use super::look::TextStyle;
use crate::hud::{Kind, Reply};

/// An item where it is shown, and the input.
pub struct Control<'a> {
    pub ui: &'a mut Ui,
    pub item: &'a mut Item,
    pub rect: Rect,
    pub emit: &'a mut dyn FnMut(Reply),
}

/// What a control shows of the input.
#[derive(Default)]
pub struct Feel {
    pub hovered: bool,
    pub pressed: bool,
    pub focused: bool,
}

impl Feel {
    pub fn of(response: &Response, kind: Kind) -> Self {
        let is_button = kind == Kind::Button;
        Self {
            hovered: is_button && response.hovered(),
            pressed: is_button && response.is_pointer_button_down_on(),
            focused: response.has_focus(),
        }
    }
}

pub fn id(item: &Item) -> Id {
    Id::unique(item.node.id)
}

/// Drops what egui keeps of an item that is gone, which it would otherwise keep for ever.
pub fn forget(item: &Item, context: &egui::Context) {
    context.memory_mut(|memory| memory.ignore_focus(id(item)));
    context.data_mut(|data| data.remove::<egui::text_edit::TextEditState>(id(item)));
    if let Some(scroller) = item.scroller {
        context.data_mut(|data| data.remove::<egui::scroll_area::State>(scroller));
        // They cannot be dropped one by one, and only scroll bars have any.
        context.clear_animations();
    }
}

impl Control<'_> {
    pub fn button(self) -> Response {
        let response = self.ui.interact(self.rect, id(self.item), Sense::click());
        if response.clicked() {
            (self.emit)(Reply::Press(self.item.node.id));
        }
        response.on_hover_cursor(CursorIcon::PointingHand)
    }

    pub fn slider(self, value: f32, min: f32, max: f32, step: f32) -> Response {
        let response = self.ui.interact(self.rect, id(self.item), Sense::click_and_drag());
        let mut to = value;
        if let Some(pointer) = response.interact_pointer_pos() {
            let travel = self.rect.x_range().shrink(Kind::SLIDER_KNOB / 2.0);
            to = egui::remap_clamp(pointer.x, travel, min..=max);
        }
        if response.has_focus() {
            let arrows =
                EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
            self.ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
            let presses = |key| self.ui.input(|input| input.num_presses(key)) as f32;
            let steps = presses(Key::ArrowRight) + presses(Key::ArrowUp)
                - presses(Key::ArrowLeft)
                - presses(Key::ArrowDown);
            to += steps * if step > 0.0 { step } else { (max - min) / 100.0 };
            to += (presses(Key::End) - presses(Key::Home)) * (max - min);
        }
        let to = to.clamp(min, max);
        if to != value {
            self.item.node.kind = Kind::Slider { value: to, min, max, step };
            self.item.edits += 1;
            (self.emit)(Reply::Slide(self.item.node.id, to, self.item.edits));
        }
        response.on_hover_cursor(CursorIcon::PointingHand)
    }

    pub fn field(self, lines: u16, fonts: &Fonts, opacity: f32, enabled: bool) -> Response {
        let (content, item) = (self.rect - self.item.padding, self.item);
        let (style, id) = (TextStyle { one_line: lines == 1, ..item.text }, id(item));
        // The padding is part of the field, too.
        let padding = enabled.then(|| self.ui.interact(self.rect, id.with("padding"), Sense::CLICK));
        let padding = padding.map(|padding| padding.on_hover_cursor(CursorIcon::Text));

        let mut ui = self.ui.new_child(UiBuilder::new().id_salt(id).max_rect(content));
        ui.set_opacity(opacity);
        ui.shrink_clip_rect(self.rect.shrink(2.0));
        ui.visuals_mut().text_cursor.stroke.color = style.accent;
        ui.visuals_mut().selection.bg_fill = style.accent.gamma_multiply(0.4);
        ui.visuals_mut().selection.stroke.color = style.color;
        if item.node.text.is_empty() {
            let placeholder = fonts.galley(ui.ctx(), &item.node.placeholder, &style, content.width());
            ui.painter().galley(content.min, placeholder, style.color.gamma_multiply(0.5));
        }
        let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, width| {
            fonts.galley(ui.ctx(), text.as_str(), &style, width)
        };
        let text = &mut item.node.text;
        let edit = if lines == 1 { TextEdit::singleline(text) } else { TextEdit::multiline(text) };
        let edit = edit
            .id(id)
            .frame(egui::Frame::NONE)
            .margin(0)
            .font(fonts.font_id(&style))
            .text_color(style.color);
        let edit = edit
            .layouter(&mut layouter)
            .desired_width(content.width())
            .desired_rows(lines.into())
            .interactive(enabled);
        let response = if lines == 1 {
            ui.add(edit.return_key(None))
        } else {
            let area = egui::ScrollArea::vertical().min_scrolled_height(0.0).show(&mut ui, |ui| ui.add(edit));
            item.scroller = Some(area.id);
            area.inner
        };

        if padding.is_some_and(|padding| padding.clicked()) {
            response.request_focus();
        }
        if response.changed() {
            item.edits += 1;
            (self.emit)(Reply::Type(item.node.id, item.node.text.clone(), item.edits));
        }
        if lines == 1 && response.has_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            (self.emit)(Reply::Press(item.node.id));
        }
        response
    }

    /// Takes the wheel that no list inside has taken, brings `reveal` into view, and draws the scroll bar.
    pub fn scroll(self, reveal: Option<Rect>, opacity: f32, enabled: bool) {
        let Self { ui, item, rect, .. } = self;
        let before = item.scroll;
        let track = rect.y_range().shrink((item.look.radius / 2.0).max(2.0).min(rect.height() / 4.0));
        let length = (track.span() * rect.height() / (rect.height() + item.scroll_range)).max(24.0);
        let travel = (track.span() - length).max(1.0);
        let top = track.min + travel * item.scroll / item.scroll_range;
        let thumb = Rect::from_min_size(pos2(rect.right() - 6.0, top), vec2(4.0, length));
        ui.painter().rect_filled(thumb, 2.0, item.text.color.gamma_multiply(0.35 * opacity));
        if !enabled {
            return;
        }

        let grip = ui.interact(thumb.expand2(vec2(4.0, 0.0)), id(item).with("thumb"), Sense::DRAG);
        item.scroll += grip.drag_delta().y * item.scroll_range / travel;
        if ui.rect_contains_pointer(rect) {
            item.scroll -= ui.input_mut(|input| std::mem::take(&mut input.smooth_scroll_delta.y));
        }
        if let Some(reveal) = reveal.map(|reveal| reveal.expand(8.0)) {
            item.scroll += (reveal.bottom() - rect.bottom()).max(0.0) - (rect.top() - reveal.top()).max(0.0);
        }
        item.scroll = item.scroll.clamp(0.0, item.scroll_range);
        if item.scroll != before {
            ui.ctx().request_repaint();
        }
    }
}
