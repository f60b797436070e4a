//! The game that the browser tests play. `#scene=NAME` chooses what it shows, and tests talk to it by messages.

mod gallery;
mod orders;
mod scenes;
mod services;

use becalm::prelude::*;

fn main() -> Result<()> {
    let mut app = App::new("Test game");
    app.add_plugin(scenes::plugin).add_plugin(orders::plugin).add_plugin(services::plugin);
    app.add_plugin(gallery::plugin).run()
}
