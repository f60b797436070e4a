//! The small box of figures over the game.

use becalm_ecs::prelude::*;
use becalm_systems::color::Color;

use crate::host::{HostCommand, Outbox};
use crate::hud::{Align, Anchor, Hud, Ui};
use crate::{Options, Report};

/// Seconds between updates.
const PERIOD: f64 = 0.5;
/// The frame-time plot's bars, and their height at its top.
const BARS: usize = 40;
const PLOT_HEIGHT: f32 = 24.0;
/// Over any panel of a game's.
const DEPTH: i32 = 10_000;

/// The resource that holds what the box shows.
#[derive(Default)]
pub(crate) struct Readout {
    /// The report behind the rows, and when it was taken.
    last: Option<(Report, f64)>,
    rows: Vec<(&'static str, String)>,
    /// Whether the rows tell of a game that was awake, and so would mislead once it sleeps.
    shows_activity: bool,
}

impl Readout {
    /// Whether it is on show, and wants a new report.
    pub fn is_due(&self, world: &World, now: f64) -> bool {
        world.resource::<Options>().perf && self.last.as_ref().is_none_or(|(_, then)| now >= then + PERIOD)
    }

    /// Seconds until the one tick that it needs to show that the game has gone to sleep.
    pub fn deadline(&self, world: &World, now: f64) -> Option<f64> {
        let (_, then) =
            self.last.as_ref().filter(|_| self.shows_activity && world.resource::<Options>().perf)?;
        Some((then + PERIOD - now).max(0.0))
    }

    #[inline(never)]
    pub fn update(&mut self, report: Report, now: f64) {
        let earlier = self.last.take().filter(|(earlier, _)| earlier.frames.total() < report.frames.total());
        let awake_frames = |report: &Report| report.frames.total() - report.idle_ticks;
        self.shows_activity =
            earlier.as_ref().is_none_or(|(earlier, _)| awake_frames(earlier) != awake_frames(&report));
        self.rows = rows(&report, earlier.as_ref().map(|(earlier, then)| (earlier, now - then)));
        self.last = Some((report, now));
    }
}

pub(crate) fn plugin(app: &mut impl Setup) {
    let is_shown = |options: Res<Options>| options.perf;
    app.init_resource::<Readout>().add_system(readout.in_phase(Phase::Picture).run_if(is_shown));
}

fn readout(readout: Res<Readout>, mut hud: ResMut<Hud>, mut outbox: ResMut<Outbox>) {
    let Some((report, _)) = &readout.last else { return };
    let (dim, shade) = (Color::hex(0x9fb0c3), Color::hex(0x10151c).with_alpha(0.85));
    let panel =
        hud.panel("Readout").anchor(Anchor::TopLeft).depth(DEPTH).bare().background(shade).pass_through();
    let panel = panel.width(300.0).margin(6.0).padding(8.0).gap(1.0).radius(6.0);
    panel.text_size(11.0).color(Color::WHITE).show(|ui| {
        for (name, value) in &readout.rows {
            ui.row().align(Align::Start).gap(6.0).show(|ui| {
                ui.text(name).width(62.0).rigid().color(dim);
                ui.text(value).share(1.0).min_width(0.0);
            });
        }
        plot(ui, &report.frame_ms, dim);
        if ui.button("Save capture").min_height(24.0).padding(2.0).radius(4.0).text_size(11.0).clicked() {
            outbox.send(HostCommand::SaveCapture);
        }
    });
}

/// A bar for the worst of every few frames.
fn plot(ui: &mut Ui, frame_ms: &[f32], dim: Color) {
    let worst = |frames: &[f32]| frames.iter().copied().fold(0.0, f32::max);
    let top = worst(frame_ms).max(1.0);
    ui.row().height(PLOT_HEIGHT).margin_xy(0.0, 4.0).align(Align::End).gap(1.0).show(|ui| {
        ui.text(format_args!("{top:.1} ms")).width(67.0).rigid().color(dim).align_self(Align::Start);
        for ms in frame_ms.chunks(frame_ms.len().div_ceil(BARS).max(1)).map(worst) {
            let color = Color::hex(if ms > 1000.0 / 60.0 { 0xf0705a } else { 0x6fd08c });
            ui.column().size(4.0, (ms / top * PLOT_HEIGHT).ceil()).background(color).pass_through();
        }
    });
}

/// `earlier` is the report before, and its age in seconds, from which rates come.
fn rows(now: &Report, earlier: Option<(&Report, f64)>) -> Vec<(&'static str, String)> {
    let rate = |count: fn(&Report) -> u64| {
        figure(earlier.map(|(then, age)| count(now).saturating_sub(count(then)) as f64 / age), 0)
    };
    let thread = |busy: fn(&Report) -> Option<f64>| {
        let load = earlier.and_then(|(then, age)| {
            let (busy, frames) = (busy(now)? - busy(then)?, now.frames.total() - then.frames.total());
            Some(format!("{:.2} ms, {:.1}% busy", busy * 1e3 / frames as f64, busy / age * 100.0))
        });
        load.unwrap_or_else(|| figure(None, 0))
    };
    let count = |count: Option<u32>| figure(count.map(f64::from), 0);
    let (drawn, skipped) = (rate(|report| report.frames.drawn), rate(|report| report.frames.skipped));
    let [gpu_shadow, gpu_main, gpu_post] =
        [now.gpu_ms.shadow, now.gpu_ms.main, now.gpu_ms.post].map(|ms| figure(ms, 2));
    let [shadow, main, post, overlay] =
        [now.draws.shadow, now.draws.main, now.draws.post, now.draws.overlay].map(count);
    let poses = now.skinned;
    let awake = match now.awake_now.first() {
        Some(cause) => cause.clone(),
        None if earlier.is_some_and(|(then, _)| then.frames.drawn < now.frames.drawn) => {
            now.awake.first().map_or_else(String::new, |top| top.cause.clone())
        }
        None => "nothing is changing".into(),
    };
    vec![
        (
            "frames/s",
            format!("{drawn} drawn, {skipped} skipped, {} idle ticks", rate(|report| report.idle_ticks)),
        ),
        ("frame", thread(|report| Some(report.busy_seconds))),
        ("page", thread(|report| report.page_busy_seconds)),
        ("GPU ms", format!("{gpu_shadow} shadow, {gpu_main} main, {gpu_post} post")),
        ("backing", format!("{}×{}", now.backing[0], now.backing[1])),
        ("characters", format!("{} drawn, {} skipped, {} held", poses.drawn, poses.skipped, poses.held)),
        ("draws", format!("{shadow} shadow, {main} main, {post} post, {overlay} overlay")),
        ("uploaded", format!("{} bytes", figure(now.upload_bytes.map(|bytes| bytes as f64), 0))),
        ("pipelines", count(now.pipelines)),
        ("threads", now.threads.to_string()),
        ("back end", now.backend.map_or_else(|| figure(None, 0), String::from)),
        ("awake", awake),
    ]
}

fn figure(value: Option<f64>, decimals: usize) -> String {
    value.map_or_else(|| "n/a".into(), |value| format!("{value:.decimals$}"))
}
