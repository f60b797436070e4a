//! A claim on an asset.

use std::any::type_name;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use crossbeam_channel::Sender;

use super::{Material, MaterialId};

/// Names an asset of any type. Never used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssetId(pub u64);

/// Keeps an asset in [`Assets`](super::Assets), which frees it when the last clone is dropped.
pub struct Handle<T> {
    pub(super) ticket: Arc<Ticket>,
    /// The first value of an asset that was made away from any store, such as a model's material.
    pub(super) built: Option<Arc<T>>,
}

impl<T> Handle<T> {
    pub(super) fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        let id = AssetId(NEXT.fetch_add(1, Ordering::Relaxed));
        Self { ticket: Arc::new(Ticket { id, stores: Mutex::default() }), built: None }
    }

    /// A handle for a part of another asset, which joins a store when its owner does.
    pub(crate) fn built(value: T) -> Self {
        Self { built: Some(Arc::new(value)), ..Self::new() }
    }

    /// Whether the two are one handle, or were built from equal values.
    pub(crate) fn was_built_like(&self, other: &Self) -> bool
    where
        T: PartialEq,
    {
        self == other || (self.built.is_some() && self.built == other.built)
    }

    /// What the store's list of changes calls this asset.
    pub fn asset_id(&self) -> AssetId {
        self.ticket.id
    }
}

impl Handle<Material> {
    /// What the frame calls this material.
    pub fn id(&self) -> MaterialId {
        self.asset_id().into()
    }
}

impl From<AssetId> for MaterialId {
    fn from(id: AssetId) -> Self {
        Self(id.0)
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        Self { ticket: self.ticket.clone(), built: self.built.clone() }
    }
}

impl<T> From<&Handle<T>> for Handle<T> {
    fn from(handle: &Self) -> Self {
        handle.clone()
    }
}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.ticket, &other.ticket)
    }
}

impl<T> Eq for Handle<T> {}

impl<T> Hash for Handle<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.asset_id().hash(state);
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Handle<{}>({})", type_name::<T>(), self.asset_id().0)
    }
}

/// What a handle's clones share. Its end tells the stores, so they never search for unused assets.
pub(super) struct Ticket {
    pub id: AssetId,
    stores: Mutex<Vec<Sender<AssetId>>>,
}

impl Ticket {
    pub fn report_to(&self, store: Sender<AssetId>) {
        self.stores.lock().unwrap_or_else(PoisonError::into_inner).push(store);
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        for store in self.stores.get_mut().unwrap_or_else(PoisonError::into_inner) {
            // A store that is gone has nothing left to free.
            let _ = store.send(self.id);
        }
    }
}
