//! The one frame loop, which the window, the page and headless runs all drive.
//!
//! A game needs none of this. A host does the following, for as long as the game lasts:
//!
//! 1. Passes on what happened, with [`Runtime::handle`] and [`Runtime::wake`].
//! 2. Waits for as long as [`Runtime::next`] says.
//! 3. Calls [`Runtime::step`], carries out [`Runtime::commands`], and calls [`Runtime::present`].

mod audit;
mod drawing;
mod events;
mod graphics;
mod lag;
mod meter;
mod recording;
mod samples;
mod screen;

use becalm_ecs::prelude::*;
use becalm_profiling::{FRAME_SCOPE, now_ns, scope};
use becalm_render_graph::Gpu;
use becalm_systems::asset::Assets;

use becalm_systems::picture::Awake;
use becalm_systems::scene::{Canvas, Quality, Redraw};

pub use self::audit::AuditError;
use self::drawing::surface_size;
use self::graphics::Graphics;
pub(crate) use self::graphics::NodeMaker;
pub use self::graphics::Overlay;
use self::lag::Lag;
use self::meter::Meter;
use self::recording::Recording;
use crate::host::{Host, HostCommand, HostEvent, Outbox, Waker};
use crate::input::Input;
use crate::pacer::{Next, Outcome, Pacer, Rest, TICK};
use crate::readout::Readout;
use crate::{App, Options, Random, Report, audio, http, hud, save};

/// Seconds between looks at an audit whose pictures a browser has not yet handed back.
const AUDIT_POLL: f64 = 0.02;

/// A resting game uses its pool once so many frames in a row have each taken so long.
const HEAVY_FRAMES: u32 = 4;
const HEAVY_NS: i64 = 25_000_000;

/// A running game.
pub struct Runtime {
    world: World,
    schedule: Schedule,
    threads: Threads,
    waker: Waker,
    nodes: Vec<NodeMaker>,
    graphics: Option<Graphics>,
    pacer: Pacer,
    lag: Lag,
    /// Whether the last frame left the game resting, with fixed steps to catch up on.
    owes_steps: bool,
    /// News that waits for the next frame, whose overdue steps come before it.
    held: Vec<HostEvent>,
    meter: Meter,
    recording: Recording,
    commands: Vec<HostCommand>,
    /// How many frames in a row the schedule has taken long.
    heavy_frames: u32,
    /// The version of the `Frame` that the kept picture shows.
    drawn: Option<u64>,
    /// Whether the surface lacks the kept picture.
    is_exposed: bool,
}

impl Runtime {
    /// Builds the schedule, and fails if it has a mistake. No system runs yet.
    pub fn new(mut app: App, host: Host) -> Result<Self> {
        let Host { options, threads, files, waker } = host;
        let fallback_seed = if options.is_headless() { 0 } else { now_ns().cast_unsigned() };
        let seed = options.param("random-seed")?.unwrap_or(fallback_seed);
        app.insert_resource(options);
        if app.world_mut().try_resource::<Random>().is_none() {
            app.insert_resource(Random::new(seed));
        }
        let (mut world, schedule) = app.blueprint.build()?;
        world.resource_mut::<Assets>().set_files(files);
        let wake = waker.clone();
        world.jobs().set_waker(move || wake());
        Ok(Self {
            world,
            schedule,
            threads,
            waker,
            nodes: app.nodes,
            graphics: None,
            pacer: Pacer::default(),
            lag: Lag::default(),
            owes_steps: false,
            held: Vec::new(),
            meter: Meter::default(),
            recording: Recording::default(),
            commands: Vec::new(),
            heavy_frames: 0,
            drawn: None,
            is_exposed: false,
        })
    }

    /// Draws with this device from now on, and presents to this surface. Without one, frames stop at `Frame`.
    ///
    /// Call it before the first step, and again when [`is_gpu_lost`](Self::is_gpu_lost). No state is lost.
    pub fn set_gpu(&mut self, gpu: Gpu, surface: Option<wgpu::Surface<'static>>) {
        let limits = gpu.texture_limits();
        self.world.resource_mut::<Assets>().set_texture_limits(limits);
        self.world.resource_mut::<Canvas>().max_side = limits.max_size;
        let waker = self.waker.clone();
        gpu.wake_on_loss(move || waker());
        self.graphics = Some(Graphics::new(gpu, surface, &self.nodes));
        self.drawn = None;
        self.pacer.wake();
    }

    /// The device in use.
    pub fn gpu(&self) -> Option<&Gpu> {
        self.graphics.as_ref().map(|graphics| &graphics.gpu)
    }

    /// Whether the device or the surface is gone. The game goes on unseen until it is given new ones.
    pub fn is_gpu_lost(&self) -> bool {
        self.graphics.as_ref().is_some_and(Graphics::is_lost)
    }

    /// Asks for one frame at once, after the host's [`Waker`] was called.
    pub fn wake(&mut self) {
        self.pacer.wake();
    }

    /// When to [`step`](Self::step) next. Anything that the runtime is told can bring it forward.
    pub fn next(&self) -> Next {
        self.pacer.next()
    }

    /// Runs one frame at `now` seconds on the host's clock, and draws it into the kept picture if it differs.
    ///
    /// After an error the game cannot go on.
    pub fn step(&mut self, now: f64) -> Result<Next> {
        self.step_with(now, |_| false)
    }

    /// As [`step`](Self::step), but for as long as `again` says so, systems run once more with no time passing.
    pub(crate) fn step_with(&mut self, now: f64, mut again: impl FnMut(&World) -> bool) -> Result<Next> {
        self.recording.follow(self.world.resource::<Options>());
        let started = now_ns();
        {
            scope!(FRAME_SCOPE);
            let was_resting = self.pacer.is_resting();
            self.simulate(now)?;
            while again(&self.world) {
                self.simulate(now)?;
            }
            let (drew, is_preparing) = self.draw()?;
            self.meter.count_frame(now, drew, was_resting);
            self.pacer.end(self.outcome(now, drew || is_preparing));
            self.owes_steps =
                self.pacer.is_resting() && !self.pacer.is_hidden() && self.schedule.has_fixed_gameplay();
        }
        self.meter.add_frame_time(now_ns() - started);
        if let Some(graphics) = &mut self.graphics {
            self.recording.take_gpu_times(graphics, &mut self.meter);
        }
        self.recording.end_frame();
        Ok(self.next())
    }

    /// What the frames since the last call asked of the host, in order.
    pub fn commands(&mut self) -> impl Iterator<Item = HostCommand> {
        self.commands.drain(..)
    }

    /// What the game has cost so far.
    pub fn report(&self) -> Report {
        self.meter.report(&self.world, &self.schedule, &self.threads, self.graphics.as_ref())
    }

    /// The game's entities and resources.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The same, to change between frames. The next frame comes at once.
    pub fn world_mut(&mut self) -> &mut World {
        self.pacer.wake();
        &mut self.world
    }

    /// Runs every system once, and gathers what they ask of the host.
    fn simulate(&mut self, now: f64) -> Result<()> {
        let options = self.world.resource::<Options>();
        let (is_timed, is_headless) = (options.is_measured(), options.is_headless());
        if options.always_draw {
            self.world.resource_mut::<Redraw>().request_draw();
        }
        if self.meter.frames.total() > 0 && self.world.resource::<Readout>().is_due(&self.world, now) {
            let report = self.report();
            self.world.resource_mut::<Readout>().update(report, now);
        }
        let gap = self.pacer.begin(now);
        let counted = self.lag.counted(gap);
        self.world.resource_mut::<Time>().advance_behind(gap, counted);
        self.schedule.time_every_frame(is_timed);

        let started = now_ns();
        // A tick has time to spare, so it leaves the pool asleep unless the game has heavy work out of sight.
        let is_alone = self.pacer.is_resting() && !is_headless && self.heavy_frames < HEAVY_FRAMES;
        let alone = Threads::single();
        let threads = if is_alone { &alone } else { &self.threads };
        let mut take_in = |world: &mut World| {
            let has_news = !self.held.is_empty();
            self.held.drain(..).for_each(|event| events::take_in(world, event));
            has_news
        };
        // A hitch is a gap like a rest: neither this frame's news nor the last frame's presses belong in it.
        let is_hitch = gap > TICK && !self.owes_steps && self.schedule.has_fixed_gameplay();
        if is_hitch {
            self.world.resource_mut::<Input>().begin_frame();
        }
        if std::mem::take(&mut self.owes_steps) || is_hitch {
            self.schedule.run_after_rest(&mut self.world, threads, &mut take_in)?;
        } else {
            take_in(&mut self.world);
            self.schedule.run(&mut self.world, threads)?;
        }
        let ns = now_ns() - started;
        // A headless clock does not move while systems run.
        if !is_headless {
            self.lag.note(counted, self.schedule.fixed_seconds());
        }
        self.heavy_frames = if ns > HEAVY_NS { self.heavy_frames.saturating_add(1) } else { 0 };
        self.meter.add_schedule_time(ns, is_timed.then_some(&self.schedule));

        scope!("host commands");
        let (world, commands) = (&mut self.world, &mut self.commands);
        hud::drain(world, |command| commands.push(HostCommand::Hud(command)));
        audio::drain(world, |command| commands.push(HostCommand::Audio(command)));
        save::drain(world, |command| commands.push(HostCommand::Save(command)));
        http::drain(world, |command| commands.push(HostCommand::Http(command)));
        commands.append(&mut world.resource_mut::<Outbox>().commands);
        Ok(())
    }

    fn outcome(&self, now: f64, is_busy: bool) -> Outcome {
        let world = &self.world;
        let wake = world.resource::<Time>().wake();
        let audit = self.graphics.as_ref().is_some_and(Graphics::awaits_audit).then_some(AUDIT_POLL);
        let readout = world.resource::<Readout>().deadline(world, now);
        let max_rate = world.resource::<Quality>().max_frame_rate.filter(|rate| *rate > 0.0);
        Outcome {
            active: is_busy || wake.kept_awake_by.is_some(),
            deadline: [wake.deadline_in, audit, readout].into_iter().flatten().reduce(f64::min),
            rest: *world.resource::<Rest>(),
            max_rate: max_rate.map(f64::from),
        }
    }
}

/// What only the desktop asks for: it has files to write to, and may wait for the GPU.
#[allow(dead_code, reason = "a page calls none of it")]
impl Runtime {
    /// The kept picture at the canvas's full size, under `overlay`.
    pub(crate) fn screenshot(&mut self, overlay: &mut dyn Overlay) -> Result<becalm_render_graph::Picture> {
        let graphics =
            self.graphics.as_mut().context("there is no picture without a GPU: leave out `no_gpu`")?;
        anyhow::ensure!(self.drawn.is_some(), "there is no picture before the first frame");
        graphics.screenshot(surface_size(&self.world), overlay)
    }

    /// The schedule and, with a GPU, the last picture's render graph, as Graphviz.
    pub(crate) fn graphs(&self) -> (String, Option<String>) {
        (self.schedule.graphviz(), self.graphics.as_ref().map(|graphics| graphics.renderer.graphviz()))
    }

    /// Blocks until the GPU has done its work, and takes its times.
    pub(crate) fn wait_for_gpu(&mut self) {
        if let Some(graphics) = &mut self.graphics {
            graphics.gpu.wait();
            self.recording.take_gpu_times(graphics, &mut self.meter);
        }
    }

    /// Forgets the frames so far.
    pub(crate) fn restart_report(&mut self) {
        self.meter = Meter::default();
        self.world.resource_mut::<Awake>().reset();
    }

    /// How many frames the report counts, and how many of them were drawn.
    pub(crate) fn frames(&self) -> crate::report::Frames {
        self.meter.frames
    }

    /// Whether nothing may be drawn.
    pub(crate) fn is_hidden(&self) -> bool {
        self.pacer.is_hidden()
    }

    /// Whether the game rests with fixed steps to catch up on.
    pub(crate) fn owes_steps(&self) -> bool {
        self.owes_steps
    }

    /// Whether the pacer has stopped asking for animation frames.
    pub(crate) fn is_resting(&self) -> bool {
        self.pacer.is_resting()
    }
}
