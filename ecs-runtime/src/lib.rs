//! Systems over hecs, scheduled as a dependency graph on rayon.
