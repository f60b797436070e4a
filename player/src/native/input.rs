//! winit's input, as [`InputEvent`]s.

use glam::{Vec2, vec2};
use winit::dpi::PhysicalPosition;
use winit::event::{self, ElementState, KeyEvent, MouseScrollDelta, TouchPhase, WindowEvent};
use winit::keyboard::{KeyCode, ModifiersState, PhysicalKey};

use crate::input::{InputEvent, Key, MouseButton, PointerAction, PointerId, PointerKind, PointerSample};

/// Logical pixels for one notch of a wheel, as in Chromium.
const NOTCH: f32 = 100.0;
/// Fingers are numbered from 0.
const MOUSE: PointerId = PointerId(-1);

/// Remembers what winit does not say with each event.
#[derive(Default)]
pub struct Translator {
    mouse: Vec2,
    modifiers: ModifiersState,
    pixel_ratio: f64,
}

impl Translator {
    /// Takes note of every event, those that go to the HUD too.
    pub fn observe(&mut self, event: &WindowEvent, pixel_ratio: f64) {
        self.pixel_ratio = pixel_ratio;
        match *event {
            WindowEvent::CursorMoved { position, .. } => self.mouse = self.logical(position),
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            _ => {}
        }
    }

    /// Whether this is the player's shortcut for pasting.
    pub fn is_paste(&self, event: &WindowEvent) -> bool {
        let WindowEvent::KeyboardInput { event, is_synthetic: false, .. } = event else { return false };
        // Layouts with no Latin letters keep the shortcut where a US keyboard has it.
        let is_v = match event.logical_key.to_text() {
            Some(letter) if letter.is_ascii() => letter.eq_ignore_ascii_case("v"),
            _ => event.physical_key == KeyCode::KeyV,
        };
        is_v && event.state.is_pressed() && self.is_shortcut()
    }

    pub fn translate(&self, event: &WindowEvent, mut emit: impl FnMut(InputEvent)) {
        match *event {
            // winit makes up presses for keys that are down as focus arrives, such as the Tab of Alt+Tab.
            WindowEvent::KeyboardInput { ref event, is_synthetic: false, .. } => self.keyboard(event, emit),
            WindowEvent::CursorMoved { .. } => emit(self.mouse(PointerAction::Move)),
            WindowEvent::CursorLeft { .. } => emit(self.mouse(PointerAction::Leave)),
            WindowEvent::MouseInput { state, button, .. } => {
                let action = if state.is_pressed() { PointerAction::Down } else { PointerAction::Up };
                if let Some(button) = mouse_button(button) {
                    emit(self.mouse(action(button)));
                }
            }
            WindowEvent::MouseWheel { delta, .. } => emit(InputEvent::Wheel(-match delta {
                MouseScrollDelta::LineDelta(x, y) => vec2(x, y) * NOTCH,
                MouseScrollDelta::PixelDelta(pixels) => self.logical(pixels),
            })),
            WindowEvent::PinchGesture { delta, .. } if delta.is_finite() => {
                emit(InputEvent::Magnify(delta.exp() as f32));
            }
            WindowEvent::Touch(touch) => emit(InputEvent::Pointer(PointerSample {
                id: PointerId(touch.id as i64),
                kind: PointerKind::Touch,
                action: match touch.phase {
                    TouchPhase::Started => PointerAction::Down(MouseButton::Left),
                    TouchPhase::Moved => PointerAction::Move,
                    TouchPhase::Ended => PointerAction::Up(MouseButton::Left),
                    TouchPhase::Cancelled => PointerAction::Cancel,
                },
                position: self.logical(touch.location),
            })),
            WindowEvent::Focused(false) => emit(InputEvent::FocusLost),
            _ => {}
        }
    }

    fn mouse(&self, action: PointerAction) -> InputEvent {
        InputEvent::Pointer(PointerSample {
            id: MOUSE,
            kind: PointerKind::Mouse,
            action,
            position: self.mouse,
        })
    }

    fn logical(&self, position: PhysicalPosition<f64>) -> Vec2 {
        Vec2::from_array(position.to_logical::<f32>(self.pixel_ratio).into())
    }

    /// Control with Alt is how Windows reports AltGr, which types.
    fn is_shortcut(&self) -> bool {
        (self.modifiers.control_key() && !self.modifiers.alt_key()) || self.modifiers.super_key()
    }

    fn keyboard(&self, event: &KeyEvent, mut emit: impl FnMut(InputEvent)) {
        let key = match event.physical_key {
            PhysicalKey::Code(KeyCode::SuperLeft) => Key::MetaLeft,
            PhysicalKey::Code(KeyCode::SuperRight) => Key::MetaRight,
            // winit names every other key as the web does.
            PhysicalKey::Code(code) => Key::from(format!("{code:?}")),
            PhysicalKey::Unidentified(_) => Key::Other,
        };
        if event.state == ElementState::Released {
            return emit(InputEvent::KeyUp(key));
        }
        emit(InputEvent::KeyDown(key));
        let printable =
            |text: Option<&str>| text.filter(|text| !text.contains(char::is_control)).map(String::from);
        let typed = match self.is_shortcut() {
            true => printable(event.logical_key.to_text()).map(InputEvent::Shortcut),
            false => printable(event.text.as_deref()).map(InputEvent::Text),
        };
        typed.into_iter().for_each(emit);
    }
}

fn mouse_button(button: event::MouseButton) -> Option<MouseButton> {
    match button {
        event::MouseButton::Left => Some(MouseButton::Left),
        event::MouseButton::Middle => Some(MouseButton::Middle),
        event::MouseButton::Right => Some(MouseButton::Right),
        event::MouseButton::Back => Some(MouseButton::Back),
        event::MouseButton::Forward => Some(MouseButton::Forward),
        event::MouseButton::Other(_) => None,
    }
}
