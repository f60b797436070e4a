//! Listens as `puffin_viewer` does, and writes what it hears as a capture. The browser tests check the relay with it.
//!
//! Usage: `puffin_client ADDRESS FRAMES FILE.puffin`

use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

const PATIENCE: Duration = Duration::from_secs(120);

fn main() -> Result<()> {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let [address, frames, file] = &args[..] else { bail!("usage: puffin_client ADDRESS FRAMES FILE.puffin") };
    let (client, start) = (puffin_http::Client::new(address.clone()), Instant::now());
    while client.frame_view().recent_frames().count() < frames.parse()? {
        ensure!(start.elapsed() < PATIENCE, "{address} has not sent {frames} frames");
        std::thread::sleep(Duration::from_millis(20));
    }
    client.frame_view().write(&mut std::fs::File::create(file)?)
}
