//! Finds the mistake of a query whose components sit partly on a parent and partly on its child.

use std::collections::HashSet;

use hecs::Archetype;

use super::Shape;
use crate::world::{Parent, Store, Type, protection};

/// Says which ancestor and descendant hold between them what a query with no matches asks for.
pub(super) fn find_split(store: &Store, shape: &Shape) -> Option<String> {
    // Every family has names and parents in different places, which shows no mistake.
    let wanted = || shape.with.iter().filter(|component| protection(component.id).is_none());
    let holds = |archetype: &Archetype, component: &Type| archetype.has_dynamic(component.id);
    let occupied = || store.archetypes().filter(|archetype| !archetype.is_empty());
    let is_partial = |a: &Archetype| wanted().any(|c| holds(a, c)) && !wanted().all(|c| holds(a, c));

    for below in occupied().filter(|below| below.has::<Parent>() && is_partial(below)) {
        let completes = |a: &Archetype| is_partial(a) && wanted().all(|c| holds(a, c) || holds(below, c));
        if !occupied().any(completes) {
            continue;
        }
        let mut visited = HashSet::new();
        for child in store.entities_in(below) {
            let mut unvisited = store.ancestors(child).take_while(|&ancestor| visited.insert(ancestor));
            if let Some(parent) = unvisited.find(|&e| store.locate(e).is_some_and(|(a, _)| completes(a))) {
                let only = |here, there| {
                    let held = wanted().filter(|c| store.has(here, c.id) && !store.has(there, c.id));
                    held.map(|component| format!("`{}`", component.name())).collect::<Vec<_>>().join(", ")
                };
                return Some(format!(
                    "{} has {}, while its descendant {} has {}. Put them on one entity, or use two queries and \
                     `Hierarchy`. The filter `MaybeSplit` says that this is intended",
                    store.describe(parent),
                    only(parent, child),
                    store.describe(child),
                    only(child, parent),
                ));
            }
        }
    }
    None
}
