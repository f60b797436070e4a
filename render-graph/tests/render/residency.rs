//! What is uploaded, built and freed, and when.

use becalm_render_graph::{Holdings, ReadError};
use becalm_systems::frame::Row;

use crate::studio::*;

const ROW: u64 = size_of::<Row>() as u64;
const GLOW: &str =
    "fn surface(given: Surface) -> Surface { var out = given; out.emissive.r = 2.0; return out; }";

#[test]
fn only_changed_rows_are_uploaded() {
    let Some(mut studio) = Studio::new() else { return };
    let first = studio.add(Shape::quad(Vec2::splat(0.1)).with_material(unlit(RED)), Vec3::ZERO);
    // More than two lines of the table's texture.
    let place = |index: usize| vec3((index % 25) as f32 * 0.15 - 1.8, (index / 25) as f32 * 0.15 - 1.8, 0.0);
    let copies: Vec<_> = (0..600).map(|index| studio.copy(first, place(index))).collect();
    studio.draw_both_ways();

    for index in [3, 300, 599] {
        studio.edit::<Transform>(copies[index]).rotate_z(0.7);
    }
    studio.draw_both_ways();
    assert_eq!(studio.stats.upload_bytes, 3 * ROW);

    // So many that small gaps between them are sent too.
    for &copy in copies[200..500].iter().step_by(2) {
        studio.edit::<ModelRenderer>(copy).tint = Color::BLACK;
    }
    studio.draw_both_ways();
    assert!((150 * ROW..=600 * ROW).contains(&studio.stats.upload_bytes), "{}", studio.stats.upload_bytes);
}

#[test]
fn an_empty_scene_builds_two_pipelines() {
    let Some(mut studio) = Studio::new() else { return };
    assert_eq!(studio.renderer.read_picture().err(), Some(ReadError::NothingDrawn));
    studio.prepare();
    studio.draw();
    assert_eq!(studio.stats.pipelines, 2);
}

#[test]
fn a_simple_game_warms_seven_pipelines_one_at_a_time_and_first_sight_builds_none() {
    let Some(mut studio) = Studio::outdoors() else { return };
    let sky = shader("fn backdrop(at: Backdrop) -> vec3f { return at.direction; }");
    studio.world.insert_resource(Sky::Backdrop(sky));
    studio.world.resource_mut::<Post>().bloom = 0.2;
    let far_away = Vec3::Z * 500.0;
    let textured = Material { base_color_map: map(&[[200; 4]], true), ..unlit(GREEN) };
    let unseen =
        [studio.add(mannequin(), far_away), studio.add(Shape::cube(1.0).with_material(textured), far_away)];
    studio.world.insert(unseen[0], (Bar::above(2.0),)).unwrap();
    let unworn = studio.assets().add(Material { shader: Some(shader(GLOW)), ..matt() });

    studio.step();
    for built in 1..=7 {
        assert!(studio.renderer.prepare(studio.world.resource()));
        assert_eq!(studio.renderer.pipelines(), built);
        assert_eq!(studio.renderer.is_ready_for(studio.frame()), built == 7);
    }
    assert_eq!(studio.prepare(), 0);
    let before = studio.draw();

    for entity in unseen {
        *studio.edit(entity) = Transform::from_scale(vec3(-1.0, 1.0, 1.0));
    }
    let glowing = studio.copy(unseen[1], Vec3::X * 2.0);
    studio.edit::<ModelRenderer>(glowing).material = Some(unworn);
    assert_ne!(studio.draw(), before);
    assert_eq!(studio.stats.pipelines, 7);
}

#[test]
fn a_picture_waits_only_for_the_pipelines_that_it_shows() {
    let Some(mut studio) = Studio::new() else { return };
    studio.prepare();
    let square = studio.add_square(unlit(RED));
    let unseen = studio.add(Shape::cube(1.0).with_material(unlit(RED.with_alpha(0.5))), Vec3::Z * 500.0);
    studio.step();
    assert!(studio.renderer.prepare(studio.world.resource()) && studio.renderer.is_ready_for(studio.frame()));

    *studio.edit(unseen) = *studio.edit::<Transform>(square);
    studio.step();
    assert!(!studio.renderer.is_ready_for(studio.frame()));
}

#[test]
fn what_the_game_drops_is_freed() {
    let Some(mut studio) = Studio::new() else { return };
    let textured = |texel| Material { base_color_map: map(&[texel], true), ..unlit(Color::WHITE) };
    let material = studio.assets().add(textured([1; 4]));
    let squares = [
        studio.add_square(textured([2; 4])),
        studio.add(Shape::cube(1.0).with_material(textured([2; 4])), Vec3::X),
    ];
    studio.prepare();
    studio.draw();
    assert_eq!(studio.renderer.holdings(), Holdings { meshes: 2, materials: 3, textures: 2 });

    studio.assets().set(&material, matt());
    studio.prepare();
    assert_eq!(studio.renderer.holdings().textures, 1);

    drop(material);
    squares.into_iter().for_each(|square| studio.world.despawn(square).unwrap());
    (0..4).for_each(|_| _ = studio.prepare());
    assert_eq!(studio.renderer.holdings(), Holdings::default());
    assert_eq!(covered(&studio.draw()), 0);
}

#[test]
fn a_new_renderer_on_a_new_device_draws_the_same_picture() {
    let Some(mut studio) = Studio::outdoors() else { return };
    studio.add(mannequin(), Vec3::ZERO);
    let before = studio.draw();

    let gpu = pollster::block_on(Gpu::headless()).unwrap();
    let mut renderer = Renderer::new(&gpu);
    renderer.render(studio.frame());
    assert_eq!((renderer.read_picture().unwrap().wait(), gpu.lost()), (Ok(before), None));

    gpu.device.destroy();
    gpu.wait();
    assert!(gpu.lost().is_some());
    // Until its host notices, the old renderer is harmless.
    studio.add(Shape::sphere(1.0).with_material(Material { shader: Some(shader(GLOW)), ..matt() }), Vec3::X);
    studio.step();
    renderer.prepare(studio.frame());
    renderer.render(studio.frame());
    assert_eq!(renderer.read_picture().unwrap().wait(), Err(ReadError::Failed));
}
