use becalm_ecs::prelude::*;
use becalm_profiling::test_data::warnings;
use serde::{Deserialize, Serialize};

use crate::game::*;

struct Animator {
    enabled: bool,
    speed: f32,
    handle: u32,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Health {
    points: u8,
    title: String,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Spin(f32);

/// A king whose animator is on a grandchild.
fn court() -> (Blueprint, Entity, Entity) {
    let mut app = Blueprint::new();
    register_fields!(app.register::<Health>().register::<Spin>(), Animator { enabled, speed });
    let world = app.world_mut();
    let king = world.spawn((Name::new("King"), Health { points: 3, title: "Rex".into() }, Spin(1.0)));
    let rig = world.spawn_child(king, ()).unwrap();
    let animator = Animator { enabled: true, speed: 1.0, handle: 9 };
    let mesh = world.spawn_child(rig, (Name::new("King_Mesh"), animator)).unwrap();
    (app, king, mesh)
}

#[test]
fn a_miss_names_the_descendants_and_the_call_that_reaches_them() -> Result<()> {
    let (mut app, king, _) = court();
    let world = app.world_mut();
    let expected = ["`King`", "no `Animator`", "`King_Mesh`", "find_under(entity, \"King_Mesh\")"];
    assert_mentions(world.get_mut::<Animator>(king).err().unwrap(), &expected);
    assert_mentions(world.remove::<Animator>(king).err().unwrap(), &expected);
    assert_mentions(world.run(|all: Query<&Animator>| all.get(king).err().unwrap())?, &expected);
    (0..6).try_for_each(|_| world.spawn_child(king, (A(0),)).map(drop))?;
    assert_mentions(world.get::<A>(king).unwrap_err(), &["and 2 more", "descendants(entity)"]);
    Ok(())
}

#[test]
fn a_missed_field_warns_once_for_each_system_and_changes_nothing() {
    let (mut app, king, mesh) = court();
    let script =
        move |world: &mut World| assert!(world.set_field(king, "Animator", "enabled", false).is_err());
    let queued = move |mut commands: Commands| commands.set_field(king, "Animator", "enabled", false);
    let mut game = Game::new(app.add_system((script.named("script"), queued.named("queued"))));
    let warned = warnings(|| (0..100).for_each(|_| _ = game.frame()));
    assert_eq!(warned.len(), 2);
    assert_mentions(&warned[0], &["`script`", "`King_Mesh`"]);
    assert_mentions(&warned[1], &["`queued`", "`King_Mesh`"]);
    assert!(game.world.get::<Animator>(mesh).unwrap().enabled);
}

#[test]
fn fields_are_read_and_written_by_name() -> Result<()> {
    let (mut app, king, mesh) = court();
    let world = app.world_mut();
    world.set_field(mesh, "Animator", "speed", 2)?;
    world.set_field(king, "Health", "points", 5)?;
    world.set_field(king, "Spin", "0", 0.5)?;
    assert_eq!(
        (world.get_field::<f32>(mesh, "Animator", "speed")?, world.get::<Animator>(mesh)?.handle),
        (2.0, 9)
    );
    assert_eq!(
        (world.get(king)?, world.get(king)?),
        (&Health { points: 5, title: "Rex".into() }, &Spin(0.5))
    );
    world.set_active(king, true)?;
    world.set_field(king, "Active", "0", false)?;
    assert!(world.has::<Inactive>(mesh));
    Ok(())
}

#[test]
fn a_wrong_name_or_type_lists_the_right_ones() {
    let (mut app, king, mesh) = court();
    let world = app.world_mut();
    let warned = warnings(|| {
        let fields = "enabled: bool, speed: f32";
        assert_mentions(
            world.set_field(mesh, "Animator", "enable", true).unwrap_err(),
            &["`enable`", fields],
        );
        assert_mentions(
            world.set_field(mesh, "Animator", "enabled", "no").unwrap_err(),
            &["a boolean", fields],
        );
        assert_mentions(world.get_field::<String>(mesh, "Animator", "speed").unwrap_err(), &[fields]);
        assert_mentions(world.set_field(king, "Health", "points", 300).unwrap_err(), &["u8", "points = 3"]);
        assert_mentions(
            world.set_field(king, "Helth", "points", 1).unwrap_err(),
            &["Animator, Health, Spin"],
        );
    });
    assert_eq!(warned.len(), 3);
}

#[test]
fn a_query_split_over_parent_and_child_warns_once_in_a_debug_build() {
    fn animate_the_living(_: Query<(&Health, &mut Animator)>) {}
    let (mut app, ..) = court();
    app.add_system((animate_the_living, |_: Query<(&Health, &Animator), MaybeSplit>| ()));
    app.add_system(|_: Query<(&Health, &A)>, mut commands: Commands| _ = commands.spawn((A(0),)));
    let mut game = Game::new(&mut app);
    let warned = warnings(|| (0..10).for_each(|_| _ = game.frame()));
    assert_eq!(warned.len(), usize::from(cfg!(debug_assertions)));
    for warning in warned {
        assert_mentions(
            warning,
            &["`animate_the_living`", "`King` (", "has `Health`", "`King_Mesh`", "has `Animator`"],
        );
    }
}

#[test]
fn a_command_that_cannot_apply_warns_once() -> Result<()> {
    let mut app = Blueprint::new();
    let gone = app.world_mut().spawn(());
    app.world_mut().despawn(gone)?;
    let mut game = Game::new(app.add_system(move |mut commands: Commands| {
        commands.despawn(gone);
        commands.insert(gone, (A(0),));
        commands.spawn_child(gone, (A(0),));
    }));
    let warned = warnings(|| _ = game.frame().frame());
    assert_eq!((warned.len(), game.world.entity_count()), (2, 0));
    assert_mentions(&warned[0], &["`insert` was dropped", "does not exist"]);
    Ok(())
}

#[test]
fn removing_what_is_gone_warns_only_if_a_descendant_has_it() -> Result<()> {
    let (mut app, king, _) = court();
    let gone = app.world_mut().spawn(());
    app.world_mut().despawn(gone)?;
    let again = move |mut commands: Commands| {
        [king, king, gone].into_iter().for_each(|entity| commands.remove::<Spin>(entity))
    };
    let too_high = move |mut commands: Commands| commands.remove::<Animator>(king);
    let mut game = Game::new(app.add_system((again.named("again"), too_high.named("too_high"))));
    let warned = warnings(|| _ = game.frame().frame());
    assert_eq!((warned.len(), game.world.has::<Spin>(king)), (1, false));
    assert_mentions(&warned[0], &["`too_high`", "`King_Mesh`"]);
    Ok(())
}

#[test]
fn a_bundle_inside_a_bundle_warns_in_a_debug_build() {
    let warned = warnings(|| _ = World::new().spawn((Spin(0.0), (A(0), B(0)))));
    assert_eq!(warned.len(), usize::from(cfg!(debug_assertions)));
    warned.iter().for_each(|warning| assert_mentions(warning, &["`(A, B)`", "flatten"]));
}
