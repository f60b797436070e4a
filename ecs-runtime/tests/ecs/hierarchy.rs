use becalm_ecs::prelude::*;
use proptest::prelude::*;

use crate::game::*;

#[test]
fn names_are_found_until_they_change() -> Result<()> {
    let mut world = World::new();
    let [left, right] = ["Left", "Right"].map(|name| world.spawn((Name::new(name),)));
    let hats =
        [world.spawn_child(left, (Name::new("Hat"),))?, world.spawn_child(right, (Name::new("Hat"),))?];
    assert_eq!((world.find("Hat"), world.find_under(right, "Hat")), (Some(hats[0]), Some(hats[1])));
    world.despawn(left)?;
    assert_eq!((world.find("Hat"), world.find("Left")), (Some(hats[1]), None));
    world.insert(hats[1], (Name::new("Crown"),))?;
    assert_eq!((world.find("Hat"), world.find("Crown")), (None, Some(hats[1])));
    world.remove::<Name>(hats[1])?;
    assert_eq!(world.find("Crown"), None);
    Ok(())
}

#[test]
fn a_parent_cycle_is_refused() -> Result<()> {
    let mut world = World::new();
    let root = world.spawn((Name::new("Root"),));
    let middle = world.spawn_child(root, ())?;
    let leaf = world.spawn_child(middle, (Name::new("Leaf"),))?;
    assert_mentions(world.set_parent(root, leaf).unwrap_err(), &["`Root`", "`Leaf`", "own ancestor"]);
    assert!(world.set_parent(leaf, leaf).is_err());
    assert_eq!(world.hierarchy().ancestors(leaf).collect::<Vec<_>>(), [middle, root]);
    assert_mentions(world.remove::<Parent>(leaf).unwrap_err(), &["set_parent"]);
    assert_mentions(world.get_mut::<Name>(leaf).unwrap_err(), &["insert another `Name`"]);
    Ok(())
}

#[test]
fn switching_off_touches_only_what_changes() -> Result<()> {
    let watch = |off: Touched<Inactive>, mut log: ResMut<Log<Entity>>| log.0.extend(off.iter());
    let mut game = Game::new(Blueprint::new().init_resource::<Log<Entity>>().add_system(watch));
    let root = game.world.spawn(());
    let on = game.world.spawn_child(root, ())?;
    let off = game.world.spawn_child(root, (Active(false),))?;
    assert_eq!(game.frame().take::<Entity>(), [off]);
    for active in [false, true] {
        game.world.set_active(root, active)?;
        assert_eq!(game.frame().take::<Entity>(), [root, on]);
        game.world.set_active(root, active)?;
        assert_eq!(game.frame().take::<Entity>(), []);
    }
    Ok(())
}

#[test]
fn a_very_deep_chain_needs_no_stack() -> Result<()> {
    let mut world = World::new();
    let root = world.spawn(());
    let leaf = (0..20_000).try_fold(root, |parent, _| world.spawn_child(parent, ()))?;
    world.set_active(root, false)?;
    assert!(world.has::<Inactive>(leaf));
    assert_eq!(world.descendants(root).count(), 20_000);
    world.despawn(root)?;
    assert_eq!(world.entity_count(), 0);
    Ok(())
}

/// The same tree as a plain list, in the order that children came: entity, parent and own flag.
#[derive(Default)]
struct Model(Vec<(Entity, Option<Entity>, bool)>);

impl Model {
    fn below(&self, root: Entity) -> Vec<Entity> {
        let children = self.0.iter().filter(|node| node.1 == Some(root));
        children.flat_map(|node| [node.0].into_iter().chain(self.below(node.0))).collect()
    }

    fn is_active(&self, entity: Entity) -> bool {
        self.0.iter().any(|&(e, parent, on)| e == entity && on && parent.is_none_or(|p| self.is_active(p)))
    }
}

proptest! {
    #![proptest_config(crate::determinism::seeded(48))]

    #[test]
    fn random_edits_match_a_plain_list(edits in prop::collection::vec((0..8, 0..64usize, 0..4usize), 80)) {
        let (mut world, mut model) = (World::new(), Model::default());
        for (edit, one, other) in edits {
            if model.0.len() < 4 {
                model.0.push((world.spawn(()), None, true));
                continue;
            }
            let at = one % model.0.len();
            let ((entity, parent, on), other) = (model.0[at], model.0[other].0);
            match edit {
                0 => {
                    let gone = model.below(entity);
                    model.0.retain(|node| node.0 != entity && !gone.contains(&node.0));
                    world.despawn(entity)?;
                }
                1 => {
                    model.0[at].2 = !on;
                    world.set_active(entity, !on)?;
                }
                2..=4 => {
                    let new = (edit != 2).then_some(other);
                    let is_cycle = new.is_some() && (other == entity || model.below(entity).contains(&other));
                    prop_assert_eq!(world.set_parent(entity, new).is_err(), is_cycle);
                    if !is_cycle && new != parent {
                        model.0.remove(at);
                        model.0.push((entity, new, on));
                    }
                }
                _ => model.0.push((world.spawn_child(other, ())?, Some(other), true)),
            }
            prop_assert_eq!(world.entity_count(), model.0.len());
            for &(entity, parent, _) in &model.0 {
                prop_assert_eq!(world.hierarchy().parent(entity), parent);
                prop_assert_eq!(world.descendants(entity).collect::<Vec<_>>(), model.below(entity));
                prop_assert_eq!(world.has::<Children>(entity), !model.below(entity).is_empty());
                prop_assert_eq!(world.has::<Inactive>(entity), !model.is_active(entity));
            }
        }
    }
}
