//! The schedule in words and as a picture.

use std::fmt::Write;
use std::ops::Range;

use super::stage::{Reason, Stage, Wait};
use super::system::System;
use super::{Schedule, When};
use crate::error::Error;

/// What one system cost when it was last timed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SystemCost {
    /// Unique in its schedule.
    pub name: &'static str,
    /// Milliseconds for one run, conditions included, or `None` if it was never timed.
    pub ms: Option<f64>,
    /// Whether its conditions held when they were last asked. A lazy system that sleeps runs in no time.
    pub ran: bool,
}

fn latest_ns(system: &System) -> f32 {
    system.timings[0].unwrap_or(0.0)
}

/// Text as it goes between the quotes of a Graphviz string.
fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"")
}

impl Schedule {
    /// The systems of the three phases and the fixed-step group, in order. Allocates nothing.
    ///
    /// They are timed now and then, or in every frame after [`Self::time_every_frame`].
    pub fn costs(&self) -> impl Iterator<Item = SystemCost> + '_ {
        self.frame_stages().iter().flat_map(|stage| &stage.systems).map(|system| SystemCost {
            name: system.name.text(),
            ms: system.timings[0].map(|ns| f64::from(ns) / 1e6),
            ran: system.is_enabled,
        })
    }

    /// The chain of waiting systems that took longest when last timed: no number of threads beats its sum.
    pub fn critical_path(&self) -> Vec<&'static str> {
        let stages = self.frame_stages().iter();
        stages.flat_map(|stage| stage.critical_path().into_iter().map(|index| stage.name(index))).collect()
    }

    fn frame_stages(&self) -> &[Stage] {
        &self.stages[When::Startup.stage() + 1..When::REGULAR.len()]
    }

    /// Says why one of two systems waits for the other, or that neither does.
    pub fn why(&self, one: &str, other: &str) -> Result<String, Error> {
        let find = |name: &str| {
            let in_stage = |stage: &Stage| stage.systems.iter().position(|system| system.name.text() == name);
            let found = self.stages.iter().enumerate().find_map(|(at, stage)| Some((at, in_stage(stage)?)));
            found.ok_or_else(|| Error::NoSystem(name.to_owned()))
        };
        let (one, other) = (find(one)?, find(other)?);
        let ((early_stage, early), (late_stage, late)) = (one.min(other), one.max(other));
        let (stage, later_stage) = (&self.stages[early_stage], &self.stages[late_stage]);
        let (first, second) = (stage.name(early), later_stage.name(late));
        Ok(if late_stage >= When::REGULAR.len() && early_stage != late_stage {
            format!("`{first}` and `{second}` never overlap: `{second}` runs only on {}", later_stage.title)
        } else if early_stage != late_stage {
            format!("`{second}` waits for `{first}`: {} comes after {}", later_stage.title, stage.title)
        } else if early == late {
            format!("`{first}` is one system")
        } else if let Some(reasons) = stage.reasons(early, late) {
            format!("`{second}` waits for `{first}`: {reasons}")
        } else {
            format!(
                "`{first}` and `{second}` may overlap: they are not ordered, and neither writes what the other uses"
            )
        })
    }

    /// The dependency graph in Graphviz's language, with the latest timings, and the critical path in red.
    pub fn graphviz(&self) -> String {
        let mut dot = String::from(
            "digraph schedule {\n  compound=true; fontname=Helvetica;\n  \
             node [shape=box, style=rounded, fontname=Helvetica, fontsize=11];\n  \
             edge [color=gray50, fontname=Helvetica, fontsize=9];\n",
        );
        let mut previous = None;
        for (at, stage) in self.stages.iter().enumerate().filter(|(_, stage)| !stage.systems.is_empty()) {
            let is_frame = (When::Startup.stage() + 1..When::REGULAR.len()).contains(&at);
            let critical = if is_frame { stage.critical_path() } else { Vec::new() };
            stage.write_cluster(&mut dot, at, &critical).expect("a string takes any text");
            if at < When::REGULAR.len()
                && let Some((before, last)) = previous.replace((at, stage.systems.len() - 1))
            {
                dot += &format!(
                    "  s{before}_{last} -> s{at}_0 [ltail=cluster_{before}, lhead=cluster_{at}, minlen=2];\n"
                );
            }
        }
        dot + "}\n"
    }
}

impl Stage {
    fn name(&self, index: usize) -> &'static str {
        self.systems[index].name.text()
    }

    /// Each link of a chain of waits from `late` back to `early`.
    fn reasons(&self, early: usize, late: usize) -> Option<String> {
        if let Some(barrier) = (early..=late).find(|&index| self.systems[index].is_exclusive()) {
            return Some(format!(
                "`{}` takes the whole world, so nothing runs beside it",
                self.name(barrier)
            ));
        }
        // For each system that waits for `early`, the first step of a shortest way there and its length.
        let mut ways: Vec<Option<(Wait, usize)>> = vec![None; late + 1];
        for index in early + 1..=late {
            let length =
                |wait: &Wait| if wait.on == early { Some(1) } else { ways[wait.on].map(|way| way.1 + 1) };
            ways[index] =
                self.waits[index].iter().filter_map(|w| Some((*w, length(w)?))).min_by_key(|way| way.1);
        }
        let (mut links, mut index) = (Vec::new(), late);
        while index != early {
            let (Wait { on, reason }, _) = ways[index]?;
            let (this, that) = (self.name(index), self.name(on));
            links.push(match reason {
                Reason::Ordered => format!("`{this}` is ordered after `{that}`"),
                Reason::ReadAfterWrite(ty) => {
                    format!("`{this}` reads `{}`, which `{that}` writes", ty.name())
                }
                Reason::WriteAfterRead(ty) => {
                    format!("`{this}` writes `{}`, which `{that}` reads", ty.name())
                }
                Reason::WriteAfterWrite(ty) => {
                    format!("`{this}` writes `{}`, which `{that}` writes too", ty.name())
                }
            });
            index = on;
        }
        Some(links.join("; "))
    }

    fn critical_path(&self) -> Vec<usize> {
        let mut finish_ns = vec![0.0; self.systems.len()];
        let mut path = Vec::new();
        for Range { start, end } in self.stretches.iter().map(|stretch| stretch.systems.clone()) {
            self.finish_times(start..end, latest_ns, &mut finish_ns);
            let by_finish = |a: &usize, b: &usize| finish_ns[*a].total_cmp(&finish_ns[*b]);
            let slowest_wait =
                |&index: &usize| self.waits[index].iter().map(|wait| wait.on).max_by(by_finish);
            let known = path.len();
            path.extend(std::iter::successors((start..end).max_by(by_finish), slowest_wait));
            path[known..].reverse();
            path.extend((end < self.systems.len()).then_some(end));
        }
        path.retain(|&index| self.systems[index].timings[0].is_some());
        path
    }

    /// The waits of the stretches, and those on and of each exclusive system, with what they are about.
    fn edges(&self) -> Vec<(usize, usize, String)> {
        let mut edges = Vec::new();
        let mut is_awaited = vec![false; self.systems.len()];
        self.waits.iter().flatten().for_each(|wait| is_awaited[wait.on] = true);
        for Range { start, end } in self.stretches.iter().map(|stretch| stretch.systems.clone()) {
            let (opener, closer) = (start.checked_sub(1), (end < self.systems.len()).then_some(end));
            edges.extend(
                opener.zip(closer).filter(|_| start == end).map(|(from, to)| (from, to, String::new())),
            );
            for (index, waits) in self.waits.iter().enumerate().take(end).skip(start) {
                edges.extend(opener.filter(|_| waits.is_empty()).map(|from| (from, index, String::new())));
                edges.extend(closer.filter(|_| !is_awaited[index]).map(|to| (index, to, String::new())));
                edges.extend(waits.iter().map(|wait| match wait.reason {
                    Reason::Ordered => (wait.on, index, String::new()),
                    Reason::ReadAfterWrite(ty) | Reason::WriteAfterRead(ty) | Reason::WriteAfterWrite(ty) => {
                        (wait.on, index, ty.name())
                    }
                }));
            }
        }
        edges
    }

    fn write_cluster(&self, dot: &mut String, at: usize, critical: &[usize]) -> std::fmt::Result {
        const RED: &str = ", color=crimson, penwidth=2";
        writeln!(dot, "  subgraph cluster_{at} {{\n    label=\"{}\"; color=gray70;", escape(&self.title))?;
        for (index, system) in self.systems.iter().enumerate() {
            let mut label = escape(self.name(index));
            if let Some(ns) = system.timings[0] {
                write!(label, "\\n{:.1} µs{}", ns / 1e3, if system.ran { "" } else { ", skipped" })?;
            }
            let shape = if system.is_exclusive() { ", shape=octagon, style=solid" } else { "" };
            let color = if critical.binary_search(&index).is_ok() { RED } else { "" };
            writeln!(dot, "    s{at}_{index} [label=\"{label}\"{shape}{color}];")?;
        }
        for (from, to, about) in self.edges() {
            let is_critical =
                critical.binary_search(&from).is_ok_and(|step| critical.get(step + 1) == Some(&to));
            let color = if is_critical { RED } else { "" };
            writeln!(dot, "    s{at}_{from} -> s{at}_{to} [label=\"{}\"{color}];", escape(&about))?;
        }
        writeln!(dot, "  }}")
    }
}
