//! KTX2: Basis Universal, transcoded for the device, and textures that are already in a GPU's format.

use std::io::Read;

use anyhow::{Context, Result, anyhow, bail, ensure};
use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::ColorType;
use ktx2::{Format, Reader, SupercompressionScheme};

use super::ImageCodec;
use super::raster::to_rgba;
use crate::asset::texels::{Texels, level_size};
use crate::asset::{TextureFormat, TextureLimits};

const CONVERT: &str =
    "convert it to Basis Universal with `gltf-transform uastc` or `ktx create --encode uastc`";

pub const KTX2: ImageCodec =
    ImageCodec { size: |bytes| Ok(Reader::new(bytes).map(|reader| size_of(&reader))?), decode };

fn size_of(reader: &Reader<&[u8]>) -> [u32; 2] {
    [reader.header().pixel_width, reader.header().pixel_height.max(1)]
}

fn decode(bytes: &[u8], device: TextureLimits) -> Result<Texels> {
    let reader = Reader::new(bytes)?;
    let (header, size) = (reader.header(), size_of(&reader));
    ensure!(
        header.face_count == 1 && header.layer_count <= 1 && header.pixel_depth <= 1,
        "it is a cube map, an array or a volume, and a material takes a flat image"
    );
    ensure!(
        header.level_count <= size[0].max(size[1]).ilog2() + 1,
        "it has more mip levels than its size allows"
    );
    for (index, level) in reader.levels().enumerate() {
        let most = TextureFormat::Rgba8.bytes(level_size(size, index)) + TextureFormat::Astc.bytes(size);
        ensure!(
            level.uncompressed_byte_length <= most as u64,
            "mip level {index} claims more bytes than it can hold"
        );
    }
    // The first level that fits the device must be whole blocks.
    let first =
        (0..reader.levels().len()).map(|index| level_size(size, index)).find(|size| device.holds(*size));
    let in_blocks = first.is_some_and(|[width, height]| width % 4 == 0 && height % 4 == 0);
    let usable = |format| format == TextureFormat::Rgba8 || (in_blocks && device.samples(format));

    let Some(stored) = header.format else {
        // With no mip levels in the file, plain texels let them be made.
        return transcode(bytes, size, |format| usable(format) && header.level_count > 1);
    };
    let format = match stored {
        Format::R8G8B8A8_UNORM | Format::R8G8B8A8_SRGB | Format::R8G8B8_UNORM | Format::R8G8B8_SRGB => {
            TextureFormat::Rgba8
        }
        Format::BC1_RGB_UNORM_BLOCK | Format::BC1_RGB_SRGB_BLOCK => TextureFormat::Bc1,
        Format::BC3_UNORM_BLOCK | Format::BC3_SRGB_BLOCK => TextureFormat::Bc3,
        Format::BC7_UNORM_BLOCK | Format::BC7_SRGB_BLOCK => TextureFormat::Bc7,
        Format::ETC2_R8G8B8A8_UNORM_BLOCK | Format::ETC2_R8G8B8A8_SRGB_BLOCK => TextureFormat::Etc2,
        Format::ASTC_4x4_UNORM_BLOCK | Format::ASTC_4x4_SRGB_BLOCK => TextureFormat::Astc,
        _ => bail!("its format {stored:?} is not supported; {CONVERT}"),
    };
    ensure!(usable(format), "this device cannot sample {stored:?} at {}×{}; {CONVERT}", size[0], size[1]);
    let levels = reader.levels().enumerate().map(|(index, level)| {
        let mut bytes = inflate(&level, header.supercompression_scheme)?;
        if matches!(stored, Format::R8G8B8_UNORM | Format::R8G8B8_SRGB) {
            bytes = to_rgba(bytes, ColorType::Rgb8)?;
        }
        ensure!(
            bytes.len() == format.bytes(level_size(size, index)),
            "mip level {index} has the wrong length"
        );
        Ok(bytes)
    });
    Ok(Texels { size, format, levels: levels.collect::<Result<_>>()? })
}

fn inflate(level: &ktx2::Level, scheme: Option<SupercompressionScheme>) -> Result<Vec<u8>> {
    match scheme {
        None => Ok(level.data.to_vec()),
        Some(SupercompressionScheme::Zstandard) => {
            let mut bytes = vec![0; level.uncompressed_byte_length as usize];
            ruzstd::StreamingDecoder::new(level.data)?.read_exact(&mut bytes)?;
            Ok(bytes)
        }
        Some(other) => bail!("its supercompression {other:?} is not supported; {CONVERT}"),
    }
}

fn transcode(bytes: &[u8], size: [u32; 2], usable: impl Fn(TextureFormat) -> bool) -> Result<Texels> {
    let damaged = |error| anyhow!("its Basis Universal data is damaged or of an unknown kind ({error:?})");
    let transcoder = Transcoder::new(bytes).map_err(damaged)?;
    let (format, target) = [
        (TextureFormat::Astc, TargetFormat::Astc4x4Rgba),
        (TextureFormat::Bc7, TargetFormat::Bc7Rgba),
        (TextureFormat::Etc2, TargetFormat::Etc2Rgba),
    ]
    .into_iter()
    .filter(|(format, _)| usable(*format))
    .chain([(TextureFormat::Rgba8, TargetFormat::Rgba32)])
    .find(|(_, target)| transcoder.supports(*target))
    .with_context(|| format!("it has a high dynamic range; {CONVERT}"))?;
    let levels =
        (0..transcoder.level_count()).map(|level| transcoder.transcode(level, target, DecodeFlags::NONE));
    Ok(Texels { size, format, levels: levels.collect::<Result<_, _>>().map_err(damaged)? })
}
