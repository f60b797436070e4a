//! What is skipped cannot be told from what is not.

use becalm_ecs::prelude::*;
use becalm_systems::model::source::{Channel, Property};
use becalm_systems::prelude::*;

use crate::game::{Game, OUT_OF_SIGHT, TICK};
use crate::random::{CLIPS, Dice};

/// How many rows a frame changes.
fn uploaded(game: &mut Game) -> usize {
    let version = game.frame().table.version();
    game.step(TICK);
    game.frame().table.changed_since(version).map(|rows| rows.len()).sum()
}

#[test]
fn a_hidden_character_costs_no_pose_and_no_upload() {
    let ways: [fn(&mut Game, Entity, bool); 3] = [
        |game, crane, shown| game.get::<ModelRenderer>(crane).enabled = shown,
        |game, crane, shown| game.world.set_active(crane, shown).unwrap(),
        |game, crane, shown| {
            game.get::<Transform>(crane).translation = if shown { Vec3::ZERO } else { OUT_OF_SIGHT }
        },
    ];
    for show in ways {
        let (mut game, crane) = Game::with_crane(Animator::playing("Slide"));
        assert_eq!((uploaded(&mut game), game.counts()), (3, (1, 0, 0)));
        show(&mut game, crane, false);
        game.ticks(1);
        assert_eq!((uploaded(&mut game), game.counts(), game.ticks(26)), (0, (0, 1, 0), 0));
        show(&mut game, crane, true);
        assert!(game.step(TICK));
        game.assert_piece(crane, "base", Vec3::X * 0.5);
    }
}

#[test]
fn only_the_rows_under_a_moving_joint_are_uploaded() {
    let (mut game, _) = Game::with_crane(Animator::playing("Bend"));
    game.spawn(Vec3::X, Animator::playing("Reach"));
    game.spawn(Vec3::Y, Animator::playing("Left"));
    game.spawn(Vec3::Z, Animator::default());
    game.ticks(1);
    assert_eq!((uploaded(&mut game), game.counts()), (3, (2, 0, 2)));
}

#[test]
fn a_pose_that_holds_still_is_skinned_once() {
    let (mut game, _) = Game::with_crane(Animator::playing("Pause"));
    assert_eq!((game.ticks(29), game.counts()), (0, (0, 0, 1)));
    assert!(game.deadline().is_some(), "it will move again");
    game.ticks(1);
    assert_eq!(game.ticks(10), 10);

    let (mut game, _) = Game::with_crane(Animator::playing("Left"));
    assert_eq!((game.ticks(90), game.deadline()), (0, None));
}

#[test]
fn a_hidden_twin_keeps_the_same_clock_events_and_travel_at_any_pose_rate() {
    for seed in 0..6 {
        let source = Dice::new(seed).source(6);
        let travels = |channel: &&Channel| channel.property == Property::Translation;
        let root = source.clips.iter().flat_map(|clip| &clip.channels).find(travels).unwrap().node;
        let run = |is_shown: bool, rate: Option<f32>| {
            let (mut dice, mut game, mut log) = (Dice::new(seed), Game::new(), Vec::new());
            game.world.insert_resource(PoseRate(rate));
            let mut animator =
                Animator::playing(0).with_root_motion(RootMotion::of(root.to_string()).turning());
            (0..CLIPS).for_each(|clip| animator.add_event(clip, source.clips[clip].seconds / 3.0, "step"));
            let model = game.add(Model::compile(&source).unwrap());
            let twin = game.spawn_model(&model, Vec3::ZERO, animator);
            game.get::<ModelRenderer>(twin).enabled = is_shown;
            for _ in 0..120 {
                if dice.one_in(3) {
                    dice.direct(game.animator(twin), 6);
                }
                game.step(dice.between(0.0, 0.1).into());
                let (world, time) = (&game.world, game.world.resource());
                let clips = world.get::<Animator>(twin).unwrap().clips().iter();
                let clips: Vec<_> = clips
                    .map(|clip| (clip.time(time), clip.weight(time)))
                    .filter(|clip| clip.1 > 0.0)
                    .collect();
                let events = (world.events::<ClipEvent>().to_vec(), world.events::<ClipFinished>().to_vec());
                log.push((clips, events, *world.get::<Transform>(twin).unwrap()));
            }
            log
        };
        let visible = run(true, None);
        assert!(visible.iter().any(|(_, events, _)| !events.0.is_empty()));
        for twin in [run(false, None), run(false, Some(7.0)), run(true, Some(2.0))] {
            twin.iter().zip(&visible).for_each(|(twin, visible)| assert_eq!(twin, visible));
        }
    }
}

/// A pose from scratch has the lanes to itself, and no past.
#[test]
fn no_pose_depends_on_an_earlier_one_on_its_neighbours_or_on_threads() {
    for seed in 0..6 {
        let (mut dice, mut game) = (Dice::new(seed), Game::new());
        game.threads = Threads::new(1 + usize::from(seed % 3));
        let models =
            [3, 11, 7].map(|joints| (game.add(Model::compile(&dice.source(joints)).unwrap()), joints));
        let spawn = |game: &mut Game, dice: &mut Dice| {
            let (model, joints) = &models[dice.below(3)];
            (game.spawn_model(model, dice.point(20.0), Animator::playing(dice.below(CLIPS))), *joints)
        };
        let mut crowd: Vec<_> = (0..30).map(|_| spawn(&mut game, &mut dice)).collect();
        let mut compared = 0;
        for _ in 0..30 {
            for _ in 0..12 {
                let index = dice.below(crowd.len());
                let (entity, joints) = crowd[index];
                match dice.below(20) {
                    0 => {
                        game.world.despawn(entity).unwrap();
                        crowd[index] = spawn(&mut game, &mut dice);
                    }
                    1 | 2 => game.get::<ModelRenderer>(entity).enabled = !dice.one_in(3),
                    3 if dice.one_in(4) => {
                        game.world.insert_resource(PoseRate(dice.one_in(2).then(|| dice.between(1.0, 30.0))))
                    }
                    _ => dice.meddle(&mut game, entity, joints),
                }
            }
            let (before, version) = (game.frame().table.rows().to_vec(), game.frame().table.version());
            game.step(dice.between(0.0, 0.06).into());
            let mut uploaded = before;
            uploaded.resize(game.frame().table.rows().len(), Default::default());
            for rows in
                game.frame().table.changed_since(version).map(|rows| rows.start as usize..rows.end as usize)
            {
                uploaded[rows.clone()].copy_from_slice(&game.frame().table.rows()[rows]);
            }
            assert!(uploaded == game.frame().table.rows(), "a row changed unannounced");
            crowd.iter().for_each(|(entity, _)| game.assert_fresh(*entity));
            compared += crowd.iter().filter(|(entity, _)| game.drawn_pose(*entity).is_some()).count();
        }
        assert!(compared > 500);
    }
}

#[test]
fn despawned_characters_give_their_rows_back() {
    let mut game = Game::new();
    let mut sizes = (0..5).map(|_| {
        let crowd: Vec<_> =
            (0..20).map(|index| game.spawn(Vec3::X * index as f32, Animator::playing("Slide"))).collect();
        game.ticks(2);
        crowd.into_iter().for_each(|crane| game.world.despawn(crane).unwrap());
        game.ticks(1);
        game.frame().table.rows().len()
    });
    let first = sizes.next().unwrap();
    assert!(sizes.all(|size| size == first));
}

#[test]
fn only_a_model_with_an_animator_is_counted() {
    let (mut game, tower) = Game::with_crane(Animator::default());
    assert_eq!(game.counts(), (0, 0, 1));
    game.world.remove::<Animator>(tower).unwrap();
    game.get::<Pieces>(tower).piece("arm").set_position(Space::Model, Vec3::X);
    assert_eq!((game.step(TICK), game.counts()), (true, (0, 0, 0)));
    game.get::<ModelRenderer>(tower).enabled = false;
    assert_eq!((game.step(TICK), game.counts()), (true, (0, 0, 0)));
    game.world.insert(tower, (Animator::default(),)).unwrap();
    assert_eq!((game.step(TICK), game.counts()), (false, (0, 1, 0)));
}

#[test]
fn a_crowd_of_long_chains_is_posed_like_one() {
    let (mut builder, mut joint) = (ModelBuilder::new("Chain"), None);
    let root = *joint.insert(builder.joint("root", None, Vec3::ZERO));
    for link in 0..500 {
        let link = *joint.insert(builder.joint(link.to_string(), joint, Vec3::Y * link as f32 / 100.0));
        builder.add(link, Shape::triangles([[Vec3::ZERO, Vec3::X, Vec3::Y]]));
    }
    builder.clip("Slide", 1.0).shift_keys(root, [(0.0, Vec3::ZERO), (1.0, Vec3::X)]);
    let mut game = Game::new();
    let model = game.add(builder.build().unwrap());
    let spawn = |index: u16| {
        let phase = f32::from(index) / 30.0;
        game.spawn_model(&model, Vec3::X * 50.0 * phase, Animator::playing("Slide").with_phase(phase))
    };
    let crowd: Vec<Entity> = (0..30).map(spawn).collect();
    game.ticks(2);
    assert_eq!(game.counts(), (30, 0, 0));

    for &chain in crowd.iter().step_by(3) {
        assert!(game.drawn_pose(chain).is_some());
        game.assert_fresh(chain);
    }
}

#[test]
fn more_clips_than_one_batch_has_room_for_are_posed_like_few() {
    let (mut dice, mut game) = (Dice::new(3), Game::new());
    let model = game.add(Model::compile(&dice.source(9)).unwrap());
    let spawn = |index: u16| {
        let mut animator = Animator::playing(0).with_phase(f32::from(index) / 20.0);
        for layer in 0..3 {
            (0..CLIPS).for_each(|clip| _ = animator.layer(&layer.to_string()).blend(clip, 0.2));
        }
        game.spawn_model(&model, Vec3::X * f32::from(index), animator)
    };
    let crowd: Vec<Entity> = (0..20).map(spawn).collect();
    game.ticks(2);
    assert_eq!(game.counts(), (20, 0, 0));
    crowd.iter().for_each(|entity| game.assert_fresh(*entity));
}
