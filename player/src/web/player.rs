//! The runtime, as the worker's JavaScript sees it. `page/worker/wasm.d.ts` describes the same.

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::{Context, Result};
use becalm_profiling::CaptureWriter;
use becalm_render_graph::Gpu;
use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::OffscreenCanvas;

use super::{console, js};
use crate::Options;
use crate::host::{HostCommand, HostEvent};
use crate::pacer::Next;
use crate::runtime::Runtime;

/// How long jobs may go on being started between two frames, when there is no pool to run them.
const JOBS_MS: f64 = 4.0;

/// A game that waits to be stepped. An error in any call ends it, through [`js::fail`].
#[wasm_bindgen]
pub struct Player {
    runtime: Rc<RefCell<Runtime>>,
    relayed: RefCell<CaptureWriter>,
}

#[wasm_bindgen]
impl Player {
    /// Takes a [`HostEvent`], and the body that an HTTP reply leaves out of its JSON.
    pub fn handle(&self, json: &str, bytes: Option<Vec<u8>>) {
        match serde_json::from_str(json) {
            Ok(mut event) => {
                if let (HostEvent::Http(reply), Some(bytes)) = (&mut event, bytes) {
                    reply.set_bytes(bytes);
                }
                self.runtime.borrow_mut().handle(event);
            }
            Err(error) => {
                tracing::error!("the game cannot read an event from its page: {error}: {json:.200}")
            }
        }
    }

    /// Opens a device, and draws to `canvas` from then on. It rejects with the reason if there is none.
    pub fn attach(&self, canvas: OffscreenCanvas) -> Promise {
        let runtime = self.runtime.clone();
        wasm_bindgen_futures::future_to_promise(async move {
            if !runtime.borrow().world().resource::<Options>().no_gpu {
                let (gpu, surface) = open_gpu(canvas).await.map_err(|error| format!("{error:#}"))?;
                runtime.borrow_mut().set_gpu(gpu, Some(surface));
            }
            Ok(JsValue::UNDEFINED)
        })
    }

    /// Runs a frame at `now` seconds, and returns what [`next`](Self::next) would.
    pub fn step(&self, now: f64) -> f64 {
        let stepped = step(&mut self.runtime.borrow_mut(), now);
        console::print_output();
        if let Err(error) = stepped {
            js::fail(&format!("{error:#}"));
        }
        self.next()
    }

    /// When to step: at a time in seconds, on an animation frame for minus infinity, or never for infinity.
    #[allow(clippy::should_implement_trait, reason = "it mirrors `Runtime::next`")]
    pub fn next(&self) -> f64 {
        match self.runtime.borrow().next() {
            Next::Frame => f64::NEG_INFINITY,
            Next::At(seconds) => seconds.max(0.0),
            Next::Sleep => f64::INFINITY,
        }
    }

    /// With no pool, runs the jobs that fit between two frames, and at least one. Each wakes a frame for the rest.
    #[wasm_bindgen(js_name = runJobs)]
    pub fn run_jobs(&self) {
        let (jobs, start) = (self.runtime.borrow().world().jobs().clone(), js::now());
        while jobs.run_stranded() && js::now() - start < JOBS_MS {}
    }

    /// The [`Report`](crate::Report), as JSON.
    pub fn report(&self) -> String {
        serde_json::to_string(&self.runtime.borrow().report()).expect("a report is plain data")
    }

    /// The profiled frames since the last call, as a `.puffin` file.
    #[wasm_bindgen(js_name = takeCapture)]
    pub fn take_capture(&self) -> Option<Vec<u8>> {
        self.relayed.borrow_mut().next_file()
    }
}

impl Player {
    pub(super) fn new(runtime: Rc<RefCell<Runtime>>) -> Self {
        Self { runtime, relayed: RefCell::default() }
    }
}

async fn open_gpu(canvas: OffscreenCanvas) -> Result<(Gpu, wgpu::Surface<'static>)> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: if cfg!(feature = "webgl") { wgpu::Backends::GL } else { wgpu::Backends::BROWSER_WEBGPU },
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let surface = instance.create_surface(wgpu::SurfaceTarget::OffscreenCanvas(canvas));
    let surface = surface.map_err(|error| anyhow::anyhow!("{error}")).context("cannot draw to the canvas")?;
    Ok((Gpu::new(instance, Some(&surface)).await?, surface))
}

fn step(runtime: &mut Runtime, now: f64) -> Result<()> {
    runtime.step(now)?;
    runtime.present(None)?;
    if send_commands(runtime)? {
        runtime.handle(HostEvent::Hidden);
        runtime.step(now)?;
        send_commands(runtime)?;
        send(&HostCommand::Exit)?;
        js::flush();
    }
    if runtime.world().jobs().has_stranded() {
        js::book_jobs();
    }
    if becalm_profiling::is_recording() {
        js::relay();
    }
    if runtime.is_gpu_lost() {
        js::lost();
    }
    Ok(())
}

/// Sends the page this frame's commands in one message. Says whether the game asked to end, and holds that back.
fn send_commands(runtime: &mut Runtime) -> Result<bool> {
    let (mut has_sent, mut exits) = (false, false);
    for command in runtime.commands() {
        if matches!(command, HostCommand::Exit) {
            exits = true;
        } else {
            send(&command)?;
            has_sent = true;
        }
    }
    if has_sent {
        js::flush();
    }
    Ok(exits)
}

#[inline(never)]
fn send(command: &HostCommand) -> Result<()> {
    let bytes = match command {
        HostCommand::Hud(command) => command.bytes().map(Uint8Array::from),
        HostCommand::Audio(command) => command.bytes().map(Uint8Array::from),
        HostCommand::Http(command) => command.bytes().map(Uint8Array::from),
        HostCommand::SaveCapture => Some(becalm_profiling::last_frames().as_slice().into()),
        _ => None,
    };
    js::command(&serde_json::to_string(command)?, bytes);
    Ok(())
}
