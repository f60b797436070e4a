//! A world with the asset store in it, files in memory, and jobs that run only when the test says.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex};

use becalm_ecs::prelude::*;
use becalm_systems::asset::{self, Assets, Files};
use becalm_systems::model;

#[derive(Default)]
pub struct Folder {
    files: Mutex<BTreeMap<String, Vec<u8>>>,
    pub reads: Mutex<Vec<String>>,
}

impl Folder {
    pub fn put(&self, path: &str, bytes: impl Into<Vec<u8>>) {
        self.files.lock().unwrap().insert(path.to_owned(), bytes.into());
    }
}

impl Files for Folder {
    fn read(&self, path: &str, done: Box<dyn FnOnce(io::Result<Vec<u8>>) + Send>) {
        self.reads.lock().unwrap().push(path.to_owned());
        done(self.files.lock().unwrap().get(path).cloned().ok_or(io::ErrorKind::NotFound.into()));
    }
}

pub struct Game {
    pub world: World,
    pub folder: Arc<Folder>,
    schedule: Schedule,
}

impl Game {
    pub fn new() -> Self {
        let mut blueprint = Blueprint::default();
        blueprint.add_plugin(asset::plugin).add_plugin(model::plugin);
        let (world, schedule) = blueprint.build().unwrap();
        world.jobs().set_threads(0, drop);
        let folder = Arc::new(Folder::default());
        let mut game = Self { world, folder: folder.clone(), schedule };
        game.assets().set_files(folder);
        game
    }

    pub fn assets(&mut self) -> &mut Assets {
        self.world.resource_mut()
    }

    pub fn frame(&mut self) {
        self.schedule.run(&mut self.world, &Threads::single()).unwrap();
    }

    pub fn run_jobs(&mut self) {
        while self.world.jobs().run_stranded() {}
    }

    /// Runs frames and jobs until nothing is loading.
    pub fn settle(&mut self) {
        for _ in 0..10 {
            self.frame();
            if self.assets().progress().is_done() {
                return;
            }
            self.run_jobs();
        }
        panic!("a load never ended");
    }
}
