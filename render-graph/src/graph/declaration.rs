//! What a node says about itself before anything is drawn.

use std::hash::{DefaultHasher, Hash};
use std::sync::Arc;

use crate::Stage;

/// The texture that a node writes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    /// Width and height, in texels.
    pub size: [u32; 2],
    /// A colour or depth format.
    pub format: wgpu::TextureFormat,
    /// 1 or 4. A multisampled texture can only be an attachment.
    pub samples: u32,
    /// Whether it outlives the frame, so that its writer can skip while its inputs are unchanged.
    pub is_kept: bool,
    /// What it is cleared to, and what readers see when its writer has nothing to draw. Depth takes the first.
    pub neutral: [f32; 4],
    /// Its place in a texture array that several nodes fill.
    pub layer: Option<Layer>,
}

/// One layer of a kept texture array. Readers get a view of the whole array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layer {
    /// The array's name.
    pub array: &'static str,
    /// Which layer.
    pub index: u32,
    /// How many the array has.
    pub count: u32,
}

impl Target {
    /// A texture from the pool, which is gone after its last reader. Its neutral value is zero.
    pub const fn transient(size: [u32; 2], format: wgpu::TextureFormat) -> Self {
        Self { size, format, samples: 1, is_kept: false, neutral: [0.0; 4], layer: None }
    }

    /// The same, but kept from frame to frame.
    pub const fn kept(self) -> Self {
        Self { is_kept: true, ..self }
    }

    /// The same, with this many samples a pixel.
    pub const fn samples(self, samples: u32) -> Self {
        Self { samples, ..self }
    }

    /// The same, with another neutral value.
    pub const fn neutral(self, neutral: [f32; 4]) -> Self {
        Self { neutral, ..self }
    }

    /// The same, as one layer of a kept array.
    pub const fn layer(self, layer: Layer) -> Self {
        Self { layer: Some(layer), ..self.kept() }
    }
}

/// What one node reads and writes in one frame.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub(super) name: Arc<str>,
    pub(super) stage: Stage,
    /// Everything watched, hashed.
    pub(super) watched: DefaultHasher,
    /// The first need that is not met.
    pub(super) lacks: Option<&'static str>,
    /// Data without which it cannot run, even with skipping off.
    pub(crate) missing: Option<&'static str>,
    /// Each name, and whether the node is empty when that is neutral.
    pub(super) reads: Vec<(&'static str, bool)>,
    pub(super) writes: Vec<(&'static str, Target)>,
    pub(super) edits: Vec<&'static str>,
}

impl Declaration {
    /// A node that declares nothing, and so is left out of the graph.
    pub fn new(name: impl Into<Arc<str>>) -> Self {
        Self {
            name: name.into(),
            stage: Stage::default(),
            watched: DefaultHasher::new(),
            lacks: None,
            missing: None,
            reads: Vec::new(),
            writes: Vec::new(),
            edits: Vec::new(),
        }
    }

    /// Which part of the readout its draws and time count towards.
    pub fn stage(&mut self, stage: Stage) -> &mut Self {
        self.stage = stage;
        self
    }

    /// Something outside the graph that its output depends on, such as a version. It runs again when that differs.
    pub fn watch(&mut self, value: impl Hash) -> &mut Self {
        value.hash(&mut self.watched);
        self
    }

    /// Something outside the graph without which it would draw only its neutral value.
    ///
    /// With skipping off, as in an audit, it runs all the same. It must then draw that value, or for an edit
    /// a copy of the original.
    pub fn need(&mut self, what: &'static str, present: bool) -> &mut Self {
        self.lacks = self.lacks.or((!present).then_some(what));
        self
    }

    /// Another node's output, after every edit. A neutral one may be a single texel, so sample it.
    pub fn read(&mut self, name: &'static str) -> &mut Self {
        self.reads.push((name, false));
        self
    }

    /// As [`read`](Self::read), and the node skips itself while that output is neutral.
    pub fn read_needed(&mut self, name: &'static str) -> &mut Self {
        self.reads.push((name, true));
        self
    }

    /// A texture that it alone makes.
    pub fn write(&mut self, name: &'static str, target: Target) -> &mut Self {
        self.writes.push((name, target));
        self
    }

    /// Reads another node's output and writes a like texture that takes its place. While the node is empty, readers
    /// see the original. Several nodes edit in the order in which they were added.
    pub fn edit(&mut self, name: &'static str) -> &mut Self {
        self.edits.push(name);
        self
    }

    /// Forgets all but the name, and keeps the storage.
    pub(crate) fn reset(&mut self) {
        (self.stage, self.watched) = (Stage::default(), DefaultHasher::new());
        (self.lacks, self.missing) = (None, None);
        self.reads.clear();
        self.writes.clear();
        self.edits.clear();
    }

    pub(super) fn is_blank(&self) -> bool {
        self.reads.is_empty() && self.writes.is_empty() && self.edits.is_empty()
    }
}
