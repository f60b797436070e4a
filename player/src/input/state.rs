//! The frame's input, as systems read it.

use glam::Vec2;

use super::gestures::Gestures;
use super::{
    Drag, InputEvent, Key, MouseButton, Pinch, PointerAction, PointerKind, PointerSample, Press, Stroke, Tap,
};

/// A key or a pointer's button. Either converts into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Button {
    /// On the keyboard.
    Key(Key),
    /// On any pointer.
    Mouse(MouseButton),
}

impl From<Key> for Button {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl From<MouseButton> for Button {
    fn from(button: MouseButton) -> Self {
        Self::Mouse(button)
    }
}

/// The resource that holds what the player has done since the last frame, however long ago that was.
///
/// Positions are logical pixels from the canvas's top left corner. A frame may have no fixed step or several,
/// so a fixed-step system should use [`held`](Self::held), or read [`InputEvent`] and [`Tap`] as events.
#[derive(Clone, Debug, Default)]
pub struct Input {
    held_keys: Vec<Key>,
    pressed: Vec<Button>,
    released: Vec<Button>,
    keystrokes: Vec<Key>,
    text: String,
    shortcut_text: String,
    wheel: Vec2,
    pointer: Option<Vec2>,
    samples: Vec<PointerSample>,
    gestures: Gestures,
}

impl Input {
    /// Whether it is down now.
    pub fn held(&self, button: impl Into<Button>) -> bool {
        match button.into() {
            Button::Key(key) => self.held_keys.contains(&key),
            Button::Mouse(button) => self.presses().iter().any(|press| press.button == button),
        }
    }

    /// Whether it went down this frame, even if it is up again.
    pub fn pressed(&self, button: impl Into<Button>) -> bool {
        self.pressed.contains(&button.into())
    }

    /// Whether it came up this frame, or was let go because the game lost focus.
    pub fn released(&self, button: impl Into<Button>) -> bool {
        self.released.contains(&button.into())
    }

    /// −1, 0 or 1, from two opposed keys. One that was pressed and released within the frame counts.
    pub fn axis(&self, negative: Key, positive: Key) -> f32 {
        let down = |key| f32::from(self.held(key) || self.pressed(key));
        down(positive) - down(negative)
    }

    /// Whether either Shift is down, or was during this frame.
    pub fn shift(&self) -> bool {
        self.any_down(&[Key::ShiftLeft, Key::ShiftRight])
    }

    /// Whether a Control or Command key is down, or was during this frame.
    pub fn shortcut(&self) -> bool {
        self.any_down(&[Key::ControlLeft, Key::ControlRight, Key::MetaLeft, Key::MetaRight])
    }

    /// Every key that went down or repeated this frame, in order: what moves a cursor through a grid.
    pub fn keystrokes(&self) -> &[Key] {
        &self.keystrokes
    }

    /// What was typed this frame, in the player's own layout.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The letters pressed with Control or Command this frame, in the player's own layout. They are not in `text`.
    pub fn shortcut_text(&self) -> &str {
        &self.shortcut_text
    }

    /// Logical pixels scrolled this frame: positive is right and down.
    pub fn wheel(&self) -> Vec2 {
        self.wheel
    }

    /// Where the pointer that last did something is, unless it has left the canvas or was a finger that lifted.
    pub fn pointer(&self) -> Option<Vec2> {
        self.pointer
    }

    /// Every position of every pointer this frame, in order, coalesced moves included.
    pub fn pointer_samples(&self) -> &[PointerSample] {
        &self.samples
    }

    /// The path of every pressed pointer this frame, as joined segments in order.
    pub fn strokes(&self) -> &[Stroke] {
        &self.gestures.strokes
    }

    /// Every button and finger that is down, oldest first.
    pub fn presses(&self) -> &[Press] {
        &self.gestures.presses
    }

    /// Every finger that is down, oldest first.
    pub fn touches(&self) -> impl Iterator<Item = &Press> {
        self.presses().iter().filter(|press| press.kind == PointerKind::Touch)
    }

    /// This frame's taps and clicks, in order.
    pub fn taps(&self) -> &[Tap] {
        &self.gestures.taps
    }

    /// The drags in progress, and those that ended this frame. A second finger turns a drag into a pinch.
    pub fn drags(&self) -> &[Drag] {
        &self.gestures.drags
    }

    /// What two fingers did this frame, on a screen or a trackpad.
    pub fn pinch(&self) -> Option<Pinch> {
        self.gestures.pinch
    }

    /// Forgets what lasts for one frame.
    pub(crate) fn begin_frame(&mut self) {
        self.pressed.clear();
        self.released.clear();
        self.keystrokes.clear();
        self.text.clear();
        self.shortcut_text.clear();
        self.wheel = Vec2::ZERO;
        self.samples.clear();
        self.gestures.begin_frame();
    }

    pub(super) fn apply(&mut self, event: &InputEvent) {
        match *event {
            InputEvent::KeyDown(key) => {
                self.keystrokes.push(key);
                if !self.held(key) {
                    self.held_keys.push(key);
                    self.pressed.push(key.into());
                }
            }
            InputEvent::KeyUp(key) => {
                self.released.extend(self.held_keys.extract_if(.., |held| *held == key).map(Button::Key));
            }
            InputEvent::Text(ref text) => self.text.push_str(text),
            InputEvent::Shortcut(ref text) => self.shortcut_text.push_str(text),
            InputEvent::Pointer(sample) => self.point(sample),
            InputEvent::Wheel(pixels) => self.wheel += pixels,
            InputEvent::Magnify(scale) => {
                let center = self.pointer.unwrap_or_default();
                self.gestures.add_pinch(Pinch { center, scale, pan: Vec2::ZERO, twist: 0.0 });
            }
            InputEvent::FocusLost => {
                self.released.extend(self.held_keys.drain(..).map(Button::Key));
                while let Some(&Press { pointer: id, kind, position, .. }) = self.presses().first() {
                    self.point(PointerSample { id, kind, action: PointerAction::Cancel, position });
                }
            }
        }
    }

    fn point(&mut self, sample: PointerSample) {
        let own = self.gestures.presses.iter().filter(|press| press.pointer == sample.id);
        let mut held = own.map(|press| Button::Mouse(press.button));
        let mut gone = false;
        match sample.action {
            PointerAction::Down(button) => self.pressed.push(button.into()),
            PointerAction::Move => {}
            PointerAction::Up(button) => {
                // Its press went to the HUD or to another window, so its release belongs there too.
                let Some(button) = held.find(|held| *held == button.into()) else { return };
                self.released.push(button);
                gone = sample.kind == PointerKind::Touch;
            }
            PointerAction::Leave => gone = true,
            PointerAction::Cancel => {
                self.released.extend(held);
                gone = true;
            }
        }
        self.pointer = (!gone).then_some(sample.position);
        self.samples.push(sample);
        self.gestures.apply(sample);
    }

    fn any_down(&self, keys: &[Key]) -> bool {
        keys.iter().any(|&key| self.held(key) || self.released(key))
    }
}
