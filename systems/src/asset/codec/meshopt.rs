//! Buffer views compressed by meshoptimizer.

use anyhow::{Result, anyhow, bail};
use bytemuck::cast_slice_mut;
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde::Deserialize;

pub type Decode = fn(&[u8], &Layout) -> Result<Vec<u8>>;

/// The `EXT_meshopt_compression` object of a buffer view.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Layout {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: u64,
    pub byte_length: u64,
    pub byte_stride: usize,
    pub count: usize,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

/// The caller has checked `count × byte_stride` against its limit.
pub fn decode(bytes: &[u8], layout: &Layout) -> Result<Vec<u8>> {
    let Layout { byte_stride: stride, count, mode, filter, .. } = *layout;
    // Whole words, so that the filters find their data aligned.
    let mut words = vec![0_u32; (count * stride).div_ceil(4)];
    let out = &mut cast_slice_mut::<_, u8>(&mut words)[..count * stride];
    let decoded = match (mode, stride) {
        (Mode::Attributes, 4..=256) if stride % 4 == 0 => {
            vertexcodec::decode_vertex_buffer(out, count, stride, bytes).is_ok()
        }
        (Mode::Triangles, 2) if count % 3 == 0 => {
            indexcodec::decode_index_buffer::<u16>(cast_slice_mut(out), bytes).is_ok()
        }
        (Mode::Triangles, 4) if count % 3 == 0 => {
            indexcodec::decode_index_buffer::<u32>(cast_slice_mut(out), bytes).is_ok()
        }
        (Mode::Indices, 2) => indexcodec::decode_index_sequence::<u16>(cast_slice_mut(out), bytes).is_ok(),
        (Mode::Indices, 4) => indexcodec::decode_index_sequence::<u32>(cast_slice_mut(out), bytes).is_ok(),
        _ => bail!("meshopt's {mode:?} mode cannot hold {count} elements of {stride} bytes"),
    };
    decoded.ok_or_else(|| anyhow!("its meshopt data is damaged"))?;
    match (filter, stride) {
        (Filter::None, _) => {}
        (Filter::Octahedral, 4) => vertexfilter::decode_filter_oct8(cast_slice_mut(out)),
        (Filter::Octahedral, 8) => vertexfilter::decode_filter_oct16(cast_slice_mut(out)),
        (Filter::Quaternion, 8) => vertexfilter::decode_filter_quat(cast_slice_mut(out)),
        (Filter::Exponential, 4..) => vertexfilter::decode_filter_exp(cast_slice_mut(out)),
        (Filter::Color, 4) => vertexfilter::decode_filter_color8(out),
        (Filter::Color, 8) => vertexfilter::decode_filter_color16(cast_slice_mut(out)),
        _ => bail!("meshopt's {filter:?} filter cannot apply to elements of {stride} bytes"),
    }
    Ok(out.to_vec())
}
