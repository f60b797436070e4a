//! Reduces a capture to medians, tails and the slowest frames.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use puffin::{FrameData, Reader, ScopeId};
use serde::Serialize;

use crate::{CaptureError, read_capture};

/// The scope that spans a whole frame. A frame's time is this scope's, so that a long job does not count.
pub const FRAME_SCOPE: &str = "frame";
/// How many of the slowest frames are listed, and how many scopes for each.
const LISTED: usize = 5;

/// What a capture comes to.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    /// How many frames it has.
    pub frames: usize,
    /// How long they took.
    pub frame: Spread,
    /// Every scope, the longest median first.
    pub scopes: Vec<ScopeSummary>,
    /// The slowest frames, the worst first.
    pub slowest: Vec<SlowFrame>,
}

/// One name's time in each frame where it ran, summed over calls and threads, with the scopes inside it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ScopeSummary {
    /// The scope's name.
    pub name: String,
    /// How many frames it ran in.
    pub frames: usize,
    /// The threads that it ran on.
    pub threads: BTreeSet<String>,
    /// Its time in those frames.
    #[serde(flatten)]
    pub time: Spread,
}

/// The middle and the tail of some times. Percentiles are by nearest rank.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[allow(missing_docs)]
pub struct Spread {
    pub median_ms: f64,
    pub p95_ms: f64,
    pub worst_ms: f64,
}

/// A frame that took long.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SlowFrame {
    /// Its number, as the viewer shows it.
    pub index: u64,
    /// How long it took.
    pub ms: f64,
    /// The scopes with the most time of their own, less the scopes inside them, and that time.
    pub scopes: Vec<(String, f64)>,
}

impl Spread {
    /// The spread of some milliseconds, which it sorts. `None` if there are none.
    pub fn of(ms: &mut [f64]) -> Option<Self> {
        ms.sort_unstable_by(f64::total_cmp);
        let worst_ms = *ms.last()?;
        let percentile = |share: usize| ms[(ms.len() * share).div_ceil(100) - 1];
        Some(Self { median_ms: percentile(50), p95_ms: percentile(95), worst_ms })
    }
}

/// One scope's part in one frame.
#[derive(Default)]
struct Spent {
    ms: f64,
    own_ms: f64,
    threads: BTreeSet<String>,
}

impl Summary {
    /// Reads a `.puffin` file.
    pub fn of(file: &[u8]) -> Result<Self, CaptureError> {
        // A scope's name may come in a later frame than its first use.
        let mut names = puffin::ScopeCollection::default();
        for frame in read_capture(file) {
            for details in frame?.scope_delta {
                names.insert(details);
            }
        }
        let names: HashMap<_, _> =
            names.scopes_by_id().iter().map(|(id, details)| (*id, &**details.name())).collect();

        let mut times: BTreeMap<&str, (Vec<f64>, BTreeSet<String>)> = BTreeMap::new();
        let (mut frame_times, mut slowest) = (Vec::new(), Vec::<SlowFrame>::new());
        for (whole, frame) in read_capture(file).enumerate() {
            let frame = frame?;
            let spent =
                time_by_name(&frame, &names).map_err(|cause| CaptureError::Damaged { whole, cause })?;
            let (start, end) = frame.range_ns();
            let ms = spent.get(FRAME_SCOPE).map_or(end.saturating_sub(start) as f64 / 1e6, |scope| scope.ms);
            frame_times.push(ms);
            let place = slowest.partition_point(|slower| slower.ms >= ms);
            if place < LISTED {
                slowest.insert(place, SlowFrame { index: frame.frame_index(), ms, scopes: heaviest(&spent) });
                slowest.truncate(LISTED);
            }
            for (name, scope) in spent {
                let (all_ms, threads) = times.entry(name).or_default();
                all_ms.push(scope.ms);
                threads.extend(scope.threads);
            }
        }

        let scopes = times.into_iter().filter_map(|(name, (mut ms, threads))| {
            Some(ScopeSummary { name: name.into(), frames: ms.len(), threads, time: Spread::of(&mut ms)? })
        });
        let mut scopes: Vec<_> = scopes.collect();
        scopes.sort_by(|a, b| b.time.median_ms.total_cmp(&a.time.median_ms));
        let frame = Spread::of(&mut frame_times).ok_or(CaptureError::Empty)?;
        Ok(Self { frames: frame_times.len(), frame, scopes, slowest })
    }

    /// The scope with this name.
    pub fn scope(&self, name: &str) -> Option<&ScopeSummary> {
        self.scopes.iter().find(|scope| scope.name == name)
    }
}

fn heaviest(spent: &BTreeMap<&str, Spent>) -> Vec<(String, f64)> {
    let mut scopes: Vec<_> = spent.iter().map(|(name, scope)| (name.to_string(), scope.own_ms)).collect();
    scopes.sort_by(|a, b| b.1.total_cmp(&a.1));
    scopes.truncate(LISTED);
    scopes
}

fn time_by_name<'a>(
    frame: &FrameData,
    names: &HashMap<ScopeId, &'a str>,
) -> Result<BTreeMap<&'a str, Spent>, String> {
    let broken = |error| format!("a frame's scopes cannot be read ({error:?})");
    let mut spent = BTreeMap::<_, Spent>::new();
    for (thread, scopes) in &frame.unpacked().map_err(|error| format!("{error:#}"))?.thread_streams {
        let mut pending = vec![(0, None)];
        // A sound stream has fewer scopes than bytes. A damaged one can point back at itself.
        let mut budget = scopes.stream.len();
        while let Some((offset, parent)) = pending.pop() {
            for scope in Reader::with_offset(&scopes.stream, offset).map_err(broken)? {
                let scope = scope.map_err(broken)?;
                budget = budget.checked_sub(1).ok_or_else(|| broken(puffin::Error::InvalidStream))?;
                let (name, ms) =
                    (*names.get(&scope.id).unwrap_or(&"unnamed"), scope.record.duration_ns as f64 / 1e6);
                let entry = spent.entry(name).or_default();
                entry.ms += ms;
                entry.own_ms += ms;
                if !entry.threads.contains(&thread.name) {
                    entry.threads.insert(thread.name.clone());
                }
                if let Some(parent) = parent {
                    spent.entry(parent).or_default().own_ms -= ms;
                }
                pending.push((scope.child_begin_position, Some(name)));
            }
        }
    }
    Ok(spent)
}
