//! Collects what the engine warns of.

use std::cell::RefCell;
use std::sync::LazyLock;

use tracing::{Dispatch, Event, Level, Metadata, Subscriber, span};

thread_local! {
    static WARNINGS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// The warnings that `code` gives on this thread, whatever logger the process has.
pub fn warnings(code: impl FnOnce()) -> Vec<String> {
    // While there is only one collector, `tracing` lets a thread without it switch a warning off for all threads.
    static COLLECTORS: LazyLock<[Dispatch; 2]> = LazyLock::new(|| [Collector, Collector].map(Dispatch::new));
    WARNINGS.take();
    tracing::dispatcher::with_default(&COLLECTORS[0], code);
    WARNINGS.take()
}

struct Collector;

impl Subscriber for Collector {
    fn event(&self, event: &Event) {
        event.record(&mut |_: &tracing::field::Field, message: &dyn std::fmt::Debug| {
            WARNINGS.with_borrow_mut(|warnings| warnings.push(format!("{message:?}")));
        });
    }

    fn enabled(&self, metadata: &Metadata) -> bool {
        *metadata.level() <= Level::WARN
    }

    fn new_span(&self, _: &span::Attributes) -> span::Id {
        span::Id::from_u64(1)
    }

    fn record(&self, _: &span::Id, _: &span::Record) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}
