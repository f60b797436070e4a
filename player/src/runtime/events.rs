//! Where a host's news enters the world.

use becalm_ecs::World;
use becalm_systems::asset::Assets;
use becalm_systems::scene::Canvas;

use super::Runtime;
use crate::host::{HostEvent, Lifecycle, Pasted, Platform, Refused};
use crate::input::InputEvent;
use crate::{audio, http, hud, save};

impl Runtime {
    /// Takes in something that happened. Systems see it in the next frame.
    pub fn handle(&mut self, event: HostEvent) {
        match &event {
            HostEvent::Exposed => return self.is_exposed = true,
            HostEvent::PageBusy(seconds) => return self.meter.page_busy_seconds = Some(*seconds),
            HostEvent::Hidden | HostEvent::Shown => {
                let hidden = matches!(event, HostEvent::Hidden);
                if hidden == self.pacer.is_hidden() {
                    return;
                }
                self.pacer.set_hidden(hidden);
                self.is_exposed = true;
            }
            HostEvent::Resized { .. } => {
                self.pacer.stir();
                self.is_exposed = true;
            }
            HostEvent::Input(_) | HostEvent::Pasted(_) => self.pacer.stir(),
            HostEvent::Hud(reply) if reply.is_input() => self.pacer.stir(),
            _ => self.pacer.wake(),
        }
        // Only the next frame can tell whether fixed steps are overdue.
        if self.schedule.has_fixed_gameplay() {
            self.held.push(event)
        } else {
            take_in(&mut self.world, event)
        }
    }
}

/// Lets systems see what happened.
pub(super) fn take_in(world: &mut World, event: HostEvent) {
    match event {
        HostEvent::Input(input) => world.send(input),
        HostEvent::Pasted(text) => world.send(Pasted(text)),
        HostEvent::Resized { size, pixel_ratio } => {
            let canvas = world.resource_mut::<Canvas>();
            (canvas.size, canvas.pixel_ratio) = (size.into(), pixel_ratio);
        }
        HostEvent::Hud(reply) => hud::receive(world, reply),
        HostEvent::Hidden => {
            world.resource_mut::<Platform>().hidden = true;
            world.send(InputEvent::FocusLost);
            world.send(Lifecycle::Hidden);
        }
        HostEvent::Shown => {
            world.resource_mut::<Platform>().hidden = false;
            world.send(Lifecycle::Shown);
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
        HostEvent::Exposed | HostEvent::PageBusy(_) => {}
    }
}
