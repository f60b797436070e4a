//! A value that knows when it last changed.

use std::ops::Deref;

/// A part of the frame, with the version at which it took its value.
#[derive(Clone, Debug, Default)]
pub struct Versioned<T> {
    value: T,
    version: u64,
}

impl<T> Versioned<T> {
    /// A value that is new at `version`.
    pub fn new(value: T, version: u64) -> Self {
        Self { value, version }
    }

    /// When the value last changed.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// The value, for a caller who knows that it is about to differ.
    pub fn edit(&mut self, version: u64) -> &mut T {
        self.version = version;
        &mut self.value
    }

    /// Takes `value` if it differs, reusing storage, and says whether it did.
    pub fn set(&mut self, value: &T, version: u64) -> bool
    where
        T: Clone + PartialEq,
    {
        let differs = self.value != *value;
        if differs {
            self.edit(version).clone_from(value);
        }
        differs
    }
}

impl<T> Deref for Versioned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}
