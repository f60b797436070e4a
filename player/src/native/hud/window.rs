//! The HUD in a window: which input is its own, and when it must be drawn again.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use becalm_render_graph::Gpu;
use egui::{OutputCommand, Pos2, ViewportId};
use winit::dpi::PhysicalPosition;
use winit::event::{KeyEvent, MouseButton, TouchPhase, WindowEvent};
use winit::keyboard::{Key, ModifiersState, NamedKey, PhysicalKey};
use winit::window::Window;

use super::Surface;
use crate::hud::{Command, Kind, Reply};

/// The time between two pictures of a motion, where the display does not say.
const FRAME: Duration = Duration::from_micros(16_667);

/// The HUD of a window.
pub struct WindowHud {
    surface: Surface,
    input: egui_winit::State,
    /// Opened at the first copy or paste.
    clipboard: Option<arboard::Clipboard>,
    due: Option<Instant>,
    pointer: Option<Pos2>,
    modifiers: ModifiersState,
    /// Whatever went down on the HUD is its own until it comes up, wherever it goes. The scene's are likewise.
    taken: HashSet<Held>,
    scene_buttons: HashSet<MouseButton>,
}

#[derive(PartialEq, Eq, Hash)]
enum Held {
    Button(MouseButton),
    Finger(u64),
    Key(PhysicalKey),
}

impl WindowHud {
    /// An empty one, which costs nothing until the game describes a HUD.
    pub fn new(window: &Window) -> Self {
        let surface = Surface::new();
        let ratio = Some(window.scale_factor() as f32);
        Self {
            input: egui_winit::State::new(
                surface.context.clone(),
                ViewportId::ROOT,
                window,
                ratio,
                None,
                None,
            ),
            surface,
            clipboard: None,
            due: None,
            pointer: None,
            modifiers: ModifiersState::empty(),
            taken: HashSet::new(),
            scene_buttons: HashSet::new(),
        }
    }

    /// Takes a command, for the next update.
    pub fn apply(&mut self, command: Command) {
        self.surface.apply(command);
        self.due = Some(Instant::now());
    }

    /// When it next wants [`Self::update`]. `None` while it is at rest.
    pub fn due(&self) -> Option<Instant> {
        self.due
    }

    /// Says whether the HUD takes an event, which must then be kept from the scene.
    pub fn on_event(&mut self, window: &Window, event: &WindowEvent) -> bool {
        let locate = |at: PhysicalPosition<f64>| {
            Pos2::from(<[f32; 2]>::from(at.to_logical::<f32>(window.scale_factor())))
        };
        let was_over = self.is_solid(self.pointer);
        let (taken, concerned) = match event {
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = Some(locate(*position));
                let dragging = self.taken.iter().any(|held| matches!(held, Held::Button(_)));
                (dragging || self.is_solid(self.pointer) && self.scene_buttons.is_empty(), was_over)
            }
            WindowEvent::CursorLeft { .. } => {
                self.pointer = None;
                (false, was_over)
            }
            WindowEvent::MouseInput { state, button, .. } => {
                let taken = self.follow(Held::Button(*button), state.is_pressed().then_some(was_over));
                self.scene_buttons.remove(button);
                self.scene_buttons.extend((state.is_pressed() && !taken).then_some(*button));
                // A click on the scene takes the keyboard back.
                (taken, self.surface.reach.focused.is_some())
            }
            WindowEvent::Touch(touch) => {
                let taken = match touch.phase {
                    TouchPhase::Started => {
                        self.follow(Held::Finger(touch.id), Some(self.is_solid(Some(locate(touch.location)))))
                    }
                    TouchPhase::Moved => self.taken.contains(&Held::Finger(touch.id)),
                    TouchPhase::Ended | TouchPhase::Cancelled => self.follow(Held::Finger(touch.id), None),
                };
                (taken, self.surface.reach.focused.is_some())
            }
            WindowEvent::MouseWheel { .. } | WindowEvent::PinchGesture { .. } => (was_over, false),
            WindowEvent::KeyboardInput { event: key, .. } => {
                let held = Held::Key(key.physical_key);
                // A repeat belongs to whichever side took the press.
                let wanted = if key.repeat { self.taken.contains(&held) } else { self.wants_key(key) };
                let taken = self.follow(held, key.state.is_pressed().then_some(wanted));
                let presses = matches!(key.logical_key, Key::Named(NamedKey::Enter | NamedKey::Space));
                if key.repeat && presses && !self.is_typing() {
                    // The focus may have moved to another button since.
                    return taken;
                }
                self.leave_button_for_arrow(key);
                self.fetch_clipboard(key, taken);
                (
                    taken,
                    key.logical_key == Key::Named(NamedKey::Escape) && self.surface.reach.focused.is_some(),
                )
            }
            WindowEvent::Ime(_) => (self.is_typing(), false),
            WindowEvent::ModifiersChanged(modifiers) => {
                self.modifiers = modifiers.state();
                (false, self.surface.reach.has_controls)
            }
            WindowEvent::Focused(_) => {
                self.taken.clear();
                self.scene_buttons.clear();
                (false, true)
            }
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => (false, true),
            _ => return false,
        };
        // egui must always know where the pointer is, as a button may appear under it.
        let tracks = matches!(event, WindowEvent::CursorMoved { .. } | WindowEvent::ModifiersChanged(_));
        if taken || concerned || tracks {
            let _ = self.input.on_window_event(window, event);
        }
        if (taken || concerned) && !self.surface.is_unused() {
            self.due = Some(Instant::now());
        } else if self.due.is_none() {
            let events = &mut self.input.egui_input_mut().events;
            let newest = events.iter().rposition(|event| matches!(event, egui::Event::PointerMoved(_)));
            let mut index = 0..;
            events.retain(|event| index.next() == newest || !matches!(event, egui::Event::PointerMoved(_)));
        }
        taken
    }

    /// Runs egui if it is due, and says whether the window must be presented again.
    pub fn update(&mut self, window: &Window, mut emit: impl FnMut(Reply)) -> bool {
        let now = Instant::now();
        if self.due.take_if(|due| *due <= now).is_none() {
            return false;
        }
        let outcome = self.surface.run(self.input.take_egui_input(window), &mut emit);
        for command in &outcome.platform.commands {
            if let OutputCommand::CopyText(text) = command
                && let Err(error) = self.clipboard().and_then(|clipboard| clipboard.set_text(text))
            {
                tracing::warn!("cannot copy to the clipboard: {error}");
            }
        }
        self.input.handle_platform_output(window, outcome.platform);
        let frame = || {
            let millihertz = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
            millihertz.filter(|&rate| rate > 0).map_or(FRAME, |rate| Duration::from_secs(1000) / rate)
        };
        self.due = now.checked_add(if outcome.again_in.is_zero() { frame() } else { outcome.again_in });
        outcome.looks_different
    }

    /// Uploads the last update, to be drawn over `target`.
    pub fn prepare(&mut self, gpu: &Gpu, target: &wgpu::Texture) {
        self.surface.prepare(gpu, target);
    }

    /// Draws what was prepared.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'static>) {
        self.surface.draw(pass);
    }

    /// Whether motions jump to their end.
    pub fn set_reduced_motion(&mut self, reduced: bool) {
        self.surface.reduced_motion = reduced;
    }

    fn is_solid(&self, point: Option<Pos2>) -> bool {
        point.is_some_and(|point| self.surface.reach.solids.iter().any(|solid| solid.contains(point)))
    }

    fn is_typing(&self) -> bool {
        matches!(self.surface.reach.focused, Some(Kind::Field { .. }))
    }

    /// Notes something going down, for the HUD or not, or coming up. Says whether it is the HUD's.
    fn follow(&mut self, held: Held, down_on_hud: Option<bool>) -> bool {
        let was = self.taken.remove(&held);
        self.taken.extend((down_on_hud == Some(true)).then_some(held));
        down_on_hud.unwrap_or(was)
    }

    fn wants_key(&self, key: &KeyEvent) -> bool {
        use NamedKey::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, End, Enter, Escape, Home, Space, Tab};
        match (self.surface.reach.focused, &key.logical_key) {
            (_, Key::Named(Tab)) => self.surface.reach.has_controls,
            (_, Key::Named(Escape)) => false,
            (Some(Kind::Field { .. }), _) => true,
            (
                Some(Kind::Slider { .. }),
                Key::Named(ArrowLeft | ArrowRight | ArrowUp | ArrowDown | Home | End),
            ) => true,
            (Some(Kind::Button | Kind::Toggle(_)), Key::Named(Enter | Space)) => true,
            _ => false,
        }
    }

    /// A player who turns to the arrows means the next Enter or Space for the scene too.
    fn leave_button_for_arrow(&mut self, key: &KeyEvent) {
        use NamedKey::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp};
        let is_arrow = matches!(key.logical_key, Key::Named(ArrowLeft | ArrowRight | ArrowUp | ArrowDown));
        let reach = &mut self.surface.reach;
        let leaves = is_arrow && key.state.is_pressed() && !reach.has_modal;
        if reach.focused.take_if(|kind| leaves && matches!(kind, Kind::Button | Kind::Toggle(_))).is_some() {
            self.surface.context.memory_mut(egui::Memory::stop_text_input);
            self.due = Some(Instant::now());
        }
    }

    /// egui pastes from a clipboard of its own, so the system's text goes there before any key that might paste.
    fn fetch_clipboard(&mut self, key: &KeyEvent, taken: bool) {
        let shortcut = self.modifiers.control_key() || self.modifiers.super_key();
        let may_paste = match &key.logical_key {
            Key::Character(_) => shortcut,
            other => matches!(other, Key::Named(NamedKey::Insert | NamedKey::Paste)),
        };
        if taken && may_paste && key.state.is_pressed() {
            let text = self.clipboard().and_then(arboard::Clipboard::get_text);
            self.input.set_clipboard_text(text.unwrap_or_default());
        }
    }

    fn clipboard(&mut self) -> Result<&mut arboard::Clipboard, arboard::Error> {
        let open = self.clipboard.take().map_or_else(arboard::Clipboard::new, Ok)?;
        Ok(self.clipboard.insert(open))
    }
}
