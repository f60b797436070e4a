//! Draw lists, levels of detail, and the library.

use std::sync::Arc;

use becalm_systems::asset::{DetailLevel, Digest, Mesh};
use becalm_systems::frame::Look;
use becalm_systems::picture::audit_frame;
use becalm_systems::prelude::*;

use crate::scene::{NOWHERE, Scene, hatted, positions};

#[test]
fn copies_share_a_draw_whatever_their_tints_and_hidden_parts() {
    let mut scene = Scene::new();
    let model = scene.add(hatted());
    for index in 0..1000 {
        let renderer = ModelRenderer::new(model.clone()).with_tint(Color::hex(index));
        scene.world.spawn((if index % 2 == 1 { renderer.without_part("Hat") } else { renderer },));
    }
    scene.step();
    let frame = scene.frame();
    assert_eq!((frame.camera.list.draws.len(), frame.camera.list.instances.len()), (1, 1000));
    assert!(frame.cascades.iter().all(|cascade| cascade.list.draws.len() <= 1));
    let hat = hatted().parts.iter().position(|part| part == "Hat").unwrap();
    let hidden = |index: usize| {
        let look: Look = bytemuck::cast(frame.table.rows()[frame.camera.list.instances[index] as usize + 1]);
        (look.flags & Look::HIDES_PARTS != 0).then(|| frame.table.rows()[look.mask as usize].0[0])
    };
    assert_eq!([hidden(0), hidden(1)], [None, Some(1 << hat)]);
}

#[test]
fn models_with_one_mesh_and_material_share_a_draw_unless_mirrored() {
    let mut scene = Scene::new();
    let twin = Model::clone(scene.world.resource::<Assets>().get(&scene.cube).unwrap());
    let twin = scene.add(twin);
    scene.place(&twin, Vec3::X);
    let mirrored = scene.cube(Vec3::Y);
    scene.edit::<Transform>(mirrored).scale.x = -1.0;
    scene.cube(Vec3::ZERO);
    scene.step();
    let draws = scene.frame().camera.list.draws.iter().map(|draw| (draw.mirrored, draw.instances.len()));
    assert_eq!(draws.collect::<Vec<_>>(), [(false, 2), (true, 1)]);
}

#[test]
fn blended_draws_come_last_from_back_to_front() {
    let mut scene = Scene::new();
    let (front, glass) = scene.cube_in(Color::WHITE.with_alpha(0.5).into(), Vec3::Z * 3.0);
    let back = scene.cube(Vec3::Z * -3.0);
    scene.edit::<ModelRenderer>(back).material = Some(glass);
    scene.cube_in(Color::BLACK.with_alpha(0.5).into(), Vec3::ZERO);
    scene.cube(Vec3::Z * 5.0);
    let depths = |scene: &mut Scene| {
        scene.step();
        (scene.drawn().iter().map(|at| at.z).collect::<Vec<_>>(), scene.frame().camera.list.draws.len())
    };
    assert_eq!(depths(&mut scene), (vec![5.0, -3.0, 0.0, 3.0], 4));
    scene.edit::<Transform>(front).translation.z = -1.0;
    assert_eq!(depths(&mut scene), (vec![5.0, -3.0, -1.0, 0.0], 3));
    *scene.edit(scene.camera) = Transform::from_xyz(0.0, 0.0, -10.0).looking_at(Vec3::ZERO);
    assert_eq!(depths(&mut scene), (vec![5.0, 0.0, -1.0, -3.0], 3));
}

#[test]
fn culling_and_history_leave_the_order_as_the_audit_has_it() {
    let mut scene = Scene::new();
    let other = scene.add(hatted());
    let models = [scene.cube.clone(), other];
    let all: Vec<_> =
        (0..12).map(|index| scene.place(&models[index % 2], Vec3::X * index as f32 * 0.1)).collect();
    for entity in all.iter().rev() {
        scene.world.remove::<ModelRenderer>(*entity).unwrap();
        scene.step();
        scene.world.insert(*entity, (ModelRenderer::new(models[entity.id() as usize % 2].clone()),)).unwrap();
    }
    scene.edit::<Transform>(all[4]).translation = NOWHERE;
    scene.step();
    let audit = audit_frame(&mut scene.world);
    let mut expected = positions(&audit, &audit.camera);
    assert_eq!(expected.len(), 12);
    expected.retain(|at| *at != NOWHERE);
    assert_eq!(scene.drawn(), expected);
}

/// A cube whose coarser levels stray by one and by ten centimetres.
fn levelled() -> Model {
    let mut model = Model::from(Shape::cube(1.0));
    let levels = [0.0, 0.01, 0.1].map(|error| DetailLevel { indices: 0..36, error }).into();
    let digest = Digest::of([b"levelled".as_slice()]);
    model.batches[0].mesh = Arc::new(Mesh { levels, digest, ..Mesh::clone(&model.batches[0].mesh) });
    model
}

#[test]
fn a_level_is_used_once_its_error_is_under_a_pixel() {
    let mut scene = Scene::new();
    let model = scene.add(levelled());
    let cube = scene.place(&model, Vec3::ZERO);
    // A pixel is 1.15 mm across for each metre of distance, which is measured to the nearest point of the bounds.
    for (distance, scale, level) in
        [(9.0, 1.0, 0), (10.0, 1.0, 1), (87.0, 1.0, 1), (89.0, 1.0, 2), (89.0, 20.0, 0)]
    {
        *scene.edit(cube) = Transform::from_xyz(0.0, 0.0, 10.0 - distance).with_scale(Vec3::splat(scale));
        scene.step();
        assert_eq!(scene.frame().camera.list.draws[0].level, level, "at {distance} m");
        assert_eq!(audit_frame(&mut scene.world).camera.list.draws[0].level, level);
    }
}

#[test]
fn a_cascade_chooses_its_level_by_its_texels_and_levels_can_be_turned_off() {
    let mut scene = Scene::new();
    let model = scene.add(levelled());
    scene.place(&model, Vec3::NEG_Z * 60.0);
    let mut level = |quality: Quality| {
        *scene.set() = quality;
        assert!(scene.step());
        scene.frame().cascades[3].list.draws[0].level
    };
    assert_eq!(level(Quality::default()), 1);
    assert_eq!(level(Quality { cascade_size: 512, ..Quality::default() }), 2);
    assert_eq!(level(Quality { cascade_size: 512, detail_error: 0.0, ..Quality::default() }), 0);
}

#[test]
fn the_library_holds_what_is_loaded_seen_or_not_and_lets_go() {
    let mut scene = Scene::new();
    scene.settle();
    let counts = |scene: &Scene| {
        let library = &scene.frame().library;
        (library.meshes.len(), library.materials.len(), library.pairs.len())
    };
    assert_eq!(counts(&scene), (1, 1, 1));
    let unused = scene.add(hatted());
    let (unseen, _) = scene.cube_in(Color::BLACK.into(), NOWHERE);
    assert!(!scene.step());
    assert_eq!(counts(&scene), (2, 3, 3));
    drop(unused);
    scene.world.despawn(unseen).unwrap();
    scene.settle();
    assert_eq!(counts(&scene), (1, 1, 1));
}

#[test]
fn each_edit_of_an_unseen_material_gets_a_new_library_version() {
    let mut scene = Scene::new();
    let (_, material) = scene.cube_in(Material::default(), NOWHERE);
    scene.settle();
    for metallic in [0.5, 1.0] {
        let before = scene.frame().library.version();
        scene.edit_material(&material, |material| material.metallic = metallic);
        assert!(!scene.step());
        let held = &scene.frame().library.materials[&material.id()];
        assert!(
            held.metallic == metallic && held.version() > before && scene.frame().library.version() > before
        );
    }
}

#[test]
fn a_model_appears_on_the_frame_that_it_loads() {
    let mut scene = Scene::new();
    let late = scene.set::<Assets>().load_bytes::<Model>("late.glb", *b"not a model");
    scene.place(&late, Vec3::X);
    scene.settle();
    assert_eq!(scene.drawn(), []);
    scene.set::<Assets>().set(&late, hatted());
    assert!(scene.step());
    assert_eq!(scene.drawn(), [Vec3::X]);
}

#[test]
fn spawning_and_despawning_for_ever_needs_no_more_rows() {
    let mut scene = Scene::new();
    let mut round = || {
        let model = scene.add(hatted());
        let entity = scene.world.spawn((ModelRenderer::new(model).without_part("Hat"),));
        scene.step();
        scene.world.despawn(entity).unwrap();
        scene.step();
        scene.frame().table.rows().len()
    };
    let rows = round();
    assert!((0..20).all(|_| round() == rows));
}
