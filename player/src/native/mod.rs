//! The desktop host: a window, or none.

mod flags;
