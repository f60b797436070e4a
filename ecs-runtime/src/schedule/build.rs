//! Turns a blueprint into stages of systems, and finds its mistakes.

use std::any::TypeId;
use std::collections::HashMap;

use super::config::Declared;
use super::stage::{Reason, Stage, Wait};
use super::system::System;
use super::{Blueprint, Schedule, When, order};
use crate::error::BuildError;
use crate::system::{Borrow, Space, SystemName};
use crate::world::World;

pub(super) fn build(blueprint: Blueprint) -> Result<(World, Schedule), BuildError> {
    let Blueprint { mut world, systems, machines, transitions } = blueprint;
    let interned = unique_names(&systems);
    let names: Vec<_> = interned.iter().map(|name| name.text()).collect();
    let ahead = order::predecessors(&systems, &names)?;
    let order = order::total_order(&ahead, &names)?;
    let whens = order::place(&systems, &ahead, &order);

    let mut titles = When::REGULAR.map(|(_, title)| title.to_owned()).to_vec();
    titles.extend(transitions.iter().map(|(title, _)| title.clone()));
    for (second, firsts) in ahead.iter().enumerate() {
        if let Some(&first) = firsts.iter().find(|&&first| !whens[first].can_precede(whens[second])) {
            return Err(BuildError::AcrossPhases {
                first: names[first],
                first_stage: titles[whens[first].stage()].clone(),
                second: names[second],
                second_stage: titles[whens[second].stage()].clone(),
            });
        }
        if let When::Transition(group) = whens[second]
            && let machine = &machines[transitions[group].1]
            && !machine.was_added(&world)
        {
            return Err(BuildError::MissingState {
                system: names[second],
                state: machine.state_type().name(),
            });
        }
    }

    let mut members: Vec<Vec<(System, Vec<usize>)>> = titles.iter().map(|_| Vec::new()).collect();
    let mut place_in_stage = vec![0; systems.len()];
    let mut systems: Vec<_> = systems.into_iter().map(|(_, system)| Some(system)).collect();
    for index in order {
        let declared = systems[index].take().expect("the order lists each once");
        let system = System::new(declared, interned[index], &mut world, whens[index] == When::Fixed)?;
        let in_stage = ahead[index].iter().filter(|&&earlier| whens[earlier] == whens[index]);
        let ordered_after = in_stage.map(|&earlier| place_in_stage[earlier]).collect();
        let stage = &mut members[whens[index].stage()];
        place_in_stage[index] = stage.len();
        stage.push((system, ordered_after));
    }
    let stages = titles.into_iter().zip(members).map(|(title, members)| {
        let waits = waits(&members);
        Stage::new(title, members.into_iter().map(|(system, _)| system).collect(), waits)
    });
    let schedule = Schedule::new(stages.collect(), machines, &world);
    Ok((world, schedule))
}

/// The second system of one name is `name#2`, and so on.
fn unique_names(systems: &[(When, Declared)]) -> Vec<&'static SystemName> {
    let mut counts = HashMap::<&str, usize>::new();
    let names = systems.iter().map(|(_, system)| {
        match *counts.entry(&system.name).and_modify(|count| *count += 1).or_insert(1) {
            1 => SystemName::new(&system.name),
            count => SystemName::new(&format!("{}#{count}", system.name)),
        }
    });
    names.collect()
}

/// For each system of a stage, those that it waits for directly since the last exclusive one.
///
/// A reader waits for the latest writer, and a writer for the readers since, so the graph stays as small as
/// the declarations.
fn waits(members: &[(System, Vec<usize>)]) -> Vec<Vec<Wait>> {
    #[derive(Default)]
    struct Users {
        writer: Option<usize>,
        readers: Vec<usize>,
    }
    let mut users = HashMap::<(Space, TypeId), Users>::new();
    let mut first = 0;
    let mut all = Vec::new();
    for (index, (system, ordered_after)) in members.iter().enumerate() {
        if system.is_exclusive() {
            users.clear();
            first = index + 1;
        }
        let ordered = ordered_after.iter().filter(|&&on| on >= first);
        let mut waits: Vec<_> = ordered.map(|&on| Wait { on, reason: Reason::Ordered }).collect();
        for &Borrow { space, ty, writes } in system.access.borrows.iter().filter(|_| !system.is_exclusive()) {
            let Users { writer, readers } = users.entry((space, ty.id)).or_default();
            if writes && !readers.is_empty() {
                waits.extend(readers.drain(..).map(|on| Wait { on, reason: Reason::WriteAfterRead(ty) }));
            } else {
                let reason = if writes { Reason::WriteAfterWrite(ty) } else { Reason::ReadAfterWrite(ty) };
                waits.extend(writer.map(|on| Wait { on, reason }));
            }
            if writes { *writer = Some(index) } else { readers.push(index) }
        }
        waits.sort_by_key(|wait| wait.on);
        waits.dedup_by_key(|wait| wait.on);
        all.push(waits);
    }
    all
}
