//! Each skip leaves every bit of the picture alone, and really saves the work.

use std::assert_matches;

use crate::studio::*;

const CASCADES: [&str; 4] = ["cascade 0", "cascade 1", "cascade 2", "cascade 3"];

fn draw_line(studio: &mut Studio, from: Vec3, to: Vec3) {
    studio.world.resource_mut::<Gizmos>().line(from, to, GREEN);
}

#[test]
fn a_cascade_with_no_casters_is_cleared_once_then_skipped() {
    let Some(mut studio) = Studio::outdoors() else { return };
    let cube = studio.add(Shape::cube(2.0), Vec3::Y * 3.0);
    let shadowed = studio.draw_both_ways();
    let drew = CASCADES.map(|name| studio.work(name).0 == Verdict::Run);
    assert!(drew.contains(&true));
    assert_eq!(studio.at(&shadowed, Vec3::ZERO), [0; 3]);

    studio.edit::<ModelRenderer>(cube).cast_shadows = false;
    let lit = studio.draw_both_ways();
    assert_eq!(
        CASCADES.map(|name| studio.work(name)),
        drew.map(|drew| (Verdict::Empty("casters"), drew.into()))
    );
    assert!(studio.at(&lit, Vec3::ZERO)[0] > 200);

    studio.edit::<Transform>(studio.camera).translation.x += 0.5;
    studio.draw_both_ways();
    assert_eq!(CASCADES.map(|name| studio.work(name)), [(Verdict::Empty("casters"), 0); 4]);
    assert_eq!((studio.work("main"), studio.stats.draws.shadow), ((Verdict::Run, 1), 0));
}

#[test]
fn a_shadow_map_is_kept_while_its_casters_light_and_view_are_unchanged() {
    let Some(mut studio) = Studio::outdoors() else { return };
    studio.world.spawn((SpotLight::default(), Transform::from_xyz(3.0, 4.0, 0.0).looking_at(Vec3::ZERO)));
    let cube = studio.add(Shape::cube(1.0), Vec3::Y);
    let bystander = studio.copy(cube, Vec3::X * 2.0);
    studio.edit::<ModelRenderer>(bystander).cast_shadows = false;
    let before = studio.draw_both_ways();
    let shadow_draws = studio.stats.draws.shadow;

    studio.edit::<Transform>(bystander).translation.z += 1.0;
    assert_ne!(studio.draw_both_ways(), before);
    assert_eq!((studio.work("spot 0"), studio.stats.draws.shadow), ((Verdict::Unchanged, 0), 0));
    assert!(CASCADES.iter().any(|name| studio.work(name) == (Verdict::Unchanged, 0)));

    studio.edit::<Transform>(cube).rotate_y(0.5);
    studio.draw_both_ways();
    assert_eq!((studio.work("spot 0"), studio.stats.draws.shadow), ((Verdict::Run, 1), shadow_draws));
}

#[test]
fn bloom_at_intensity_zero_is_skipped() {
    let Some(mut studio) = Studio::new() else { return };
    studio.add_square(unlit(RED.brightened(8.0)));
    let beside = Vec3::X * 1.2;
    let plain = studio.draw_both_ways();
    assert_eq!(studio.work("bloom bright"), (Verdict::Empty("bloom intensity"), 0));
    assert_eq!((studio.work("bloom blur").0, studio.stats.draws.post), (Verdict::Empty("bright"), 1));
    assert_eq!(studio.at(&plain, beside), [0; 3]);

    studio.world.resource_mut::<Post>().bloom = 0.2;
    let glowing = studio.draw_both_ways();
    assert_matches!(studio.at(&glowing, beside), [40..=255, 0, 0]);
    assert_eq!((studio.work("main"), studio.stats.draws.post), ((Verdict::Unchanged, 0), 10));

    let pipelines = studio.stats.pipelines;
    studio.world.resource_mut::<Post>().bloom = 0.0;
    assert_eq!((studio.draw_both_ways(), studio.stats.pipelines), (plain, pipelines));
    assert_eq!([studio.work("bloom bright").1, studio.work("bloom blur").1], [0, 0]);
}

#[test]
fn only_what_passes_the_threshold_glows() {
    let Some(mut studio) = Studio::new() else { return };
    studio.add_square(unlit(RED.brightened(0.45)));
    let plain = studio.draw();
    studio.world.resource_mut::<Post>().bloom = 1.0;
    assert_eq!(studio.draw(), plain);
    studio.world.resource_mut::<Post>().bloom_threshold = 0.1;
    assert!(covered(&studio.draw()) > covered(&plain));
}

#[test]
fn the_overlay_runs_and_depth_is_stored_only_while_there_are_lines() {
    for msaa in [true, false] {
        let Some(mut studio) = Studio::new() else { return };
        studio.world.resource_mut::<Quality>().msaa = msaa;
        studio.add_square(unlit(RED));
        let stored =
            |studio: &Studio| ["depth", "hdr samples"].map(|name| studio.renderer.plan().stores(name));
        let plain = studio.draw_both_ways();
        assert_eq!((studio.work("overlay").0, studio.stats.draws.overlay), (Verdict::Empty("lines"), 0));
        assert_eq!(stored(&studio), [false, false]);

        // Along the middle of a line of pixels, behind the square and then on it.
        let (behind, upon) = (vec3(0.0, 0.5 + 2.0 / SIDE as f32, -1.0), vec3(0.0, 2.0 / SIDE as f32, 0.0));
        for middle in [behind, upon] {
            draw_line(&mut studio, middle - Vec3::X * 2.0, middle + Vec3::X * 2.0);
        }
        let lined = studio.draw_both_ways();
        assert_eq!((studio.stats.draws.overlay, stored(&studio)), (1, [true, false]));
        let seen = [behind, behind + Vec3::X * 1.5, upon].map(|point| studio.at(&lined, point));
        assert_eq!(seen, [[255, 0, 0], [0, 255, 0], [0, 255, 0]]);

        assert_eq!(studio.draw_both_ways(), plain);
        assert_eq!(studio.work("overlay"), (Verdict::Empty("lines"), 0));
    }
}

#[test]
fn a_flat_sky_is_a_draw_and_matches_a_gradient_of_one_colour() {
    let Some(mut studio) = Studio::new() else { return };
    let color = Color::hex(0x3a7bd5);
    studio.world.insert_resource(Sky::Flat(color));
    let flat = studio.draw_both_ways();
    assert!(flat.rgba.chunks(4).all(|pixel| pixel == color.to_srgb_bytes()));
    assert_eq!(studio.stats.draws.main, 1);

    studio.world.insert_resource(Sky::Gradient { zenith: color, horizon: color, ground: color });
    assert_eq!(studio.draw_both_ways(), flat);

    studio.world.insert_resource(Sky::Gradient { zenith: BLUE, horizon: Color::BLACK, ground: RED });
    let gradient = studio.draw();
    assert!(
        matches!(gradient.pixel(0, 0), [0, 0, 100..=255, _])
            && matches!(gradient.pixel(0, SIDE - 1), [100..=255, 0, 0, _])
    );
}

#[test]
fn drawing_the_same_frame_again_does_nothing() {
    let Some(mut studio) = Studio::outdoors() else { return };
    studio.world.resource_mut::<Post>().bloom = 0.3;
    studio.add(mannequin(), Vec3::ZERO);
    let first = studio.draw();
    assert_eq!(studio.draw(), first);
    assert!(studio.renderer.plan().steps.iter().all(|step| step.cost.passes == 0));
    assert_eq!((studio.stats.upload_bytes, studio.stats.draws), (0, Default::default()));
}

#[test]
fn quality_can_change_during_play() {
    let Some(mut studio) = Studio::outdoors() else { return };
    studio.add(Shape::cube(1.0), Vec3::Y * 2.0);
    let mut last = studio.draw_both_ways();
    let changes: [fn(&mut Quality); 7] = [
        |quality| quality.msaa = false,
        |quality| quality.cascades = 1,
        |quality| quality.cascade_size = 256,
        |quality| quality.shadow_distance = 12.0,
        |quality| quality.cascades = 0,
        |quality| quality.cascades = 3,
        |quality| quality.max_render_pixels = Some(33 * 33),
    ];
    for (index, change) in changes.into_iter().enumerate() {
        change(studio.world.resource_mut());
        let picture = studio.draw_both_ways();
        assert!(picture != last, "change {index} did nothing");
        last = picture;
    }
    assert_eq!(last.size, [33, 33]);
}
