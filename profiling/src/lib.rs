//! Puffin scopes from every thread, frame statistics and captures.
//!
//! ```
//! fn plan_route() {
//!     becalm_profiling::scope!("plan route");
//! }
//! ```

mod clock;
mod scope;
#[doc(hidden)]
pub mod test_data;

pub use clock::{now_ns, set_clock};
pub use puffin;
pub use scope::{Scope, ScopeName};
