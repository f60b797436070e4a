//! GPU memory that goes when its owner does.

use std::ops::Deref;

/// Destroys a texture or buffer when dropped. Otherwise a browser would keep the memory until it next collects
/// garbage, and any bind group that names it would keep it longer still.
///
/// Drop it before recording a frame or after submitting one, never in between if that frame uses it.
pub(crate) struct Owned<T: Memory>(pub T);

pub(crate) trait Memory {
    fn free(&self);
}

impl Memory for wgpu::Texture {
    fn free(&self) {
        self.destroy();
    }
}

impl Memory for wgpu::Buffer {
    fn free(&self) {
        self.destroy();
    }
}

impl<T: Memory> Drop for Owned<T> {
    fn drop(&mut self) {
        self.0.free();
    }
}

impl<T: Memory> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
