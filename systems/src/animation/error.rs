//! What can go wrong when naming a part of a rig.

use thiserror::Error;

use super::NameOrIndex;

/// How many names a message lists.
const LISTED: usize = 100;

/// A clip, joint or morph target that a model lacks. The message lists the ones that it has.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("there is no {kind} {wanted}; {}", listing(kind, known, *count))]
pub struct AnimationError {
    kind: &'static str,
    wanted: NameOrIndex,
    known: Vec<String>,
    count: usize,
}

impl AnimationError {
    pub(super) fn new<'a>(
        kind: &'static str,
        wanted: &NameOrIndex,
        names: impl ExactSizeIterator<Item = &'a str>,
    ) -> Self {
        let count = names.len();
        let label =
            |(index, name): (usize, &str)| if name.is_empty() { index.to_string() } else { name.into() };
        Self {
            kind,
            wanted: wanted.clone(),
            known: names.take(LISTED).enumerate().map(label).collect(),
            count,
        }
    }
}

fn listing(kind: &str, known: &[String], count: usize) -> String {
    match count - known.len() {
        _ if count == 0 => format!("the model has no {kind}s"),
        0 => format!("the model has: {}", known.join(", ")),
        more => format!("the model has: {}, and {more} more", known.join(", ")),
    }
}
