//! The resource that reads and writes saves.

use std::collections::BTreeMap;

use super::format::{self, Unusable};
use super::{Command, Reply, Save, SaveError};

/// The game's saves. They are all read before the first frame, so no call here waits.
///
/// No failure stops the game: each is warned of, sent as a [`SaveError`] event, and kept as [`Self::problem`].
#[derive(Default)]
pub struct Saves {
    slots: BTreeMap<String, Slot>,
    /// Why the store could not be read. Writing would then risk a save that the game has not seen.
    blocked: Option<String>,
    pub(super) commands: Vec<Command>,
    pub(super) errors: Vec<SaveError>,
    problem: Option<SaveError>,
    dismissed: Vec<SaveError>,
    scratch: Vec<u8>,
}

#[derive(Default)]
struct Slot {
    text: Option<String>,
    /// Whether the game's type has read or written `text`.
    understood: bool,
    /// Whether `text` is from another tab, and has not been reloaded.
    changed: bool,
    /// Whether the store's last command for it failed.
    failed: bool,
    /// Where the store's unusable text must go before anything is written over it.
    aside: Option<String>,
}

impl Saves {
    /// The saved `T`. `None` if there is none, or if it is damaged or newer, in which case it is kept aside.
    pub fn load<T: Save>(&mut self) -> Option<T> {
        self.load_from(T::NAME)
    }

    /// Saves a `T` as this frame ends, wholly or not at all. The same value again writes and allocates nothing.
    pub fn store<T: Save>(&mut self, value: &T) {
        self.store_as(T::NAME, value);
    }

    /// The `T` that another tab has saved since this one last loaded, reloaded or stored it, if it can be read.
    pub fn reload<T: Save>(&mut self) -> Option<T> {
        let slot = self.slots.get_mut(T::NAME)?;
        let text = std::mem::take(&mut slot.changed).then_some(slot.text.as_ref()?)?;
        let value = format::read(text).ok()?;
        // Two tabs that spell one value differently must not answer each other's writes for ever.
        format::write(&value, &mut self.scratch).ok()?;
        (slot.text, slot.understood) = (Some(String::from_utf8_lossy(&self.scratch).into()), true);
        Some(value)
    }

    /// Like [`Self::load`], for a game with several saves of one type.
    pub fn load_from<T: Save>(&mut self, name: &str) -> Option<T> {
        let slot = self.slots.get_mut(name)?;
        (slot.understood, slot.changed) = (true, false);
        format::read(slot.text.as_ref()?).map_err(|why| self.keep_aside(name, why)).ok()
    }

    /// Like [`Self::store`], for a game with several saves of one type. See [`Save::NAME`] for what a name may be.
    pub fn store_as<T: Save>(&mut self, name: &str, value: &T) {
        if self.slots.get(name).is_some_and(|slot| !slot.understood) {
            self.load_from::<T>(name);
        }
        if let Err(error) = format::write(value, &mut self.scratch) {
            return self.refuse(name, error.to_string());
        }
        let text = String::from_utf8_lossy(&self.scratch);
        if self.slots.get(name).is_some_and(|slot| slot.text.as_deref() == Some(&text)) {
            return;
        }
        let text = text.into_owned();
        // JSON writes NaN as null, for one, which would make this a damaged save at the next start.
        match format::read::<T>(&text) {
            Err(Unusable::Damaged(why)) => self.refuse(name, format!("it would not read back ({why})")),
            _ => self.replace(name, Some(text)),
        }
    }

    /// Deletes the save of this name, if there is one.
    pub fn remove(&mut self, name: &str) {
        if self.slots.get(name).is_some_and(|slot| slot.text.is_some()) {
            self.replace(name, None);
        }
    }

    /// The name of every save, without those kept aside.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let saved = self.slots.iter().filter(|(name, slot)| slot.text.is_some() && is_valid(name));
        saved.map(|(name, _)| name.as_str())
    }

    /// The latest thing that went wrong, until it is [dismissed](Self::dismiss).
    pub fn problem(&self) -> Option<&SaveError> {
        self.problem.as_ref()
    }

    /// Forgets the [problem](Self::problem), once the player has seen it, and keeps quiet if it happens again.
    pub fn dismiss(&mut self) {
        self.dismissed.extend(self.problem.take());
    }

    /// Tries again every save that the store refused, once the player has made room.
    pub fn retry(&mut self) {
        self.problem = None;
        self.dismissed.clear();
        let failed = self.slots.iter_mut().filter(|(_, slot)| slot.failed);
        self.commands.extend(failed.map(|(name, slot)| slot.next_command(name)));
    }

    pub(super) fn receive(&mut self, reply: Reply) {
        match reply {
            Reply::Opened(Ok(texts)) => {
                for (name, text) in texts {
                    self.slots.insert(name, Slot { text: Some(text), ..Slot::default() });
                }
            }
            Reply::Opened(Err(reason)) => self.blocked = Some(reason),
            Reply::Changed(name, text) => {
                self.slots.insert(name, Slot { text, changed: true, ..Slot::default() });
            }
            Reply::Moved(name) => {
                if let Some(slot) = self.slots.get_mut(&name) {
                    slot.aside = None;
                    if slot.text.is_some() {
                        self.commands.push(slot.next_command(&name));
                    }
                }
            }
            Reply::Failed { name, full, reason } => {
                self.slots.entry(name.clone()).or_default().failed = true;
                self.report(if full {
                    SaveError::Full { name }
                } else {
                    SaveError::Blocked { name, reason }
                });
            }
        }
    }

    fn replace(&mut self, name: &str, text: Option<String>) {
        if !is_valid(name) {
            return self.refuse(name, "a name is 1 to 64 lower-case letters, digits, - and _".into());
        }
        let slot = self.slots.entry(name.into()).or_default();
        (slot.text, slot.understood, slot.changed) = (text, true, false);
        if let Some(reason) = self.blocked.clone() {
            self.report(SaveError::Blocked { name: name.into(), reason });
        } else if slot.aside.is_none() || slot.failed {
            self.commands.push(slot.next_command(name));
        }
    }

    fn keep_aside(&mut self, name: &str, why: Unusable) {
        let kind = if matches!(why, Unusable::Newer(_)) { "newer" } else { "damaged" };
        let mut names = (1..).map(|number| format!("{name}.{kind}-{number}"));
        let kept_as = names.find(|name| !self.slots.contains_key(name)).expect("the numbers do not end");
        self.slots.insert(kept_as.clone(), Slot::default());
        let mut slot = Slot { understood: true, aside: Some(kept_as.clone()), ..Slot::default() };
        self.commands.push(slot.next_command(name));
        self.slots.insert(name.into(), slot);
        let name = name.into();
        self.report(match why {
            Unusable::Damaged(reason) => SaveError::Damaged { name, kept_as, reason },
            Unusable::Newer(version) => SaveError::Newer { name, kept_as, version },
        });
    }

    fn refuse(&mut self, name: &str, reason: String) {
        self.report(SaveError::Invalid { name: name.into(), reason });
    }

    fn report(&mut self, error: SaveError) {
        if self.problem.as_ref() != Some(&error) && !self.dismissed.contains(&error) {
            tracing::warn!("{error}");
            self.errors.push(error.clone());
            self.problem = Some(error);
        }
    }
}

impl Slot {
    /// What brings the store a step nearer to this slot.
    fn next_command(&mut self, name: &str) -> Command {
        self.failed = false;
        let name = name.into();
        match (self.aside.clone(), self.text.clone()) {
            (Some(to), _) => Command::Move { name, to },
            (None, Some(text)) => Command::Write { name, text },
            (None, None) => Command::Remove { name },
        }
    }
}

/// Such a name stays inside its folder, differs from others where case is ignored, and has no dot, as
/// those kept aside do.
fn is_valid(name: &str) -> bool {
    (1..=64).contains(&name.len())
        && name.bytes().all(|c| matches!(c, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'))
}
