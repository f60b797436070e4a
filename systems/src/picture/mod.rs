//! Transforms, visibility, upload and dirty aggregation.
