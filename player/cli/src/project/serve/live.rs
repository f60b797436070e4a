//! What open pages wait for: their variant's build, and the assets that changed.
//!
//! A page always has one request waiting here. A change of source forgets every build, which answers those
//! requests, and the next ones start the builds again. So only variants that are open somewhere are rebuilt.

use std::collections::BTreeMap;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use serde::Serialize;
use tokio::sync::watch;

use crate::project::bindings::Built;
use crate::project::compile::compile;
use crate::project::game::Game;
use crate::project::variant::{Profile, Variant};

/// How long a request waits for news. A browser has few connections, and tabs in the background give theirs up.
const PATIENCE: Duration = Duration::from_secs(20);

/// The answer to a page. The engine's `page/live.js` reads it.
#[derive(Serialize)]
pub struct News {
    version: u64,
    build: Build,
    changed: Vec<String>,
}

#[derive(Clone, Serialize)]
#[serde(tag = "state", rename_all = "snake_case")]
enum Build {
    Building { text: String },
    Failed { text: String },
    Ready { built: Built },
}

#[derive(Default)]
struct State {
    /// Rises with any news.
    version: u64,
    /// Rises when the source changes.
    source: u64,
    builds: BTreeMap<Variant, Build>,
    /// The version at which each asset last changed.
    assets: BTreeMap<String, u64>,
}

#[derive(Clone)]
pub struct Live {
    state: watch::Sender<State>,
    /// Variants to build, each with the source that it was asked of.
    orders: mpsc::Sender<(Variant, u64)>,
}

impl Live {
    /// Starts the thread that builds.
    pub fn start(game: Arc<Game>, profile: Profile) -> Self {
        let (orders, waiting) = mpsc::channel();
        let live = Self { state: watch::Sender::default(), orders };
        let builder = live.clone();
        std::thread::spawn(move || {
            for (variant, source) in waiting {
                builder.build(&game, variant, profile, source);
            }
        });
        live
    }

    fn build(&self, game: &Game, variant: Variant, profile: Profile, source: u64) {
        if self.state.borrow().source != source {
            return;
        }
        let announce = |build| {
            self.change(|state| {
                if state.source == source {
                    state.builds.insert(variant, build);
                }
            });
        };
        match compile(game, variant, profile, &|text| announce(Build::Building { text: text.into() })) {
            Ok(built) => announce(Build::Ready { built }),
            Err(error) => {
                eprintln!("error: {error:#}");
                announce(Build::Failed { text: format!("{error:#}") });
            }
        }
    }

    /// Waits until there is something that a page which has seen version `seen` does not know.
    pub async fn news(&self, variant: Variant, seen: Option<u64>) -> News {
        let mut states = self.state.subscribe();
        let has_news = states.wait_for(|state| Some(state.version) != seen);
        // With no news, the page hears the same again.
        drop(tokio::time::timeout(PATIENCE, has_news).await);

        let mut news = None;
        self.state.send_if_modified(|state| {
            let build = state.builds.entry(variant).or_insert_with(|| {
                self.orders.send((variant, state.source)).expect("the builder runs for ever");
                Build::Building { text: "Starting cargo".into() }
            });
            let changed = state.assets.iter().filter(|(_, at)| seen.is_some_and(|seen| **at > seen));
            let changed = changed.map(|(name, _)| name.clone()).collect();
            news = Some(News { version: state.version, build: build.clone(), changed });
            false
        });
        news.expect("the closure has run")
    }

    pub fn source_changed(&self) {
        self.change(|state| {
            state.source += 1;
            state.builds.clear();
        });
    }

    pub fn asset_changed(&self, name: String) {
        self.change(|state| {
            state.assets.insert(name, state.version);
        });
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        self.state.send_modify(|state| {
            state.version += 1;
            change(state);
        });
    }
}
