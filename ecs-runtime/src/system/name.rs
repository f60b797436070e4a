//! What systems are called, and which one a thread is running.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use becalm_profiling::ScopeName;

use crate::error::short_name;

/// A system's name with its profiler scopes. Each distinct name is made once and lives for ever.
pub(crate) struct SystemName {
    pub scope: ScopeName,
    pub chunk_scope: ScopeName,
}

impl SystemName {
    pub fn new(text: &str) -> &'static Self {
        static NAMES: Mutex<BTreeMap<&str, &SystemName>> = Mutex::new(BTreeMap::new());
        let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
        names.get(text).copied().unwrap_or_else(|| {
            let scope = ScopeName::new(text.to_owned());
            let name: &Self =
                Box::leak(Box::new(Self { scope, chunk_scope: ScopeName::new(format!("{text} chunk")) }));
            names.insert(name.text(), name);
            name
        })
    }

    pub fn text(&'static self) -> &'static str {
        self.scope.as_str()
    }

    /// That of the system which this thread is running.
    #[inline]
    pub fn current() -> Option<&'static Self> {
        CURRENT.get()
    }

    /// Takes over from the current system, inside [`Self::make_current`].
    #[inline]
    pub fn replace_current(&'static self) {
        CURRENT.set(Some(self));
    }

    /// Makes this the thread's current system until the result is dropped.
    #[inline]
    pub fn make_current(&'static self) -> Current {
        Current(CURRENT.replace(Some(self)))
    }
}

/// `spin` for the function `game::spin`, and `main::closure` for a closure inside `game::main`.
pub(crate) fn function_name(type_name: &str) -> String {
    let function = type_name.trim_end_matches("::{{closure}}");
    short_name(function) + if function == type_name { "" } else { "::closure" }
}

thread_local! {
    static CURRENT: Cell<Option<&'static SystemName>> = const { Cell::new(None) };
}

/// Holds the system that was current before.
pub(crate) struct Current(Option<&'static SystemName>);

impl Drop for Current {
    #[inline]
    fn drop(&mut self) {
        CURRENT.set(self.0);
    }
}

/// The system whose code, chunk or command this thread is running: what a panic hook should blame.
pub fn current_system() -> Option<&'static str> {
    SystemName::current().map(SystemName::text)
}
