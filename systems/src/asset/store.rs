//! The store that holds assets for as long as something uses them.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Weak};

use anyhow::{Context, Result};
use crossbeam_channel::{Receiver, Sender};

use super::file::tidy;
use super::fitting::Claim;
use super::handle::Ticket;
use super::loading::{Kind, Loads};
use super::{Asset, AssetId, Files, Handle, TextureLimits};

/// The resource that loads, holds and frees assets.
pub struct Assets {
    pub(super) entries: BTreeMap<AssetId, Entry>,
    pub(super) loads: Loads,
    by_path: BTreeMap<(TypeId, String), AssetId>,
    /// Each asset's latest change, by version.
    changes: BTreeMap<u64, AssetId>,
    /// The changes that tell of the last assets to be freed.
    farewells: Vec<u64>,
    version: u64,
    dropped: (Sender<AssetId>, Receiver<AssetId>),
}

pub(super) struct Entry {
    ticket: Weak<Ticket>,
    /// An `Arc<T>`.
    value: Option<Box<dyn Any + Send + Sync>>,
    version: u64,
    pub state: LoadState,
    pub origin: Option<Origin>,
    /// Held for its share of the texture budget.
    pub claim: Option<Arc<Claim>>,
}

/// The files that an asset is made from.
pub(super) struct Origin {
    pub kind: Kind,
    pub path: String,
    pub sides: BTreeSet<String>,
}

/// How an asset's latest load stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LoadState {
    /// It is being read or decoded.
    Loading,
    /// It can be used.
    Ready,
    /// Why it failed, with the file's name. A failed reload keeps the earlier value.
    Failed(String),
}

impl Default for Assets {
    fn default() -> Self {
        Self {
            entries: BTreeMap::new(),
            loads: Loads::default(),
            by_path: BTreeMap::new(),
            changes: BTreeMap::new(),
            farewells: Vec::new(),
            version: 0,
            dropped: crossbeam_channel::unbounded(),
        }
    }
}

impl Assets {
    /// Starts loading a file from the game's `assets/`, unless it is loaded or loading already. Never blocks.
    ///
    /// A failure is logged as a warning, and kept in [`Self::state`].
    pub fn load<T: Asset>(&mut self, path: &str) -> Handle<T> {
        let key = (TypeId::of::<T>(), tidy(path));
        if let Some(ticket) = self.by_path.get(&key).and_then(|id| self.entries.get(id)?.ticket.upgrade()) {
            return Handle { ticket, built: None };
        }
        let handle = Handle::new();
        let origin = Origin { kind: Kind::of::<T>(), path: key.1.clone(), sides: BTreeSet::new() };
        self.loads.request(handle.asset_id(), origin.kind, &origin.path, None);
        self.open(&handle, LoadState::Loading).origin = Some(origin);
        self.by_path.insert(key, handle.asset_id());
        handle
    }

    /// Starts decoding bytes that the game already has. `name` stands for the path, in messages and for side files.
    pub fn load_bytes<T: Asset>(&mut self, name: &str, bytes: impl Into<Vec<u8>>) -> Handle<T> {
        let handle = Handle::new();
        self.loads.request(handle.asset_id(), Kind::of::<T>(), name, Some(bytes.into()));
        self.open(&handle, LoadState::Loading);
        handle
    }

    /// Holds a value that was made in code.
    pub fn add<T: Asset>(&mut self, value: T) -> Handle<T> {
        let handle = Handle::new();
        self.set(&handle, value);
        handle
    }

    /// The asset, once it has loaded.
    pub fn get<'a, T: Asset>(&'a self, handle: &'a Handle<T>) -> Option<&'a Arc<T>> {
        self.by_id(handle.asset_id()).or(handle.built.as_ref())
    }

    /// The asset with this id, if it is loaded and is a `T`.
    pub fn by_id<T: Asset>(&self, id: AssetId) -> Option<&Arc<T>> {
        self.entries.get(&id)?.value.as_ref()?.downcast_ref()
    }

    /// Every loaded `T`, oldest first. Visits every asset.
    pub fn iter<T: Asset>(&self) -> impl Iterator<Item = (AssetId, &Arc<T>)> {
        self.entries.iter().filter_map(|(id, entry)| Some((*id, entry.value.as_ref()?.downcast_ref()?)))
    }

    /// Replaces an asset for all who use it, and ends any load of it. An equal value is no change.
    pub fn set<T: Asset>(&mut self, handle: &Handle<T>, value: T) {
        self.loads.cancel(handle.asset_id());
        self.open(handle, LoadState::Ready);
        self.store(handle.asset_id(), Arc::new(value));
    }

    /// Changes a copy of an asset, and [sets](Self::set) it. Fails if it has not loaded.
    pub fn edit<T: Asset + Clone>(&mut self, handle: &Handle<T>, change: impl FnOnce(&mut T)) -> Result<()> {
        let loaded = self.get(handle);
        let mut value =
            T::clone(loaded.with_context(|| format!("cannot edit {handle:?} before it has loaded"))?);
        change(&mut value);
        self.set(handle, value);
        Ok(())
    }

    /// How the asset's latest load stands.
    pub fn state<T>(&self, handle: &Handle<T>) -> &LoadState {
        self.entries.get(&handle.asset_id()).map_or(&LoadState::Ready, |entry| &entry.state)
    }

    /// The path that the asset was loaded by, if it was.
    pub fn path<T>(&self, handle: &Handle<T>) -> Option<&str> {
        Some(&self.entries.get(&handle.asset_id())?.origin.as_ref()?.path)
    }

    /// Every file that a held asset is made from, side files included. A host watches these.
    pub fn files_in_use(&self) -> impl Iterator<Item = &str> {
        let origins = self.entries.values().filter_map(|entry| entry.origin.as_ref());
        origins.flat_map(|origin| [&origin.path].into_iter().chain(&origin.sides)).map(String::as_str)
    }

    /// Loads again every asset that is made from this file, and says whether there is one.
    ///
    /// Each keeps its handle, and its old value until the new one is ready.
    pub fn reload(&mut self, path: &str) -> bool {
        let path = tidy(path);
        let mut found = false;
        for (id, entry) in &mut self.entries {
            if let Some(origin) = entry.origin.as_ref().filter(|o| o.path == path || o.sides.contains(&path))
            {
                self.loads.request(*id, origin.kind, &origin.path, None);
                entry.state = LoadState::Loading;
                found = true;
            }
        }
        found
    }

    /// Rises when an asset appears, changes or is freed.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// The assets that appeared, changed or were freed after `version`, once each, in time proportional to
    /// their number. [`Self::by_id`] finds nothing for a freed one, which is only listed for sure until the next frame.
    pub fn changed_since(&self, version: u64) -> impl Iterator<Item = AssetId> {
        self.changes.range(version + 1..).map(|(_, id)| *id)
    }

    /// Says where files come from. The host calls it.
    pub fn set_files(&mut self, files: impl Files) {
        self.loads.files = Some(Arc::new(files));
    }

    /// Says what the device can sample, for the loads that start from now on. The host calls it.
    pub fn set_texture_limits(&mut self, limits: TextureLimits) {
        self.loads.texture_limits = limits;
    }

    /// Says how many bytes loaded textures may take together, uncompressed and with mip levels, before further
    /// ones are compressed at load. It starts at 256 MB.
    pub fn set_texture_budget(&mut self, bytes: u64) {
        self.loads.texture_memory.budget = bytes;
    }

    /// A new claim on an asset, unless its last one has been dropped.
    pub(crate) fn handle<T: Asset>(&self, id: AssetId) -> Option<Handle<T>> {
        Some(Handle { ticket: self.entries.get(&id)?.ticket.upgrade()?, built: None })
    }

    /// Enters a part of another asset.
    pub(crate) fn enter<T: Asset>(&mut self, handle: &Handle<T>) {
        if let Some(value) = handle.built.as_ref().filter(|_| !self.entries.contains_key(&handle.asset_id()))
        {
            self.open(handle, LoadState::Ready);
            self.store(handle.asset_id(), value.clone());
        }
    }

    fn open<T>(&mut self, handle: &Handle<T>, state: LoadState) -> &mut Entry {
        self.entries.entry(handle.asset_id()).or_insert_with(|| {
            handle.ticket.report_to(self.dropped.0.clone());
            Entry {
                ticket: Arc::downgrade(&handle.ticket),
                value: None,
                version: 0,
                state,
                origin: None,
                claim: None,
            }
        })
    }

    pub(super) fn store<T: Asset>(&mut self, id: AssetId, value: Arc<T>) {
        let same = self.by_id::<T>(id).is_some_and(|old| old.same_as(&value));
        if !same {
            value.enter_parts(self);
        }
        let Some(entry) = self.entries.get_mut(&id) else { return };
        entry.state = LoadState::Ready;
        if !same {
            self.version += 1;
            self.changes.remove(&entry.version);
            self.changes.insert(self.version, id);
            entry.value = Some(Box::new(value));
            entry.version = self.version;
        }
    }

    pub(super) fn has_unused(&self) -> bool {
        !self.dropped.1.is_empty()
    }

    /// Frees every asset whose last handle is gone, and then the assets that only those held.
    #[inline(never)]
    pub(super) fn free_unused(&mut self) {
        for version in self.farewells.drain(..) {
            self.changes.remove(&version);
        }
        while let Ok(id) = self.dropped.1.try_recv() {
            let Some(entry) = self.entries.remove(&id) else { continue };
            self.loads.cancel(id);
            if let Some(origin) = entry.origin {
                let key = (origin.kind.type_id, origin.path);
                if self.by_path.get(&key) == Some(&id) {
                    self.by_path.remove(&key);
                }
            }
            if self.changes.remove(&entry.version).is_some() {
                self.version += 1;
                self.changes.insert(self.version, id);
                self.farewells.push(self.version);
            }
        }
    }
}
