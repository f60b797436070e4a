//! Light, shadow, fog and the tone curve.

use std::assert_matches;

use crate::studio::*;

fn shine(studio: &mut Studio, direction: Vec3, strength: f32) {
    studio.world.spawn((Sun { strength, shadows: false, ..Sun::new(direction) }, Transform::default()));
}

#[test]
fn a_matt_surface_shows_the_light_times_the_cosine() {
    let Some(mut studio) = Studio::new() else { return };
    shine(&mut studio, Vec3::NEG_Z, 0.5);
    let square = studio.add_square(matt());
    for (angle, light) in [(0.0, 0.5), (60.0_f32, 0.25)] {
        studio.edit::<Transform>(square).rotation = Quat::from_rotation_y(angle.to_radians());
        let picture = studio.draw();
        assert_shows(studio.at(&picture, Vec3::ZERO), [light; 3], 2);
    }
}

#[test]
fn normals_follow_uneven_and_negative_scale() {
    let Some(mut studio) = Studio::new() else { return };
    shine(&mut studio, vec3(-1.0, -0.3, -0.5), 0.8);
    studio.world.resource_mut::<Quality>().detail_error = 0.0;
    let shape = || Shape::sphere(0.4).and(Shape::cube(0.3).at(Vec3::X * 0.5));
    for scale in [vec3(2.5, 1.0, 0.5), vec3(-2.5, 1.0, 0.5)] {
        let baked = studio.add(shape().scaled(scale), Vec3::ZERO);
        let expected = studio.draw();
        let pipelines = studio.stats.pipelines;
        studio.world.despawn(baked).unwrap();

        let scaled = studio.add(shape(), Vec3::ZERO);
        studio.edit::<Transform>(scaled).scale = scale;

        let picture = studio.draw();
        let (covered, different) = (covered(&picture), differences(&picture, &expected, 12));
        assert!(covered > 200 && different < 12, "{different} of {covered} pixels differ at scale {scale}");
        assert_eq!(studio.stats.pipelines, pipelines);
        studio.world.despawn(scaled).unwrap();
    }
}

#[test]
fn a_shadow_has_a_soft_edge_and_a_lit_slope_has_no_acne() {
    let Some(mut studio) = Studio::new() else { return };
    studio.look(Camera::default(), vec3(0.0, 6.0, 0.1), Vec3::ZERO);
    studio.world.spawn((Sun { strength: 2.0, ..Sun::new(vec3(-1.0, -0.35, -0.2)) }, Transform::default()));
    let floor = studio.add_floor();
    let unshadowed = studio.draw();
    studio.edit::<ModelRenderer>(floor).cast_shadows = true;
    assert_eq!(differences(&studio.draw(), &unshadowed, 2), 0);

    // Out of view, with its shadow over the far half of the floor.
    studio.add(Shape::cuboid(vec3(0.2, 8.0, 10.0)), vec3(5.0, 0.0, -4.0));
    let picture = studio.draw();
    let column: Vec<_> = (0..SIDE).map(|y| picture.pixel(SIDE / 2, y)[0]).collect();
    let lit = column[SIDE as usize - 1];
    assert!(column[0] == 0 && lit > 180, "{column:?}");
    assert!(column.iter().filter(|&&value| value > 10 && value < lit - 10).count() >= 2, "{column:?}");

    studio.edit::<ModelRenderer>(floor).receive_shadows = false;
    assert_eq!(studio.draw(), unshadowed);
}

#[test]
fn a_caster_far_towards_the_sun_still_casts() {
    let Some(mut studio) = Studio::outdoors() else { return };
    studio.add(Shape::cube(2.0), Vec3::Y * 3000.0);
    let picture = studio.draw();
    assert_eq!(studio.at(&picture, Vec3::ZERO), [0; 3]);
    assert!(studio.at(&picture, Vec3::X * 2.5)[0] > 200);
}

#[test]
fn a_masked_material_casts_its_holes() {
    let Some(mut studio) = Studio::outdoors() else { return };
    let base_color_map = map(&[[255; 4], [255, 255, 255, 0]], true);
    let leaf = Material { alpha: AlphaMode::Mask(0.5), base_color_map, ..matt() };
    studio.add(Shape::plane(Vec2::splat(4.0)).with_material(leaf), Vec3::Y * 8.0);
    let picture = studio.draw();
    assert_matches!([-1.0, 1.0].map(|x| studio.at(&picture, Vec3::X * x)[0]), [0, 200..=255]);
}

#[test]
fn a_point_light_falls_off_with_the_square_and_ends_at_its_range() {
    let Some(mut studio) = Studio::new() else { return };
    studio.add_square(matt());
    let lamp =
        studio.world.spawn((PointLight { color: RED, strength: 2.0, range: 100.0 }, Transform::default()));
    for (distance, light) in [(2.0, 0.5), (4.0, 0.125)] {
        studio.edit::<Transform>(lamp).translation.z = distance;
        let picture = studio.draw();
        assert_shows(studio.at(&picture, Vec3::ZERO), [light, 0.0, 0.0], 2);
    }
    studio.edit::<PointLight>(lamp).range = 3.9;
    assert_eq!(covered(&studio.draw()), 0);
}

#[test]
fn each_spot_light_has_its_cone_and_its_own_shadow() {
    let Some(mut studio) = Studio::new() else { return };
    studio.look(Camera::default(), vec3(0.0, 8.0, 8.0), Vec3::ZERO);
    studio.add_floor();
    for (x, color) in [(-2.0, RED), (2.0, BLUE)] {
        let place = Transform::from_xyz(x, 4.0, 0.0).looking_at(Vec3::ZERO);
        studio.world.spawn((SpotLight { color, ..SpotLight::default() }, place));
    }
    studio.add(Shape::cube(0.6), vec3(-1.0, 2.0, 0.0));
    let picture = studio.draw();
    assert_matches!(studio.at(&picture, Vec3::ZERO), [0, 0, 150..=255]);
    assert_matches!(studio.at(&picture, Vec3::Z * 1.5), [150..=255, 0, 150..=255]);
    assert_eq!(studio.at(&picture, Vec3::Z * 4.0), [0; 3]);
}

#[test]
fn the_built_in_environment_is_brighter_above_and_shows_in_metal() {
    let Some(mut studio) = Studio::new() else { return };
    studio.world.insert_resource(Environment::default());
    let mirror = Material { metallic: 1.0, roughness: 0.1, ..RED.into() };
    studio.add(Shape::sphere(0.9).with_material(matt()), Vec3::NEG_X);
    studio.add(Shape::sphere(0.9).with_material(mirror), Vec3::X);
    let picture = studio.draw();
    for x in [-1.0, 1.0] {
        let [top, bottom] = [0.5, -0.5].map(|y| studio.at(&picture, vec3(x, y, 0.0)));
        assert!(top[0] > bottom[0] + 15 && bottom[0] > 60, "{top:?} {bottom:?}");
    }
    assert_matches!(studio.at(&picture, Vec3::X), [100..=255, 0..5, 0..5]);
}

#[test]
fn fog_fades_by_distance() {
    let Some(mut studio) = Studio::new() else { return };
    studio.world.resource_mut::<Environment>().fog = Some(Fog { color: BLUE, start: 4.0, end: 8.0 });
    let square = studio.add_square(unlit(RED));
    for (z, fog) in [(2.0, 0.0), (0.0, 0.25), (-9.0, 1.0)] {
        studio.edit::<Transform>(square).translation.z = z;
        let picture = studio.draw();
        assert_shows(studio.at(&picture, Vec3::ZERO), [1.0 - fog, 0.0, fog], 1);
    }
}

#[test]
fn the_soft_curve_keeps_mid_tones_and_takes_highlights_to_white() {
    let Some(mut studio) = Studio::new() else { return };
    let color = Color::hex(0xc06020);
    studio.world.insert_resource(Sky::Flat(color));
    studio.world.insert_resource(Post::default());
    assert_eq!(studio.draw().pixel(0, 0), color.to_srgb_bytes());
    studio.world.resource_mut::<Post>().exposure = 4.0;
    assert_matches!(studio.draw().pixel(0, 0), [245..=254, 130..200, ..]);
    studio.world.resource_mut::<Post>().exposure = 1000.0;
    assert_matches!(studio.draw().pixel(0, 0), [250..=255, 250..=255, 250..=255, _]);
}
