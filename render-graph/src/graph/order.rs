//! Joins readers to writers, and puts writers first.

use super::{Cost, Declaration, GraphError, Output, Plan, Step, Target, Verdict};

/// A plan in which every node runs. A step reads its `reads` and then its `edits`, and writes its `writes` and then
/// its `edits`, each in the order declared.
pub(super) fn order(nodes: &[Declaration], shown: &'static str) -> Result<Plan, GraphError> {
    let mut outputs = first_editions(nodes)?;
    let mut originals = Vec::new();
    for (writer, node) in nodes.iter().enumerate() {
        for name in &node.edits {
            let original = latest(&outputs, &node.name, name)?;
            let Output { edition, target, .. } = outputs[original];
            outputs.push(output(name, edition + 1, target, writer));
            originals.push((writer, original));
        }
    }

    let mut steps = Vec::with_capacity(nodes.len());
    for (index, node) in nodes.iter().enumerate() {
        let reads = node.reads.iter().map(|(name, _)| latest(&outputs, &node.name, name));
        let edited =
            originals.iter().filter(|(writer, _)| *writer == index).map(|&(_, original)| Ok(original));
        steps.push(Step {
            node: index,
            name: node.name.clone(),
            stage: node.stage,
            verdict: Verdict::Run,
            reads: reads.chain(edited).collect::<Result<_, _>>()?,
            writes: (0..outputs.len()).filter(|&at| outputs[at].writer == index).collect(),
            cost: Cost::default(),
        });
    }

    let (mut sorted, mut path) = (Vec::with_capacity(nodes.len()), Vec::new());
    for index in (0..nodes.len()).filter(|&index| !nodes[index].is_blank()) {
        visit(index, &steps, &outputs, &mut path, &mut sorted)?;
    }
    let mut steps: Vec<_> = steps.into_iter().map(Some).collect();
    let steps = sorted.into_iter().filter_map(|index| steps[index].take()).collect();
    Ok(Plan { steps, shown: latest(&outputs, "present", shown)?, outputs })
}

fn first_editions(nodes: &[Declaration]) -> Result<Vec<Output>, GraphError> {
    let mut outputs: Vec<Output> = Vec::new();
    for (writer, node) in nodes.iter().enumerate() {
        for &(name, target) in &node.writes {
            if let Some(earlier) = outputs.iter().find(|output| output.name == name) {
                let first = nodes[earlier.writer].name.to_string();
                return Err(GraphError::TwoWriters { name, first, second: node.name.to_string() });
            }
            outputs.push(output(name, 0, target, writer));
        }
    }
    Ok(outputs)
}

fn output(name: &'static str, edition: u32, target: Target, writer: usize) -> Output {
    Output { name, edition, target, writer, stamp: 0, is_neutral: false, needs_clear: false, last_read: None }
}

fn latest(outputs: &[Output], reader: &str, name: &'static str) -> Result<usize, GraphError> {
    outputs.iter().rposition(|output| output.name == name).ok_or_else(|| GraphError::NobodyWrites {
        node: reader.to_owned(),
        name,
        written: outputs.iter().filter(|output| output.edition == 0).map(|output| output.name).collect(),
    })
}

/// Adds `node` to `sorted` after all that it reads from. `path` holds the nodes that are waiting for it.
fn visit(
    node: usize,
    steps: &[Step],
    outputs: &[Output],
    path: &mut Vec<usize>,
    sorted: &mut Vec<usize>,
) -> Result<(), GraphError> {
    if sorted.contains(&node) {
        return Ok(());
    }
    if let Some(start) = path.iter().position(|&waiting| waiting == node) {
        let path = path[start..].iter().chain([&node]).map(|&node| steps[node].name.to_string());
        return Err(GraphError::Cycle { path: path.collect() });
    }
    path.push(node);
    for &read in &steps[node].reads {
        visit(outputs[read].writer, steps, outputs, path, sorted)?;
    }
    path.pop();
    sorted.push(node);
    Ok(())
}
