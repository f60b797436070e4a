//! What a run writes: its screenshot, report, graphs and captures.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use becalm_profiling::{CaptureStream, VIEWER_PORT, ViewerServer};
use becalm_render_graph::Picture;

use crate::Options;
use crate::runtime::{AuditError, Overlay, Runtime};

pub struct Outputs {
    options: Options,
    capture: Option<CaptureStream>,
    _viewer: Option<ViewerServer>,
}

impl Outputs {
    /// Fails now, and not after a long run, if there is nowhere to put something.
    pub fn open(options: &Options) -> Result<Self> {
        for path in [&options.screenshot, &options.report].into_iter().flatten() {
            let folder = path.parent().filter(|folder| !folder.is_empty());
            ensure!(folder.is_none_or(Path::is_dir), "{}: its folder does not exist", cannot_write(path));
            ensure!(!path.is_dir(), "{}: it is a folder", cannot_write(path));
        }
        if let Some(folder) = &options.graph {
            fs::create_dir_all(folder).with_context(|| cannot_write(folder))?;
        }
        let viewer = options.profile.then(|| ViewerServer::bind(options.profile_port.unwrap_or(VIEWER_PORT)));
        let viewer = viewer.transpose()?;
        if let Some(viewer) = &viewer {
            eprintln!("Serving the profile. See it with: puffin_viewer --url {}", viewer.address());
        }
        let create = |path: &PathBuf| File::create(path).with_context(|| cannot_write(path));
        let capture = options.capture.as_ref().map(create).transpose()?.map(CaptureStream::new);
        Ok(Self { options: options.clone(), capture, _viewer: viewer })
    }

    /// Keeps the game from outrunning the capture.
    pub fn end_frame(&mut self) -> Result<()> {
        self.with_capture(CaptureStream::keep_up)
    }

    fn with_capture(&mut self, work: fn(&mut CaptureStream) -> std::io::Result<()>) -> Result<()> {
        let capture = self.capture.as_mut().zip(self.options.capture.as_ref());
        capture.map_or(Ok(()), |(capture, path)| work(capture).with_context(|| cannot_write(path)))
    }

    /// Writes what describes the last frame.
    pub fn finish(&mut self, runtime: &mut Runtime, hud: &mut dyn Overlay) -> Result<()> {
        self.with_capture(CaptureStream::finish)?;
        if let Some(path) = &self.options.report {
            runtime.wait_for_gpu();
            write(path, serde_json::to_string_pretty(&runtime.report())? + "\n")?;
        }
        if let Some(path) = &self.options.screenshot {
            write_png(path, &runtime.screenshot(hud)?)?;
        }
        if let Some(folder) = &self.options.graph {
            let (schedule, render) = runtime.graphs();
            write(&folder.join("schedule.dot"), schedule)?;
            if let Some(render) = render {
                write(&folder.join("render.dot"), render)?;
            }
        }
        Ok(())
    }
}

pub fn write_png(path: &Path, picture: &Picture) -> Result<()> {
    let [width, height] = picture.size;
    let (color, format) = (image::ColorType::Rgba8, image::ImageFormat::Png);
    image::save_buffer_with_format(path, &picture.rgba, width, height, color, format)
        .with_context(|| cannot_write(path))
}

/// Writes the last profiled frames to a new file in the current folder, and says where.
pub fn save_capture() {
    let save = || -> Result<PathBuf> {
        let mut file = tempfile::Builder::new().prefix("frames-").suffix(".puffin").tempfile_in(".")?;
        file.write_all(&becalm_profiling::last_frames())?;
        Ok(file.keep()?.1)
    };
    match save() {
        Ok(path) => eprintln!("Saved the last frames as {}", path.display()),
        Err(error) => tracing::warn!("cannot save the last frames in the current folder: {error:#}"),
    }
}

/// Writes a failed audit's two pictures to a new folder, and names it in the error.
pub fn keep_audit_pictures(error: anyhow::Error) -> anyhow::Error {
    let Some(audit) = error.downcast_ref::<AuditError>() else { return error };
    let keep = || -> Result<PathBuf> {
        let folder = tempfile::Builder::new().prefix("becalm-audit-").tempdir()?.keep();
        write_png(&folder.join("shown.png"), &audit.shown)?;
        write_png(&folder.join("expected.png"), &audit.expected)?;
        Ok(folder)
    };
    let note = match keep() {
        Ok(folder) => format!("the audit failed, and its two pictures are in `{}`", folder.display()),
        Err(why) => format!("the audit failed, and its pictures could not be kept ({why:#})"),
    };
    error.context(note)
}

fn write(path: &Path, text: String) -> Result<()> {
    fs::write(path, text).with_context(|| cannot_write(path))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write `{}`", path.display())
}
