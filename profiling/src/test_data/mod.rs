//! What the tests of every crate need: the public data, a way to skip, the warnings given, and a count
//! of allocations.

mod heap;
mod warnings;

use std::io::Write;
use std::path::{Path, PathBuf};

pub use heap::{Metered, Tally};
pub use warnings::warnings;

/// A file or folder of the public test data beside the repository, or `None` after [`skip`].
pub fn shared(path: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared").join(path);
    if path.exists() { Some(path) } else { skip(&format!("{} is missing", path.display())) }
}

/// Reports the running test as skipped, and returns `None`.
///
/// # Panics
/// When `CI` is set: there, nothing may be missing.
pub fn skip<T>(reason: &str) -> Option<T> {
    assert!(std::env::var_os("CI").is_none(), "{reason}, and CI may skip nothing");
    // Straight to the stream, which the test runner does not capture.
    let _ = writeln!(
        std::io::stderr(),
        "skipped {}: {reason}",
        std::thread::current().name().unwrap_or("a test")
    );
    None
}
