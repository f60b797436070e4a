mod controls;
mod layout;
mod media;
mod patches;
#[cfg(target_os = "linux")]
mod window;

use becalm::hud::{self, Command};
use becalm::prelude::*;

/// A HUD with no host, whose commands a test reads.
struct Bench(World);

impl Bench {
    fn new() -> Self {
        let mut world = World::new();
        world.init_resource::<Assets>();
        world.init_resource::<Hud>();
        Self(world)
    }

    fn frame(&mut self, describe: impl FnOnce(&mut Hud)) -> Vec<Command> {
        let mut commands = Vec::new();
        describe(self.0.resource_mut());
        hud::drain(&mut self.0, |command| commands.push(command));
        commands
    }
}
