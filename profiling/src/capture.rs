//! The `.puffin` file format.
//!
//! Puffin's writer is compiled out of wasm, so the one here serves both hosts. A file is `PUF0` and then frames.
//! A frame is `PFD4` and then three bincode values, each after its length: the frame's summary, its threads'
//! scopes (with a byte before them that names the compression), and the names of scopes first used in it.

use std::io::{self, Write};
use std::sync::Arc;

use bincode::Options;
use puffin::{FrameData, ScopeDetails, ScopeId};

use crate::recorder;

const FILE_MAGIC: &[u8] = b"PUF0";
const FRAME_MAGIC: &[u8] = b"PFD4";
const UNCOMPRESSED: &[u8] = &[0];

/// Why a capture cannot be read.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum CaptureError {
    /// It is some other kind of file.
    #[error("this is not a .puffin capture: it does not start with PUF0")]
    NotACapture,
    /// It was cut short or altered.
    #[error("the capture is damaged after {whole} whole frames: {cause}")]
    Damaged {
        /// How many frames came before the damage.
        whole: usize,
        /// What puffin's reader found.
        cause: String,
    },
    /// It is valid, but there is nothing in it.
    #[error("the capture holds no frames")]
    Empty,
}

/// Writes each recorded frame once, as it is asked to.
#[derive(Debug, Default)]
pub struct CaptureWriter {
    next_frame: u64,
    /// How many scope names the file has so far, once it is begun.
    named: Option<usize>,
}

impl CaptureWriter {
    /// Appends the frames that it has not yet written. Only the last [`HISTORY_FRAMES`](crate::HISTORY_FRAMES)
    /// wait for it.
    pub fn append(&mut self, out: &mut impl Write) -> io::Result<()> {
        if self.named.is_none() {
            out.write_all(FILE_MAGIC)?;
        }
        let named = self.named.get_or_insert(0);
        recorder::gather();
        let history = recorder::history();
        let unwritten = history.frames.partition_point(|frame| frame.frame_index() < self.next_frame);
        for frame in history.frames.range(unwritten..) {
            write_frame(frame, &history.scopes[*named..], out)?;
            (*named, self.next_frame) = (history.scopes.len(), frame.frame_index() + 1);
        }
        Ok(())
    }

    /// The frames that it has not yet written, as a whole file of their own. `None` if there are none.
    pub fn next_file(&mut self) -> Option<Vec<u8>> {
        let mut file = Vec::new();
        self.named = None;
        self.append(&mut file).ok()?;
        (file.len() > FILE_MAGIC.len()).then_some(file)
    }
}

/// The frames that are kept, as a `.puffin` file.
pub fn last_frames() -> Vec<u8> {
    CaptureWriter::default().next_file().unwrap_or_else(|| FILE_MAGIC.to_vec())
}

fn write_frame(frame: &FrameData, new_scopes: &[Arc<ScopeDetails>], out: &mut impl Write) -> io::Result<()> {
    let threads = &frame.unpacked().map_err(io::Error::other)?.thread_streams;
    out.write_all(FRAME_MAGIC)?;
    write_value(frame.meta(), &[], out)?;
    write_value(threads, UNCOMPRESSED, out)?;
    write_value(&new_scopes, &[], out)
}

fn write_value(value: &impl serde::Serialize, tag: &[u8], out: &mut impl Write) -> io::Result<()> {
    let bytes = bincode::options().serialize(value).map_err(io::Error::other)?;
    [&(bytes.len() as u32).to_le_bytes(), tag, &bytes].iter().try_for_each(|part| out.write_all(part))
}

/// The frames of a `.puffin` file, one at a time, through puffin's own reader. It ends at the first error.
pub fn read_capture(file: &[u8]) -> impl Iterator<Item = Result<FrameData, CaptureError>> {
    let mut rest = Some(file.strip_prefix(FILE_MAGIC).ok_or(CaptureError::NotACapture));
    (0..).map_while(move |whole| {
        let mut bytes = match rest.take()? {
            Ok([]) => return None,
            Ok(bytes) => bytes,
            Err(error) => return Some(Err(error)),
        };

        let frame = check_frame(bytes)
            .and_then(|()| FrameData::read_next(&mut bytes).map_err(|error| format!("{error:#}")));
        if frame.is_ok() {
            rest = Some(Ok(bytes));
        }
        frame.map_err(|cause| CaptureError::Damaged { whole, cause }).transpose()
    })
}

/// Puffin's reader allocates whatever a length claims, so each is first held to the bytes that are there.
fn check_frame(frame: &[u8]) -> Result<(), String> {
    let mut rest = frame.strip_prefix(FRAME_MAGIC).ok_or("the next frame does not start with PFD4")?;
    let mut block = |tag: usize| {
        let (length, after) = rest.split_first_chunk()?;
        let (block, after) = after.get(tag..)?.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        rest = after;
        Some(block)
    };
    let names =
        block(0).and_then(|_| block(1)).and_then(|_| block(0)).ok_or("it ends in the middle of a frame")?;
    // The fields of `ScopeDetails`. Puffin hides its id, and later panics if there is none.
    let names =
        bincode::options().deserialize::<Vec<(Option<ScopeId>, Option<&str>, &str, &str, u32)>>(names);
    let names = names.map_err(|error| format!("its scopes' names cannot be read ({error})"))?;
    names.iter().all(|(id, ..)| id.is_some()).ok_or("a scope has no id".into())
}
