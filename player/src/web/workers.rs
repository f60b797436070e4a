//! What every worker shares: one clock, the console, and a way to tell the page that it has died.

use std::panic::PanicHookInfo;
use std::sync::OnceLock;

use wasm_bindgen::prelude::*;

use super::{console, js};

/// A pool worker's stack, as wasm-bindgen sizes it, and room for its thread-locals.
const WORKER_BYTES: usize = (2 << 20) + (128 << 10);

/// The name of the page's `BroadcastChannel`.
static FAULTS: OnceLock<String> = OnceLock::new();

/// Runs on the frame's worker, before the pool starts and before `main`.
#[wasm_bindgen]
pub fn prepare(faults: String, threads: usize) {
    FAULTS.get_or_init(|| faults);
    std::panic::set_hook(Box::new(report_panic));
    becalm_profiling::set_clock(now_ns);
    tracing::subscriber::set_global_default(console::Console).expect("`main` has not run yet");
    enlist();
    // Memory that grows while a worker starts can trap, so grow it now: the allocator keeps what is freed.
    std::hint::black_box(Vec::<u8>::with_capacity((threads - 1) * WORKER_BYTES));
}

pub(super) fn enlist_pool() {
    rayon::broadcast(|_| enlist());
}

fn enlist() {
    js::report_traps(faults());
    console::capture_output();
}

fn faults() -> &'static str {
    FAULTS.get().expect("`prepare` comes first")
}

fn report_panic(panic: &PanicHookInfo) {
    let text = match becalm_ecs::current_system() {
        Some(system) => format!("system `{system}` {panic}"),
        None => format!("the game {panic}"),
    };
    js::report_fault(faults(), &text);
    console::print_output();
}

/// Each worker counts from its own start. The origin is added in whole numbers, which keeps every digit.
fn now_ns() -> i64 {
    js::TIME_ORIGIN.with(|origin| (origin * 1e3) as i64 * 1000) + (js::now() * 1e6) as i64
}
