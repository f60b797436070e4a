//! Compiling, with no device.

use std::collections::HashSet;

use becalm_render_graph::graph::{Declaration, GraphError, Plan, Target, Verdict, compile};
use becalm_render_graph::wgpu::TextureFormat;
use proptest::prelude::*;

const POOLED: Target = Target::transient([8, 8], TextureFormat::Rgba8Unorm);
const KEPT: Target = POOLED.kept();

fn node(name: &str, declare: impl FnOnce(&mut Declaration) -> &mut Declaration) -> Declaration {
    let mut node = Declaration::new(name);
    declare(&mut node);
    node
}

/// Stands for the executor: remembers what each kept output was last given.
#[derive(Default)]
struct Memory(HashSet<(&'static str, u32, u64)>);

impl Memory {
    fn frame(&mut self, nodes: &[Declaration]) -> Plan {
        let is_held = |output: &becalm_render_graph::graph::Output| {
            self.0.contains(&(output.name, output.edition, output.stamp))
        };
        let plan = compile(nodes, "picture", true, is_held).unwrap();
        for step in &plan.steps {
            for output in step.writes.iter().map(|&write| &plan.outputs[write]) {
                if step.verdict == Verdict::Run || output.needs_clear {
                    self.0.retain(|held| (held.0, held.1) != (output.name, output.edition));
                    self.0.insert((output.name, output.edition, output.stamp));
                }
            }
        }
        plan
    }
}

fn running(plan: &Plan) -> Vec<&str> {
    plan.steps.iter().filter(|step| step.verdict == Verdict::Run).map(|step| &*step.name).collect()
}

fn error(nodes: &[Declaration]) -> GraphError {
    compile(nodes, "picture", true, |_| false).unwrap_err()
}

/// `shadow` (kept) → `scene` (pooled) → `finish`, declared backwards.
fn chain(casters: bool, shadow: u64, scene: u64) -> [Declaration; 3] {
    [
        node("finish", |node| node.read("light").write("picture", KEPT)),
        node("scene", |node| node.watch(scene).read("map").write("light", POOLED)),
        node("shadow", |node| node.need("casters", casters).watch(shadow).write("map", KEPT)),
    ]
}

#[test]
fn order_comes_from_reads_and_writes() {
    assert_eq!(running(&Memory::default().frame(&chain(true, 0, 0))), ["shadow", "scene", "finish"]);
}

#[test]
fn only_what_follows_from_a_change_runs_again() {
    let mut memory = Memory::default();
    memory.frame(&chain(true, 0, 0));
    assert!(running(&memory.frame(&chain(true, 0, 0))).is_empty());
    let plan = memory.frame(&chain(true, 0, 1));
    assert_eq!((running(&plan), plan.verdict("shadow")), (vec!["scene", "finish"], Some(Verdict::Unchanged)));
    assert_eq!(running(&memory.frame(&chain(true, 1, 1))), ["shadow", "scene", "finish"]);
}

#[test]
fn an_empty_node_is_cleared_once_whatever_it_watches() {
    let mut memory = Memory::default();
    let clears = |plan: &Plan| plan.outputs.iter().filter(|output| output.needs_clear).count();
    let first = memory.frame(&chain(false, 0, 0));
    assert_eq!((first.verdict("shadow"), clears(&first)), (Some(Verdict::Empty("casters")), 1));
    assert!(running(&memory.frame(&chain(false, 1, 0))).is_empty());
    assert_eq!(clears(&memory.frame(&chain(false, 2, 1))), 0);
}

#[test]
fn emptiness_spreads_to_nodes_that_need_the_output() {
    let plan = Memory::default().frame(&[
        node("bright", |node| node.need("intensity", false).write("peaks", POOLED)),
        node("blur", |node| node.read_needed("peaks").write("glow", POOLED)),
        node("finish", |node| node.read("glow").write("picture", KEPT)),
    ]);
    assert_eq!((running(&plan), plan.verdict("blur")), (vec!["finish"], Some(Verdict::Empty("peaks"))));
}

#[test]
fn a_chain_that_nothing_reads_is_skipped_unless_skipping_is_off() {
    let nodes = [
        node("finish", |node| node.write("picture", KEPT)),
        node("a", |node| node.need("input", true).write("x", POOLED)),
        node("b", |node| node.read("x").write("y", KEPT)),
    ];
    let plan = Memory::default().frame(&nodes);
    assert_eq!([plan.verdict("a"), plan.verdict("b")], [Some(Verdict::Unread); 2]);
    assert_eq!(running(&compile(&nodes, "picture", false, |_| true).unwrap()), ["finish", "a", "b"]);
}

#[test]
fn edits_run_in_order_and_an_empty_one_is_passed_by() {
    let nodes = |first: bool| {
        [
            node("finish", |node| node.read("light").write("picture", KEPT)),
            node("first", |node| node.need("slot", first).edit("light")),
            node("second", |node| node.edit("light")),
            node("scene", |node| node.write("light", KEPT)),
        ]
    };
    let mut memory = Memory::default();
    assert_eq!(running(&memory.frame(&nodes(true))), ["scene", "first", "second", "finish"]);
    let plan = memory.frame(&nodes(false));
    assert_eq!(running(&plan), ["second", "finish"]);
    assert_eq!(plan.step("second").unwrap().reads, plan.step("scene").unwrap().writes);
}

#[test]
fn a_cycle_is_named_with_its_path() {
    let error = error(&[
        node("finish", |node| node.read("x").write("picture", KEPT)),
        node("a", |node| node.read("y").write("x", POOLED)),
        node("b", |node| node.read("x").write("y", POOLED)),
    ]);
    assert!(error.to_string().contains("cycle: a reads from b reads from a"), "{error}");
}

#[test]
fn a_read_that_nobody_writes_lists_what_is_written() {
    let error = error(&[node("finish", |node| node.read("ligth").write("picture", KEPT))]);
    assert_eq!(
        error.to_string(),
        "the node `finish` reads `ligth`, which no node writes; the outputs are: picture"
    );
}

#[test]
fn two_writers_are_both_named() {
    let error = error(&["a", "b"].map(|name| node(name, |node| node.write("picture", KEPT))));
    assert_eq!(error, GraphError::TwoWriters { name: "picture", first: "a".into(), second: "b".into() });
}

#[test]
fn graphviz_gives_each_skip_its_reason_and_marks_the_costliest_chain() {
    let mut nodes = chain(false, 0, 0).to_vec();
    nodes[0].read("side");
    nodes.push(node("say \"hi\"", |node| node.write("side", POOLED)));
    let mut plan = Memory::default().frame(&nodes);
    plan.steps
        .iter_mut()
        .for_each(|step| step.cost.cpu_ns = if &*step.name == "scene" { 2_500_000 } else { 1 });

    let dot = plan.graphviz(None);
    let line = |text: &str| {
        dot.lines().find(|line| line.contains(text)).unwrap_or_else(|| panic!("{text} in {dot}"))
    };
    line(r"shadow\nskipped: no casters");
    line("map (neutral)");
    assert!(line(r"CPU 2.500 ms\nGPU n/a").contains("color=red"));
    assert!(!line(r#"say \"hi\""#).contains("color=red"));
}

const NAMES: [&str; 6] = ["a", "b", "c", "d", "e", "picture"];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: proptest::test_runner::RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// Each node's "picture" is a string made of all that it read. Pooled ones are lost after the frame.
    #[test]
    fn skipping_never_changes_the_result(
        shape in prop::array::uniform6((any::<u8>(), any::<bool>())),
        frames in prop::collection::vec(prop::array::uniform6(0..3_u8), 1..8),
    ) {
        let reads = |index: usize| (0..index).filter(move |earlier| shape[index].0 >> earlier & 1 == 1);
        let is_kept = |index: usize| shape[index].1 || index == 5;
        let draw = |index: usize, input: u8, texels: &[String; 6]| match input {
            0 => "neutral".to_owned(),
            _ => format!("{input}({})", reads(index).map(|read| &*texels[read]).collect::<String>()),
        };
        let (mut memory, mut texels) = (Memory::default(), <[String; 6]>::default());
        for inputs in frames {
            let nodes: [_; 6] = std::array::from_fn(|index| node(NAMES[index], |node| {
                reads(index).for_each(|read| _ = node.read(NAMES[read]));
                let target = if is_kept(index) { KEPT } else { POOLED };
                node.need("input", inputs[index] > 0).watch(inputs[index]).write(NAMES[index], target)
            }));
            let (plan, mut expected) = (memory.frame(&nodes), <[String; 6]>::default());
            for step in &plan.steps {
                let index = step.node;
                expected[index] = draw(index, inputs[index], &expected);
                if step.verdict == Verdict::Run || plan.outputs[step.writes[0]].needs_clear {
                    texels[index] = draw(index, inputs[index], &texels);
                }
            }
            prop_assert_eq!(&texels[5], &expected[5]);
            (0..6).filter(|&index| !is_kept(index) && texels[index] != "neutral").collect::<Vec<_>>()
                .into_iter().for_each(|index| texels[index] = "lost".to_owned());
        }
    }
}
