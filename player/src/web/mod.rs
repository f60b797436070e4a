//! The page host.
