//! Why is it awake?

use becalm_ecs::prelude::*;
use becalm_systems::prelude::*;

use crate::scene::{NOWHERE, Scene, hatted};

struct Bobs;

fn bob(time: Res<Time>, mut things: Query<&mut Transform, With<Bobs>>) {
    for transform in &mut things {
        transform.translation.y = time.elapsed().sin() as f32;
    }
}

/// Touches everything, and changes nothing.
fn fidget(mut things: Query<&mut Transform, Without<Bobs>>) {
    for transform in &mut things {
        transform.rotate_y(0.0);
    }
}

fn bobbing_logo() -> Scene {
    let mut scene = Scene::with(|game| _ = game.add_system((bob, fidget)));
    let logo = scene.world.spawn((Name::new("Logo"), Transform::IDENTITY, Bobs));
    for _ in 0..10 {
        let letter = scene.cube(Vec3::ZERO);
        scene.world.set_parent(letter, logo).unwrap();
    }
    let unseen = scene.cube(NOWHERE);
    scene.world.insert(unseen, (Bobs,)).unwrap();
    scene.step();
    scene
}

#[test]
fn a_bobbing_logo_is_named_with_its_system() {
    let mut scene = bobbing_logo();
    assert!(scene.step());
    assert_eq!(scene.causes(), ["Transform of Logo, touched by bob"]);
}

#[test]
fn a_lasting_cause_stays_on_top_of_hundreds_that_pass() {
    let mut scene = bobbing_logo();
    scene.set::<Awake>().reset();
    for _ in 0..300 {
        scene.cube(Vec3::ZERO);
        scene.step();
    }
    let top = scene.world.resource::<Awake>().top(2);
    assert_eq!((top[0].entity.as_deref(), top[0].frames, top[1].frames), (Some("Logo"), 300, 1));
}

#[test]
fn each_kind_of_cause_is_told_apart() {
    let mut scene = Scene::new();
    let (cube, gold) = scene.cube_in(Material { name: "Gold".into(), ..Material::default() }, Vec3::ZERO);
    let crown = Name::new("Crown");
    scene.world.insert(cube, (crown,)).unwrap();
    let stand = scene.world.spawn((Transform::from_translation(Vec3::X),));
    let bulb = scene.world.spawn((Name::new("Bulb"), PointLight::default()));
    scene.settle();
    let mut check = |cause: &str, edit: &dyn Fn(&mut Scene)| {
        edit(&mut scene);
        scene.step();
        assert_eq!(scene.causes(), [format!("{cause}, touched by the host")]);
    };
    check("ModelRenderer of Crown", &|s| s.edit::<ModelRenderer>(cube).tint = Color::BLACK);
    check("Material Gold", &|s| s.edit_material(&gold, |gold| gold.metallic = 1.0));
    check("Parent of Crown", &|s| s.world.set_parent(cube, stand).unwrap());
    check("Transform of Eye", &|s| s.edit::<Transform>(s.camera).translation.x = 1.0);
    check("Camera of Eye", &|s| s.edit::<Camera>(s.camera).near = 1.0);
    check("Sun of Sun", &|s| s.edit::<Sun>(s.sun).strength = 2.0);
    check("PointLight of Bulb", &|s| s.edit::<PointLight>(bulb).range = 3.0);
    check("Active of Bulb", &|s| s.world.set_active(bulb, false).unwrap());
    check("Active of Crown", &|s| s.world.set_active(cube, false).unwrap());
    check("Canvas", &|s| s.set::<Canvas>().size.x = 900.0);
    check("Post", &|s| s.set::<Post>().exposure = 2.0);
    check("NodeSlots blur", &|s| s.set::<NodeSlots>().set("blur", &[1u32]));
    check("Redraw", &|s| s.set::<Redraw>().request_draw());
}

#[test]
fn a_playing_clip_and_a_moved_piece_are_named() {
    let mut scene = Scene::new();
    let model = scene.add(mannequin());
    let king = scene.world.spawn((Name::new("King"), ModelRenderer::new(model), Animator::playing("Run")));
    scene.step();
    scene.step();
    assert_eq!(scene.causes(), ["Animator of King"]);
    scene.world.despawn(king).unwrap();

    let model = scene.add(hatted());
    let tower = scene.world.spawn((Name::new("Tower"), ModelRenderer::new(model), Pieces::default()));
    scene.settle();
    scene.edit::<Pieces>(tower).piece("Hat").set_position(Space::Model, Vec3::X);
    scene.step();
    assert_eq!(scene.causes(), ["Pieces of Tower, touched by the host"]);
}
