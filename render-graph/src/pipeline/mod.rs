//! Builds each pipeline once, when something loaded calls for it.

mod program;
mod recipe;
mod spec;

use std::collections::HashMap;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use becalm_systems::shader::{Shader, ShaderError, ShaderKind};
pub use program::ShaderProgram;
pub(crate) use program::with_shader;
pub(crate) use recipe::{Custom, Demand, Recipe};
pub(crate) use spec::{Spec, cleared, switches};

use crate::resident::{Bindings, Uploader};

/// The device's answer on a game's shader. It comes at once natively, and a little later in a browser.
type Check = Pin<Box<dyn Future<Output = Result<wgpu::RenderPipeline, ShaderError>>>>;

enum State {
    Checking(Check),
    Cold(wgpu::RenderPipeline),
    Warm(wgpu::RenderPipeline),
    Failed(ShaderError),
}

#[derive(Default)]
pub(crate) struct Pipelines {
    states: HashMap<Recipe, State>,
    built: u32,
    /// The shaders that the kept picture lacks, because they were still being checked.
    missed: Vec<Recipe>,
}

impl Pipelines {
    pub fn built(&self) -> u32 {
        self.built
    }

    /// Whether asking for it would build nothing.
    pub fn has(&self, recipe: &Recipe) -> bool {
        match self.states.get(recipe) {
            Some(State::Failed(_)) => self.has(&recipe.without_shader()),
            Some(State::Cold(_) | State::Warm(_)) => true,
            Some(State::Checking(_)) | None => false,
        }
    }

    /// Each mistake once, by file and line.
    pub fn errors(&self) -> Vec<ShaderError> {
        let mut errors = Vec::new();
        for state in self.states.values() {
            if let State::Failed(error) = state
                && !errors.contains(error)
            {
                let place = |other: &ShaderError| (&other.file, other.line) < (&error.file, error.line);
                errors.insert(errors.partition_point(place), error.clone());
            }
        }
        errors
    }

    /// The pipeline for a real draw, which warms it too. A wrong shader gets the pipeline without it.
    pub fn get(
        &mut self,
        uploader: &Uploader,
        bindings: &mut Bindings,
        recipe: &Recipe,
    ) -> Option<wgpu::RenderPipeline> {
        if let Some(State::Warm(pipeline)) = self.states.get(recipe) {
            return Some(pipeline.clone());
        }
        let state = self.advance(uploader, bindings, recipe);
        match state {
            State::Cold(pipeline) | State::Warm(pipeline) => {
                let pipeline = pipeline.clone();
                *state = State::Warm(pipeline.clone());
                Some(pipeline)
            }
            State::Failed(_) => self.get(uploader, bindings, &recipe.without_shader()),
            State::Checking(_) => {
                if !self.missed.contains(recipe) {
                    self.missed.push(recipe.clone());
                }
                None
            }
        }
    }

    /// Builds and warms at most one of `recipes`, and says whether there was anything to do or to wait for.
    pub fn warm_one(&mut self, uploader: &Uploader, bindings: &mut Bindings, recipes: &[Recipe]) -> bool {
        let mut waiting = false;
        for recipe in recipes {
            let recipe = match self.states.get(recipe) {
                Some(State::Failed(_)) => &recipe.without_shader(),
                _ => recipe,
            };
            let is_new = !self.states.contains_key(recipe);
            let state = self.advance(uploader, bindings, recipe);
            match state {
                State::Warm(_) => {}
                State::Cold(pipeline) => {
                    becalm_profiling::scope!("warm pipeline");
                    recipe.spec().warm(uploader, bindings, pipeline);
                    *state = State::Warm(pipeline.clone());
                    return true;
                }
                State::Checking(_) | State::Failed(_) if is_new => return true,
                State::Checking(_) | State::Failed(_) => waiting = true,
            }
        }
        waiting
    }

    /// Whether a shader that the kept picture lacks has been checked since.
    pub fn has_caught_up(&self) -> bool {
        self.missed.iter().any(|recipe| !matches!(self.states.get(recipe), Some(State::Checking(_))))
    }

    /// As [`has_caught_up`](Self::has_caught_up), for a caller who will then draw everything again.
    pub fn catch_up(&mut self, uploader: &Uploader, bindings: &mut Bindings) -> bool {
        for recipe in self.missed.clone() {
            if self.states.contains_key(&recipe) {
                self.advance(uploader, bindings, &recipe);
            }
        }
        let caught_up = self.has_caught_up();
        if caught_up {
            self.missed.clear();
        }
        caught_up
    }

    /// Drops the pipelines of shaders that are no longer loaded. The engine's own are few, and stay.
    pub fn sweep(&mut self, recipes: &[Recipe]) {
        self.states.retain(|recipe, _| recipe.shader().is_none() || recipes.contains(recipe));
    }

    /// Starts the pipeline if it is new, and looks whether its check is over.
    fn advance(&mut self, uploader: &Uploader, bindings: &mut Bindings, recipe: &Recipe) -> &mut State {
        let state = self.states.entry(recipe.clone()).or_insert_with(|| {
            becalm_profiling::scope!("build pipeline");
            self.built += 1;
            let device = &uploader.gpu.device;
            if let Some(shader) = recipe.shader() {
                return State::Checking(check(device, bindings, recipe, shader));
            }
            let spec = recipe.spec();
            State::Cold(spec.build(device, bindings, &spec.module(device)))
        });
        if let State::Checking(check) = state
            && let Poll::Ready(answer) = check.as_mut().poll(&mut Context::from_waker(Waker::noop()))
        {
            *state = answer.map_or_else(
                |error| {
                    tracing::error!("{error} (the game goes on without this shader)");
                    State::Failed(error)
                },
                State::Cold,
            );
        }
        state
    }
}

fn check(device: &wgpu::Device, bindings: &mut Bindings, recipe: &Recipe, shader: &Shader) -> Check {
    let spec = recipe.spec();
    let program = ShaderProgram::around(shader, spec.wgsl.clone());
    let misplaced = match (recipe, shader.kind) {
        (Recipe::Mesh(_), ShaderKind::Backdrop) => {
            Some("this is a backdrop, but a material needs `fn surface`")
        }
        (Recipe::Sky(_), ShaderKind::Material) => Some("this is a material, but the sky needs `fn backdrop`"),
        _ => None,
    };
    if let Some(message) = misplaced {
        return Box::pin(std::future::ready(Err(program.error_at(0, message))));
    }

    let scopes = [wgpu::ErrorFilter::Internal, wgpu::ErrorFilter::Validation]
        .map(|kind| device.push_error_scope(kind));
    let module = spec.module(device);
    let pipeline = spec.build(device, bindings, &module);
    let [internal, validation] = scopes;
    let (validation, internal, info) = (validation.pop(), internal.pop(), module.get_compilation_info());
    Box::pin(async move {
        let Some(error) = validation.await.or(internal.await) else { return Ok(pipeline) };
        let mut messages = info.await.messages.into_iter();
        Err(match messages.find(|message| message.message_type == wgpu::CompilationMessageType::Error) {
            Some(found) => {
                let line = marked_line(&found.message).or(found.location.map(|at| at.line_number));
                program.error_at(line.unwrap_or(0), gist(&found.message))
            }
            None => program.error_at(0, error.to_string()),
        })
    })
}

/// The last line that the native compiler's excerpt underlines. The place that it reports is often the whole function.
fn marked_line(message: &str) -> Option<u32> {
    let is_underline = |line: &str| line.trim_start_matches([' ', '│']).starts_with('^');
    let marked = message.lines().zip(message.lines().skip(1)).filter(|(_, below)| is_underline(below));
    marked.filter_map(|(line, _)| line.split_once('│')?.0.trim().parse().ok()).max()
}

/// A compiler's message without its excerpt of the text, whose line numbers are not the game's.
fn gist(message: &str) -> String {
    let is_excerpt = |line: &str| line.contains(['│', '┌', '·']);
    let lines =
        message.lines().filter(|line| !is_excerpt(line)).map(|line| line.trim_start_matches([' ', '=']));
    let text = lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("; ");
    text.split_once("error: ").map_or(&*text, |(_, rest)| rest.trim_start_matches("error: ")).to_owned()
}
