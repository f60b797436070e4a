//! Where a file's bytes are: URIs, buffers and buffer views.

use std::borrow::Cow;
use std::cell::Cell;
use std::ops::Deref;

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use gltf::json;
use percent_encoding::percent_decode_str;

use super::document::{Document, extension};
use crate::asset::codec::meshopt::Layout;
use crate::asset::{Decoders, File, limits};
use crate::model::check::find;

const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// Counts what a file decodes to. Data that it uses twice counts twice.
#[derive(Default)]
pub struct Budget(Cell<usize>);

impl Budget {
    /// Call before allocating `count` elements of `size` bytes.
    pub fn spend(&self, count: u64, size: usize) -> Result<usize> {
        let count = usize::try_from(count).unwrap_or(usize::MAX);
        self.0.set(self.0.get().saturating_add(count.saturating_mul(size)));
        limits::DECODED_BYTES.check(self.0.get())?;
        Ok(count)
    }

    pub fn left(&self) -> usize {
        limits::DECODED_BYTES.most.saturating_sub(self.0.get())
    }
}

/// The content of a data URI, or of a side file.
pub fn resolve<'a>(uri: &str, file: &'a File) -> Result<Cow<'a, [u8]>> {
    let Some(data) = inline(uri) else { return side_file(uri, file).map(Cow::Borrowed) };
    let (kind, content) = data.split_once(',').context("its data URI has no comma")?;
    let mut content: Cow<[u8]> = percent_decode_str(content).into();
    Ok(Cow::Owned(if kind.ends_with(";base64") {
        // Some encoders break their lines.
        if content.contains(&b'\n') {
            content.to_mut().retain(|byte| !byte.is_ascii_whitespace());
        }
        STANDARD_PAD_INDIFFERENT.decode(content).context("its data URI is not valid base64")?
    } else {
        content.into_owned()
    }))
}

/// What follows the scheme, in a data URI.
pub fn inline(uri: &str) -> Option<&str> {
    uri.split_at_checked(5).filter(|(scheme, _)| scheme.eq_ignore_ascii_case("data:")).map(|(_, data)| data)
}

pub fn side_file<'a>(uri: &str, file: &'a File) -> Result<&'a [u8]> {
    file.side(
        &percent_decode_str(uri).decode_utf8().with_context(|| format!("the URI `{uri}` is not UTF-8"))?,
    )
}

/// `length` bytes from `offset`.
pub fn stretch<'a>(bytes: &'a [u8], offset: u64, length: u64, owner: &str) -> Result<&'a [u8]> {
    let end = offset.saturating_add(length);
    ensure!(
        end <= bytes.len() as u64,
        "it ends at byte {end} of its {owner}, which has only {}",
        bytes.len()
    );
    Ok(&bytes[offset as usize..end as usize])
}

/// Every buffer's content. One that only stands in for compressed views has none.
pub struct Buffers<'a>(Vec<Option<Cow<'a, [u8]>>>);

impl<'a> Buffers<'a> {
    pub fn read(document: &Document, mut binary: Option<&'a [u8]>, file: &'a File) -> Result<Self> {
        let mut read = |buffer: &json::Buffer| {
            let extensions = buffer.extensions.as_ref().map(|extensions| &extensions.others);
            let stands_in = MESHOPT
                .iter()
                .any(|&name| extensions.and_then(|all| all.get(name)).is_some_and(|e| e["fallback"] == true));
            let bytes = match &buffer.uri {
                _ if stands_in && file.decoders.meshopt.is_some() => return Ok(None),
                Some(uri) => resolve(uri, file)?,
                None => match binary.take() {
                    Some(binary) => Cow::Borrowed(binary),
                    None => return Ok(None),
                },
            };
            let (has, needs) = (bytes.len() as u64, buffer.byte_length.0);
            ensure!(has >= needs, "it is truncated: it has {has} of its {needs} bytes");
            Ok(Some(bytes))
        };
        // Every buffer is tried before an error is returned, so that all side files are asked for at once.
        let buffers: Vec<_> =
            (0..document.buffers.len()).map(|index| document.buffers.with(index, &mut read)).collect();
        Ok(Self(buffers.into_iter().collect::<Result<_>>()?))
    }

    fn stretch(&self, index: usize, offset: u64, length: u64) -> Result<&[u8]> {
        let bytes = find(&self.0, "buffer", index)?.as_ref();
        stretch(
            bytes.with_context(|| format!("buffer {index} has no URI and no GLB chunk"))?,
            offset,
            length,
            "buffer",
        )
    }
}

/// Every buffer view's content, decompressed.
pub struct Views<'a>(Vec<Cow<'a, [u8]>>);

impl<'a> Views<'a> {
    pub fn read(document: &Document, buffers: &'a Buffers, file: &File, budget: &Budget) -> Result<Self> {
        let views = document.buffer_views.try_map(|view| {
            let extensions = view.extensions.as_ref().map(|extensions| &extensions.others);
            let layout = extension::<Layout>(extensions, MESHOPT[0])?.or(extension(extensions, MESHOPT[1])?);
            let plain = || {
                buffers.stretch(
                    view.buffer.value(),
                    view.byte_offset.map_or(0, |at| at.0),
                    view.byte_length.0,
                )
            };
            match (layout, file.decoders.meshopt) {
                (None, _) => plain().map(Cow::Borrowed),
                (Some(_), None) => plain().map(Cow::Borrowed).map_err(|_| Decoders::missing("meshopt")),
                (Some(layout), Some(decode)) => {
                    let bytes = buffers.stretch(layout.buffer, layout.byte_offset, layout.byte_length)?;
                    budget.spend(layout.count as u64, layout.byte_stride)?;
                    decode(bytes, &layout).map(Cow::Owned)
                }
            }
        });
        views.map(Self)
    }

    pub fn get(&self, index: usize) -> Result<&[u8]> {
        find(&self.0, "buffer view", index).map(Deref::deref)
    }
}
