//! A thousand running mannequins, each at its own phase, in one draw a pass.
//!
//! `--param count=5000`, or `#count=5000` in a page, stands more. `clip` and `pose-rate` work the same way.

use becalm::prelude::*;
use becalm::viewer::{self, Crowd};

fn main() -> Result<()> {
    App::new("Crowd")
        .insert_resource(Crowd { count: 1000, clip: Some("Run".into()), ..Crowd::default() })
        .add_plugin(viewer::plugin)
        .run()
}
