//! Every change to the picture draws once, and nothing else draws.

use becalm_ecs::prelude::*;
use becalm_systems::prelude::*;

use crate::scene::{NOWHERE, OVERHEAD, Scene, hatted};

/// A settled scene with one of everything, on screen or at `place`.
struct Cast {
    parent: Entity,
    actor: Entity,
    material: Handle<Material>,
    model: Handle<Model>,
    point: Entity,
    spot: Entity,
    place: Vec3,
}

/// The resource that says where a gizmo line starts.
#[derive(Default)]
struct Guide(Option<Vec3>);

fn draw_guide(guide: Res<Guide>, mut gizmos: ResMut<Gizmos>) {
    if let Some(from) = guide.0 {
        gizmos.line(from, from + Vec3::X, Color::WHITE);
    }
}

fn cast(place: Vec3) -> (Scene, Cast) {
    let mut scene = Scene::with(|game| _ = game.init_resource::<Guide>().add_system(draw_guide));
    let (model, material) = (scene.add(hatted()), scene.add(Material::default()));
    let parent = scene.world.spawn((Transform::from_translation(place),));
    let renderer = ModelRenderer::new(model.clone()).with_material(material.clone());
    let mut child =
        |name: &str| scene.world.spawn_child(parent, (Name::new(name), Transform::IDENTITY)).unwrap();
    let (actor, point, spot) = (child("Actor"), child("Bulb"), child("Spot"));
    scene.world.insert(actor, (renderer,)).unwrap();
    scene.world.insert(point, (PointLight::default(),)).unwrap();
    scene.world.insert(spot, (SpotLight::default(),)).unwrap();
    scene.settle();
    (scene, Cast { parent, actor, material, model, point, spot, place })
}

type Edit = fn(&mut Scene, &Cast);

fn texture(shade: u8) -> Material {
    Material::from(std::sync::Arc::new(Texture::from_rgba([1, 1], vec![shade; 4]).unwrap()))
}

/// Edits of things that have a place. Each sets a value, so that making it again is no change.
const LOCAL: &[(&str, Edit)] = &[
    ("move", |s, c| s.edit::<Transform>(c.actor).translation.x = 1.0),
    ("turn", |s, c| s.edit::<Transform>(c.actor).rotation = Quat::from_rotation_y(1.0)),
    ("mirror", |s, c| s.edit::<Transform>(c.actor).scale.x = -1.0),
    ("move the parent", |s, c| s.edit::<Transform>(c.parent).translation = c.place + Vec3::X),
    ("deactivate", |s, c| s.world.set_active(c.actor, false).unwrap()),
    ("deactivate the parent", |s, c| s.world.set_active(c.parent, false).unwrap()),
    ("despawn", |s, c| drop(s.world.despawn(c.actor))),
    ("despawn the parent", |s, c| drop(s.world.despawn(c.parent))),
    ("remove the renderer", |s, c| drop(s.world.remove::<ModelRenderer>(c.actor))),
    ("add a renderer", |s, c| s.world.insert(c.parent, (ModelRenderer::new(s.cube.clone()),)).unwrap()),
    ("disable", |s, c| s.edit::<ModelRenderer>(c.actor).enabled = false),
    ("stop casting", |s, c| s.edit::<ModelRenderer>(c.actor).cast_shadows = false),
    ("stop receiving", |s, c| s.edit::<ModelRenderer>(c.actor).receive_shadows = false),
    ("tint", |s, c| s.edit::<ModelRenderer>(c.actor).tint = Color::BLACK),
    ("values", |s, c| s.edit::<ModelRenderer>(c.actor).values = Vec4::ONE),
    ("hide a part", |s, c| s.edit::<ModelRenderer>(c.actor).hide("Hat")),
    ("swap the model", |s, c| s.edit::<ModelRenderer>(c.actor).model = s.cube.clone()),
    ("swap the material", |s, c| s.edit::<ModelRenderer>(c.actor).material = None),
    ("edit the material", |s, c| s.edit_material(&c.material, |material| material.metallic = 1.0)),
    ("blend the material", |s, c| s.edit_material(&c.material, |material| material.alpha = AlphaMode::Blend)),
    ("retexture", |s, c| s.set::<Assets>().set(&c.material, texture(7))),
    ("replace the mesh", |s, c| {
        let cube = Model::clone(s.world.resource::<Assets>().get(&s.cube).unwrap());
        s.set::<Assets>().set(&c.model, cube);
    }),
    ("dim a point light", |s, c| s.edit::<PointLight>(c.point).strength = 1.0),
    ("move a point light", |s, c| s.edit::<Transform>(c.point).translation.y = 1.0),
    ("switch a light off", |s, c| s.world.set_active(c.point, false).unwrap()),
    ("despawn a light", |s, c| drop(s.world.despawn(c.point))),
    ("widen a spot", |s, c| s.edit::<SpotLight>(c.spot).outer = 1.0),
    ("turn a spot", |s, c| s.edit::<Transform>(c.spot).look_to(Vec3::X)),
    ("stop a spot's shadows", |s, c| s.edit::<SpotLight>(c.spot).shadows = false),
    ("a line", |s, c| s.set::<Guide>().0 = Some(c.place)),
    ("a sprite", |s, c| s.world.insert(c.actor, (Bar::above(1.0),)).unwrap()),
];

/// Edits of the whole picture.
const GLOBAL: &[(&str, Edit)] = &[
    ("move the camera", |s, _| s.edit::<Transform>(s.camera).translation.x = 1.0),
    ("zoom", |s, _| *s.edit::<Camera>(s.camera) = Camera::perspective(0.5)),
    ("project", |s, _| *s.edit::<Camera>(s.camera) = Camera::orthographic(5.0)),
    ("turn the sun", |s, _| s.edit::<Sun>(s.sun).direction.x = 0.5),
    ("turn the sun's entity", |s, _| {
        s.world.insert(s.sun, (Transform::from_rotation(Quat::from_rotation_x(0.5)),)).unwrap();
    }),
    ("dim the sun", |s, _| s.edit::<Sun>(s.sun).strength = 0.5),
    ("stop the sun's shadows", |s, _| s.edit::<Sun>(s.sun).shadows = false),
    ("despawn the sun", |s, _| drop(s.world.despawn(s.sun))),
    ("ambient", |s, _| s.set::<Environment>().ambient_strength = 0.5),
    ("fog", |s, _| s.set::<Environment>().fog = Some(Fog { color: Color::WHITE, start: 1.0, end: 20.0 })),
    ("sky", |s, _| *s.set::<Sky>() = Sky::Flat(Color::BLACK)),
    ("bloom", |s, _| s.set::<Post>().bloom = 0.5),
    ("resize", |s, _| s.set::<Canvas>().size = vec2(640.0, 360.0)),
    ("pixel ratio", |s, _| s.set::<Canvas>().pixel_ratio = 2.0),
    ("cap the pixels", |s, _| s.set::<Quality>().max_render_pixels = Some(100_000)),
    ("msaa", |s, _| s.set::<Quality>().msaa = false),
    ("fewer cascades", |s, _| s.set::<Quality>().cascades = 2),
    ("no cascades", |s, _| s.set::<Quality>().cascades = 0),
    ("cascade size", |s, _| s.set::<Quality>().cascade_size = 512),
    ("shadow distance", |s, _| s.set::<Quality>().shadow_distance = 30.0),
    ("a node's slot", |s, _| s.set::<NodeSlots>().set("vignette", &[0.5f32])),
];

#[test]
fn each_edit_draws_once_with_a_cause_and_repeating_it_draws_nothing() {
    for (name, edit) in LOCAL.iter().chain(GLOBAL) {
        let (mut scene, cast) = cast(Vec3::ZERO);
        edit(&mut scene, &cast);
        assert!(scene.step(), "{name} was not drawn");
        assert!(!scene.causes().is_empty(), "{name} has no cause");
        assert!(!scene.step(), "{name} was drawn twice");
        let rows = scene.frame().table.version();
        edit(&mut scene, &cast);
        assert!(!scene.step(), "repeating {name} drew because of {:?}", scene.causes());
        assert_eq!(scene.frame().table.version(), rows, "repeating {name} uploaded rows");
    }
}

#[test]
fn edits_outside_the_camera_and_shadow_reach_draw_and_upload_nothing() {
    for (name, edit) in LOCAL {
        let (mut scene, cast) = cast(NOWHERE);
        let rows = scene.frame().table.version();
        edit(&mut scene, &cast);
        assert!(!scene.step(), "{name} drew because of {:?}", scene.causes());
        assert_eq!(scene.frame().table.version(), rows, "{name} uploaded rows");
    }
}

#[test]
fn an_edit_that_is_undone_within_the_frame_draws_nothing() {
    let (mut scene, cast) = cast(Vec3::ZERO);
    scene.world.set_active(cast.parent, false).unwrap();
    scene.world.set_active(cast.parent, true).unwrap();
    scene.world.set_parent(cast.actor, None).unwrap();
    scene.world.set_parent(cast.actor, cast.parent).unwrap();
    let passing = scene.cube(Vec3::ZERO);
    scene.world.despawn(passing).unwrap();
    assert!(!scene.step());
}

#[test]
fn settings_that_leave_the_pixels_alone_draw_nothing() {
    let (mut scene, _) = cast(Vec3::ZERO);
    scene.set::<Canvas>().pixel_ratio = 2.0;
    scene.settle();
    scene.set::<Canvas>().pixel_ratio = 3.0;
    scene.set::<Quality>().max_frame_rate = Some(30.0);
    scene.set::<NodeSlots>().clear("never filled");
    scene.add(hatted());
    assert!(!scene.step(), "{:?}", scene.causes());
}

#[test]
fn request_draw_draws_one_frame_and_keeps_the_cascades() {
    let (mut scene, _) = cast(Vec3::ZERO);
    let cascades = scene.cascade_versions();
    scene.set::<Redraw>().request_draw();
    assert!(scene.step());
    assert_eq!(scene.frame().camera.version, scene.frame().version);
    assert!(!scene.step());
    assert_eq!(scene.cascade_versions(), cascades);
}

#[test]
fn edits_made_out_of_sight_show_on_coming_back() {
    let (mut scene, cast) = cast(Vec3::ZERO);
    scene.edit::<ModelRenderer>(cast.actor).enabled = false;
    scene.settle();
    scene.edit::<Transform>(cast.actor).translation.x = 2.0;
    scene.edit::<ModelRenderer>(cast.actor).tint = Color::BLACK;
    assert!(!scene.step());
    scene.edit::<ModelRenderer>(cast.actor).enabled = true;
    assert!(scene.step());
    assert_eq!(scene.drawn(), [Vec3::X * 2.0]);
    let look = scene.frame().table.rows()[scene.frame().camera.list.instances[0] as usize + 1];
    assert_eq!(bytemuck::cast::<_, [[f32; 4]; 3]>(look)[0], Color::BLACK.to_array());
}

#[test]
fn only_what_alters_a_shadow_draws_for_a_caster_off_screen() {
    let drawing = ["move", "turn", "mirror", "stop casting", "hide a part", "blend the material", "despawn"];
    let quiet = ["tint", "values", "stop receiving", "edit the material", "retexture"];
    for (name, edit) in LOCAL.iter().filter(|(name, _)| drawing.contains(name) || quiet.contains(name)) {
        let (mut scene, cast) = cast(OVERHEAD);
        let camera = scene.frame().camera.version;
        edit(&mut scene, &cast);
        assert_eq!(scene.step(), drawing.contains(name), "{name}");
        assert_eq!(scene.frame().camera.version, camera, "{name}");
    }
}

#[test]
fn alpha_alters_the_shadow_of_a_masked_caster() {
    let (mut scene, cast) = cast(OVERHEAD);
    scene.edit_material(&cast.material, |material| material.alpha = AlphaMode::Mask(0.5));
    assert!(scene.step());
    scene.edit::<ModelRenderer>(cast.actor).tint.a = 0.2;
    assert!(scene.step());
    scene.edit_material(&cast.material, |material| material.base_color.a = 0.2);
    assert!(scene.step());
}

#[test]
fn only_the_rows_that_changed_are_uploaded() {
    let mut scene = Scene::new();
    let cubes: Vec<_> = (0..100).map(|index| scene.cube(Vec3::X * index as f32 * 0.01)).collect();
    scene.settle();
    let version = scene.frame().table.version();
    scene.edit::<Transform>(cubes[10]).translation.y = 1.0;
    scene.edit::<ModelRenderer>(cubes[20]).tint = Color::BLACK;
    scene.edit::<Transform>(cubes[30]);
    scene.step();
    assert_eq!(scene.frame().table.changed_since(version).flatten().count(), 2);
}

#[test]
fn set_field_reaches_the_picture() {
    let (mut scene, cast) = cast(Vec3::ZERO);
    scene.world.set_field(cast.actor, "Transform", "translation", Vec3::X).unwrap();
    assert!(scene.step());
    assert_eq!(scene.drawn(), [Vec3::X]);
    scene.world.set_field(cast.actor, "ModelRenderer", "enabled", false).unwrap();
    assert!(scene.step());
    assert_eq!(scene.drawn(), []);
}

#[test]
fn an_unchanged_line_shows_when_the_camera_comes_to_it() {
    let (mut scene, _) = cast(NOWHERE);
    scene.set::<Guide>().0 = Some(NOWHERE);
    scene.settle();
    assert_eq!(scene.frame().lines.len(), 0);
    scene.edit::<Transform>(scene.camera).translation += NOWHERE;
    scene.step();
    assert_eq!(scene.frame().lines.len(), 2);
}
