//! A game's description, and the call that runs it.

use std::path::PathBuf;

use becalm_ecs::prelude::*;
use becalm_render_graph::Node;
use becalm_systems::picture;

use crate::host::{Outbox, Platform};
use crate::pacer::Rest;
use crate::runtime::NodeMaker;
use crate::{Options, audio, http, hud, input, readout, save};

/// A game: its systems, resources and states, with the engine's own already in place.
///
/// [`Setup`] has the calls that add to it.
pub struct App {
    name: String,
    pub(crate) blueprint: Blueprint,
    pub(crate) nodes: Vec<NodeMaker>,
    pub(crate) options: Option<Options>,
    pub(crate) assets_folder: Option<PathBuf>,
}

impl App {
    /// `name` titles the window, and tells the game's saves from those of others.
    pub fn new(name: impl Into<String>) -> Self {
        let mut app = Self::empty(name.into());
        app.init_resource::<Outbox>()
            .init_resource::<Platform>()
            .init_resource::<Rest>()
            .add_plugin(input::plugin)
            .add_plugin(picture::plugin)
            .add_plugin(hud::plugin)
            .add_plugin(audio::plugin)
            .add_plugin(save::plugin)
            .add_plugin(http::plugin)
            .add_plugin(readout::plugin);
        app
    }

    /// The name that it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Adds a game's own step to the render graph. `make` runs again after a lost GPU, and for the audit.
    pub fn add_node<N: Node + 'static>(&mut self, make: impl Fn() -> N + 'static) -> &mut Self {
        self.nodes.push(Box::new(move || Box::new(make())));
        self
    }

    /// On the desktop, uses these options and leaves the command line alone: for a game that parses its own.
    pub fn set_options(&mut self, options: Options) -> &mut Self {
        self.options = Some(options);
        self
    }

    /// On the desktop, loads files from this folder.
    ///
    /// The default is the package's `assets/` under cargo, and otherwise the `assets/` beside the executable.
    pub fn set_assets_folder(&mut self, folder: impl Into<PathBuf>) -> &mut Self {
        self.assets_folder = Some(folder.into());
        self
    }

    /// Runs the game in a window, in a page or headless, as its [`Options`] say.
    ///
    /// On the desktop it returns when the game ends. In a page it returns at once, and the game goes on.
    /// It fails if the schedule has a mistake, a system fails, or there is no GPU or display.
    pub fn run(&mut self) -> Result<()> {
        crate::platform::run(self.take())
    }

    /// Everything that was added, leaving only the name.
    pub(crate) fn take(&mut self) -> Self {
        std::mem::replace(self, Self::empty(self.name.clone()))
    }

    fn empty(name: String) -> Self {
        Self { name, blueprint: Blueprint::default(), nodes: Vec::new(), options: None, assets_folder: None }
    }
}

impl Setup for App {
    fn blueprint(&mut self) -> &mut Blueprint {
        &mut self.blueprint
    }
}
