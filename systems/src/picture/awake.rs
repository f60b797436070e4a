//! Why is it awake?

use std::fmt;

use becalm_ecs::Entity;
use serde::Serialize;

use super::blame::Part;

/// The resource that says why frames were drawn. Keeping it allocates nothing; asking it does.
///
/// A frame names at most four entities for each kind of change, so a crowd costs no more than a few.
#[derive(Debug)]
pub struct Awake {
    tally: Vec<Entry>,
    /// The version of the last frame drawn.
    version: u64,
}

/// One reason for drawing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Cause {
    /// The component or resource that changed, such as `Transform` or `Sky`.
    pub component: String,
    /// The entity's name, or its id if it has none.
    pub entity: Option<String>,
    /// The material, backdrop or node slot that changed, or that reads `global`.
    pub material: Option<String>,
    /// The shader global that changed.
    pub global: Option<String>,
    /// The systems that touched it when it last changed. None do for a clip that is playing.
    pub systems: Vec<&'static str>,
    /// How many drawn frames it had a part in.
    pub frames: u64,
}

/// What changed, in a form that costs nothing to keep.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Subject {
    pub part: Part,
    pub entity: Option<Entity>,
    pub material: Label,
    pub global: Label,
}

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    subject: Subject,
    name: Label,
    systems: [Option<&'static str>; Awake::SYSTEMS],
    frames: u64,
    /// Its claim to a place: its frames, on top of the claim of the entry that it replaced.
    weight: u64,
    version: u64,
}

impl Awake {
    /// The most causes that are counted at once. The rarest gives way to a new one.
    const CAUSES: usize = 64;
    const SYSTEMS: usize = 4;

    /// Why the last drawn frame was drawn.
    pub fn last(&self) -> Vec<Cause> {
        self.tally.iter().filter(|entry| entry.version == self.version).map(Entry::cause).collect()
    }

    /// The `count` causes with a part in most drawn frames, most first.
    pub fn top(&self, count: usize) -> Vec<Cause> {
        let mut entries: Vec<_> = self.tally.iter().collect();
        entries.sort_by_key(|entry| std::cmp::Reverse((entry.frames, entry.version)));
        entries.into_iter().take(count).map(Entry::cause).collect()
    }

    /// Forgets the counts, so as to look at one screen of a game alone.
    pub fn reset(&mut self) {
        self.tally.clear();
    }

    /// Counts a cause of the frame with this version.
    pub(super) fn note(
        &mut self,
        version: u64,
        subject: Subject,
        name: Option<&str>,
        systems: impl Iterator<Item = &'static str>,
    ) {
        self.version = version;
        let at = self.tally.iter().position(|entry| entry.subject == subject).unwrap_or_else(|| {
            if self.tally.len() < Self::CAUSES {
                self.tally.push(Entry { subject, ..Entry::default() });
                return self.tally.len() - 1;
            }
            let claim = |at: &usize| (self.tally[*at].version == version, self.tally[*at].weight);
            let at = (0..Self::CAUSES).min_by_key(claim).unwrap_or(0);
            self.tally[at] = Entry { subject, weight: self.tally[at].weight, ..Entry::default() };
            at
        });
        let entry = &mut self.tally[at];
        if std::mem::replace(&mut entry.version, version) != version {
            entry.frames += 1;
            entry.weight += 1;
            entry.name = name.map_or(entry.name, Label::from);
            entry.systems = Default::default();
            entry.systems.iter_mut().zip(systems).for_each(|(held, system)| *held = Some(system));
        }
    }
}

impl Default for Awake {
    fn default() -> Self {
        Self { tally: Vec::with_capacity(Self::CAUSES), version: 0 }
    }
}

impl Entry {
    fn cause(&self) -> Cause {
        let Subject { part, entity, material, global } = self.subject;
        Cause {
            component: part.name(),
            entity: entity.map(|entity| self.name.text().unwrap_or_else(|| format!("{entity:?}"))),
            material: material.text(),
            global: global.text(),
            systems: self.systems.into_iter().flatten().collect(),
            frames: self.frames,
        }
    }
}

impl fmt::Display for Cause {
    /// Such as `Transform of Logo, touched by bob`, or `global time, read by Lava`.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.global, &self.material, &self.entity) {
            (Some(global), Some(material), _) => write!(f, "global {global}, read by {material}")?,
            (_, Some(material), _) => write!(f, "{} {material}", self.component)?,
            (_, _, Some(entity)) => write!(f, "{} of {entity}", self.component)?,
            _ => f.write_str(&self.component)?,
        }
        if !self.systems.is_empty() {
            write!(f, ", touched by {}", self.systems.join(", "))?;
        }
        Ok(())
    }
}

/// The start of a name, held without allocating.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Label {
    length: u8,
    bytes: [u8; 63],
}

impl Label {
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[..self.length.into()]).expect("it was cut between characters")
    }

    fn text(&self) -> Option<String> {
        (self.length > 0).then(|| self.as_str().into())
    }
}

impl Default for Label {
    fn default() -> Self {
        Self { length: 0, bytes: [0; _] }
    }
}

impl From<&str> for Label {
    fn from(text: &str) -> Self {
        let mut label = Self::default();
        let length = text.floor_char_boundary(label.bytes.len());
        label.bytes[..length].copy_from_slice(&text.as_bytes()[..length]);
        label.length = length as u8;
        label
    }
}
