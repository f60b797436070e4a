use becalm_profiling::test_data::warnings;
use becalm_systems::asset::{File, TextureFormat, TextureLimits};
use becalm_systems::model::source::Source;
use becalm_systems::prelude::*;
use image::ImageFormat;

use crate::fixture::{Gltf, assert_refused, decode, encode, image, ktx2, png, uastc};
use crate::game::Game;

fn on_device(bytes: Vec<u8>, device: TextureLimits) -> anyhow::Result<Texture> {
    File::new("wall.ktx2", bytes).for_device(device).decode(std::fs::read)
}

#[test]
fn every_format_and_depth_reads_as_the_same_colour() {
    let picture = image([8, 8], |_, _| [200, 100, 50, 255]);
    for (picture, format) in [
        (picture.to_rgb8().into(), ImageFormat::Png),
        (picture.to_rgba16().into(), ImageFormat::Png),
        (picture.to_rgb8().into(), ImageFormat::Jpeg),
        (picture.clone(), ImageFormat::WebP),
    ] {
        let texture: Texture = decode(encode(&picture, format)).unwrap();
        let is_near =
            texture.levels[3].iter().zip([200, 100, 50, 255]).all(|(got, wanted)| got.abs_diff(wanted) <= 2);
        assert!(is_near, "{format:?}: {:?}", texture.levels[3]);
    }
    let grey = encode(&image::GrayAlphaImage::from_pixel(1, 1, [7, 9].into()).into(), ImageFormat::Png);
    assert_eq!(decode::<Texture>(grey).unwrap().levels, [[7, 7, 7, 9]]);
}

#[test]
fn mip_levels_average_light_and_ignore_the_colour_of_clear_texels() {
    let pair = |a: [u8; 4], b: [u8; 4]| [a, b].concat();
    let smallest = |texture: anyhow::Result<Texture>| texture.unwrap().levels.pop().unwrap();
    assert_eq!(smallest(Texture::from_rgba([2, 1], pair([0, 0, 0, 255], [255; 4]))), [188, 188, 188, 255]);
    assert_eq!(
        smallest(Texture::from_linear_rgba([2, 1], pair([0, 0, 0, 255], [255; 4]))),
        [128, 128, 128, 255]
    );
    assert_eq!(smallest(Texture::from_rgba([2, 1], pair([0; 4], [255; 4]))), [255, 255, 255, 128]);
    assert_refused(Texture::from_rgba([2, 2], vec![0; 15]), &["16 bytes"]);
}

#[test]
fn an_odd_size_loses_no_edge() {
    let texture: Texture =
        decode(png([5, 3], |x, y| [if (x, y) == (4, 2) { 255 } else { 0 }, 0, 0, 255])).unwrap();
    assert_eq!(texture.levels.iter().map(Vec::len).collect::<Vec<_>>(), [60, 8, 4]);
    assert!(texture.levels[2][0] > 0);
}

#[test]
fn a_texture_past_the_devices_limit_is_scaled_down() {
    let device = TextureLimits { max_size: 16, ..TextureLimits::default() };
    let texture = on_device(png([40, 8], |_, _| [9; 4]), device).unwrap();
    assert_eq!((texture.size, texture.levels[0].len()), ([10, 2], 80));
}

/// Loads three textures one after another under a budget that holds one, and frees the first two before the last.
fn three_loads(device: TextureLimits, alpha: u8) -> [Texture; 3] {
    let mut game = Game::new();
    game.assets().set_texture_limits(device);
    game.assets().set_texture_budget(2 * 4 * 130 * 10);
    let mut held = Vec::new();
    [false, true, false].map(|is_last_held| {
        let texture =
            game.assets().load_bytes::<Texture>("wall.png", png([130, 10], |_, _| [255, 0, 0, alpha]));
        game.settle();
        let value = Texture::clone(game.assets().get(&texture).unwrap());
        held.push(texture);
        held.retain(|_| !is_last_held);
        value
    })
}

#[test]
fn textures_are_compressed_only_while_they_pass_the_budget_together() {
    for (alpha, format, decoder) in
        [(255, TextureFormat::Bc1, texpresso::Format::Bc1), (99, TextureFormat::Bc3, texpresso::Format::Bc3)]
    {
        let textures = three_loads(TextureLimits { bc: true, ..TextureLimits::default() }, alpha);
        assert_eq!(
            textures.each_ref().map(|texture| texture.format),
            [TextureFormat::Rgba8, format, TextureFormat::Rgba8]
        );
        assert_eq!((textures[1].size, textures[1].levels.len()), ([128, 8], 8));
        let mut texels = vec![0; 128 * 8 * 4];
        decoder.decompress(&textures[1].levels[0], 128, 8, &mut texels);
        assert_eq!(texels, [255, 0, 0, alpha].repeat(128 * 8));
    }
}

#[test]
fn with_no_encoder_for_the_device_the_largest_level_goes() {
    let said = warnings(|| {
        let textures = three_loads(TextureLimits { etc2: true, ..TextureLimits::default() }, 255);
        assert_eq!(textures.map(|texture| texture.size), [[130, 10], [65, 5], [130, 10]]);
    });
    assert!(
        matches!(&said[..], [warning] if warning.contains("wall.png") && warning.contains("65×5")),
        "{said:?}"
    );
}

#[test]
fn basis_is_transcoded_to_what_the_device_has() {
    let plain = TextureLimits::default();
    for (device, format) in [
        (plain, TextureFormat::Rgba8),
        (TextureLimits { bc: true, ..plain }, TextureFormat::Bc7),
        (TextureLimits { etc2: true, ..plain }, TextureFormat::Etc2),
        (TextureLimits { etc2: true, astc: true, ..plain }, TextureFormat::Astc),
    ] {
        let texture = on_device(uastc([10, 20, 30, 40], 4), device).unwrap();
        assert_eq!(texture.format, format);
        let lengths: Vec<usize> = texture.levels.iter().map(Vec::len).collect();
        assert_eq!(lengths, [8, 4, 2, 1].map(|side| format.bytes([side; 2])));
    }
    let without_mips = on_device(uastc([10, 20, 30, 40], 1), TextureLimits { bc: true, ..plain }).unwrap();
    assert_eq!(without_mips.levels[3], [10, 20, 30, 40]);
}

#[test]
fn ktx2_in_a_gpu_format_is_kept_or_refused_with_a_way_out() {
    let (rgba, bc7) = (ktx2(43, 2, &[vec![7; 16]]), ktx2(146, 4, &[vec![1; 16]]));
    assert_eq!(decode::<Texture>(rgba).unwrap().levels, [vec![7; 16], vec![7; 4]]);
    let texture = on_device(bc7.clone(), TextureLimits { bc: true, ..TextureLimits::default() }).unwrap();
    assert_eq!((texture.format, texture.levels), (TextureFormat::Bc7, vec![vec![1; 16]]));
    assert_refused(on_device(bc7, TextureLimits::default()), &["wall.ktx2", "BC7", "uastc"]);
}

#[test]
fn a_files_images_are_shared_among_the_job_threads_and_keep_their_places() {
    let mut gltf = Gltf::triangle();
    (0..40).for_each(|red| gltf.texture(&png([2, 2], |_, _| [red, 0, 0, 255])));
    for threads in [0, 3] {
        let (mut game, (started, starts)) = (Game::new(), std::sync::mpsc::channel());
        game.world.jobs().set_threads(threads, move |work| drop(started.send(std::thread::spawn(work))));
        let source = game.assets().load_bytes::<Source>("walls.glb", gltf.glb());
        while !game.assets().progress().is_done() {
            game.frame();
            game.run_jobs();
            std::thread::yield_now();
        }
        let materials = &game.assets().get(&source).unwrap().materials;
        let reds =
            materials.iter().map(|material| material.base_color_map.as_ref().unwrap().texture.levels[0][0]);
        assert!(reds.eq(0..40));
        assert_eq!(starts.try_iter().count() > 1, threads > 0);
    }
}
