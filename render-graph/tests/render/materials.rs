//! What a material's numbers and maps do, and sprites.

use std::sync::Arc;

use becalm_systems::asset::{Digest, Map, TextureFormat};
use becalm_systems::frame::{Sprite, SpriteBatch, Sprites, Versioned};
use becalm_systems::glam::Affine2;

use crate::studio::*;

const QUARTERS: [[u8; 4]; 4] = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 0]];

/// The colours at the middles of a square's quarters, as one reads.
fn quarters(studio: &Studio, picture: &Picture) -> [[u8; 3]; 4] {
    [(-0.5, 0.5), (0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)].map(|(x, y)| studio.at(picture, vec3(x, y, 0.0)))
}

fn show(studio: &mut Studio, material: Material) -> [[u8; 3]; 4] {
    let square = studio.add_square(material);
    let picture = studio.draw();
    studio.world.despawn(square).unwrap();
    quarters(studio, &picture)
}

#[test]
fn colours_multiply() {
    let Some(mut studio) = Studio::new() else { return };
    let material = Material { base_color_map: map(&[[188; 4]], true), ..unlit(Color::linear(0.5, 1.0, 1.0)) };
    let shape = Shape::quad(Vec2::ONE).colored(Color::linear(1.0, 0.25, 1.0)).with_material(material);
    let square = studio.add(shape, Vec3::ZERO);
    studio.edit::<ModelRenderer>(square).tint = Color::linear(1.0, 1.0, 0.75);
    let picture = studio.draw();
    assert_shows(studio.at(&picture, Vec3::ZERO), [0.25, 0.125, 0.375], 1);
}

#[test]
fn a_map_is_placed_by_its_transform_and_masked_by_its_alpha() {
    let Some(mut studio) = Studio::new() else { return };
    let [red, green, blue, white] = QUARTERS.map(|[r, g, b, _]| [r, g, b]);
    let plain = Material { base_color_map: map(&QUARTERS, true), ..unlit(Color::WHITE) };
    assert_eq!(show(&mut studio, plain.clone()), [red, green, blue, white]);
    assert_eq!(
        show(&mut studio, Material { alpha: AlphaMode::Mask(0.5), ..plain.clone() })[2..],
        [blue, [0; 3]]
    );

    let transform = Affine2::from_cols(Vec2::Y, Vec2::X, vec2(0.5, 0.0));
    let base_color_map = plain.base_color_map.clone().map(|map| Map { transform, ..map });
    assert_eq!(show(&mut studio, Material { base_color_map, ..plain }), [green, white, red, blue]);
}

#[test]
fn compressed_maps_are_drawn_down_to_their_smallest_levels() {
    let Some(mut studio) = Studio::new().filter(|studio| studio.gpu.texture_limits().bc) else { return };
    let green_block = [0xe0, 0x07, 0, 0, 0, 0, 0, 0];
    let levels = [6, 2, 1, 1].map(|blocks| green_block.repeat(blocks)).to_vec();
    let digest = Digest::of([&green_block[..]]);
    let texture = Texture { digest, size: [12, 8], format: TextureFormat::Bc1, srgb: true, levels };
    let material = Material { base_color_map: Some(Arc::new(texture).into()), ..unlit(Color::WHITE) };
    assert_eq!(show(&mut studio, material), [[0, 255, 0]; 4]);
}

#[test]
fn detail_maps_each_do_their_job() {
    let Some(mut studio) = Studio::new() else { return };
    let emissive_map = map(&QUARTERS, true);
    assert_eq!(
        show(&mut studio, Material { emissive: GREEN, emissive_map, ..matt() })[..2],
        [[0; 3], [0, 255, 0]]
    );

    studio.world.insert_resource(Environment::default());
    let [open, hidden, ..] = show(&mut studio, Material { occlusion_map: map(&QUARTERS, false), ..matt() });
    assert!(open[0] > 100 && hidden == [0; 3]);

    // Roughness is in green and metalness in blue.
    studio.world.spawn((Sun::new(vec3(-1.0, 0.0, -1.0)), Transform::default()));
    let by_map = Material { metallic: 1.0, metallic_roughness_map: map(&QUARTERS, false), ..matt() };
    let [_, chalk, mirror, _] = show(&mut studio, by_map);
    assert_eq!(chalk, show(&mut studio, matt())[1]);
    assert_eq!(mirror, show(&mut studio, Material { metallic: 1.0, roughness: 0.0, ..matt() })[2]);
    assert_ne!(chalk, mirror);
}

#[test]
fn a_normal_map_leans_right_for_red_and_up_for_green_with_or_without_tangents() {
    let Some(mut studio) = Studio::new() else { return };
    let sun = studio.world.spawn((Sun::default(), Transform::default()));
    let leaning = [[218, 128, 218, 255], [128, 218, 218, 255], [37, 128, 218, 255], [128, 37, 218, 255]];
    for (tangent, mirror) in
        [([0; 4], 1.0), ([0; 4], -1.0), ([32767, 0, 0, 32767], 1.0), ([32767, 0, 0, 32767], -1.0)]
    {
        let material = Material { normal_map: map(&leaning, false), ..matt() };
        let mut model = Model::from(Shape::quad(Vec2::splat(2.0)).with_material(material));
        let mesh = Arc::make_mut(&mut model.batches[0].mesh);
        mesh.surface.iter_mut().for_each(|vertex| vertex.tangent = tangent);
        mesh.digest = Digest::of([bytemuck::cast_slice(&tangent)]);
        let square = studio.add(model, Vec3::ZERO);
        studio.edit::<Transform>(square).scale.x = mirror;

        // Grazing light reaches only the quarter that leans towards it.
        for (from, quarter) in [(Vec3::X * mirror, 0), (Vec3::Y, 1)] {
            *studio.edit(sun) = Sun { shadows: false, ..Sun::new(-from) };
            let picture = studio.draw();
            let lit = quarters(&studio, &picture).map(|pixel| pixel[0] > 150);
            let expected = std::array::from_fn(|index| index == quarter ^ usize::from(mirror < 0.0));
            assert_eq!(lit, expected, "tangent {tangent:?}, scale {mirror}, light from {from}");
        }
        studio.world.despawn(square).unwrap();
    }
}

#[test]
fn blended_surfaces_are_laid_over_the_sky_and_one_another() {
    let Some(mut studio) = Studio::new() else { return };
    studio.world.insert_resource(Sky::Flat(BLUE));
    let near = studio.add_square(unlit(RED.with_alpha(0.5)));
    studio.edit::<Transform>(near).translation.z = 1.0;
    studio.add_square(unlit(GREEN.with_alpha(0.5)));
    let picture = studio.draw();
    assert_shows(studio.at(&picture, Vec3::ZERO), [0.5, 0.25, 0.25], 1);
}

#[test]
fn a_back_face_is_drawn_and_lit_only_when_double_sided() {
    let Some(mut studio) = Studio::new() else { return };
    studio.world.spawn((Sun { strength: 0.5, ..Sun::new(Vec3::NEG_Z) }, Transform::default()));
    for (double_sided, scale_z, light) in
        [(false, 1.0, 0.0), (true, 1.0, 0.5), (false, -1.0, 0.5), (true, -1.0, 0.5)]
    {
        let square = studio.add_square(Material { double_sided, ..matt() });
        *studio.edit(square) =
            Transform::from_rotation(Quat::from_rotation_y(3.1)).with_scale(vec3(1.0, 1.0, scale_z));
        let picture = studio.draw();
        assert_shows(studio.at(&picture, Vec3::ZERO), [light; 3], 2);
        studio.world.despawn(square).unwrap();
    }
}

#[test]
fn multisampling_softens_an_edge() {
    let Some(mut studio) = Studio::new() else { return };
    let square = studio.add_square(unlit(RED));
    studio.edit::<Transform>(square).rotate_z(0.3);
    let partly =
        |picture: Picture| picture.rgba.chunks(4).filter(|pixel| (1..255).contains(&pixel[0])).count();
    assert!(partly(studio.draw()) > 50);
    studio.world.resource_mut::<Quality>().msaa = false;
    assert_eq!(partly(studio.draw()), 0);
}

#[test]
fn sprites_follow_their_flags() {
    let Some(mut studio) = Studio::new() else { return };
    studio.add_square(unlit(BLUE.brightened(0.5)));
    studio.step();
    let mut frame = studio.frame().clone();
    let texture = map(&[QUARTERS; 2].concat(), true).map(|map| map.texture);
    let mut show = |z: f32, color: [f32; 4], flags: u32, point: Vec3| {
        let (rect, uv) = ([-1.0, -1.0, 1.0, 1.0], [0.25, 0.125, 0.25, 0.125]);
        let quads = vec![
            Sprite::default(),
            Sprite { position: [0.0, 0.0, z], rotation: 0.0, rect, uv, color, flags },
        ];
        let batches = vec![SpriteBatch { texture: texture.clone(), quads: 1..2 }];
        frame.sprites = Versioned::new(Sprites { quads, batches }, 0);
        let picture = studio.draw_unskipped(&frame);
        studio.at(&picture, point)
    };
    let (white, corner) = ([1.0; 4], vec3(0.9, 0.9, 0.0));
    assert_shows(show(1.0, white, 0, corner), [1.0, 0.0, 0.0], 1);
    assert_shows(show(1.0, white, Sprite::PLAIN, corner), [1.0; 3], 1);
    assert_shows(show(1.0, [1.0, 1.0, 1.0, 0.0], 0, corner), [1.0, 0.0, 0.5], 1);
    assert_shows(show(1.0, white, Sprite::ROUND, corner), [0.0, 0.0, 0.5], 1);
    assert_shows(show(1.0, white, Sprite::ROUND, Vec3::ZERO), [1.0, 0.0, 0.0], 1);
    assert_shows(show(-1.0, white, 0, corner), [0.0, 0.0, 0.5], 1);
    assert_shows(show(-1.0, white, Sprite::ON_TOP, corner), [1.0, 0.0, 0.0], 1);
}
