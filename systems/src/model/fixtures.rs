//! What a node carries besides a mesh: a camera, a light, and the designer's own data.

use std::sync::Arc;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::scene::{Camera, PointLight, SpotLight, Sun};

/// What a [`Level`](super::Level) puts on a node's entity. A [`Model`](super::Model) has no use for it.
#[derive(Clone, Debug, Default)]
pub struct Fixtures {
    /// Not enabled, so that it never competes with the game's own.
    pub camera: Option<Camera>,
    /// It shines down the node's −Z.
    pub light: Option<Light>,
    /// The node's custom properties.
    pub extras: Option<Extras>,
}

/// One of glTF's punctual lights.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Light {
    Sun(Sun),
    Point(PointLight),
    Spot(SpotLight),
}

/// The component that holds a node's `extras`: its custom properties in Blender.
///
/// ```
/// # use becalm_ecs::prelude::*;
/// # use becalm_systems::prelude::*;
/// #[derive(serde::Deserialize)]
/// struct Spawner { enemies: u32 }
///
/// fn read_spawners(nodes: Query<&Extras, Added<Extras>>) -> Result<()> {
///     for extras in nodes.iter().filter(|extras| extras.has("enemies")) {
///         let Spawner { enemies } = extras.read()?;
///     }
///     Ok(())
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Extras(Arc<RawValue>);

impl Extras {
    /// All of it, as any type that serde reads. It parses the JSON on each call.
    pub fn read<'a, T: Deserialize<'a>>(&'a self) -> Result<T> {
        serde_json::from_str(self.json()).with_context(|| {
            format!("cannot read the extras {} as `{}`", self.json(), std::any::type_name::<T>())
        })
    }

    /// One property.
    pub fn get<'a, T: Deserialize<'a>>(&'a self, key: &str) -> Result<T> {
        let value =
            self.property(key).with_context(|| format!("the extras {} have no `{key}`", self.json()))?;
        serde_json::from_str(value.get())
            .with_context(|| format!("cannot read `{key}` of the extras {}", self.json()))
    }

    /// Whether there is a property of this name.
    pub fn has(&self, key: &str) -> bool {
        self.property(key).is_some()
    }

    /// As the file has it.
    pub fn json(&self) -> &str {
        self.0.get()
    }

    fn property(&self, key: &str) -> Option<&RawValue> {
        serde_json::from_str::<std::collections::BTreeMap<String, &RawValue>>(self.json()).ok()?.remove(key)
    }
}

impl From<Box<RawValue>> for Extras {
    fn from(json: Box<RawValue>) -> Self {
        Self(json.into())
    }
}
