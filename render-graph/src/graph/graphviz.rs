//! Draws a plan as Graphviz.

use super::{Plan, Step, Verdict};
use crate::GpuTimes;

impl Plan {
    /// The nodes with their costs or the reason for their skip, and the textures between them. Kept textures are solid
    /// lines and pooled ones dashed. The costliest chain of nodes is red.
    pub fn graphviz(&self, gpu: Option<&GpuTimes>) -> String {
        let gpu_ns = |step: &Step| {
            let spans = gpu?.spans.iter().filter(|span| span.node == step.name);
            spans.map(|span| span.end_ns - span.begin_ns).reduce(|a, b| a + b)
        };
        let critical = self.critical_path(|step| step.cost.cpu_ns + gpu_ns(step).unwrap_or(0));
        let ms = |ns: i64| format!("{:.3} ms", ns as f64 / 1e6);

        let mut dot = String::from("digraph render {\n  rankdir=LR;\n");
        dot += "  node [shape=box, style=\"rounded,filled\", fontname=Helvetica, fillcolor=\"#dcebfa\"];\n";
        dot += "  edge [fontname=Helvetica, fontsize=10];\n";
        for (index, step) in self.steps.iter().enumerate() {
            let (note, style) = if step.verdict == Verdict::Run {
                let gpu = gpu_ns(step).map_or("n/a".to_owned(), ms);
                let note = format!("draws: {}\\nCPU {}\\nGPU {gpu}", step.cost.draws, ms(step.cost.cpu_ns));
                (note, if critical.contains(&index) { ", color=red, penwidth=2" } else { "" })
            } else {
                (
                    escape(&step.verdict.to_string()),
                    ", fillcolor=\"#f0f0f0\", color=gray, fontcolor=\"#666666\"",
                )
            };
            dot += &format!("  n{index} [label=\"{}\\n{note}\"{style}];\n", escape(&step.name));
            for &read in &step.reads {
                dot += &self.edge(read, &format!("n{index}"));
            }
        }
        if !self.steps.is_empty() {
            dot += &self.edge(self.shown, "present");
        }
        dot + "}\n"
    }

    fn edge(&self, output: usize, reader: &str) -> String {
        let output = &self.outputs[output];
        let name = escape(output.name) + if output.is_neutral { " (neutral)" } else { "" };
        let style = if output.target.is_kept { "solid" } else { "dashed" };
        format!("  n{} -> {reader} [label=\"{name}\", style={style}];\n", self.step_writing(output))
    }

    /// The chain of running steps, each reading from the one before, that costs most.
    fn critical_path(&self, cost: impl Fn(&Step) -> i64) -> Vec<usize> {
        let mut chains: Vec<(i64, Vec<usize>)> = Vec::new();
        for (index, step) in self.steps.iter().enumerate() {
            let mut chain = (0, Vec::new());
            if step.verdict == Verdict::Run {
                let before = step.reads.iter().map(|&read| &chains[self.step_writing(&self.outputs[read])]);
                chain = before.max().cloned().unwrap_or_default();
                chain.0 += cost(step);
                chain.1.push(index);
            }
            chains.push(chain);
        }
        chains.into_iter().max().unwrap_or_default().1
    }
}

fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"")
}
