//! The figures behind `--report`, the readout and a page's getter.

use std::collections::BTreeMap;

use serde::Serialize;

/// What a game has cost so far. What was not measured is `None`, and `null` as JSON.
///
/// Frames are totals, times are medians of the last 1,024 measurements, and other counts are the last frame's.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Report {
    /// How many frames made a new picture, and how many did not.
    pub frames: Frames,
    /// What became of each character.
    pub skinned: Skinned,
    /// Draw calls. A skipped frame has none.
    pub draws: Draws,
    /// Bytes sent to the GPU.
    pub upload_bytes: Option<u64>,
    /// Pipelines built so far.
    pub pipelines: Option<u32>,
    /// The 3D picture's width and height, in pixels.
    pub backing: [u32; 2],
    /// Time on the frame's thread.
    pub cpu_ms: CpuTimes,
    /// Time on the GPU, from timestamp queries. Measured with `--report` or `--perf`.
    pub gpu_ms: GpuTimes,
    /// Each system's time when it runs. Measured with `--report` or `--perf`.
    pub systems_ms: BTreeMap<&'static str, Option<f64>>,
    /// What caused the most drawn frames, most first.
    pub awake: Vec<Cause>,
    /// What caused the last frame to be drawn, if it was, and any system that keeps the game awake.
    pub awake_now: Vec<String>,
    /// How many of the skipped frames ran while the game was resting.
    pub idle_ticks: u64,
    /// How many frames have passed the audit.
    pub audited: u64,
    /// Seconds on the host's clock from the first frame to the last.
    pub seconds: f64,
    /// Seconds that the frame's thread has spent in frames.
    pub busy_seconds: f64,
    /// Seconds that a page's own thread has spent on the game's input, HUD and sound.
    pub page_busy_seconds: Option<f64>,
    /// The last 120 frames' times on the frame's thread, oldest first.
    pub frame_ms: Vec<f32>,
    /// How many threads run systems, the frame's own among them.
    pub threads: usize,
    /// The graphics API in use.
    pub backend: Option<&'static str>,
}

/// Frames since the start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Frames {
    /// Those that made a new picture, or without a GPU would have.
    pub drawn: u64,
    /// Those that left the last picture in place.
    pub skipped: u64,
}

impl Frames {
    /// Drawn and skipped together.
    pub fn total(self) -> u64 {
        self.drawn + self.skipped
    }
}

/// Characters in the last frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Skinned {
    /// Seen, and posed anew.
    pub drawn: u32,
    /// Not seen, so not posed.
    pub skipped: u32,
    /// Seen, in the pose that they already had.
    pub held: u32,
}

/// Draw calls in the last frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Draws {
    /// Into every cascade and spot light's map.
    pub shadow: Option<u32>,
    /// In the main pass.
    pub main: Option<u32>,
    /// For bloom and tone mapping.
    pub post: Option<u32>,
    /// For gizmos and lines.
    pub overlay: Option<u32>,
}

/// Milliseconds on the frame's thread.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct CpuTimes {
    /// From input to the finished `Frame`.
    pub schedule: Option<f64>,
    /// Uploading, encoding and submitting a drawn frame.
    pub render: Option<f64>,
}

/// Milliseconds on the GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct GpuTimes {
    /// Every shadow map.
    pub shadow: Option<f64>,
    /// The main pass.
    pub main: Option<f64>,
    /// Bloom and tone mapping.
    pub post: Option<f64>,
}

/// One reason why frames were drawn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Cause {
    /// What changed, and which systems touched it.
    pub cause: String,
    /// In how many frames.
    pub frames: u64,
}
