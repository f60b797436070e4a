//! Sends `tracing` events and `println!` to the browser's console.

use std::fmt::{self, Write};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use tracing::field::Field;
use tracing::level_filters::LevelFilter;
use tracing::{Event, Level, Metadata, Subscriber, span};
use wasm_bindgen::prelude::*;

use super::js;

/// What any worker has printed. Wasm has no standard streams, and would drop it, the error from `main` included.
static OUTPUT: LazyLock<Arc<Mutex<Vec<u8>>>> = LazyLock::new(Arc::default);

pub(super) fn capture_output() {
    std::io::set_output_capture(Some(OUTPUT.clone()));
}

/// What has been printed since the last call.
#[wasm_bindgen]
pub fn take_output() -> String {
    let output = std::mem::take(&mut *OUTPUT.lock().unwrap_or_else(PoisonError::into_inner));
    String::from_utf8_lossy_owned(output)
}

pub(super) fn print_output() {
    let output = take_output();
    if !output.is_empty() {
        js::log(output.trim_end());
    }
}

/// Prints events from `INFO` up, and ignores spans.
pub(super) struct Console;

impl Subscriber for Console {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.is_event() && *metadata.level() <= Level::INFO
    }

    fn max_level_hint(&self) -> Option<LevelFilter> {
        Some(LevelFilter::INFO)
    }

    fn event(&self, event: &Event) {
        let mut text = String::new();
        event.record(&mut |field: &Field, value: &dyn fmt::Debug| {
            let _ = match field.name() {
                "message" => write!(text, "{value:?} "),
                name => write!(text, "{name}={value:?} "),
            };
        });
        match *event.metadata().level() {
            Level::ERROR => js::error(text.trim_end()),
            Level::WARN => js::warn(text.trim_end()),
            _ => js::log(text.trim_end()),
        }
    }

    fn new_span(&self, _: &span::Attributes) -> span::Id {
        span::Id::from_u64(1)
    }

    fn record(&self, _: &span::Id, _: &span::Record) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}
