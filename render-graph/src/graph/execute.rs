//! Carries out a plan on a device.

use std::collections::VecDeque;

use becalm_profiling::{now_ns, scope};

use super::textures::Textures;
use super::timer::Timer;
use super::{Cost, Output, Plan, Recorder, Verdict};
use crate::{Gpu, GpuTimes};

/// How many frames' times wait to be taken before the oldest is dropped.
const MAX_UNTAKEN: usize = 8;

/// What the graph keeps from frame to frame.
pub(crate) struct Executor {
    gpu: Gpu,
    textures: Textures,
    timer: Option<Timer>,
    latest_times: Option<GpuTimes>,
    untaken_times: VecDeque<GpuTimes>,
}

impl Executor {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            textures: Textures::default(),
            timer: Timer::new(&gpu.device),
            latest_times: None,
            untaken_times: VecDeque::new(),
        }
    }

    /// Whether `output` need not be drawn again.
    pub fn holds(&self, output: &Output) -> bool {
        self.textures.holds(output)
    }

    /// Makes every kept output out of date.
    pub fn forget(&mut self) {
        self.textures.forget();
    }

    /// Calls `run` with the index of each node that runs, submits their work, and returns the shown texture.
    pub fn execute(
        &mut self,
        plan: &mut Plan,
        mut run: impl FnMut(usize, &mut Recorder),
    ) -> wgpu::TextureView {
        self.collect_times();
        let views = self.textures.assign(&self.gpu.device, plan);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        for index in 0..plan.steps.len() {
            let (step, began) = (&plan.steps[index], now_ns());
            let (encoder, timer, cost) = (&mut encoder, self.timer.as_mut(), Cost::default());
            let mut recorder = Recorder { encoder, plan, step: index, views: &views, timer, cost };
            if step.verdict == Verdict::Run {
                run(step.node, &mut recorder);
            }
            for &write in &step.writes {
                let output = &plan.outputs[write];
                if output.needs_clear {
                    recorder.clear(write);
                }
                if output.needs_clear || step.verdict == Verdict::Run {
                    self.textures.stamp(output);
                }
            }
            plan.steps[index].cost = Cost { cpu_ns: now_ns() - began, ..recorder.cost };
        }

        scope!("submit");
        if let Some(timer) = &mut self.timer {
            timer.finish(&self.gpu.device, &mut encoder);
        }
        self.gpu.queue.submit([encoder.finish()]);
        views[plan.shown].as_ref().expect("what is shown is read").whole.clone()
    }

    pub fn set_timing(&mut self, timing: bool) {
        if timing != self.timer.is_some() {
            self.timer = timing.then(|| Timer::new(&self.gpu.device)).flatten();
            self.latest_times = None;
        }
    }

    /// The times of the latest frame whose times have come back.
    pub fn latest_times(&self) -> Option<&GpuTimes> {
        self.latest_times.as_ref()
    }

    /// Each frame's times, once, oldest first.
    pub fn take_times(&mut self) -> Option<GpuTimes> {
        self.collect_times();
        self.untaken_times.pop_front()
    }

    /// Picks up the times that have come back.
    pub fn collect_times(&mut self) {
        while let Some(times) = self.timer.as_mut().and_then(|timer| timer.arrived(&self.gpu)) {
            if self.untaken_times.len() == MAX_UNTAKEN {
                self.untaken_times.pop_front();
            }
            self.untaken_times.push_back(times.clone());
            self.latest_times = Some(times);
        }
    }
}
