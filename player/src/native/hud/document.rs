//! The window's copy of the HUD's nodes, patched in place and laid out by taffy.

use std::collections::{HashMap, HashSet};

use egui::epaint::MarginF32;
use egui::{Rect, Vec2, vec2};
use taffy::style_helpers::length;
use taffy::{AvailableSpace, Size, TaffyTree};

use super::fonts::Fonts;
use super::look::{self, Look, TextStyle};
use super::motion::Motions;
use super::pictures::Pictures;
use crate::hud::{self, Kind, Node, NodeId, Reply};

/// Names an item. A node that comes back while it is still exiting has two.
pub type Key = taffy::NodeId;

const KNOWN: &str = "every key names a node of the tree";

/// A node, and all that the window remembers of it.
#[derive(Default)]
pub struct Item {
    pub node: Node,
    pub look: Look,
    pub text: TextStyle,
    pub children: Vec<Key>,
    /// Former children that are exiting, and when each is done.
    pub leaving: Vec<(Key, f64)>,
    /// From the parent's top left corner.
    pub corner: Vec2,
    pub size: Vec2,
    pub padding: MarginF32,
    /// How far down it is scrolled.
    pub scroll: f32,
    /// How far it can be.
    pub scroll_range: f32,
    /// How far below its top its descendants end.
    reach: f32,
    pub motions: Motions,
    /// How many edits the player has made. While the game is behind, the window's value stands.
    pub edits: u32,
    pub wants_focus: bool,
    parent: Option<Key>,
    /// The parent's text style as of the last restyling. `None` asks for another.
    inherited: Option<TextStyle>,
    styled_before: bool,
    /// The narrowest and the widest that its text can be.
    text_widths: Option<[f32; 2]>,
    reported: Option<Rect>,
    /// Where egui keeps how far a text area is scrolled.
    pub scroller: Option<egui::Id>,
}

#[derive(Default)]
pub struct Document {
    pub items: HashMap<Key, Item>,
    keys: HashMap<NodeId, Key>,
    tree: TaffyTree<()>,
    /// The size that it is laid out for.
    laid_out: Option<Vec2>,
    /// Items that are gone, but of which egui may still keep something.
    pub discarded: Vec<Item>,
}

impl Document {
    pub fn root(&self) -> Option<Key> {
        self.keys.get(&NodeId::ROOT).copied()
    }

    pub fn item(&mut self, key: Key) -> &mut Item {
        self.items.get_mut(&key).expect(KNOWN)
    }

    /// `now` is `None` where nothing may move.
    pub fn patch(&mut self, set: Vec<Node>, remove: &[NodeId], now: Option<f64>) {
        self.laid_out = None;
        let gone: HashSet<Key> = remove.iter().filter_map(|id| self.keys.remove(id)).collect();
        let tops = gone.iter().filter_map(|&key| Some((key, self.items[&key].parent?)));
        let tops: Vec<_> = tops.filter(|(_, parent)| !gone.contains(parent)).collect();
        set.into_iter().for_each(|node| self.set(node));
        for (key, parent) in tops {
            match now.and_then(|now| self.start_exit(key, now)) {
                Some(end) => self.item(parent).leaving.push((key, end)),
                None => self.discard(key),
            }
        }
    }

    fn set(&mut self, mut node: Node) {
        let key = self.key_for(node.id);
        if self.items[&key].node.children != node.children {
            let children: Vec<_> = node.children.iter().map(|&id| self.key_for(id)).collect();
            children.iter().for_each(|&child| self.item(child).parent = Some(key));
            self.tree.set_children(key, &children).expect(KNOWN);
            self.item(key).children = children;
        }
        let item = self.item(key);
        if node.edit < item.edits {
            (node.kind, node.text) = (item.node.kind, std::mem::take(&mut item.node.text));
        }
        (item.node, item.inherited) = (node, None);
    }

    fn key_for(&mut self, id: NodeId) -> Key {
        *self.keys.entry(id).or_insert_with(|| {
            let key = self.tree.new_leaf_with_context(taffy::Style::default(), ()).expect(KNOWN);
            self.items.insert(key, Item::default());
            key
        })
    }

    /// Starts the exit of an item, and of the panel inside a layer. Says when they end, if there are any.
    fn start_exit(&mut self, key: Key, now: f64) -> Option<f64> {
        let item = self.item(key);
        item.motions.exit(now);
        let own = item.look.exit.map(|exit| now + f64::from(exit.delay + exit.seconds));
        let panel = item.children.first().copied().filter(|_| matches!(item.node.kind, Kind::Layer { .. }));
        own.into_iter().chain(panel.and_then(|panel| self.start_exit(panel, now))).reduce(f64::max)
    }

    /// Frees an item that has left the tree, with all inside it.
    pub fn discard(&mut self, key: Key) {
        let item = self.items.remove(&key).expect(KNOWN);
        self.tree.remove(key).expect(KNOWN);
        item.children
            .iter()
            .chain(item.leaving.iter().map(|(key, _)| key))
            .for_each(|&key| self.discard(key));
        // Its node may have come back while it was leaving.
        if !self.keys.contains_key(&item.node.id) {
            self.discarded.push(item);
        }
    }

    /// Has every item styled and measured again, as a font or an image has changed.
    pub fn invalidate(&mut self) {
        self.laid_out = None;
        self.items.values_mut().for_each(|item| item.inherited = None);
    }

    /// Brings styles and places up to date, and reports the measured nodes that have moved.
    pub fn lay_out(&mut self, size: Vec2, surroundings: &Surroundings, emit: &mut dyn FnMut(Reply)) {
        let Some(root) = self.root().filter(|_| self.laid_out != Some(size)) else { return };
        self.laid_out = Some(size);
        self.restyle(root, TextStyle::default(), surroundings);
        let mut style = self.tree.style(root).expect(KNOWN).clone();
        style.size = Size { width: length(size.x), height: length(size.y) };
        self.tree.set_style(root, style).expect(KNOWN);

        // egui rounds to the device's pixels, which are finer than taffy's.
        self.tree.disable_rounding();
        let measure = |inputs, key, _: Option<&mut ()>, style: &taffy::Style| {
            let item = self.items.get_mut(&key).expect(KNOWN);
            let content = |_, room: Size<AvailableSpace>| item.measure(room.width, surroundings);
            taffy::compute_leaf_layout(inputs, style, |_, _| 0.0, content)
        };
        let room = Size { width: size.x, height: size.y }.map(AvailableSpace::Definite);
        self.tree.compute_layout_with_measure(root, room, measure).expect(KNOWN);
        self.place(root, Vec2::ZERO, emit);
    }

    fn restyle(&mut self, key: Key, inherited: TextStyle, surroundings: &Surroundings) {
        let item = self.items.get_mut(&key).expect(KNOWN);
        if item.inherited.replace(inherited) != Some(inherited) {
            let (mut layout, look, text) = look::resolve(&item.node, inherited);
            let old = std::mem::replace(&mut item.styled_before, true).then_some(item.look);
            if let Some(now) = surroundings.now {
                item.motions.retarget(old.as_ref(), &look, now);
            }
            item.wants_focus |= look.focus && !item.look.focus;
            (item.look, item.text, item.text_widths) = (look, text, None);
            let natural = match item.node.kind {
                Kind::Icon { .. } => Some(Vec2::splat(text.size * 1.375)),
                Kind::Image(media) => surroundings.pictures.size(media),
                _ => None,
            };
            natural.inspect(|&natural| look::fit_picture(&mut layout, natural));
            self.tree.set_style(key, layout).expect(KNOWN);
        }
        let text = item.text;
        for index in 0..item.children.len() {
            self.restyle(self.items[&key].children[index], text, surroundings);
        }
    }

    fn place(&mut self, key: Key, parent_corner: Vec2, emit: &mut dyn FnMut(Reply)) {
        let (layout, item) = (self.tree.unrounded_layout(key), self.items.get_mut(&key).expect(KNOWN));
        let (size, padding) = (vec2(layout.size.width, layout.size.height), layout.padding);
        let taffy::Rect { left, right, top, bottom } = padding;
        (item.corner, item.size) = (vec2(layout.location.x, layout.location.y), size);
        item.padding = MarginF32 { left, right, top, bottom };
        let rect = Rect::from_min_size((parent_corner + item.corner).to_pos2(), size);
        if !item.node.measured {
            item.reported = None;
        } else if item.reported.replace(rect) != Some(rect) {
            let [min, max] = [rect.min, rect.max].map(|corner| glam::vec2(corner.x, corner.y));
            emit(Reply::Placed(item.node.id, hud::Rect { min, max }));
        }
        let mut bottom = 0.0_f32;
        for index in 0..item.children.len() {
            let child = self.items[&key].children[index];
            self.place(child, rect.min.to_vec2(), emit);
            bottom =
                bottom.max(self.items[&child].bottom() + self.tree.unrounded_layout(child).margin.bottom);
        }
        let item = self.item(key);
        item.reach = bottom;
        let range =
            if item.look.overflow == hud::Overflow::Scroll { bottom + padding.bottom - size.y } else { 0.0 };
        item.scroll_range = if range >= 1.0 { range } else { 0.0 };
    }
}

/// What layout depends on beside the nodes.
pub struct Surroundings<'a> {
    pub context: &'a egui::Context,
    pub fonts: &'a Fonts,
    pub pictures: &'a Pictures,
    /// `None` where nothing may move.
    pub now: Option<f64>,
}

impl Item {
    /// How far below its parent's top it and what sticks out of it end.
    fn bottom(&self) -> f32 {
        let reach = if self.look.overflow == hud::Overflow::Show { self.reach } else { 0.0 };
        self.corner.y + self.size.y.max(reach)
    }

    fn measure(
        &mut self,
        room: AvailableSpace,
        Surroundings { context, fonts, .. }: &Surroundings,
    ) -> Size<f32> {
        let galley = |text: &str, width| fonts.galley(context, text, &self.text, width);
        match self.node.kind {
            Kind::Field { lines } => Size { width: 0.0, height: f32::from(lines) * self.text.line_height() },
            Kind::Text | Kind::Heading => {
                let text = &self.node.text;
                let [narrowest, widest] = *self.text_widths.get_or_insert_with(|| {
                    let width = |text| galley(text, f32::INFINITY).size().x;
                    let widest = width(text);
                    let longest_word = || text.split_whitespace().map(width).fold(0.0, f32::max);
                    [if self.text.one_line { widest } else { longest_word() }, widest]
                });
                let wrap_at = match room {
                    AvailableSpace::MinContent => narrowest,
                    AvailableSpace::Definite(width) => width.min(widest),
                    AvailableSpace::MaxContent => widest,
                };
                let lines = galley(text, wrap_at).rows.len();
                let height = if text.is_empty() { 0.0 } else { lines as f32 * self.text.line_height() };
                Size { width: wrap_at.max(narrowest), height }
            }
            _ => Size::ZERO,
        }
    }
}
