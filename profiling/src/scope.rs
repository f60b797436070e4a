//! Named stretches of work.

use std::borrow::Cow;
use std::cell::Cell;
use std::sync::OnceLock;

use puffin::{ProfilerScope, ScopeDetails, ScopeId};

use crate::{now_ns, outbox, recorder};

/// Profiles the rest of the enclosing block under a fixed name. Costs one atomic load when profiling is off.
///
/// A second argument is a note that may differ each time: `scope!("load", path)`.
#[macro_export]
macro_rules! scope {
    ($name:expr) => {
        $crate::scope!($name, "");
    };
    ($name:expr, $note:expr) => {
        let _scope = {
            static NAME: $crate::ScopeName = $crate::ScopeName::fixed($name, file!(), line!());
            NAME.enter_with($note)
        };
    };
}

/// The name of a scope that is entered many times, such as a system's or a node's.
#[derive(Debug)]
pub struct ScopeName {
    name: Cow<'static, str>,
    file: &'static str,
    line: u32,
    id: OnceLock<ScopeId>,
}

impl ScopeName {
    /// A name that is only known at run time.
    pub fn new(name: impl Into<Cow<'static, str>>) -> Self {
        Self { name: name.into(), file: "", line: 0, id: OnceLock::new() }
    }

    /// A name written at `file` and `line`.
    pub const fn fixed(name: &'static str, file: &'static str, line: u32) -> Self {
        Self { name: Cow::Borrowed(name), file, line, id: OnceLock::new() }
    }

    /// The name as given.
    pub fn as_str(&self) -> &str {
        &self.name
    }

    /// Opens the scope on this thread until the result is dropped.
    #[inline]
    pub fn enter(&self) -> Scope {
        self.enter_with("")
    }

    /// As [`Self::enter`], with a note such as a file's name. The viewer shows its first 127 bytes.
    #[inline]
    pub fn enter_with(&self, note: &str) -> Scope {
        Scope { open: recorder::is_recording().then(|| self.open(note)) }
    }

    fn open(&self, note: &str) -> ProfilerScope {
        outbox::enlist_thread();
        ProfilerScope::new(self.id(), note)
    }

    pub(crate) fn id(&self) -> ScopeId {
        *self.id.get_or_init(|| {
            let details =
                ScopeDetails::from_scope_name(self.name.clone()).with_file(self.file).with_line_nr(self.line);
            recorder::with_profiler(|profiler| profiler.register_user_scopes(&[details])[0])
        })
    }
}

/// An open scope, which closes when dropped. The default is closed already.
#[derive(Default)]
#[must_use]
pub struct Scope {
    open: Option<ProfilerScope>,
}

impl Scope {
    /// Closes it, if it is open, and opens `next` in its place. The two share one reading of the clock, which is
    /// most of what a scope costs.
    #[inline]
    pub fn switch_to(&mut self, next: &ScopeName) {
        if !recorder::is_recording() {
            return self.close();
        }
        HELD_NS.set(Some(now_ns()));
        self.close();
        self.open = Some(next.open(""));
        HELD_NS.set(None);
    }

    /// Closes it, if it is open.
    #[inline]
    pub fn close(&mut self) {
        self.open = None;
    }
}

thread_local! {
    static HELD_NS: Cell<Option<i64>> = const { Cell::new(None) };
}

/// The clock that this thread's scopes read.
pub(crate) fn scope_clock() -> i64 {
    HELD_NS.get().unwrap_or_else(now_ns)
}
