//! Where a host's news enters the world.

use becalm_systems::asset::Assets;
use becalm_systems::scene::Canvas;

use super::Runtime;
use crate::host::{HostEvent, Lifecycle, Pasted, Platform, Refused};
use crate::input::InputEvent;
use crate::{audio, http, hud, save};

/// What a piece of news means for the pacer.
enum Urgency {
    /// The player did something: back to the display's rate.
    Stir,
    /// One frame, at once.
    Wake,
    None,
}

/// The urgency of what the player or the page did, and `None` for any other news.
fn input_urgency(event: &HostEvent) -> Option<Urgency> {
    match event {
        HostEvent::Input(_) | HostEvent::Pasted(_) => Some(Urgency::Stir),
        HostEvent::Hud(reply) if reply.is_input() => Some(Urgency::Stir),
        HostEvent::Message(_) => Some(Urgency::Wake),
        _ => None,
    }
}

impl Runtime {
    /// Takes in something that happened. Systems see it in the next frame.
    pub fn handle(&mut self, event: HostEvent) {
        let urgency = match input_urgency(&event).filter(|_| self.owes_steps) {
            Some(urgency) => {
                self.held.push(event);
                urgency
            }
            None => self.take_in(event),
        };
        match urgency {
            Urgency::Stir => self.pacer.stir(),
            Urgency::Wake => self.pacer.wake(),
            Urgency::None => {}
        }
    }

    /// Lets systems see the input that was held back.
    pub(super) fn release_input(&mut self) {
        for event in std::mem::take(&mut self.held) {
            self.take_in(event);
        }
    }

    fn take_in(&mut self, event: HostEvent) -> Urgency {
        let urgency = input_urgency(&event).unwrap_or(Urgency::Wake);
        let world = &mut self.world;
        match event {
            HostEvent::Input(input) => world.send(input),
            HostEvent::Pasted(text) => world.send(Pasted(text)),
            HostEvent::Resized { size, pixel_ratio } => {
                let canvas = world.resource_mut::<Canvas>();
                (canvas.size, canvas.pixel_ratio) = (size.into(), pixel_ratio);
                self.is_exposed = true;
                return Urgency::Stir;
            }
            HostEvent::Hud(reply) => hud::receive(world, reply),
            HostEvent::Hidden => return self.set_hidden(true),
            HostEvent::Shown => return self.set_hidden(false),
            HostEvent::Exposed => {
                self.is_exposed = true;
                return Urgency::None;
            }
            HostEvent::PageBusy(seconds) => {
                self.meter.page_busy_seconds = Some(seconds);
                return Urgency::None;
            }
            HostEvent::ReducedMotion(reduced) => world.resource_mut::<Platform>().reduced_motion = reduced,
            HostEvent::Fullscreen(fullscreen) => world.resource_mut::<Platform>().fullscreen = fullscreen,
            HostEvent::Refused { command, reason } => {
                tracing::warn!("{command} was refused: {reason}");
                world.send(Refused { command, reason });
            }
            HostEvent::Message(message) => world.send(message),
            HostEvent::FileChanged(path) => _ = world.resource_mut::<Assets>().reload(&path),
            HostEvent::Audio(reply) => audio::receive(world, reply),
            HostEvent::Save(reply) => save::receive(world, reply),
            HostEvent::Http(reply) => http::receive(world, reply),
        }
        urgency
    }

    fn set_hidden(&mut self, hidden: bool) -> Urgency {
        if hidden != self.pacer.is_hidden() {
            self.release_input();
            self.pacer.set_hidden(hidden);
            self.world.resource_mut::<Platform>().hidden = hidden;
            if hidden {
                self.world.send(InputEvent::FocusLost);
            }
            self.world.send(if hidden { Lifecycle::Hidden } else { Lifecycle::Shown });
            self.is_exposed = true;
        }
        Urgency::None
    }
}
