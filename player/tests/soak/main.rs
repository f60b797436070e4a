//! Play that spawns, loads and drops all the time ends with the memory that it began with.

mod acts;
mod files;
mod play;

use std::sync::Mutex;

use becalm::Harness;
use becalm::audio::Command;
use becalm::host::HostCommand;
use becalm::prelude::*;
use becalm::profiling::test_data::{Metered, Tally, skip};
use becalm::render::GpuError;

#[global_allocator]
static ALLOCATOR: Metered = Metered;

/// What is held as a lap ends.
#[derive(Clone, Copy, Debug)]
struct Held {
    /// Bytes, on every thread.
    heap: u64,
    /// The bytes of every buffer and texture, by the device's allocator.
    gpu: u64,
    /// Sounds that the host was given, and not told to release.
    sounds: u64,
}

/// Plays `laps` of so many seconds at `rate` frames a second.
fn soak(laps: usize, seconds: f64, rate: f32) {
    // The heap is that of the whole process.
    static ALONE: Mutex<()> = Mutex::new(());
    let _alone = ALONE.lock();
    let folder = tempfile::tempdir().unwrap();
    let mut game = match Harness::new(&mut play::app(folder.path(), seconds, rate)) {
        Err(error) if error.is::<GpuError>() => return skip(&error.to_string()).unwrap_or_default(),
        game => game.unwrap(),
    };
    let (mut held, mut sounds) = (Vec::with_capacity(laps), 0);
    for lap in 0..laps {
        game.run_for((lap + 1) as f64 * seconds - game.now()).unwrap();
        // Only this puts the HUD on the GPU.
        game.screenshot().unwrap();
        for command in game.take_commands() {
            sounds += u64::from(matches!(command, HostCommand::Audio(Command::Load(..))));
            sounds -= u64::from(matches!(command, HostCommand::Audio(Command::Release(_))));
        }
        let Some(report) = game.gpu().unwrap().device.generate_allocator_report() else {
            return skip("this GPU's back end does not report its memory").unwrap_or_default();
        };
        let gpu = report.total_allocated_bytes;
        drop(report);
        held.push(Held { heap: Tally::process().bytes().cast_unsigned() as u64, gpu, sounds });
    }

    let (drawn, progress) = (game.report().frames.drawn, game.resource::<play::Progress>());
    println!("{:.0} s, {drawn} pictures, {progress:?}", game.now());
    assert!(
        drawn as f64 > 0.9 * game.now() * f64::from(rate) && progress.acts >= (laps - 1) * acts::ALL.len()
    );
    assert!(progress.jobs >= laps - 1 && game.resource::<Assets>().progress().failed == 0);
    check("heap bytes", held.iter().map(|held| held.heap), 6 << 10, 128 << 10);
    check("GPU bytes", held.iter().map(|held| held.gpu), 512, 2 << 10);
    check("sounds", held.iter().map(|held| held.sounds), 0, 0);
}

/// Takes the least value of each fifth of the laps, and leaves out the first, which warms up.
///
/// A list that finds its size grows now and then, up to `in_all`. A leak grows by over `each_time` in every fifth.
fn check(name: &str, values: impl Iterator<Item = u64>, each_time: u64, in_all: u64) {
    let values: Vec<_> = values.collect();
    let floors: Vec<_> =
        values.chunks(values.len() / 5).skip(1).flat_map(|fifth| fifth.iter().min().copied()).collect();
    println!("{name}: {floors:?}");
    assert!(floors[0] > 0, "no {name} were counted");
    assert!(floors.windows(2).any(|pair| pair[1] <= pair[0] + each_time), "{name} keep growing: {floors:?}");
    assert!(floors[3] <= floors[0] + in_all, "{name} grew: {floors:?}");
}

#[test]
fn a_minute_of_play_ends_with_flat_memory() {
    soak(20, 3.0, 4.0);
}

#[test]
#[ignore = "it takes minutes"]
fn an_hour_of_play_ends_with_flat_memory() {
    soak(240, 15.0, 4.0);
}
