//! What profiling costs a crowd of 1,000 Knights, off and on: `cargo bench -p becalm --features viewer --bench profiling`.
//!
//! Frames end with the schedule. With `-- gpu` they are drawn at 1080p too, and waited for.

use std::hint::black_box;
use std::time::Instant;

use becalm::Harness;
use becalm::prelude::*;
use becalm::profiling::{CaptureStream, last_frames, read_capture, test_data};
use becalm::viewer::{self, Crowd};

const FRAMES_A_ROUND: usize = 20;

fn main() -> Result<()> {
    let Some(knight) = test_data::shared("models/Knight/Knight.glb") else { return Ok(()) };
    let is_drawn = std::env::args().any(|argument| argument == "gpu");
    let rounds = if is_drawn { 15 } else { 600 };
    // As `--capture` does. `--profile` has a like thread.
    let mut capture = CaptureStream::new(std::io::sink());
    for threads in [1, std::thread::available_parallelism()?.get()] {
        let model = Some(knight.display().to_string());
        let start = if is_drawn { Harness::new } else { Harness::without_gpu };
        let mut game = start(
            App::new("Profiling")
                .set_options(Options {
                    threads: Some(threads),
                    size: Some([1920, 1080]),
                    ..Options::default()
                })
                .insert_resource(Crowd {
                    model,
                    count: 1000,
                    clip: Some("Running_A".into()),
                    pose_rate: None,
                })
                .add_plugin(viewer::plugin),
        )?;
        game.steps(60)?;

        // Turn about, so that a change in the machine's speed falls on both.
        let mut times = [Vec::new(), Vec::new()];
        for is_on in (0..rounds * 2).map(|round| round % 2 == 1) {
            game.world_mut().resource_mut::<Options>().profile = is_on;
            for _ in 0..FRAMES_A_ROUND {
                let start = Instant::now();
                game.step()?;
                if is_on {
                    capture.keep_up()?;
                }
                times[usize::from(is_on)].push(start.elapsed().as_secs_f64());
            }
        }
        game.world_mut().resource_mut::<Options>().profile = false;
        game.step()?;

        let [off, on] = times.map(median);
        // No build is without scopes, so their cost while off is their number times the cost of one.
        let scopes = read_capture(&last_frames()).last().context("nothing was recorded")??.meta().num_scopes;
        println!(
            "{threads} threads: {:.1} µs a frame, with {scopes} scopes. Off they cost {:.3}%, and on {:.2}%.",
            off * 1e6,
            scopes as f64 * idle_scope_seconds() / off * 100.0,
            (on / off - 1.0) * 100.0,
        );
    }
    Ok(())
}

fn idle_scope_seconds() -> f64 {
    const COUNT: u32 = 10_000_000;
    let start = Instant::now();
    for index in 0..COUNT {
        scope!("idle");
        black_box(index);
    }
    start.elapsed().as_secs_f64() / f64::from(COUNT)
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
