//! The work that each engine is given, and how it is timed. Both Rust programs include this file.
//!
//! Usage: `PROGRAM systems THREADS`, or `PROGRAM cpu|paced|gpu THREADS MODEL CLIP SCALE COUNT FRAMES [PICTURE.png]`.
//! `paced` is `cpu` with a 60 Hz display's sleep between frames, in which caches cool and workers go to sleep.

use std::path::PathBuf;
use std::time::{Duration, Instant};

/// The picture, in pixels.
pub const SIZE: [u32; 2] = [1920, 1080];
/// The way the sunlight travels.
pub const SUN: [f32; 3] = [-0.4, -0.8, -0.45];
/// Metres between characters.
const SPACING: f32 = 2.0;

/// Copies of a model in a square, all in view, each at its own phase of a looping clip.
pub struct Crowd {
    /// Whether frames are drawn and waited for, or end with the schedule.
    pub gpu: bool,
    pub model: PathBuf,
    pub clip: String,
    pub scale: f32,
    pub count: usize,
    pub frames: usize,
    pub picture: Option<PathBuf>,
}

/// The number of threads, and the crowd unless the work is the hundred systems.
pub fn from_args() -> (usize, Option<Crowd>) {
    let args: Vec<String> = std::env::args().collect();
    let crowd = (args[1] != "systems").then(|| Crowd {
        gpu: args[1] == "gpu",
        model: std::fs::canonicalize(&args[3]).expect("MODEL exists"),
        clip: args[4].clone(),
        scale: args[5].parse().expect("SCALE is a number"),
        count: args[6].parse().expect("COUNT is a number"),
        frames: args[7].parse().expect("FRAMES is a number"),
        picture: args.get(8).map(PathBuf::from),
    });
    (args[2].parse().expect("THREADS is a number"), crowd)
}

impl Crowd {
    fn columns(&self) -> usize {
        (self.count as f32).sqrt().ceil() as usize
    }

    /// The floor's side, in metres.
    pub fn side(&self) -> f32 {
        (self.columns() + 1) as f32 * SPACING
    }

    /// Each character's place, and how far through the clip it starts.
    pub fn members(&self) -> impl Iterator<Item = ([f32; 3], f32)> {
        let along = |index: usize| (index + 1) as f32 * SPACING - self.side() / 2.0;
        (0..self.count).map(move |index| {
            (
                [along(index % self.columns()), 0.0, along(index / self.columns())],
                (index as f64 * 0.618_033_988_7).fract() as f32,
            )
        })
    }

    /// Where the camera is. It looks at the origin, with a vertical field of view of 45°.
    pub fn eye(&self) -> [f32; 3] {
        [0.0, self.side() * 0.7 + 1.0, self.side() * 0.95 + 1.0]
    }

    /// How far from the camera the shadows, and the picture, reach.
    pub fn reach(&self) -> f32 {
        self.side() * 2.0
    }
}

/// Warms up, times `frames` calls, and prints the median time of `1 / per_call` of one with the memory in use.
pub fn measure(frames: usize, per_call: u32, mut frame: impl FnMut()) {
    (0..frames.div_ceil(4)).for_each(|_| frame());
    let is_paced = std::env::args().nth(1).is_some_and(|mode| mode == "paced");
    let time = |_| {
        if is_paced {
            std::thread::sleep(Duration::from_secs(1) / 60);
        }
        let start = Instant::now();
        frame();
        start.elapsed()
    };
    let mut times: Vec<_> = (0..frames).map(time).collect();
    times.sort();
    let ms = times[frames / 2].as_secs_f64() * 1e3 / f64::from(per_call);
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kb = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.split_whitespace().next());
    println!(r#"{{"ms": {ms}, "kb": {}}}"#, kb.unwrap_or("null"));
}

/// Calls `$each!(tens, units)` for a hundred pairs, so that every system has a component type of its own.
macro_rules! hundred {
    ($each:ident) => { hundred!($each, 0 1 2 3 4 5 6 7 8 9) };
    ($each:ident, $($tens:literal)*) => { $(hundred!($each, $tens: 0 1 2 3 4 5 6 7 8 9);)* };
    ($each:ident, $tens:literal: $($units:literal)*) => { $($each!($tens, $units);)* };
}
pub(crate) use hundred;
