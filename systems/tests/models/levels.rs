use becalm_ecs::prelude::*;
use becalm_profiling::test_data::warnings;
use becalm_systems::prelude::*;
use serde_json::json;

use crate::fixture::{Gltf, assert_refused};
use crate::game::Game;
use crate::measure::{bounds, triangles};

fn yard() -> Gltf {
    let mut gltf = Gltf::triangle();
    let lamp = |light: usize| json!({ "KHR_lights_punctual": { "light": light } });
    gltf.json["nodes"] = json!([
        { "name": "Yard", "children": [1, 2, 3, 4, 5, 6], "translation": [0, 1, 0] },
        { "name": "Crate", "mesh": 0, "translation": [2, 0, 0] },
        { "name": "Other crate", "mesh": 0 },
        { "name": "Spawn", "extras": { "enemies": 3, "kind": "orc" } },
        { "name": "Camera", "camera": 0 },
        { "name": "Lamp", "extensions": lamp(0) },
        { "name": "Door", "mesh": 0, "translation": [5, 0, 0], "scale": [2, 2, 2], "children": [7] },
        { "name": "Keyhole" },
        { "name": "Moon", "extensions": lamp(1) },
    ]);
    gltf.json["scenes"] = json!([{ "name": "Day", "nodes": [0], "extras": { "music": "calm" } }, { "name": "Night", "nodes": [8] }]);
    gltf.json["cameras"] =
        json!([{ "type": "orthographic", "orthographic": { "xmag": 1, "ymag": 4, "znear": 1, "zfar": 9 } }]);
    let lights = json!([{ "type": "point", "intensity": 6830, "range": 7 }, { "type": "directional", "intensity": 683 }]);
    gltf.json["extensions"] = json!({ "KHR_lights_punctual": { "lights": lights } });
    gltf.clip("Open", 6, "translation", &[0.0, 1.0], "VEC3", &[5.0, 0.0, 0.0, 5.0, 3.0, 0.0]);
    gltf
}

fn open(gltf: &Gltf, choose: impl FnOnce(Handle<Level>) -> LevelRoot) -> (Game, Entity) {
    let mut game = Game::new();
    game.folder.put("yard.glb", gltf.glb());
    let level = game.assets().load("yard.glb");
    let root = game.world.spawn((choose(level),));
    game.settle();
    (game, root)
}

fn names(game: &Game, root: Entity) -> Vec<&str> {
    let hierarchy = game.world.hierarchy();
    hierarchy.descendants(root).filter_map(|entity| hierarchy.name(entity)).collect()
}

fn of<'a, T: Send + Sync + 'static>(game: &'a Game, name: &str) -> &'a T {
    game.world.get(game.world.hierarchy().find(name).unwrap()).unwrap()
}

#[test]
fn a_scene_opens_as_named_entities_with_their_fixtures() {
    let (game, root) = open(&yard(), LevelRoot::new);
    assert_eq!(
        names(&game, root),
        ["Yard", "Crate", "Other crate", "Spawn", "Camera", "Lamp", "Door", "Keyhole"]
    );
    assert_eq!(of::<Transform>(&game, "Crate").translation, Vec3::X * 2.0);
    assert_eq!(of::<ModelRenderer>(&game, "Crate").model, of::<ModelRenderer>(&game, "Other crate").model);
    assert_eq!(
        *of::<Camera>(&game, "Camera"),
        Camera { enabled: false, ..Camera::orthographic(8.0).with_range(1.0, 9.0) }
    );
    let lamp = of::<PointLight>(&game, "Lamp");
    assert!((lamp.strength - 3.183).abs() < 1e-3 && lamp.range == 7.0);
    assert_eq!(game.world.get::<Extras>(root).unwrap().get::<&str>("music").unwrap(), "calm");
}

#[test]
fn extras_read_through_serde_and_say_what_is_wrong() {
    #[derive(Debug, PartialEq, serde::Deserialize)]
    struct Spawn {
        enemies: u32,
    }
    let (game, _) = open(&yard(), LevelRoot::new);
    let extras = of::<Extras>(&game, "Spawn");
    assert_eq!(extras.read::<Spawn>().unwrap(), Spawn { enemies: 3 });
    assert!(extras.has("kind") && !extras.has("health"));
    assert_refused(extras.get::<u32>("kind"), &["`kind`", "orc"]);
}

#[test]
fn a_scene_or_a_subtree_opens_by_name() {
    let (game, root) = open(&yard(), |level| LevelRoot::scene(level, "Night"));
    assert_eq!((names(&game, root), of::<Sun>(&game, "Moon").direction), (vec!["Moon"], Vec3::NEG_Z));
    let (game, root) = open(&yard(), |level| LevelRoot::subtree(level, "Door").at_origin());
    assert_eq!(
        (names(&game, root), of::<Transform>(&game, "Door").translation),
        (vec!["Door", "Keyhole"], Vec3::ZERO)
    );
}

#[test]
fn an_unknown_name_warns_once_with_the_right_ones() {
    let said = warnings(|| {
        let (mut game, root) = open(&yard(), |level| LevelRoot::subtree(level, "Window"));
        game.frame();
        assert!(names(&game, root).is_empty());
    });
    assert!(
        matches!(&said[..], [warning] if warning.contains("`Window`") && warning.contains("`Door`")),
        "{said:?}"
    );
}

#[test]
fn an_animated_node_is_a_rig_that_stands_where_it_was_authored() {
    let (game, _) = open(&yard(), LevelRoot::new);
    assert_eq!(of::<Transform>(&game, "Door").translation, Vec3::X * 5.0);
    let door = game.world.resource::<Assets>().get(&of::<ModelRenderer>(&game, "Door").model).unwrap();
    assert_eq!(bounds(&triangles(door)), [Vec3::ZERO, vec3(2.0, 2.0, 0.0)]);
    assert_eq!(door.rig.clips()[0].name(), "Open");
    of::<Animator>(&game, "Door");
    assert_eq!(of::<AttachedTo>(&game, "Keyhole").joint, "Keyhole");
}

#[test]
fn every_shipped_model_has_the_same_shape_as_a_level() {
    for path in crate::shipped::every_model().iter().filter(|path| !path.to_string_lossy().contains("Knight"))
    {
        let source: becalm_systems::model::source::Source = without_images(path);
        let whole = triangles(&Model::compile(&source).unwrap());
        let mut game = Game::new();
        let level = game.assets().add(Level::compile(source).unwrap());
        game.world.spawn((LevelRoot::new(level),));
        game.frame();

        let (world, mut opened) = (&game.world, Vec::new());
        for (entity, renderer) in world.iter::<(Entity, &ModelRenderer)>() {
            let place = becalm_systems::picture::world_transform(world, entity);
            let model = world.resource::<Assets>().get(&renderer.model).unwrap();
            opened.extend(
                triangles(model).iter().map(|triangle| triangle.map(|corner| place.transform_point3(corner))),
            );
        }
        assert_eq!(opened.len(), whole.len(), "{path:?}");
        if !whole.is_empty() {
            let ([min, max], [low, high]) = (bounds(&whole), bounds(&opened));
            assert!(min.distance(low) + max.distance(high) < min.distance(max) * 1e-4, "{path:?}");
        }
    }
}

/// Side images stand in as one texel, which is far quicker.
fn without_images(path: &std::path::Path) -> becalm_systems::model::source::Source {
    let texel = crate::fixture::png([1, 1], |_, _| [0; 4]);
    let read = |path: String| if path.ends_with(".png") { Ok(texel.clone()) } else { std::fs::read(path) };
    becalm_systems::asset::read_now(path, read).unwrap()
}

#[test]
fn a_changed_file_replaces_its_entities_and_leaves_the_games_own() {
    let (mut game, root) = open(&yard(), LevelRoot::new);
    let hero = game.world.spawn((Name::new("Hero"),));
    game.world.set_parent(hero, root).unwrap();
    game.folder.put("yard.glb", Gltf::triangle().glb());
    game.assets().reload("yard.glb");
    game.settle();
    assert_eq!(names(&game, root), ["Hero", "Piece"]);

    game.world.despawn(root).unwrap();
    game.frame();
    assert_eq!(game.assets().iter::<Model>().count() + game.assets().iter::<Material>().count(), 0);
}
