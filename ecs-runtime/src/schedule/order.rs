//! From `before`, `after` and declaration to one total order.

use std::collections::HashMap;

use super::config::{Declared, Label};
use super::{Phase, When};
use crate::error::BuildError;
use crate::system::function_name;

/// For each system, those that `before` and `after` put ahead of it, by declaration index.
pub(super) fn predecessors(
    systems: &[(When, Declared)],
    names: &[&'static str],
) -> Result<Vec<Vec<usize>>, BuildError> {
    let mut bearers = HashMap::<Label, Vec<usize>>::new();
    for (index, (_, system)) in systems.iter().enumerate() {
        for label in system.labels.iter().cloned().chain([Label::Text(system.name.clone())]) {
            bearers.entry(label).or_default().push(index);
        }
    }
    let mut ahead = vec![Vec::new(); systems.len()];
    for (index, (_, system)) in systems.iter().enumerate() {
        let resolve = |label: &Label| {
            let found = bearers.get(label).ok_or_else(|| BuildError::UnknownLabel {
                system: names[index],
                label: match label {
                    Label::Text(text) => text.clone(),
                    Label::Function(_, type_name) => function_name(type_name),
                    Label::Link(_) => unreachable!("a chain adds its links together"),
                },
            })?;
            // Against its own set, a system is ordered against the other members.
            Ok(found.iter().copied().filter(move |&other| other != index || found.len() == 1))
        };
        for label in &system.after {
            ahead[index].extend(resolve(label)?);
        }
        for label in &system.before {
            resolve(label)?.for_each(|later| ahead[later].push(index));
        }
    }
    for list in &mut ahead {
        list.sort_unstable();
        list.dedup();
    }
    Ok(ahead)
}

/// Declaration order, with each system's predecessors pulled in just ahead of it.
pub(super) fn total_order(ahead: &[Vec<usize>], names: &[&'static str]) -> Result<Vec<usize>, BuildError> {
    #[derive(Clone, Copy, PartialEq)]
    enum Mark {
        Unseen,
        OnPath,
        Placed,
    }
    let mut marks = vec![Mark::Unseen; ahead.len()];
    let mut order = Vec::with_capacity(ahead.len());
    let mut path = Vec::new();
    for root in 0..ahead.len() {
        let mut next = Some(root);
        loop {
            match next.map(|system| (system, marks[system])) {
                Some((system, Mark::Unseen)) => {
                    marks[system] = Mark::OnPath;
                    path.push((system, ahead[system].iter()));
                }
                Some((system, Mark::OnPath)) => {
                    let back = path.iter().rev().map(|step| step.0).take_while(|&other| other != system);
                    let cycle = [system].into_iter().chain(back).chain([system]);
                    return Err(BuildError::Cycle { path: cycle.map(|system| names[system]).collect() });
                }
                Some((_, Mark::Placed)) => {}
                None => {
                    let (system, _) = path.pop().expect("its predecessors just ran out");
                    marks[system] = Mark::Placed;
                    order.push(system);
                }
            }
            let Some((_, unvisited)) = path.last_mut() else { break };
            next = unvisited.next().copied();
        }
    }
    Ok(order)
}

/// When each system runs. One with no phase of its own moves to where its `before` and `after` can hold.
pub(super) fn place(systems: &[(When, Declared)], ahead: &[Vec<usize>], order: &[usize]) -> Vec<When> {
    let is_free = |index: usize| matches!(systems[index], (When::Frame(_), Declared { phase: None, .. }));
    let declared = |(when, system): &(When, Declared)| match (when, system.phase) {
        (When::Frame(_), Some(phase)) => When::Frame(phase),
        _ => *when,
    };
    let mut whens: Vec<_> = systems.iter().map(declared).collect();
    for &index in order.iter().filter(|&&index| is_free(index)) {
        if ahead[index].iter().any(|&earlier| whens[earlier] == When::Frame(Phase::Picture)) {
            whens[index] = When::Frame(Phase::Picture);
        }
    }
    for &index in order.iter().rev() {
        if matches!(whens[index], When::Frame(Phase::Input) | When::Fixed) {
            for &earlier in ahead[index].iter().filter(|&&earlier| is_free(earlier)) {
                whens[earlier] = When::Frame(Phase::Input);
            }
        }
    }
    whens
}
