//! What a game tells its own shaders and nodes.

use std::collections::BTreeMap;

use bytemuck::NoUninit;
use glam::{Vec2, Vec3, Vec4};

use crate::color::Color;

/// The resource of named values that a game's shaders read. The engine supplies `time`, unless the game sets it.
///
/// A value redraws the picture only when it differs and something on screen reads it.
#[derive(Clone, Debug, Default)]
pub struct Globals(BTreeMap<String, Vec4>);

impl Globals {
    /// Gives a name a value. Allocates only for a new name.
    pub fn set(&mut self, name: &str, value: impl GlobalValue) {
        match self.0.get_mut(name) {
            Some(held) => *held = value.widen(),
            None => drop(self.0.insert(name.into(), value.widen())),
        }
    }

    /// A name's value, if it was set.
    pub fn get(&self, name: &str) -> Option<Vec4> {
        self.0.get(name).copied()
    }
}

/// What a shader global can be set to.
pub trait GlobalValue {
    /// As four numbers, with zeros at the end.
    fn widen(self) -> Vec4;
}

impl GlobalValue for f32 {
    fn widen(self) -> Vec4 {
        Vec4::new(self, 0.0, 0.0, 0.0)
    }
}

impl GlobalValue for Vec2 {
    fn widen(self) -> Vec4 {
        Vec4::new(self.x, self.y, 0.0, 0.0)
    }
}

impl GlobalValue for Vec3 {
    fn widen(self) -> Vec4 {
        self.extend(0.0)
    }
}

impl GlobalValue for Vec4 {
    fn widen(self) -> Vec4 {
        self
    }
}

impl GlobalValue for Color {
    fn widen(self) -> Vec4 {
        self.to_array().into()
    }
}

/// The resource that fills [`Frame::slots`](crate::frame::Frame::slots), for a game's own render-graph nodes.
///
/// A slot redraws the picture only when its bytes differ. A node whose slot is empty skips itself.
#[derive(Clone, Debug, Default)]
pub struct NodeSlots(pub(crate) BTreeMap<String, Vec<u8>>);

impl NodeSlots {
    /// Fills a slot with the bytes of `values`. Allocates only for a new name or a longer value.
    pub fn set<T: NoUninit>(&mut self, name: &str, values: &[T]) {
        let bytes: &[u8] = bytemuck::cast_slice(values);
        match self.0.get_mut(name) {
            Some(held) => bytes.clone_into(held),
            None => drop(self.0.insert(name.into(), bytes.into())),
        }
    }

    /// Empties a slot.
    pub fn clear(&mut self, name: &str) {
        self.set::<u8>(name, &[]);
    }
}

/// The resource that asks for a picture, when something changed that the engine cannot see.
#[derive(Debug, Default)]
pub struct Redraw {
    pub(crate) requests: u64,
}

impl Redraw {
    /// Draws this frame, even if it looks the same as the last.
    pub fn request_draw(&mut self) {
        self.requests += 1;
    }
}
