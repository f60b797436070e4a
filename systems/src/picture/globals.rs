//! Finds the shader globals that the picture reads.

use std::collections::BTreeMap;

use glam::Vec4;

use crate::asset::MaterialId;
use crate::frame::{Frame, Sky, Versioned};
use crate::scene::Globals;
use crate::shader::Shader;

/// The global that the engine sets.
pub(super) const TIME: &str = "time";

/// Shader time starts again after this many seconds, so that 32 bits keep it to half a millisecond. It is within a
/// thousandth of a whole number of turns, so `sin(time)` runs on as smoothly as `fract(time)`.
const TIME_PERIOD: f64 = 7100.0;

/// The shaders on screen. Shadow views run none.
#[derive(Default)]
pub(super) struct Readers {
    materials: Vec<MaterialId>,
}

/// What reads a global.
#[derive(Clone, Copy)]
pub(super) enum Reader<'a> {
    /// A material's name, or if it has none its shader's file.
    Material(&'a str),
    /// Its shader's file.
    Backdrop(&'a str),
}

impl Readers {
    /// Looks through the camera's list, after it or a material changed.
    pub fn survey(&mut self, frame: &Frame) {
        let has_shader =
            |id: &MaterialId| frame.library.materials.get(id).is_some_and(|m| m.shader.is_some());
        self.materials.clear();
        self.materials.extend(frame.camera.list.draws.iter().map(|draw| draw.material).filter(has_shader));
        self.materials.sort_unstable();
        self.materials.dedup();
    }

    /// Makes the frame's globals those that are read, and tells `differs` of each that took another value,
    /// with whether it is new to the frame.
    pub fn update(
        &self,
        frame: &mut Frame,
        globals: &Globals,
        seconds: f64,
        version: u64,
        mut differs: impl FnMut(&str, Reader, bool),
    ) {
        let Frame { globals: held, library, sky, .. } = frame;
        let backdrop = match &**sky {
            Sky::Backdrop(shader) => Some((&**shader, Reader::Backdrop(&shader.file))),
            _ => None,
        };
        let materials = self.materials.iter().filter_map(|id| {
            let material = library.materials.get(id)?;
            let shader: &Shader = material.shader.as_ref()?;
            let name = if material.name.is_empty() { &shader.file } else { &material.name };
            Some((shader, Reader::Material(name)))
        });
        let shaders = materials.chain(backdrop);
        for (shader, reader) in shaders.clone() {
            for name in shader.globals() {
                let is_new = !held.contains_key(name);
                if set(held, name, value(globals, name, seconds), version) {
                    differs(name, reader, is_new);
                }
            }
        }
        let is_read =
            |name: &str| shaders.clone().any(|(shader, _)| shader.globals().any(|read| read == name));
        if !held.keys().all(|name| is_read(name)) {
            held.edit(version).retain(|name, _| is_read(name));
        }
    }
}

/// What a shader gets when it reads `name`, at a game time.
pub(super) fn value(globals: &Globals, name: &str, seconds: f64) -> Vec4 {
    let time = || Vec4::X * (seconds % TIME_PERIOD) as f32;
    globals.get(name).or_else(|| (name == TIME).then(time)).unwrap_or_default()
}

fn set(held: &mut Versioned<BTreeMap<String, Vec4>>, name: &str, value: Vec4, version: u64) -> bool {
    // By bits, or a value that is not a number would differ for ever.
    let bits = |value: &Vec4| value.to_array().map(f32::to_bits);
    if held.get(name).map(bits) == Some(bits(&value)) {
        return false;
    }
    let held = held.edit(version);
    match held.get_mut(name) {
        Some(old) => *old = value,
        None => drop(held.insert(name.into(), value)),
    }
    true
}
