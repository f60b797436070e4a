//! Collects what the engine warns of.

use std::cell::RefCell;
use std::sync::Once;

use tracing::{Event, Metadata, Subscriber, span};

thread_local! {
    static WARNINGS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// The warnings that `code` gives on this thread.
pub fn warnings(code: impl FnOnce()) -> Vec<String> {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| tracing::subscriber::set_global_default(Collector).unwrap());
    WARNINGS.take();
    code();
    WARNINGS.take()
}

struct Collector;

impl Subscriber for Collector {
    fn event(&self, event: &Event) {
        event.record(&mut |_: &tracing::field::Field, message: &dyn std::fmt::Debug| {
            WARNINGS.with_borrow_mut(|warnings| warnings.push(format!("{message:?}")));
        });
    }

    fn enabled(&self, _: &Metadata) -> bool {
        true
    }

    fn new_span(&self, _: &span::Attributes) -> span::Id {
        span::Id::from_u64(1)
    }

    fn record(&self, _: &span::Id, _: &span::Record) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}
