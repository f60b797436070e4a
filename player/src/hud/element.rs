//! A widget that has just been added: what it holds, and what the player did to it.

use std::fmt::{Display, Write};

use super::{Anchor, Hud, Kind, Length, Node, Property, Rect, Reply, Ui};

/// The depth at which modal panels lie.
const MODAL_DEPTH: i32 = 100;

/// A widget that has just been added. Style it, fill it, and ask what the player did, in one chain.
pub struct Element<'a> {
    pub(super) hud: &'a mut Hud,
    index: usize,
    parent: usize,
    pub(super) changed: bool,
}

/// # Contents and input
impl<'a> Element<'a> {
    pub(super) fn new(hud: &'a mut Hud, index: usize, parent: usize) -> Self {
        Self { hud, index, parent, changed: false }
    }

    /// Adds children.
    pub fn show(self, contents: impl FnOnce(&mut Ui)) -> Self {
        contents(&mut Ui::new(self.hud, self.index));
        self
    }

    /// Whether this button was pressed, by pointer, keyboard or screen reader. True in one frame for each press.
    pub fn clicked(&self) -> bool {
        let node = &self.hud.draft.nodes()[self.index];
        if !node.kind.is_pressable() {
            self.hud.misuse("clicked", "a button, a toggle, a one-line field or `ui.tile(..)`");
        }
        !node.disabled && self.hud.actions.contains(&Reply::Press(node.id))
    }

    /// Whether Enter was pressed in this one-line field.
    pub fn submitted(&self) -> bool {
        self.clicked()
    }

    /// Whether the player changed this toggle's, slider's or field's value in this frame.
    pub fn changed(&self) -> bool {
        self.changed
    }

    /// Where the host last laid it out, leaving motion and scrolling aside.
    ///
    /// It is `None` until the host has answered, a frame or two after the first call. A new place wakes the game.
    pub fn rect(mut self) -> Option<Rect> {
        self.node().measured = true;
        let id = self.node().id;
        self.hud.rects.get(&id).copied()
    }

    /// When false, it is dimmed, and it and all inside it ignore input.
    pub fn enabled(mut self, enabled: bool) -> Self {
        self.node().disabled = !enabled;
        if enabled { self } else { self.opacity(0.4) }
    }

    /// What screen readers and tests call it. Icons and images without a label are decoration.
    pub fn label(mut self, label: impl Display) -> Self {
        overwrite(&mut self.node().label, &label);
        self
    }

    /// What this field shows while it is empty, in place of its label.
    pub fn placeholder(mut self, text: impl Display) -> Self {
        overwrite(&mut self.node().placeholder, &text);
        self
    }

    /// Has screen readers speak its text whenever that changes.
    pub fn announce(self) -> Self {
        self.with(Property::Announce(true))
    }

    /// Gives this control the keyboard as it appears, if the game has the keyboard.
    pub fn focus(mut self) -> Self {
        if !matches!(self.node().kind, Kind::Button | Kind::Toggle(_) | Kind::Field { .. }) {
            self.hud.misuse("focus", "a button, a toggle or a field");
        }
        self.with(Property::Focus(true))
    }

    /// Applies a style that several elements share, or one that depends on something.
    pub fn styled(self, style: impl FnOnce(Self) -> Self) -> Self {
        style(self)
    }

    /// Applies a style only if `condition` holds.
    pub fn when(self, condition: bool, style: impl FnOnce(Self) -> Self) -> Self {
        if condition { style(self) } else { self }
    }

    #[inline]
    pub(super) fn node(&mut self) -> &mut Node {
        self.hud.draft.node(self.index)
    }

    #[inline]
    pub(super) fn with(mut self, property: Property) -> Self {
        use Property::{Enter, Exit, Pulse, Transition};
        if !(self.hud.reduced_motion && matches!(property, Enter(_) | Exit(_) | Pulse(..) | Transition(_))) {
            self.node().style.push(property);
        }
        self
    }

    pub(super) fn text(mut self, text: impl Display) -> Self {
        overwrite(&mut self.node().text, &text);
        self
    }

    /// This frame's last edit of it, which the host is then told that the game has seen.
    pub(super) fn last_edit(&mut self) -> Option<&Reply> {
        let Hud { draft, actions, edits, .. } = &mut *self.hud;
        let node = draft.node(self.index);
        let last = actions.iter().rev().find_map(|action| match *action {
            Reply::Slide(id, _, count) | Reply::Type(id, _, count) if id == node.id => Some((action, count)),
            _ => None,
        });
        if let Some((_, count)) = last {
            edits.insert(node.id, count);
        }
        node.edit = edits.get(&node.id).copied().unwrap_or(0);
        last.map(|(action, _)| action)
    }
}

/// # Panels, screens and overlays
impl Element<'_> {
    /// Where it sits: a panel in the safe area, an overlay in its parent.
    pub fn anchor(mut self, anchor: Anchor) -> Self {
        let [across, down] = anchor.alignment();
        if let Some(layer) = self.layer("anchor") {
            layer.style.extend([Property::Align(across), Property::Justify(down)]);
        }
        self
    }

    /// Dims everything behind this panel, and keeps the pointer and the focus from it.
    pub fn modal(mut self) -> Self {
        let scrim = self.hud.theme.scrim;
        if let Some(layer) = self.layer("modal") {
            layer.kind = Kind::Layer { modal: true, depth: MODAL_DEPTH };
            let fade = super::Motion::FADE.lasting(0.15);
            layer.style.extend([Property::Background(scrim, scrim), Property::Solid(true)]);
            layer.style.extend([Property::Enter(fade), Property::Exit(fade)]);
        }
        self
    }

    /// Covers the whole canvas behind this panel, unsafe edges included, with a colour.
    pub fn backdrop(mut self, color: becalm_systems::color::Color) -> Self {
        if let Some(layer) = self.layer("backdrop") {
            layer.style.extend([Property::Background(color, color), Property::Solid(true)]);
        }
        self
    }

    /// Higher panels cover lower ones, and later ones their equals. Panels lie at 0, and modal ones at 100.
    pub fn depth(mut self, new: i32) -> Self {
        if let Some(Node { kind: Kind::Layer { depth, .. }, .. }) = self.layer("depth") {
            *depth = new;
        }
        self
    }

    /// The least room between it and the edges of the safe area, or of an overlay's parent. A panel has 12.
    pub fn inset(mut self, inset: f32) -> Self {
        if let Some(layer) = self.layer("inset") {
            layer.style.push(Property::Padding([inset; 4]));
        }
        self
    }

    pub(super) fn fill_layer(self) -> Self {
        self.size(Length::Percent(100.0), Length::Percent(100.0))
    }

    fn layer(&mut self, call: &'static str) -> Option<&mut Node> {
        let parent = self.hud.draft.node(self.parent);
        if !matches!(parent.kind, Kind::Layer { .. }) {
            self.hud.misuse(call, "`hud.panel(..)`, `hud.screen(..)` or `ui.overlay()`");
            return None;
        }
        Some(self.hud.draft.node(self.parent))
    }
}

fn overwrite(string: &mut String, text: &dyn Display) {
    string.clear();
    write!(string, "{text}").expect("a Display implementation returned an error");
}
