//! Identity by content.

use bytemuck::{Pod, Zeroable};
use xxhash_rust::xxh3::Xxh3Default;

/// A hash of an asset's content, so that large values compare in one step and equal ones are uploaded once.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
pub struct Digest(u128);

impl Digest {
    /// The digest of these byte strings, in order.
    pub fn of<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let mut hash = Xxh3Default::new();
        for part in parts {
            hash.update(&(part.len() as u64).to_le_bytes());
            hash.update(part);
        }
        Self(hash.digest128())
    }
}

/// The digest of these digests, in order.
impl FromIterator<Self> for Digest {
    fn from_iter<I: IntoIterator<Item = Self>>(digests: I) -> Self {
        let mut hash = Xxh3Default::new();
        digests.into_iter().for_each(|digest| hash.update(&digest.0.to_le_bytes()));
        Self(hash.digest128())
    }
}
