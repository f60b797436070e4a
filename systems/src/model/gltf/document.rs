//! A file's container and JSON.
//!
//! Most elements are the `gltf` crate's. The root, scenes and animations are declared here, as its own refuse valid
//! files: one with an empty scene, or with a channel whose target is an extension's.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use anyhow::{Context, Result, bail, ensure};
use gltf::json::extensions::scene::khr_lights_punctual::Light;
use gltf::json::{self, validation::Checked};
use serde::Deserialize;
use serde::de::{self, DeserializeOwned, Deserializer, SeqAccess, Visitor};

use crate::model::check::{find, label};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Document {
    asset: Option<About>,
    pub extensions_used: Vec<String>,
    pub extensions_required: Vec<String>,
    pub scene: Option<usize>,
    pub accessors: List<json::Accessor>,
    pub animations: List<Animation>,
    pub buffers: List<json::Buffer>,
    pub buffer_views: List<json::buffer::View>,
    pub cameras: List<json::Camera>,
    pub extensions: Extensions,
    pub images: List<json::Image>,
    pub materials: List<json::Material>,
    pub meshes: List<json::Mesh>,
    pub nodes: List<json::Node>,
    pub samplers: List<json::texture::Sampler>,
    pub scenes: List<Scene>,
    pub skins: List<json::Skin>,
    pub textures: List<json::Texture>,
}

#[derive(Default, Deserialize)]
pub struct Extensions {
    #[serde(default, rename = "KHR_lights_punctual")]
    pub punctual: Lights,
}

#[derive(Default, Deserialize)]
pub struct Lights {
    #[serde(default)]
    pub lights: List<Light>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct About {
    version: String,
    min_version: Option<String>,
}

#[derive(Deserialize)]
pub struct Scene {
    pub name: Option<String>,
    #[serde(default)]
    pub nodes: Vec<usize>,
    pub extras: json::Extras,
}

#[derive(Deserialize)]
pub struct Animation {
    pub name: Option<String>,
    #[serde(default)]
    pub channels: Vec<Channel>,
    #[serde(default)]
    pub samplers: Vec<json::animation::Sampler>,
}

#[derive(Deserialize)]
pub struct Channel {
    pub sampler: usize,
    pub target: Target,
}

#[derive(Deserialize)]
pub struct Target {
    pub node: Option<usize>,
    pub path: Checked<json::animation::Property>,
}

impl Document {
    /// The JSON of a `.gltf` or `.glb`, told apart by content, and the latter's binary chunk.
    pub fn parse(bytes: &[u8]) -> Result<(Self, Option<&[u8]>)> {
        let (text, binary) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
        let mut text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        // Some exporters pad the JSON chunk with zeros, where the format asks for spaces.
        while let [rest @ .., 0] = text {
            text = rest;
        }
        match text.trim_ascii_start() {
            [] => bail!("the file is empty, so it is not glTF or GLB"),
            [b'{', ..] => {}
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
                bail!("it is UTF-16 text; save it as UTF-8, as glTF must be")
            }
            other if other.starts_with(b"version https://git-lfs") => {
                bail!("it is a Git LFS pointer, not glTF or GLB; run `git lfs pull`")
            }
            _ => bail!("it is not a glTF or GLB file; export the model as glTF 2.0"),
        }
        let text = str::from_utf8(text).context("its JSON is not UTF-8")?;
        let document = Self::from_json(text).map_err(|error| {
            // An error that names its element has lost its category.
            let ends_early = serde_json::from_str::<de::IgnoredAny>(text).is_err_and(|error| error.is_eof());
            let problem = if ends_early { "the file is truncated" } else { "it is not valid glTF 2.0" };
            anyhow::Error::new(error).context(problem)
        })?;
        let About { version, min_version } =
            document.asset.as_ref().context("it is JSON, but not glTF: it has no `asset`")?;
        ensure!(version.split('.').next() == Some("2"), "it is glTF {version}; export the model as glTF 2.0");
        if let Some(least) = min_version.as_ref().filter(|least| least.as_str() > "2.0") {
            bail!("it needs a reader of glTF {least}; export the model as glTF 2.0");
        }
        Ok((document, binary))
    }

    /// The format lets a whole number be written as `3.0` or `3e0`, which serde does not.
    fn from_json(text: &str) -> serde_json::Result<Self> {
        match serde_json::from_str(text) {
            Err(error) if error.to_string().contains("floating point") => {
                let mut value = serde_json::from_str(text)?;
                make_whole(&mut value);
                serde_json::from_str(&value.to_string())
            }
            outcome => outcome,
        }
    }
}

fn make_whole(value: &mut json::Value) {
    match value {
        json::Value::Array(values) => values.iter_mut().for_each(make_whole),
        json::Value::Object(fields) => {
            fields.iter_mut().filter(|(name, _)| *name != "extras").for_each(|(_, value)| make_whole(value));
        }
        _ => {
            if let Some(number) = value.as_f64().filter(|&number| f64::from(number as u32) == number) {
                *value = (number as u32).into();
            }
        }
    }
}

/// The JSON and binary chunks. Chunks of other types are skipped, as the format asks.
fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let word = |bytes: &[u8], at: usize| {
        let word =
            bytes.get(at..).and_then(<[u8]>::first_chunk).context("the file is truncated within a header")?;
        anyhow::Ok(u32::from_le_bytes(*word) as usize)
    };
    let (version, length) = (word(bytes, 4)?, word(bytes, 8)?);
    ensure!(version == 2, "it is GLB version {version}; export the model as glTF 2.0");
    ensure!(length <= bytes.len(), "the file is truncated: it has {} of its {length} bytes", bytes.len());
    let mut rest = bytes.get(12..length).unwrap_or_default();
    let (mut text, mut binary) = (None, None);
    while rest.len() >= 8 {
        let (content, after) =
            rest[8..].split_at_checked(word(rest, 0)?).context("the file is truncated within a chunk")?;
        match &rest[4..8] {
            b"JSON" => text = text.or(Some(content)),
            b"BIN\0" => binary = binary.or(Some(content)),
            _ => {}
        }
        rest = after;
    }
    Ok((text.context("the GLB has no JSON chunk")?, binary))
}

/// A value that the format limits to a few choices.
pub fn valid<T: Copy>(value: &Checked<T>, field: &str) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(*value),
        Checked::Invalid => bail!("its `{field}` is not one that glTF defines"),
    }
}

/// The extension object called `name`, if there is one.
pub fn extension<T: DeserializeOwned>(
    extensions: Option<&serde_json::Map<String, json::Value>>,
    name: &str,
) -> Result<Option<T>> {
    let value = extensions.and_then(|extensions| extensions.get(name));
    value.map(|value| T::deserialize(value).with_context(|| format!("its {name} is not valid"))).transpose()
}

/// One of a file's top-level arrays, whose errors name the element.
pub struct List<T>(Vec<T>);

pub trait Element {
    const KIND: &str;
    fn name(&self) -> &str;
}

macro_rules! elements {
    ($($element:ty => $kind:literal,)*) => {$(
        impl Element for $element {
            const KIND: &str = $kind;
            fn name(&self) -> &str {
                self.name.as_deref().unwrap_or_default()
            }
        }
    )*};
}

elements! {
    json::Accessor => "accessor",
    Animation => "animation",
    json::Buffer => "buffer",
    json::buffer::View => "buffer view",
    json::Camera => "camera",
    json::Image => "image",
    Light => "light",
    json::Material => "material",
    json::Mesh => "mesh",
    json::Node => "node",
    json::texture::Sampler => "sampler",
    Scene => "scene",
    json::Skin => "skin",
    json::Texture => "texture",
}

impl<T: Element> List<T> {
    /// Reads the element at `index`.
    pub fn with<'a, R>(&'a self, index: usize, read: impl FnOnce(&'a T) -> Result<R>) -> Result<R> {
        let element = find(self, T::KIND, index)?;
        read(element).with_context(|| label(T::KIND, index, element.name()))
    }

    /// Reads every element.
    pub fn try_map<'a, R>(&'a self, mut read: impl FnMut(&'a T) -> Result<R>) -> Result<Vec<R>> {
        (0..self.len()).map(|index| self.with(index, &mut read)).collect()
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<'de, T: Element + Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(ListVisitor(PhantomData))
    }
}

struct ListVisitor<T>(PhantomData<T>);

impl<'de, T: Element + Deserialize<'de>> Visitor<'de> for ListVisitor<T> {
    type Value = List<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "an array with an object for each {}", T::KIND)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<List<T>, A::Error> {
        let mut list = Vec::new();
        loop {
            let named = |error: &dyn fmt::Display| {
                de::Error::custom(format_args!("{} {}: {error}", T::KIND, list.len()))
            };
            let Some(element) = elements.next_element().map_err(|error| named(&error))? else {
                return Ok(List(list));
            };
            crate::asset::limits::ELEMENTS.check(list.len() + 1).map_err(|error| named(&error))?;
            list.push(element);
        }
    }
}
