//! The page host: the half that runs in the frame's worker. The other half is the JavaScript in `page/`.
//!
//! The worker calls [`workers::prepare`], starts the pool, and calls the game's `main`, which ends in [`run`].
//! From then on it drives the [`Player`] that `run` hands it.

mod console;
mod files;
mod js;
mod player;
mod workers;

// Links in the export that starts the pool.
#[cfg(target_feature = "atomics")]
use wasm_bindgen_rayon as _;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Poll;

use anyhow::Result;
use becalm_ecs::Threads;
use wasm_bindgen_futures::spawn_local;

use self::player::Player;
use crate::host::{Host, Platform, Waker};
use crate::runtime::Runtime;
use crate::{App, Options};

/// Returns at once. The game starts when the page has given it a canvas.
pub(crate) fn run(app: App) -> Result<()> {
    let options = Options::from_pairs(serde_json::from_str::<Vec<(String, String)>>(&js::flags())?)?;
    let threads = match options.threads {
        Some(count @ 2..) => {
            workers::enlist_pool();
            Threads::global(count)
        }
        _ => Threads::single(),
    };
    let name = app.name().to_owned();

    // The runtime and its waker each need the other.
    let woken = Rc::new(OnceCell::<Rc<RefCell<Runtime>>>::new());
    let (requests, fetch_requested) = files::channel();
    let runtime = woken.clone();
    let waker = on_frame_thread(move || {
        fetch_requested();
        if let Some(runtime) = runtime.get() {
            runtime.borrow_mut().wake();
            js::wake();
        }
    });
    let files = Arc::new(files::Fetch { requests, waker: waker.clone() });
    let pool = threads.count() - 1;
    let mut runtime = Runtime::new(app, Host { options, threads, files, waker })?;
    runtime.world_mut().resource_mut::<Platform>().address = js::address();
    // A frame never waits for a pool worker to join it, so a long job only makes frames less parallel.
    runtime.world().jobs().set_threads(pool, rayon::spawn);
    js::run(Player::new(woken.get_or_init(|| Rc::new(RefCell::new(runtime))).clone()), &name);
    Ok(())
}

/// A function that any worker can call to have `work` run on this one, once its current task has ended.
///
/// A future's waker is what crosses workers without an event loop on the calling side.
fn on_frame_thread(work: impl Fn() + 'static) -> Waker {
    let task = Arc::new(std::sync::OnceLock::<std::task::Waker>::new());
    let is_due = Arc::new(AtomicBool::new(false));
    let (own_task, own_is_due) = (task.clone(), is_due.clone());
    spawn_local(std::future::poll_fn(move |context| {
        own_task.get_or_init(|| context.waker().clone());
        if own_is_due.swap(false, Ordering::SeqCst) {
            work();
        }
        Poll::Pending
    }));
    Arc::new(move || {
        is_due.store(true, Ordering::SeqCst);
        if let Some(task) = task.get() {
            task.wake_by_ref();
        }
    })
}
