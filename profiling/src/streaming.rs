//! Writes every frame to a file, from a thread of its own.

use std::io::{self, Write};
use std::sync::mpsc::{RecvTimeoutError, SyncSender, sync_channel};
use std::thread::JoinHandle;

use crate::recorder::GATHER_EVERY;
use crate::{CaptureWriter, HISTORY_FRAMES};

/// Frames between two checks that the writer is keeping up. It is at most three such stretches behind.
const STRETCH: usize = HISTORY_FRAMES / 4;

/// A capture that grows as frames end, and is a whole file after each write.
pub struct CaptureStream {
    frames: usize,
    writing: Option<(SyncSender<()>, JoinHandle<io::Result<()>>)>,
}

impl CaptureStream {
    /// Starts to write to `out`.
    pub fn new(mut out: impl Write + Send + 'static) -> Self {
        let (sender, receiver) = sync_channel(1);
        let writer = std::thread::spawn(move || {
            let (mut writer, mut bytes, mut is_last) = (CaptureWriter::default(), Vec::new(), false);
            while !is_last {
                is_last = receiver.recv_timeout(GATHER_EVERY) == Err(RecvTimeoutError::Disconnected);
                bytes.clear();
                writer.append(&mut bytes)?;
                out.write_all(&bytes)?;
            }
            out.flush()
        });
        Self { frames: 0, writing: Some((sender, writer)) }
    }

    /// Call it after each [`end_frame`](crate::end_frame). It waits only if frames would otherwise be lost.
    pub fn keep_up(&mut self) -> io::Result<()> {
        self.frames += 1;
        match &self.writing {
            Some((sender, _)) if self.frames.is_multiple_of(STRETCH) && sender.send(()).is_err() => {
                self.finish()
            }
            _ => Ok(()),
        }
    }

    /// Writes the frames that are left, and stops.
    pub fn finish(&mut self) -> io::Result<()> {
        let Some((sender, writer)) = self.writing.take() else { return Ok(()) };
        drop(sender);
        writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl Drop for CaptureStream {
    /// A game that fails still leaves its last frames, and has an error of its own to tell.
    fn drop(&mut self) {
        _ = self.finish();
    }
}
