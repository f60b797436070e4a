//! Whether a window can be seen, which each window system tells in a way of its own.

use std::time::{Duration, Instant};

use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::Window;

/// A window manager may minimise a window this long after the event that hinted at it.
const SECOND_LOOK: Duration = Duration::from_millis(250);
/// A compositor that has not asked for another picture after so long is not showing the window.
const PATIENCE: Duration = Duration::from_millis(500);

/// How far a Wayland compositor has got with the last picture. It announces no minimising: it just stops asking.
#[derive(Clone, Copy, PartialEq)]
enum Compositor {
    Absent,
    Ready,
    AwaitedUntil(Instant),
    Silent,
}

pub(super) struct Visibility {
    pub is_occluded: bool,
    pub has_area: bool,
    compositor: Compositor,
    second_look: Option<Instant>,
}

impl Visibility {
    pub fn new(window: &Window) -> Self {
        let display = window.display_handle().map(|handle| handle.as_raw());
        let is_wayland = matches!(display, Ok(RawDisplayHandle::Wayland(_)));
        let compositor = if is_wayland { Compositor::Ready } else { Compositor::Absent };
        Self { is_occluded: false, has_area: true, compositor, second_look: None }
    }

    /// Asks the window, since X11 does not announce that it is minimised.
    pub fn is_hidden(&self, window: &Window) -> bool {
        self.is_occluded
            || !self.has_area
            || self.compositor == Compositor::Silent
            || window.is_minimized() == Some(true)
    }

    /// Whether a picture now would be one that nobody has asked for, and would block until somebody does.
    pub fn awaits_compositor(&self) -> bool {
        matches!(self.compositor, Compositor::AwaitedUntil(_))
    }

    /// Books a second look, for a game that has no frame coming.
    pub fn doubt(&mut self) {
        self.second_look = Some(Instant::now() + SECOND_LOOK);
    }

    /// Follows a picture that [`Window::pre_present_notify`] announced.
    pub fn presented(&mut self, window: &Window) {
        if self.compositor != Compositor::Absent {
            self.compositor = Compositor::AwaitedUntil(Instant::now() + PATIENCE);
            // winit holds the event back until the compositor wants a picture.
            window.request_redraw();
        }
    }

    /// Takes a request to redraw, and says whether it only answers the last picture.
    pub fn take_answer(&mut self) -> bool {
        let is_answer = matches!(self.compositor, Compositor::AwaitedUntil(_) | Compositor::Silent);
        if is_answer {
            self.compositor = Compositor::Ready;
        }
        is_answer
    }

    /// When [`is_hidden`](Self::is_hidden) may change with no event.
    pub fn due(&self) -> Option<Instant> {
        match self.compositor {
            Compositor::AwaitedUntil(end) => Some(end),
            _ => self.second_look,
        }
    }

    /// Whether that time has come.
    pub fn take_due(&mut self, now: Instant) -> bool {
        let is_due = self.due().is_some_and(|due| due <= now);
        if is_due {
            self.second_look = None;
            if self.awaits_compositor() {
                self.compositor = Compositor::Silent;
            }
        }
        is_due
    }
}
