//! A game's assets, over `fetch`.

use std::io;

use becalm_systems::asset::Files;
use crossbeam_channel::Sender;
use js_sys::Uint8Array;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use super::js;
use crate::host::Waker;

type Done = Box<dyn FnOnce(io::Result<Vec<u8>>) + Send>;

/// Passes each read to the frame's worker, since a pool worker never returns to its event loop.
pub(super) struct Fetch {
    pub requests: Sender<(String, Done)>,
    pub waker: Waker,
}

impl Files for Fetch {
    fn read(&self, path: &str, done: Done) {
        self.requests.send((path.to_owned(), done)).expect("the frame's worker outlives the others");
        (self.waker)();
    }
}

/// Where to send reads, and the function that starts those that are waiting.
pub(super) fn channel() -> (Sender<(String, Done)>, impl Fn()) {
    let (requests, waiting) = crossbeam_channel::unbounded::<(String, Done)>();
    (requests, move || {
        for (path, done) in waiting.try_iter() {
            spawn_local(async move { done(fetch(&path).await) });
        }
    })
}

async fn fetch(path: &str) -> io::Result<Vec<u8>> {
    match JsFuture::from(js::read_file(path)).await {
        Ok(bytes) if bytes.is_null() => {
            Err(io::Error::new(io::ErrorKind::NotFound, "there is no such file among the game's assets"))
        }
        Ok(bytes) => Ok(bytes.unchecked_into::<Uint8Array>().to_vec()),
        Err(error) => Err(io::Error::other(js::describe(&error))),
    }
}
