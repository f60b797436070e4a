use std::assert_matches;
use std::sync::Arc;

use becalm_systems::asset::{Asset, File, Progress};
use becalm_systems::prelude::*;

use crate::fixture::{Gltf, assert_refused, png};
use crate::game::Game;

/// A model whose buffer and image lie beside it.
fn put_house(game: &Game, red: u8) {
    let mut gltf = Gltf::triangle();
    gltf.texture(&[]);
    gltf.json["images"][0] = serde_json::json!({ "uri": "../paint/wall.png" });
    gltf.json["buffers"][0]["uri"] = "house.bin".into();
    game.folder.put("art/house.gltf", gltf.text());
    game.folder.put("art/house.bin", gltf.binary);
    game.folder.put("paint/wall.png", png([1, 1], |_, _| [red, 0, 0, 255]));
}

fn wall_red(game: &mut Game, house: &Handle<Model>) -> u8 {
    let assets = game.assets();
    let material = assets.get(&assets.get(house).unwrap().batches[0].material).unwrap();
    material.base_color_map.as_ref().unwrap().texture.levels[0][0]
}

#[test]
fn frames_go_on_while_a_load_waits_for_its_job() {
    let mut game = Game::new();
    game.folder.put("a.glb", Gltf::triangle().glb());
    let model = game.assets().load::<Model>("a.glb");
    assert_eq!(game.assets().progress().fraction(), 0.0);
    (0..5).for_each(|_| game.frame());
    assert_eq!(*game.assets().state(&model), LoadState::Loading);
    assert_eq!(game.assets().progress().fraction(), 0.5);

    game.run_jobs();
    assert!(game.assets().get(&model).is_none(), "a result enters only as a frame begins");
    game.frame();
    assert_eq!(game.assets().get(&model).unwrap().name, "a");
    assert_eq!(game.assets().progress(), Progress { total: 1, decoding: 0, finished: 1, failed: 0 });
}

#[test]
fn a_file_is_read_once_however_it_is_spelled() {
    let mut game = Game::new();
    put_house(&game, 9);
    let first = game.assets().load::<Model>("art/house.gltf");
    assert_eq!(first, game.assets().load("./art//house.gltf"));
    game.settle();
    assert_eq!(first, game.assets().load(r"art\house.gltf"));
    game.settle();
    assert_eq!(*game.folder.reads.lock().unwrap(), ["art/house.gltf", "art/house.bin", "paint/wall.png"]);
    assert_eq!(wall_red(&mut game, &first), 9);
}

#[test]
fn the_last_handle_frees_a_model_and_its_materials() {
    let mut game = Game::new();
    put_house(&game, 9);
    let house = game.assets().load::<Model>("art/house.gltf");
    game.settle();
    let mesh = Arc::downgrade(&game.assets().get(&house).unwrap().batches[0].mesh);
    let (copy, version) = (house.clone(), game.assets().version());
    drop(house);
    game.frame();
    assert_eq!(game.assets().iter::<Material>().count(), 1);

    drop(copy);
    game.frame();
    assert!(mesh.upgrade().is_none());
    assert_eq!(game.assets().iter::<Material>().count(), 0);
    assert_eq!(game.assets().changed_since(version).count(), 2);
    assert_eq!(game.assets().files_in_use().count(), 0);
}

#[test]
fn a_file_asked_for_again_just_after_its_last_handle_went_still_loads_once() {
    let mut game = Game::new();
    game.folder.put("a.txt", "words");
    drop(game.assets().load::<String>("a.txt"));
    let again = game.assets().load::<String>("a.txt");
    game.settle();
    assert_eq!(**game.assets().get(&again).unwrap(), "words");
    assert_eq!(again, game.assets().load("a.txt"));
    assert_eq!(game.folder.reads.lock().unwrap().len(), 1);
}

#[test]
fn coming_and_going_leaves_no_growing_list() {
    let mut game = Game::new();
    for _ in 0..100 {
        game.assets().add(Material::default());
        game.frame();
    }
    assert_eq!(game.assets().changed_since(0).count(), 1);
}

#[test]
fn a_changed_side_file_reloads_its_model_and_a_broken_one_keeps_the_old() {
    let mut game = Game::new();
    put_house(&game, 9);
    let house = game.assets().load::<Model>("art/house.gltf");
    game.settle();
    assert!(!game.assets().reload("paint/roof.png"));

    put_house(&game, 200);
    assert!(game.assets().reload("paint/wall.png"));
    game.settle();
    assert_eq!(wall_red(&mut game, &house), 200);

    game.folder.put("art/house.gltf", "{");
    game.assets().reload("art/house.gltf");
    game.settle();
    assert_matches!(game.assets().state(&house), LoadState::Failed(why) if why.contains("truncated"));
    assert_eq!(wall_red(&mut game, &house), 200);
}

#[test]
fn the_newest_of_two_overlapping_loads_wins() {
    let mut game = Game::new();
    game.folder.put("a.txt", "old");
    let text = game.assets().load::<String>("a.txt");
    game.frame();
    game.frame();
    game.run_jobs();
    game.folder.put("a.txt", "new");
    game.assets().reload("a.txt");
    game.frame();
    assert!(game.assets().get(&text).is_none());
    game.settle();
    assert_eq!(**game.assets().get(&text).unwrap(), "new");
}

#[test]
fn a_missing_file_fails_by_name_and_loads_once_it_appears() {
    let mut game = Game::new();
    let text = game.assets().load::<String>("late.txt");
    game.settle();
    assert_matches!(game.assets().state(&text), LoadState::Failed(why) if why.contains("`late.txt`"));
    assert_eq!(game.assets().progress().failed, 1);

    game.folder.put("late.txt", "here");
    game.assets().reload("late.txt");
    game.settle();
    assert_eq!(*game.assets().state(&text), LoadState::Ready);
}

#[test]
fn a_decoder_that_panics_fails_only_its_load() {
    struct Brittle;
    impl Asset for Brittle {
        fn decode(_: &File) -> anyhow::Result<Self> {
            panic!("on purpose")
        }
    }
    let mut game = Game::new();
    let brittle = game.assets().load_bytes::<Brittle>("x.bin", []);
    game.settle();
    assert_matches!(game.assets().state(&brittle), LoadState::Failed(why) if why.contains("x.bin"));
}

#[test]
fn data_loads_through_serde_with_or_without_a_byte_order_mark() {
    let mut game = Game::new();
    let good = game.assets().load_bytes::<Json<Vec<u32>>>("waves.json", "\u{feff}[3,\r\n5]");
    let bad = game.assets().load_bytes::<Json<Vec<u32>>>("typo.json", "[3,\n\"five\"]");
    game.settle();
    assert_eq!(game.assets().get(&good).unwrap().0, [3, 5]);
    assert!(
        matches!(game.assets().state(&bad), LoadState::Failed(why) if why.contains("typo.json") && why.contains("line 2"))
    );
}

#[test]
fn setting_an_equal_value_is_no_change() {
    let mut assets = Assets::default();
    let paint = assets.add(Material::from(Color::BLACK));
    let version = assets.version();
    assets.edit(&paint, |paint| paint.base_color = Color::BLACK).unwrap();
    assert_eq!(assets.version(), version);
    for roughness in [0.1, 0.2] {
        assets.edit(&paint, |paint| paint.roughness = roughness).unwrap();
    }
    assert_eq!(assets.changed_since(version).collect::<Vec<_>>(), [paint.asset_id()]);

    let loading = assets.load::<Material>("wall.png");
    assert_refused(assets.edit(&loading, |_| ()), &["before it has loaded"]);
}

#[test]
fn a_model_built_again_is_a_change_only_if_it_differs() {
    let build = |side: f32, roughness: f32, lift: f32| {
        let mut builder = ModelBuilder::new("Box");
        let lid = builder.joint("Lid", None, Vec3::ZERO);
        builder.add(lid, Shape::cube(side).with_material(Material { roughness, ..Material::default() }));
        builder.clip("Open", 0.1).shift(lid, |phase| Vec3::Y * lift * phase);
        builder.build().unwrap()
    };
    for (other, differs) in [
        (build(1.0, 1.0, 1.0), false),
        (build(2.0, 1.0, 1.0), true),
        (build(1.0, 0.5, 1.0), true),
        (build(1.0, 1.0, 2.0), true),
    ] {
        let mut assets = Assets::default();
        let model = assets.add(build(1.0, 1.0, 1.0));
        let version = assets.version();
        assets.set(&model, other);
        assert_eq!(assets.version() > version, differs);
    }
}
