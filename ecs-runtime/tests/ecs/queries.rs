use std::sync::Arc;

use becalm_ecs::prelude::*;

use crate::game::*;

#[test]
fn filters_and_optional_parts_choose_entities() -> Result<()> {
    let mut world = World::new();
    let lone = world.spawn((A(1),));
    let both = world.spawn((A(2), B(20)));
    let other = world.spawn((B(30),));
    world.run(
        |all: Query<(Entity, &A, Option<&B>)>, with: Query<&A, With<B>>, without: Query<&A, Without<B>>| {
            assert_eq!(all.iter().collect::<Vec<_>>(), [(lone, &A(1), None), (both, &A(2), Some(&B(20)))]);
            assert_eq!((all.len(), all.iter().len()), (2, 2));
            assert_eq!((with.single().unwrap(), without.single().unwrap()), (&A(2), &A(1)));
            assert!(all.contains(both) && !all.contains(other));
            assert_mentions(all.single().unwrap_err(), &["expected one", "found 2"]);
            assert_mentions(without.get(both).unwrap_err(), &["Without<B>"]);
            assert_mentions(with.get(lone).unwrap_err(), &["has no `B`"]);
        },
    )
}

#[test]
fn a_query_follows_rows_that_move_between_frames() -> Result<()> {
    let mut game = Game::new(Blueprint::new().add_system(|mut all: Query<&mut A>| {
        all.iter_mut().for_each(|a| a.0 += 1000);
    }));
    let first: Vec<_> = (0..3).map(|i| game.world.spawn((A(i),))).collect();
    game.frame();
    game.world.despawn(first[0])?;
    game.world.insert(first[1], (B(0),))?;
    let later: Vec<_> = (0..500).map(|i| game.world.spawn((A(i),))).collect();
    game.frame();
    game.world.run(|all: Query<&A>| {
        assert_eq!((all.find(first[1]), all.find(first[2])), (Some(&A(2001)), Some(&A(2002))));
        assert!(later.iter().zip(1000..).all(|(&entity, value)| all.find(entity) == Some(&A(value))));
        assert_eq!(later[0].id(), first[0].id());
        assert_mentions(all.get(first[0]).unwrap_err(), &["does not exist"]);
    })
}

#[test]
fn a_queued_entity_exists_only_once_commands_apply() -> Result<()> {
    let mut world = World::new();
    let entity = world.run(|mut commands: Commands, all: Query<Entity>, family: Hierarchy| {
        let entity = commands.spawn((A(1),));
        commands.insert(entity, (B(2),));
        assert!(all.find(entity).is_none() && !family.contains(entity));
        entity
    })?;
    assert_eq!(world.iter::<(Entity, &A, &B)>().collect::<Vec<_>>(), [(entity, &A(1), &B(2))]);
    Ok(())
}

#[test]
fn commands_that_never_apply_still_drop_what_they_hold() {
    let held = Arc::new(());
    let mut world = World::new();
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        world.run(|mut commands: Commands| {
            commands.spawn((1u8, held.clone()));
            panic!("before they apply");
        })
    }));
    assert!(outcome.is_err());
    assert_eq!(Arc::strong_count(&held), 1);
}

#[test]
fn locals_and_struct_parameters_last_between_frames() {
    system_param! {
        struct Counter<'w> {
            runs: Local<'w, u32>,
            things: Query<'w, &'static mut A>,
            commands: Commands<'w>,
        }
    }
    fn count(mut counter: Counter, absent: Option<Res<B>>) {
        assert!(absent.is_none());
        *counter.runs += 1;
        counter.things.iter_mut().for_each(|a| a.0 *= 10);
        counter.commands.spawn((A(*counter.runs),));
    }
    let mut game = Game::new(Blueprint::new().add_system(count));
    game.frame().frame().frame();
    assert_eq!(game.world.iter::<&A>().collect::<Vec<_>>(), [&A(100), &A(20), &A(3)]);
}

#[test]
fn a_bundle_is_dropped_once_wherever_it_ends() -> Result<()> {
    let (mut world, held) = (World::new(), Arc::new(()));
    let entity = world.spawn((1u8, held.clone(), 2u64));
    world.insert(entity, (held.clone(), 3u16))?;
    assert_eq!(world.iter::<(&u8, &u16, &u64)>().collect::<Vec<_>>(), [(&1, &3, &2)]);
    assert_eq!(Arc::strong_count(&held), 2);
    world.despawn(entity)?;
    assert!(world.insert(entity, (held.clone(),)).is_err());
    assert_eq!(Arc::strong_count(&held), 1);
    Ok(())
}

#[test]
#[should_panic(expected = "a bundle holds `A` twice")]
fn a_bundle_cannot_hold_a_type_twice() {
    World::new().spawn((A(0), B(0), A(1)));
}
