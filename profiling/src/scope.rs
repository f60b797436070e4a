//! Named stretches of work.

use std::borrow::Cow;
use std::sync::OnceLock;

use puffin::{ProfilerScope, ScopeId, ThreadProfiler};

/// Profiles the rest of the enclosing block under a fixed name. Costs one atomic load when profiling is off.
#[macro_export]
macro_rules! scope {
    ($name:expr) => {
        let _scope = {
            static NAME: $crate::ScopeName = $crate::ScopeName::fixed($name, file!(), line!());
            NAME.enter()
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
        Scope { _open: puffin::are_scopes_on().then(|| ProfilerScope::new(self.id(), "")) }
    }

    fn id(&self) -> ScopeId {
        *self.id.get_or_init(|| {
            ThreadProfiler::call(|thread| {
                thread.register_named_scope(self.name.clone(), "", self.file, self.line)
            })
        })
    }
}

/// An open scope, which closes when dropped.
#[must_use]
pub struct Scope {
    _open: Option<ProfilerScope>,
}
