//! Saying each thing once.

use std::collections::BTreeSet;
use std::fmt::Display;

use becalm_ecs::prelude::*;

/// The warnings that a system has given.
#[derive(Default)]
pub struct Warnings(BTreeSet<String>);

impl Warnings {
    /// Warns about an entity, unless the same was said of any entity before: a crowd shares its mistakes.
    #[cold]
    pub fn once(&mut self, hierarchy: Hierarchy, entity: Entity, warning: &dyn Display) {
        let text = warning.to_string();
        if !self.0.contains(&text) {
            tracing::warn!("{}: {text}", hierarchy.describe(entity));
            self.0.insert(text);
        }
    }
}
