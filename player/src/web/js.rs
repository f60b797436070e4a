//! What the worker's JavaScript offers.

use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;

use super::Player;

// From `page/worker/frame.js`, and so only on the frame's worker.
#[wasm_bindgen(js_namespace = becalmHost)]
extern "C" {
    /// The launch flags, as a JSON list of names and values.
    pub(super) fn flags() -> String;
    /// The URL of the page without its hash, unless the game is mounted.
    pub(super) fn address() -> Option<String>;
    pub(super) fn run(player: Player, name: &str);
    /// Queues a command for the page, until [`flush`].
    pub(super) fn command(json: &str, bytes: Option<Uint8Array>);
    pub(super) fn flush();
    /// Has the worker ask the pacer again.
    pub(super) fn wake();
    /// Asks for a new canvas.
    pub(super) fn lost();
    /// Ends the game with this message.
    pub(super) fn fail(text: &str);
    /// Resolves to an asset's bytes, or to `null` if there is no such file.
    #[wasm_bindgen(js_name = readFile)]
    pub(super) fn read_file(path: &str) -> Promise;
    /// Has the worker call `Player::run_jobs`, once this frame is on the screen.
    #[wasm_bindgen(js_name = bookJobs)]
    pub(super) fn book_jobs();
    /// Says that there are profiled frames to take.
    pub(super) fn relay();
}

#[wasm_bindgen(module = "/page/worker/fault.js")]
extern "C" {
    #[wasm_bindgen(js_name = reportFault)]
    pub(super) fn report_fault(channel: &str, text: &str);
    #[wasm_bindgen(js_name = reportTraps)]
    pub(super) fn report_traps(channel: &str);
}

#[wasm_bindgen]
extern "C" {
    /// Milliseconds since this worker's [`TIME_ORIGIN`].
    #[wasm_bindgen(js_namespace = performance)]
    pub(super) fn now() -> f64;
    #[wasm_bindgen(thread_local_v2, js_namespace = performance, js_name = timeOrigin)]
    pub(super) static TIME_ORIGIN: f64;

    #[wasm_bindgen(js_namespace = console)]
    pub(super) fn log(text: &str);
    #[wasm_bindgen(js_namespace = console)]
    pub(super) fn warn(text: &str);
    #[wasm_bindgen(js_namespace = console)]
    pub(super) fn error(text: &str);

    /// Any value as text.
    #[wasm_bindgen(js_name = String)]
    pub(super) fn describe(value: &JsValue) -> String;
}
