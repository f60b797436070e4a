//! One egui pass over the document: every item is posed, offered the input, and drawn.

use egui::emath::TSTransform;
use egui::{Color32, Rect, Sense, Stroke, Ui, Vec2, pos2};

use super::controls::{self, Control, Feel};
use super::document::{Document, Item, Key};
use super::fonts::Fonts;
use super::pictures::Pictures;
use super::shapes::Brush;
use crate::hud::{Align, Kind, Overflow, Reply};

/// Which input belongs to the HUD, as of its last pass.
#[derive(Default)]
pub struct Reach {
    /// Where the pointer does.
    pub solids: Vec<Rect>,
    /// The kind of control that has the keyboard.
    pub focused: Option<Kind>,
    /// Whether Tab has anywhere to go.
    pub has_controls: bool,
    /// Whether a modal panel is open.
    pub has_modal: bool,
}

pub struct Pass<'a> {
    pub ui: &'a mut Ui,
    pub document: &'a mut Document,
    pub fonts: &'a Fonts,
    pub pictures: &'a mut Pictures,
    pub emit: &'a mut dyn FnMut(Reply),
    /// Infinite where nothing may move.
    pub now: f64,
    pub reach: Reach,
    /// Where the control is that has just been given the focus, for lists to scroll to.
    pub newly_focused: Option<Rect>,
}

/// What an item takes over from its ancestors.
#[derive(Clone, Copy)]
struct Inside {
    /// The parent's top left corner, before any motion.
    corner: Vec2,
    transform: TSTransform,
    opacity: f32,
    clip: Rect,
    enabled: bool,
    leaving: bool,
    in_control: bool,
}

impl Pass<'_> {
    pub fn run(mut self, root: Key) -> Reach {
        let (transform, clip) = (TSTransform::IDENTITY, self.ui.ctx().viewport_rect());
        let inside = Inside {
            corner: Vec2::ZERO,
            transform,
            opacity: 1.0,
            clip,
            enabled: true,
            leaving: false,
            in_control: false,
        };
        self.visit(root, inside);
        self.reach
    }

    fn visit(&mut self, key: Key, mut inside: Inside) {
        let item = self.document.item(key);
        let rect = Rect::from_min_size((inside.corner + item.corner).to_pos2(), item.size);
        let (pose, moving) = item.motions.pose(&item.look, self.now);
        inside.transform = inside.transform * about(rect, pose.scale, pose.offset);
        inside.opacity *= pose.opacity;
        inside.enabled &= !item.node.disabled;
        self.reach.has_modal |= !inside.leaving && matches!(item.node.kind, Kind::Layer { modal: true, .. });
        if moving || !item.leaving.is_empty() {
            self.ui.ctx().request_repaint();
        }

        self.ui.set_clip_rect(inside.clip);
        let feel = self.offer_input(key, inside.transform * rect, &mut inside);
        let item = self.document.item(key);
        if feel.pressed {
            inside.transform = inside.transform * about(rect, 0.97, Vec2::ZERO);
        }
        let painter = self.ui.painter().clone();
        let brush = Brush { painter: &painter, transform: inside.transform, opacity: inside.opacity };
        let (look, text) = (item.look, item.text);
        let reach = look.shadow.map_or(0.0, |shadow| shadow.blur + shadow.drop.abs());
        if inside.clip.intersects(inside.transform * rect.expand(reach)) {
            look.shadow.inspect(|&shadow| brush.shadow(rect, look.radius, shadow));
            brush.gradient(rect, look.radius, pose.background);
            brush.border(rect, look.radius, look.border);
            if feel.hovered {
                brush.fill(rect, look.radius, text.color.gamma_multiply(0.08));
            }
            draw_contents(brush, item, rect, self.fonts, self.pictures);
        }
        if let Kind::Field { lines } = item.node.kind {
            let control = Control { ui: self.ui, item, rect: inside.transform * rect, emit: self.emit };
            let response = control.field(lines, self.fonts, inside.opacity, inside.enabled);
            self.note_focus(key, &response, inside.enabled);
            if response.has_focus() {
                brush.border(rect, look.radius, Stroke::new(2.0, text.accent));
            }
        }

        self.visit_children(key, rect, inside);
        if feel.focused {
            brush.border(rect.expand(4.0), look.radius + 4.0, Stroke::new(2.0, text.accent));
        }
    }

    fn offer_input(&mut self, key: Key, shown: Rect, inside: &mut Inside) -> Feel {
        let item = self.document.item(key);
        let id = controls::id(item);
        if item.look.solid && !inside.leaving && !inside.in_control {
            self.reach.solids.push(shown.intersect(inside.clip));
            // Whatever lies behind it is then out of the pointer's reach.
            self.ui.interact(shown, id.with("solid"), Sense::CLICK);
        }
        if item.scroll_range > 0.0 && inside.enabled {
            item.scroll -= self.ui.interact(shown, id.with("scroll"), Sense::DRAG).drag_delta().y;
        }
        let kind = item.node.kind;
        let control = Control { ui: self.ui, item, rect: shown, emit: self.emit };
        let response = match kind {
            Kind::Button | Kind::Toggle(_) if inside.enabled => control.button(),
            Kind::Slider { value, min, max, step } if inside.enabled => control.slider(value, min, max, step),
            _ => return Feel::default(),
        };
        inside.in_control = true;
        self.note_focus(key, &response, true);
        Feel::of(&response, kind)
    }

    fn note_focus(&mut self, key: Key, response: &egui::Response, enabled: bool) {
        let item = self.document.item(key);
        self.reach.has_controls |= enabled;
        if enabled && std::mem::take(&mut item.wants_focus) {
            response.request_focus();
            self.ui.ctx().request_repaint();
        }
        if response.has_focus() {
            self.reach.focused = Some(item.node.kind);
        }
        if response.gained_focus() {
            self.newly_focused = Some(response.rect);
        }
    }

    fn visit_children(&mut self, key: Key, rect: Rect, outside: Inside) {
        let item = self.document.item(key);
        let shown = outside.transform * rect;
        item.scroll = item.scroll.clamp(0.0, item.scroll_range);
        let mut inside = Inside { corner: rect.min.to_vec2() - Vec2::Y * item.scroll, ..outside };
        if item.look.overflow != Overflow::Show {
            inside.clip = inside.clip.intersect(shown);
        }
        let (children, leaving) = (std::mem::take(&mut item.children), std::mem::take(&mut item.leaving));
        let focused_before = self.newly_focused;
        children.iter().for_each(|&child| self.visit(child, inside));
        for (child, end) in leaving {
            if self.now < end {
                self.visit(child, Inside { enabled: false, leaving: true, ..inside });
                self.document.item(key).leaving.push((child, end));
            } else {
                self.document.discard(child);
            }
        }

        let item = self.document.item(key);
        item.children = children;
        if item.scroll_range > 0.0 {
            self.ui.set_clip_rect(outside.clip);
            let reveal = self.newly_focused.filter(|_| focused_before.is_none());
            let control = Control { ui: self.ui, item, rect: shown, emit: self.emit };
            control.scroll(reveal, outside.opacity, outside.enabled);
        }
    }
}

/// Scales about a box's middle, then moves.
fn about(rect: Rect, scale: f32, offset: Vec2) -> TSTransform {
    TSTransform::new(rect.center().to_vec2() * (1.0 - scale) + offset, scale.max(1e-3))
}

fn draw_contents(brush: Brush, item: &Item, rect: Rect, fonts: &Fonts, pictures: &mut Pictures) {
    let (context, content, style) = (brush.painter.ctx(), rect - item.padding, &item.text);
    let fitted =
        |size: Vec2| Rect::from_center_size(content.center(), size * (content.size() / size).min_elem());
    match item.node.kind {
        Kind::Text | Kind::Heading => {
            let x = match style.align {
                Align::Start | Align::Fill => content.left(),
                Align::Center => content.center().x,
                Align::End => content.right(),
            };
            let galley = fonts.galley(context, &item.node.text, style, content.width());
            brush.text(pos2(x, content.top()), &galley, style, fonts.needs_thickening(style));
        }
        Kind::Icon { filled } => {
            let square = fitted(Vec2::ONE);
            let side = square.width() * context.pixels_per_point();
            brush.picture(square, 0.0, pictures.icon(context, &item.node.text, filled, side), style.color);
        }
        Kind::Image(media) => {
            if let Some(place) = pictures.size(media).map(fitted)
                && let Some(texture) =
                    pictures.image(context, media, place.width() * context.pixels_per_point())
            {
                brush.picture(place, item.look.radius, texture, Color32::WHITE);
            }
        }
        _ => {}
    }
}
