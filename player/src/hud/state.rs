//! The resource that systems describe the HUD to.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use becalm_systems::asset::Handle;
use becalm_systems::color::Color;

use super::media::Media;
use super::node::NodeMap;
use super::tree::Tree;
use super::{Command, Element, Font, Image, Length, Motion, NodeId, Property, Rect, Reply, Theme, Ui};

/// The HUD. Whatever systems describe during a frame is shown, and whatever they leave out is gone.
///
/// Describing it again unchanged allocates nothing and sends nothing. A change never redraws the scene.
/// Fixed-step systems do not run every frame, so they should not describe it.
pub struct Hud {
    /// Colours, shapes and fonts of everything described from now on.
    pub theme: Theme,
    /// Whether everything described from now on has no motion, even if the system does not ask for that.
    pub reduced_motion: bool,
    pub(super) draft: Tree,
    pub(super) shown: Tree,
    pub(super) media: Media,
    /// What the player did that this frame sees.
    pub(super) actions: Vec<Reply>,
    waiting: VecDeque<Reply>,
    pub(super) edits: NodeMap<u32>,
    pub(super) rects: NodeMap<Rect>,
    /// The calls that have been warned of.
    misused: Mutex<Vec<&'static str>>,
}

impl Default for Hud {
    fn default() -> Self {
        let mut draft = Tree::default();
        draft.clear();
        Self {
            theme: Theme::default(),
            reduced_motion: false,
            draft,
            shown: Tree::default(),
            media: Media::default(),
            actions: Vec::new(),
            waiting: VecDeque::new(),
            edits: NodeMap::default(),
            rects: NodeMap::default(),
            misused: Mutex::default(),
        }
    }
}

impl Hud {
    /// A card in the middle of the safe area, as large as its contents, which scrolls if they do not fit.
    ///
    /// The name tells it from other panels, and is what screen readers call it.
    pub fn panel(&mut self, name: &str) -> Element<'_> {
        let panel = self.layer(name).inset(12.0).card().max_width(Length::Percent(100.0)).scroll();
        panel.enter(Motion::POP).exit(Motion::POP.lasting(0.15))
    }

    /// A see-through column that fills the safe area. The pointer reaches the scene between its elements.
    pub fn screen(&mut self, name: &str) -> Element<'_> {
        self.layer(name).fill_layer().padding(12.0).gap(12.0)
    }

    fn layer(&mut self, name: &str) -> Element<'_> {
        Ui::new(self, Tree::ROOT).into_layer(NodeId::ROOT.child(name)).label(name)
    }

    /// Bakes an image in a tint and hands it to the host now, so that first showing it costs nothing.
    pub fn preload(&mut self, image: &Handle<Image>, tint: Color) {
        self.media.image(image, tint);
    }

    /// Hands a font to the host now, so that no text is first shown without it.
    pub fn preload_font(&mut self, font: &Handle<Font>) {
        self.media.font(font);
    }

    /// Warns, once, of a call on an element that it can do nothing for.
    pub(super) fn misuse(&self, call: &'static str, right_place: &str) {
        let mut misused = self.misused.lock().unwrap_or_else(PoisonError::into_inner);
        if !misused.contains(&call) {
            misused.push(call);
            tracing::warn!("`{call}` does nothing on this HUD element: call it on {right_place}");
        }
    }

    pub(super) fn receive(&mut self, reply: Reply) {
        match reply {
            Reply::Placed(id, rect) => {
                if self.shown.nodes().iter().any(|node| node.id == id) {
                    self.rects.insert(id, rect);
                }
            }
            action => self.waiting.push_back(action),
        }
    }

    /// Gives this frame one press, or else a run of edits, and says whether there was any.
    ///
    /// So two quick presses count twice, and a button sees all that was typed before it, wherever the field is.
    pub(super) fn deliver_actions(&mut self) -> bool {
        let edits = self.waiting.iter().take_while(|action| !matches!(action, Reply::Press(_))).count();
        self.actions.clear();
        self.actions.extend(self.waiting.drain(..edits.max(1).min(self.waiting.len())));
        if self.actions.is_empty() {
            return false;
        }
        // A host may have sent a press before it learnt that the control was disabled or covered.
        let disabled = self.shown.disabled();
        self.actions.retain(|action| !matches!(action, Reply::Press(id) if disabled.get(id) != Some(&false)));
        true
    }

    /// Ends the frame's description, and says how it differs from the last.
    pub(super) fn commit(&mut self) -> Option<Command> {
        let font = self.theme.font.as_ref().map(|font| Property::Font(self.media.font(font)));
        let Theme { text, accent, text_size, .. } = self.theme;
        let root = &mut self.draft.node(Tree::ROOT).style;
        root.extend([Property::Color(text), Property::Accent(accent), Property::TextSize(text_size)]);
        root.extend(font);
        self.draft.stack_layers();

        let mut patch = None;
        // A game that has never had a HUD costs its host nothing.
        if self.draft.nodes().len() > 1 || !self.shown.nodes().is_empty() {
            patch = self.draft.patch_from(&self.shown);
            std::mem::swap(&mut self.draft, &mut self.shown);
        }
        if let Some(Command::Patch { remove, .. }) = &patch {
            for id in remove {
                self.edits.remove(id);
                self.rects.remove(id);
            }
        }
        self.draft.clear();
        patch
    }
}
