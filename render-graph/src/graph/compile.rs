//! Decides which nodes run. Pure: it sees no device.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::order::order;
use super::{Declaration, GraphError, Output, Plan, Verdict};

/// Orders `nodes` by what they read and write, and finds those that `shown` can do without.
///
/// `is_held` says whether a kept or neutral output's texture already holds its stamp. Without `skipping`, every node
/// runs.
pub fn compile(
    nodes: &[Declaration],
    shown: &'static str,
    skipping: bool,
    is_held: impl Fn(&Output) -> bool,
) -> Result<Plan, GraphError> {
    let mut plan = order(nodes, shown)?;
    find_empty(&mut plan, nodes, skipping);
    find_wanted(&mut plan, skipping, is_held);
    Ok(plan)
}

/// From first to last: marks empty nodes, leads their readers past their edits, and stamps every output.
fn find_empty(plan: &mut Plan, nodes: &[Declaration], skipping: bool) {
    let Plan { steps, outputs, shown } = plan;
    let mut stands_for: Vec<usize> = (0..outputs.len()).collect();
    for step in steps {
        let node = &nodes[step.node];
        let mut inputs = node.watched.clone();
        for read in &mut step.reads {
            *read = stands_for[*read];
            outputs[*read].stamp.hash(&mut inputs);
        }

        let mut reads = node.reads.iter().zip(&step.reads);
        let neutral = reads.find(|((_, needed), read)| *needed && outputs[**read].is_neutral);
        let lacking = node.lacks.or(neutral.map(|((name, _), _)| *name)).filter(|_| skipping);
        if let Some(lacking) = node.missing.or(lacking) {
            step.verdict = Verdict::Empty(lacking);
            for (&edit, &original) in
                step.writes[node.writes.len()..].iter().zip(&step.reads[node.reads.len()..])
            {
                stands_for[edit] = original;
            }
        }

        for &write in &step.writes {
            let output = &mut outputs[write];
            output.is_neutral = step.verdict != Verdict::Run;
            let mut stamp = if output.is_neutral { DefaultHasher::new() } else { inputs.clone() };
            let target = output.target;
            (&step.name, output.is_neutral, target.size, target.format, target.samples).hash(&mut stamp);
            target.neutral.map(f32::to_bits).hash(&mut stamp);
            output.stamp = stamp.finish();
        }
    }
    *shown = stands_for[*shown];
}

/// From last to first: a node runs if something wants an output of it that is not there already.
fn find_wanted(plan: &mut Plan, skipping: bool, is_held: impl Fn(&Output) -> bool) {
    let Plan { steps, outputs, shown } = plan;
    outputs[*shown].last_read = Some(steps.len());
    for (index, step) in steps.iter_mut().enumerate().rev() {
        if step.verdict != Verdict::Run {
            for &write in &step.writes {
                outputs[write].needs_clear = outputs[write].last_read.is_some() && !is_held(&outputs[write]);
            }
            continue;
        }

        let is_there = |output: &Output| output.target.is_kept && is_held(output);
        let mut writes = step.writes.iter().map(|&write| &outputs[write]);
        if !skipping || writes.clone().any(|output| output.last_read.is_some() && !is_there(output)) {
            for &read in &step.reads {
                outputs[read].last_read.get_or_insert(index);
            }
        } else {
            step.verdict = if writes.any(is_there) { Verdict::Unchanged } else { Verdict::Unread };
        }
    }
}
