//! Cascades, and shadow reach.

use becalm_systems::prelude::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::scene::{NOWHERE, OVERHEAD, Scene, clip, positions};

fn direction() -> impl Strategy<Value = Vec3> {
    let any = prop::array::uniform3(-1.0f32..1.0).prop_map(|xyz| Vec3::from(xyz).normalize_or(Vec3::X));
    prop_oneof![3 => any, 1 => prop::sample::select(vec![Vec3::NEG_Y, Vec3::NEG_Z, Vec3::Z, Vec3::X])]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(4), ..ProptestConfig::default() })]

    #[test]
    fn whatever_shadows_a_visible_point_is_in_its_cascade_and_unclipped(
        (look, light) in (direction(), direction()),
        (orthographic, cascades) in (any::<bool>(), 1..=4u32),
        samples in prop::collection::vec((prop::array::uniform3(-0.2f32..1.2), 0.0f32..400.0), 24),
    ) {
        let mut scene = Scene::new();
        *scene.edit(scene.camera) = if orthographic { Camera::orthographic(20.0) } else { Camera::default() };
        scene.edit::<Transform>(scene.camera).look_to(look);
        scene.edit::<Sun>(scene.sun).direction = light;
        scene.set::<Quality>().cascades = cascades;
        scene.step();
        let viewpoint = *scene.world.resource::<Viewpoint>();
        let speck = scene.add(Model::from(Shape::cube(1e-4)));
        let mut casters = Vec::new();
        for (share, distance) in samples {
            // Clamping puts many of the points on the frustum's faces and edges.
            let share = Vec3::from(share).clamp(Vec3::ZERO, Vec3::ONE);
            let depth = 0.1 + share.z.powi(3) * 79.8;
            let caster = viewpoint.screen_to_world(share.truncate() * viewpoint.size(), depth) - light * distance;
            scene.place(&speck, caster);
            casters.push((depth, caster));
        }
        scene.step();
        for (depth, caster) in casters {
            let cascade = scene.frame().cascades.iter().find(|cascade| depth < cascade.eye.reach).unwrap();
            prop_assert!(positions(scene.frame(), cascade).contains(&caster));
            let at = clip(cascade, caster);
            prop_assert!(at.truncate().abs().max_element() < 1.0 && (0.0..=1.0).contains(&at.z), "{at}");
        }
    }
}

#[test]
fn a_caster_is_seen_only_if_its_shadow_can_be() {
    let mut scene = Scene::new();
    let (overhead, nowhere) = (scene.cube(OVERHEAD), scene.cube(NOWHERE));
    let (below, beside) = (scene.cube(-OVERHEAD), scene.cube(vec3(14.0, 0.0, 0.0)));
    scene.step();
    assert_eq!(
        [overhead, nowhere, below, beside].map(|cube| scene.is_seen(cube)),
        [true, false, false, false]
    );
    assert_eq!(scene.drawn(), []);
    scene.edit::<ModelRenderer>(overhead).cast_shadows = false;
    scene.step();
    assert!(!scene.is_seen(overhead));
}

#[test]
fn cascades_keep_their_size_and_move_by_whole_texels() {
    let mut scene = Scene::new();
    scene.edit::<Sun>(scene.sun).direction = vec3(0.3, -1.0, 0.2);
    let mut measure = |at: Vec3| {
        *scene.edit(scene.camera) = Transform::from_translation(at).looking_at(Vec3::ZERO);
        scene.step();
        let texels = |cascade| clip(cascade, Vec3::ZERO).truncate() * 1024.0;
        scene
            .frame()
            .cascades
            .iter()
            .map(|cascade| (cascade.eye.clip_from_view, texels(cascade)))
            .collect::<Vec<_>>()
    };
    let (first, second) = (measure(vec3(0.0, 2.0, 10.0)), measure(vec3(3.137, 1.0, 7.31)));
    assert_eq!(first.len(), 4);
    for ((size, origin), (later_size, later_origin)) in first.into_iter().zip(second) {
        let shift = later_origin - origin;
        assert_eq!(size, later_size);
        assert!(shift != Vec2::ZERO && shift.abs_diff_eq(shift.round(), 0.02), "{shift}");
    }
}

#[test]
fn a_cascade_is_kept_unless_its_own_casters_change() {
    let mut scene = Scene::new();
    let (near, far) = (scene.cube(Vec3::Z * 8.5), scene.cube(Vec3::NEG_Z * 60.0));
    scene.settle();
    let before = scene.cascade_versions();
    scene.edit::<Transform>(far).translation.x = 1.0;
    scene.edit::<ModelRenderer>(near).tint = Color::BLACK;
    scene.edit::<Sun>(scene.sun).color = Color::hex(0xffcc88);
    assert!(scene.step());
    let kept: Vec<_> =
        before.iter().zip(scene.cascade_versions()).map(|(before, now)| *before == now).collect();
    assert_eq!(kept, [true, true, true, false]);
}

#[test]
fn blended_surfaces_cast_no_shadow() {
    let mut scene = Scene::new();
    scene.cube_in(Color::WHITE.with_alpha(0.5).into(), Vec3::ZERO);
    scene.step();
    assert_eq!(scene.drawn().len(), 1);
    assert!(scene.frame().cascades.iter().all(|cascade| cascade.list.draws.is_empty()));
}

#[test]
fn a_spot_light_gives_shadow_reach() {
    let mut scene = Scene::new();
    scene.world.despawn(scene.sun).unwrap();
    let spot = SpotLight { range: 60.0, ..SpotLight::default() };
    let spot = scene.world.spawn((spot, Transform::from_translation(OVERHEAD).looking_at(Vec3::ZERO)));
    let (between, beside) = (scene.cube(OVERHEAD * 0.8), scene.cube(OVERHEAD + Vec3::X * 9.0));
    scene.settle();
    assert!(scene.is_seen(between) && !scene.is_seen(beside));
    let view = &scene.frame().spots[0];
    assert_eq!(positions(scene.frame(), view), [OVERHEAD * 0.8]);
    assert!(clip(view, OVERHEAD * 0.8).z > clip(view, Vec3::ZERO).z);
    scene.edit::<Transform>(between).translation.x = 1.0;
    assert!(scene.step());
    scene.world.despawn(spot).unwrap();
    assert!(scene.step());
    assert!(!scene.is_seen(between) && scene.frame().spots.is_empty());
}
