//! Saved games.

use serde::{Deserialize, Serialize};

/// What a host is asked to do.
#[derive(Clone, Debug, Serialize)]
pub enum Command {}

/// What a host reports.
#[derive(Clone, Debug, Deserialize)]
pub enum Reply {}

/// What gameplay names every day.
pub mod prelude {}
