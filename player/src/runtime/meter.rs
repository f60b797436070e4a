//! Counts and times frames, for the report.

use becalm_ecs::prelude::*;
use becalm_render_graph::{ByStage, GpuTimes as GpuSpans, RenderStats, Stage};
use becalm_systems::animation::Characters;
use becalm_systems::frame::Frame;
use becalm_systems::picture::Awake;

use super::graphics::Graphics;
use super::samples::Samples;
use crate::report::{Cause, CpuTimes, Draws, Frames, GpuTimes, Report, Skinned};

/// How many causes of drawn frames a report lists.
const TOP_CAUSES: usize = 5;
/// How many frames a report's plot has.
const PLOTTED: usize = 120;

#[derive(Default)]
pub(super) struct Meter {
    pub frames: Frames,
    pub audited: u64,
    pub page_busy_seconds: Option<f64>,
    idle_ticks: u64,
    /// When the first and the last frame began.
    span: Option<[f64; 2]>,
    busy_ns: i64,
    drew_last: bool,
    last_picture: RenderStats,
    frame: Samples,
    schedule: Samples,
    render: Samples,
    /// In the schedule's order.
    systems: Vec<Samples>,
    /// Shadow, main and post.
    gpu: [Samples; 3],
}

impl Meter {
    /// `timed` is the schedule, if it timed each system.
    #[inline(never)]
    pub fn add_schedule_time(&mut self, ns: i64, timed: Option<&Schedule>) {
        self.schedule.push_ns(ns);
        for (index, cost) in timed.into_iter().flat_map(Schedule::costs).enumerate() {
            if index == self.systems.len() {
                self.systems.push(Samples::default());
            }
            if let Some(ms) = cost.ms.filter(|_| cost.ran) {
                self.systems[index].push_ms(ms as f32);
            }
        }
    }

    pub fn add_picture(&mut self, stats: RenderStats, ns: i64) {
        self.last_picture = stats;
        self.render.push_ns(ns);
    }

    #[inline(never)]
    pub fn add_gpu_times(&mut self, times: &GpuSpans) {
        for (stage, samples) in [Stage::Shadow, Stage::Main, Stage::Post].into_iter().zip(&mut self.gpu) {
            let spans = times.spans.iter().filter(|span| span.stage == stage);
            samples.push_ns(spans.map(|span| span.end_ns - span.begin_ns).sum());
        }
    }

    pub fn add_frame_time(&mut self, ns: i64) {
        self.frame.push_ns(ns);
        self.busy_ns += ns;
    }

    pub fn count_frame(&mut self, now: f64, drew: bool, was_resting: bool) {
        self.frames.drawn += u64::from(drew);
        self.frames.skipped += u64::from(!drew);
        self.idle_ticks += u64::from(was_resting && !drew);
        self.drew_last = drew;
        self.span.get_or_insert([now; 2])[1] = now;
    }

    #[inline(never)]
    pub fn report(
        &self,
        world: &World,
        schedule: &Schedule,
        threads: &Threads,
        graphics: Option<&Graphics>,
    ) -> Report {
        let last = graphics.map(|_| if self.drew_last { self.last_picture } else { RenderStats::default() });
        let draws = |count: fn(ByStage<u32>) -> u32| last.map(|stats| count(stats.draws));
        let poses = world.resource::<Characters>().counts();
        let [shadow, main, post] = self.gpu.each_ref().map(Samples::median);
        let awake = world.resource::<Awake>();
        let top = awake.top(TOP_CAUSES).into_iter();
        let now = if self.drew_last { awake.last() } else { Vec::new() };
        let kept_awake =
            world.resource::<Time>().wake().kept_awake_by.map(|system| format!("`{system}` keeps it awake"));
        let system_ms = |index: usize| self.systems.get(index).and_then(Samples::median);
        Report {
            frames: self.frames,
            skinned: Skinned { drawn: poses.drawn, skipped: poses.skipped, held: poses.held },
            draws: Draws {
                shadow: draws(|draws| draws.shadow),
                main: draws(|draws| draws.main),
                post: draws(|draws| draws.post),
                overlay: draws(|draws| draws.overlay),
            },
            upload_bytes: last.map(|stats| stats.upload_bytes),
            pipelines: graphics.map(|graphics| graphics.renderer.pipelines()),
            backing: world.resource::<Frame>().output.size,
            cpu_ms: CpuTimes { schedule: self.schedule.median(), render: self.render.median() },
            gpu_ms: GpuTimes { shadow, main, post },
            systems_ms: schedule
                .costs()
                .enumerate()
                .map(|(index, cost)| (cost.name, system_ms(index)))
                .collect(),
            awake: top.map(|cause| Cause { cause: cause.to_string(), frames: cause.frames }).collect(),
            awake_now: now.iter().map(ToString::to_string).chain(kept_awake).take(TOP_CAUSES).collect(),
            idle_ticks: self.idle_ticks,
            audited: self.audited,
            seconds: self.span.map_or(0.0, |[first, last]| last - first),
            busy_seconds: self.busy_ns as f64 / 1e9,
            page_busy_seconds: self.page_busy_seconds,
            frame_ms: self.frame.latest(PLOTTED),
            threads: threads.count(),
            backend: graphics.map(|graphics| graphics.gpu.backend()),
        }
    }
}
