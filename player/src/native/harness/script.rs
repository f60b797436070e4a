//! What a test does in the player's place. The next frame sees it.

use anyhow::Result;
use glam::Vec2;
use serde::Serialize;

use super::Harness;
use crate::host::{HostEvent, Message};
use crate::hud::{Hud, HudError, Reply};
use crate::input::{InputEvent, Key, MouseButton, PointerAction, PointerId, PointerKind, PointerSample};

/// # Input
///
/// Positions are logical pixels. Pointers reach the scene even under the HUD, whose controls are worked by label.
impl Harness {
    /// Anything that a host can report.
    pub fn send(&mut self, event: HostEvent) -> &mut Self {
        self.runtime.handle(event);
        self
    }

    /// Any input.
    pub fn input(&mut self, event: InputEvent) -> &mut Self {
        self.send(HostEvent::Input(event))
    }

    /// Presses a key and holds it.
    pub fn key_down(&mut self, key: Key) -> &mut Self {
        self.input(InputEvent::KeyDown(key))
    }

    /// Lets go of a key.
    pub fn key_up(&mut self, key: Key) -> &mut Self {
        self.input(InputEvent::KeyUp(key))
    }

    /// Presses a key and lets go.
    pub fn press(&mut self, key: Key) -> &mut Self {
        self.key_down(key).key_up(key)
    }

    /// One thing that the mouse does.
    pub fn mouse(&mut self, action: PointerAction, position: Vec2) -> &mut Self {
        self.input(InputEvent::Pointer(PointerSample {
            id: PointerId(-1),
            kind: PointerKind::Mouse,
            action,
            position,
        }))
    }

    /// One thing that the finger with this number does.
    pub fn finger(&mut self, number: u32, action: PointerAction, position: Vec2) -> &mut Self {
        let id = PointerId(number.into());
        self.input(InputEvent::Pointer(PointerSample { id, kind: PointerKind::Touch, action, position }))
    }

    /// Clicks the main button.
    pub fn tap(&mut self, position: Vec2) -> &mut Self {
        self.swipe([position])
    }

    /// Presses the main button at the first point, moves through the rest, and lets go at the last.
    pub fn swipe(&mut self, points: impl IntoIterator<Item = Vec2>) -> &mut Self {
        let mut last = None;
        for point in points {
            let is_first = last.replace(point).is_none();
            self.mouse(
                if is_first { PointerAction::Down(MouseButton::Left) } else { PointerAction::Move },
                point,
            );
        }
        match last {
            Some(last) => self.mouse(PointerAction::Up(MouseButton::Left), last),
            None => self,
        }
    }

    /// Gives the canvas another size, in logical pixels.
    pub fn resize(&mut self, size: impl Into<[f32; 2]>, pixel_ratio: f32) -> &mut Self {
        self.send(HostEvent::Resized { size: size.into(), pixel_ratio })
    }

    /// Sends a message, as an embedding page would.
    pub fn message(&mut self, name: &str, data: &impl Serialize) -> Result<&mut Self> {
        Ok(self.send(HostEvent::Message(Message::new(name, data)?)))
    }
}

/// # The HUD
///
/// Each call fails, and lists the labels that there are, if the player could not do the same.
impl Harness {
    /// The HUD as of the last frame: see [`Hud::shows`] and [`Hud::texts`].
    pub fn hud(&self) -> &Hud {
        self.resource()
    }

    /// Presses the button or toggle with this label.
    pub fn click(&mut self, label: &str) -> Result<&mut Self> {
        self.work(self.hud().press(label))
    }

    /// Replaces the text of the field with this label.
    pub fn enter_text(&mut self, label: &str, text: &str) -> Result<&mut Self> {
        self.work(self.hud().enter_text(label, text))
    }

    /// Drags the slider with this label to a value.
    pub fn slide(&mut self, label: &str, value: f32) -> Result<&mut Self> {
        self.work(self.hud().slide(label, value))
    }

    fn work(&mut self, control: Result<Reply, HudError>) -> Result<&mut Self> {
        Ok(self.send(HostEvent::Hud(control?)))
    }
}
