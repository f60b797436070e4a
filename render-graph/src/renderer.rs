//! Draws frames: holds the nodes, and remembers what it has seen.

use becalm_profiling::{ScopeName, scope};
use becalm_systems::frame::Frame;
use becalm_systems::shader::ShaderError;

use crate::graph::{Declaration, Executor, GraphError, Plan, compile};
use crate::passes::{self, PICTURE};
use crate::pipeline::{Demand, Recipe};
use crate::{ByStage, Gpu, GpuTimes, Holdings, Node, ReadError, Readback, RenderStats, Resident};

/// About how much one call to [`Renderer::prepare`] uploads.
const UPLOAD_BUDGET: u64 = 8 << 20;

/// Draws frames on one device. After the device is lost, a new one draws the same frame from scratch.
pub struct Renderer {
    resident: Resident,
    executor: Executor,
    /// The engine's, then the game's.
    nodes: Vec<(Box<dyn Node>, ScopeName)>,
    declarations: Vec<Declaration>,
    engine_nodes: usize,
    skipping: bool,
    /// What `recipes` was worked out from.
    demand: Option<Demand>,
    recipes: Vec<Recipe>,
    is_prepared: bool,
    is_stale: bool,
    plan: Plan,
    graph_error: Option<GraphError>,
    picture: Option<wgpu::TextureView>,
}

impl Renderer {
    /// A renderer that has seen no frame, and built no pipeline.
    pub fn new(gpu: &Gpu) -> Self {
        let mut renderer = Self {
            resident: Resident::new(gpu),
            executor: Executor::new(gpu),
            nodes: Vec::new(),
            declarations: Vec::new(),
            engine_nodes: 0,
            skipping: true,
            demand: None,
            recipes: Vec::new(),
            is_prepared: false,
            is_stale: false,
            plan: Plan::default(),
            graph_error: None,
            picture: None,
        };
        passes::engine_nodes().into_iter().for_each(|node| renderer.add_node(node));
        renderer.engine_nodes = renderer.nodes.len();
        renderer
    }

    /// Adds a game's own node. Its reads and writes give it its place.
    pub fn add_node(&mut self, node: Box<dyn Node>) {
        self.declarations.push(Declaration::new(node.name()));
        let scope = ScopeName::new(node.name().to_owned());
        self.nodes.push((node, scope));
        self.is_stale = self.picture.is_some();
    }

    /// Turns every skip on or off. While they are off no version is trusted, so frames need not be related.
    pub fn set_skipping(&mut self, skipping: bool) {
        if skipping != self.skipping {
            (self.skipping, self.resident.uploader.trusts_versions, self.demand) = (skipping, skipping, None);
            self.executor.forget();
        }
    }

    /// Turns timestamp queries on or off. They start on, where the device has them.
    pub fn set_timing(&mut self, timing: bool) {
        self.executor.set_timing(timing);
    }

    /// Gets ready for all that is loaded, seen or not, a little at a time: one pipeline and a few megabytes. Frees what
    /// was dropped. Call it every tick, and stay awake while it returns true. When all is ready it costs nothing.
    pub fn prepare(&mut self, frame: &Frame) -> bool {
        self.follow_library(frame);
        if !self.is_prepared {
            self.prepare_more(frame);
        }
        !self.is_prepared
    }

    #[inline(never)]
    fn prepare_more(&mut self, frame: &Frame) {
        scope!("prepare");
        let resident = &mut self.resident;
        let uploaded = resident.uploader.bytes();
        let is_loading = resident.load(&frame.library, UPLOAD_BUDGET);
        if resident.uploader.bytes() > uploaded {
            resident.gpu().queue.submit([]);
        }
        let is_building =
            resident.pipelines.warm_one(&resident.uploader, &mut resident.bindings, &self.recipes);
        self.is_prepared = !(is_loading || is_building);
    }

    /// Whether [`prepare`](Self::prepare) has built all that this frame shows. A host that waits for this keeps
    /// the last picture for a few ticks, where otherwise one tick would build them all.
    #[inline(never)]
    pub fn is_ready_for(&self, frame: &Frame) -> bool {
        let is_lacking = |recipe: &Recipe| !self.resident.pipelines.has(recipe) && recipe.is_on_screen(frame);
        self.is_prepared || !self.recipes.iter().any(is_lacking)
    }

    /// Whether to render again although the frame's version has not risen, as when a browser has finished checking a
    /// shader that the picture lacks.
    pub fn needs_redraw(&self) -> bool {
        self.is_stale || self.resident.pipelines.has_caught_up()
    }

    /// Draws into the kept picture. Whatever it needs that [`prepare`](Self::prepare) has not got to is made at once.
    #[inline(never)]
    pub fn render(&mut self, frame: &Frame) -> RenderStats {
        scope!("render");
        self.follow_library(frame);
        let resident = &mut self.resident;
        resident.next_frame();
        if resident.pipelines.catch_up(&resident.uploader, &mut resident.bindings) {
            self.executor.forget();
        }
        resident.table.follow(&resident.uploader, &frame.table);

        self.plan = self.compile(frame);
        self.picture = Some(self.executor.execute(&mut self.plan, |index, recorder| {
            let (node, scope) = &mut self.nodes[index];
            let _scope = scope.enter();
            node.run(frame, &mut self.resident, recorder);
        }));
        self.is_stale = false;

        let mut draws = ByStage::default();
        for step in &self.plan.steps {
            *draws.of(step.stage) += step.cost.draws;
        }
        let upload_bytes = self.resident.uploader.take_bytes();
        let gpu_ms = self.executor.latest_times().map(GpuTimes::by_stage);
        RenderStats { draws, upload_bytes, pipelines: self.pipelines(), gpu_ms }
    }

    /// Scales the kept picture onto all of `target`, then lets `hud` draw over it.
    pub fn present(
        &mut self,
        target: &wgpu::Texture,
        hud: Option<&mut dyn FnMut(&mut wgpu::RenderPass<'static>)>,
    ) {
        passes::present::run(&mut self.resident, self.picture.as_ref(), target, hud);
    }

    /// Starts to read the kept picture.
    pub fn read_picture(&self) -> Result<Readback, ReadError> {
        let picture = self.picture.as_ref().ok_or(ReadError::NothingDrawn)?;
        Ok(Readback::start(self.resident.gpu(), picture.texture()))
    }

    /// What ran in the last picture, and why the rest did not.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The last picture's graph, with the GPU times that have come back.
    pub fn graphviz(&self) -> String {
        self.plan.graphviz(self.executor.latest_times())
    }

    /// Pipelines built so far.
    pub fn pipelines(&self) -> u32 {
        self.resident.pipelines.built()
    }

    /// How many assets are on the device.
    pub fn holdings(&self) -> Holdings {
        self.resident.holdings()
    }

    /// Mistakes in the shaders that are loaded. Each was also logged.
    pub fn shader_errors(&self) -> Vec<ShaderError> {
        self.resident.pipelines.errors()
    }

    /// Why the game's own nodes were left out of the last picture, which was also logged.
    pub fn graph_error(&self) -> Option<&GraphError> {
        self.graph_error.as_ref()
    }

    /// Each picture's pass times as they come back, once and oldest first. Never blocks.
    pub fn take_gpu_times(&mut self) -> Option<GpuTimes> {
        self.executor.take_times()
    }

    fn follow_library(&mut self, frame: &Frame) {
        let demand = Some(Demand::of(frame));
        if demand != self.demand || !self.skipping {
            self.demand = demand;
            self.take_stock(frame);
        }
    }

    #[inline(never)]
    fn take_stock(&mut self, frame: &Frame) {
        self.recipes = Recipe::all_for(frame);
        self.resident.sweep(frame, &self.recipes);
        self.is_prepared = false;
    }

    fn compile(&mut self, frame: &Frame) -> Plan {
        scope!("compile graph");
        for ((node, _), declaration) in self.nodes.iter().zip(&mut self.declarations) {
            declaration.reset();
            node.declare(frame, &self.resident, declaration);
        }
        let compile = |nodes| compile(nodes, PICTURE, self.skipping, |output| self.executor.holds(output));
        let previous_error = self.graph_error.take();
        compile(&self.declarations).unwrap_or_else(|error| {
            if previous_error.as_ref() != Some(&error) {
                tracing::error!("{error} (the game goes on without its own nodes)");
            }
            self.graph_error = Some(error);
            compile(&self.declarations[..self.engine_nodes]).expect("the engine's nodes make a graph")
        })
    }
}
