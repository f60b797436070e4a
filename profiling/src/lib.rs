//! Puffin scopes from every thread, frame statistics and captures.
//!
//! ```
//! becalm_profiling::start_recording();
//! {
//!     becalm_profiling::scope!("plan route");
//! }
//! becalm_profiling::end_frame();
//!
//! let capture = becalm_profiling::last_frames();
//! let summary = becalm_profiling::Summary::of(&capture)?;
//! assert_eq!(summary.scopes[0].name, "plan route");
//! # Ok::<(), becalm_profiling::CaptureError>(())
//! ```
//!
//! | module | its job |
//! |---|---|
//! | `clock`, `scope` | time a named stretch of work |
//! | `outbox` | holds a thread's scopes until they are asked for |
//! | `recorder` | gathers them into frames, and keeps the last ones |
//! | `capture` | writes and reads `.puffin` files |
//! | `streaming` | writes one as the game runs |
//! | `server` | sends frames to `puffin_viewer` |
//! | `summary` | reduces a capture to medians, tails and the slowest frames |

mod capture;
mod clock;
mod outbox;
mod recorder;
mod scope;
#[cfg(feature = "server")]
mod server;
mod streaming;
mod summary;
#[doc(hidden)]
pub mod test_data;

pub use capture::{CaptureError, CaptureWriter, last_frames, read_capture};
pub use clock::{now_ns, set_clock};
pub use puffin;
pub use recorder::{HISTORY_FRAMES, end_frame, is_recording, record_track, start_recording, stop_recording};
pub use scope::{Scope, ScopeName};
#[cfg(feature = "server")]
pub use server::{VIEWER_PORT, ViewerServer, ViewerServerError};
pub use streaming::CaptureStream;
pub use summary::{FRAME_SCOPE, ScopeSummary, SlowFrame, Spread, Summary};
