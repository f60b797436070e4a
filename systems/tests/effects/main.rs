//! Tweens, particles, gizmos and billboards, from the world to the frame.

mod sprites;
mod tweens;

use becalm_ecs::prelude::*;
use becalm_systems::frame::Frame;

struct Game {
    world: World,
    schedule: Schedule,
}

impl Game {
    fn new() -> Self {
        Self::with(|_| ())
    }

    fn with(plugin: impl FnOnce(&mut Blueprint)) -> Self {
        let mut app = Blueprint::new();
        let (world, schedule) =
            app.add_plugin(becalm_systems::picture::plugin).add_plugin(plugin).build().unwrap();
        let mut game = Self { world, schedule };
        game.step(0.0);
        game
    }

    fn try_step(&mut self, seconds: f64) -> Result<()> {
        self.world.resource_mut::<Time>().advance(seconds);
        self.schedule.run(&mut self.world, &Threads::single())
    }

    /// Runs a frame, and says whether it would be drawn.
    fn step(&mut self, seconds: f64) -> bool {
        let before = self.frame().version;
        self.try_step(seconds).unwrap();
        self.frame().version != before
    }

    fn frame(&self) -> &Frame {
        self.world.resource()
    }

    fn deadline(&self) -> Option<f64> {
        self.world.resource::<Time>().wake().deadline_in
    }
}
