//! A load's way from a path to a value: read, decode, read the side files, decode again.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use anyhow::anyhow;
use becalm_ecs::prelude::*;
use becalm_profiling::scope;
use crossbeam_channel::{Receiver, Sender};

use super::file::{Attempt, unreadable};
use super::fitting::{Claim, TextureMemory};
use super::{Asset, AssetId, Assets, Decoders, File, Files, LoadState, TextureLimits};

/// How far the loads have come that were asked for since the store was last idle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// How many there are.
    pub total: u32,
    /// How many have been read, and wait only for decoding.
    pub decoding: u32,
    /// How many have ended, well or not.
    pub finished: u32,
    /// How many ended in an error.
    pub failed: u32,
}

impl Progress {
    /// Whether nothing is loading.
    pub fn is_done(self) -> bool {
        self.finished == self.total
    }

    /// From 0 to 1, for a progress bar. Reading counts as half of a load.
    pub fn fraction(self) -> f32 {
        if self.is_done() {
            1.0
        } else {
            (self.finished as f32 + self.decoding as f32 / 2.0) / self.total as f32
        }
    }
}

/// The event that wakes the game when a load has news.
struct News;

type Value = Box<dyn Any + Send + Sync>;

/// An asset type's functions. Only a type that a game loads has its decoder linked in.
#[derive(Clone, Copy)]
pub(super) struct Kind {
    pub type_id: TypeId,
    decode: fn(&File) -> Result<Value>,
    store: fn(&mut Assets, AssetId, Value),
}

impl Kind {
    pub fn of<T: Asset>() -> Self {
        Self {
            type_id: TypeId::of::<T>(),
            decode: |file| Ok(Box::new(T::decode(file)?)),
            store: |assets, id, value| {
                assets.store::<T>(id, value.downcast::<T>().expect("a kind stores what it decodes").into());
            },
        }
    }
}

/// The loads under way.
pub(super) struct Loads {
    pub files: Option<Arc<dyn Files>>,
    pub texture_limits: TextureLimits,
    pub texture_memory: TextureMemory,
    running: BTreeMap<AssetId, Load>,
    /// The first steps of the loads that have not started.
    asked: Vec<Message>,
    messages: (Sender<Message>, Receiver<Message>),
    progress: Progress,
    next_serial: u64,
}

struct Load {
    /// Tells this load's messages from those of one that it replaced.
    serial: u64,
    kind: Kind,
    path: String,
    is_read: bool,
    /// The file, and the number of side files that it still waits for.
    waiting: Option<(File, usize)>,
}

struct Message {
    id: AssetId,
    serial: u64,
    step: Step,
}

enum Step {
    Asked,
    Read(io::Result<Vec<u8>>),
    Needs(Box<File>, Vec<String>),
    ReadSide(String, io::Result<Vec<u8>>),
    Done(Result<Value>),
}

impl Default for Loads {
    fn default() -> Self {
        Self {
            files: None,
            texture_limits: TextureLimits::default(),
            texture_memory: TextureMemory::default(),
            running: BTreeMap::new(),
            asked: Vec::new(),
            messages: crossbeam_channel::unbounded(),
            progress: Progress::default(),
            next_serial: 0,
        }
    }
}

impl Loads {
    pub fn request(&mut self, id: AssetId, kind: Kind, path: &str, bytes: Option<Vec<u8>>) {
        self.cancel(id);
        if self.progress.is_done() {
            self.progress = Progress::default();
        }
        self.progress.total += 1;
        self.next_serial += 1;
        let serial = self.next_serial;
        self.running.insert(id, Load { serial, kind, path: path.to_owned(), is_read: false, waiting: None });
        self.asked.push(Message {
            id,
            serial,
            step: bytes.map_or(Step::Asked, |bytes| Step::Read(Ok(bytes))),
        });
    }

    /// Ends a load. Whatever it still sends is ignored.
    pub fn cancel(&mut self, id: AssetId) {
        if let Some(load) = self.running.remove(&id) {
            self.progress.finished += 1;
            self.progress.decoding -= u32::from(load.is_read);
        }
    }

    fn reply(&self, id: AssetId, serial: u64) -> impl FnOnce(Step) + Send + use<> {
        let sender = self.messages.0.clone();
        // A store that is gone waits for nothing.
        move |step| drop(sender.send(Message { id, serial, step }))
    }

    fn read(
        &self,
        id: AssetId,
        path: &str,
        jobs: &Jobs,
        step: impl FnOnce(io::Result<Vec<u8>>) -> Step + Send + 'static,
    ) {
        let (reply, waker) = (self.reply(id, self.running[&id].serial), jobs.sender());
        let done = move |content| {
            reply(step(content));
            waker.send(News);
        };
        match &self.files {
            Some(files) => files.read(path, Box::new(done)),
            None => done(Err(io::Error::other("nothing supplies files; call `Assets::set_files`"))),
        }
    }

    fn decode(&self, id: AssetId, file: File, jobs: &Jobs) {
        let load = &self.running[&id];
        let (reply, decode) = (self.reply(id, load.serial), load.kind.decode);
        jobs.spawn(move || {
            scope!("load", file.path());
            reply(match catch_unwind(AssertUnwindSafe(|| file.attempt(decode))) {
                Ok(Attempt::Done(outcome)) => Step::Done(outcome),
                Ok(Attempt::Needs(paths)) => Step::Needs(Box::new(file), paths.into_iter().collect()),
                Err(_) => Step::Done(Err(anyhow!("cannot load `{}`: its decoder panicked", file.path()))),
            });
            News
        });
    }
}

/// The input system that takes in what has been read or decoded, and frees what nothing uses.
pub fn finish_loads(mut assets: ResMut<Assets>, decoders: Res<Decoders>, jobs: Jobs) {
    if assets.has_unused() {
        assets.free_unused();
    }
    if !assets.loads.messages.1.is_empty() {
        let messages = assets.loads.messages.1.try_iter().collect();
        assets.advance(messages, &decoders, &jobs);
    }
}

/// The picture system that starts the loads that were asked for in this frame.
pub fn start_loads(mut assets: ResMut<Assets>, decoders: Res<Decoders>, jobs: Jobs) {
    if !assets.loads.asked.is_empty() {
        let messages = std::mem::take(&mut assets.loads.asked);
        assets.advance(messages, &decoders, &jobs);
    }
}

impl Assets {
    /// How far the current loads have come.
    pub fn progress(&self) -> Progress {
        self.loads.progress
    }

    /// Takes a load one step further for each message.
    fn advance(&mut self, messages: Vec<Message>, decoders: &Decoders, jobs: &Jobs) {
        for Message { id, serial, step } in messages {
            let Some(load) = self.loads.running.get_mut(&id).filter(|load| load.serial == serial) else {
                continue;
            };
            match step {
                Step::Asked => self.loads.read(id, &self.loads.running[&id].path, jobs, Step::Read),
                Step::Read(Ok(bytes)) => {
                    load.is_read = true;
                    self.loads.progress.decoding += 1;
                    let mut file = File::with_decoders(&load.path, bytes, *decoders);
                    file.jobs = Some(jobs.clone());
                    file.claim = Some(Arc::new(Claim::new(self.loads.texture_memory.clone())));
                    if let Some(entry) = self.entries.get_mut(&id) {
                        entry.claim.clone_from(&file.claim);
                    }
                    self.loads.decode(id, file.for_device(self.loads.texture_limits), jobs);
                }
                Step::Read(Err(error)) => {
                    let error = unreadable(&load.path, &error);
                    self.finish(id, Err(error));
                }
                Step::Needs(file, paths) => {
                    load.waiting = Some((*file, paths.len()));
                    if let Some(origin) = self.entries.get_mut(&id).and_then(|entry| entry.origin.as_mut()) {
                        origin.sides.extend(paths.iter().cloned());
                    }
                    for path in paths {
                        self.loads.read(id, &path.clone(), jobs, |content| Step::ReadSide(path, content));
                    }
                }
                Step::ReadSide(path, content) => {
                    if let Some((file, left)) = &mut load.waiting {
                        file.supply(path, content);
                        *left -= 1;
                    }
                    if let Some((file, _)) = load.waiting.take_if(|(_, left)| *left == 0) {
                        self.loads.decode(id, file, jobs);
                    }
                }
                Step::Done(outcome) => self.finish(id, outcome),
            }
        }
    }

    fn finish(&mut self, id: AssetId, outcome: Result<Value>) {
        let store = self.loads.running[&id].kind.store;
        self.loads.cancel(id);
        match outcome {
            Ok(value) => store(self, id, value),
            Err(error) => {
                tracing::warn!("{error:#}");
                self.loads.progress.failed += 1;
                if let Some(entry) = self.entries.get_mut(&id) {
                    entry.state = LoadState::Failed(format!("{error:#}"));
                }
            }
        }
    }
}
