//! Random schedules give the same world on any number of threads.

use std::fmt::Write;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use becalm_ecs::Systems;
use becalm_ecs::prelude::*;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

use crate::game::Game;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Serves as a component, a resource and an event.
#[derive(Debug, Default)]
struct Value<const KIND: usize>(u64);

/// Depends on the order of its inputs, so any change of order shows.
fn mix(a: u64, b: u64) -> u64 {
    (a.rotate_left(23) ^ b).wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(1)
}

/// Delays systems by seeded amounts, and counts how often they overlap.
#[derive(Default)]
struct Probe {
    seed: u64,
    running: AtomicUsize,
    overlaps: AtomicUsize,
}

impl Probe {
    fn dawdle(&self, salt: u64) {
        if self.running.fetch_add(1, SeqCst) > 0 {
            self.overlaps.fetch_add(1, SeqCst);
        }
        std::thread::sleep(Duration::from_micros(mix(self.seed, salt) >> 57));
        self.running.fetch_sub(1, SeqCst);
    }
}

const BEHAVIOURS: u8 = 9;

/// A system that reads kind `R` and writes kind `W`.
fn system<const R: usize, const W: usize>(behaviour: u8, salt: u64) -> Systems {
    let bits = |entity: Entity| entity.to_bits().get();
    match behaviour {
        0 => (move |probe: Res<Probe>, mut all: Query<(Option<&Value<R>>, &mut Value<W>)>| {
            probe.dawdle(salt);
            all.par_for_each(|(from, to)| to.0 = mix(to.0, from.map_or(salt, |from| from.0)));
        })
        .into_systems(),
        1 => (move |probe: Res<Probe>, all: Query<(Entity, &Value<R>)>, mut sum: ResMut<Value<W>>| {
            probe.dawdle(salt);
            sum.0 = all.iter().fold(sum.0, |sum, (entity, value)| mix(sum, bits(entity) ^ value.0));
        })
        .into_systems(),
        2 => (move |probe: Res<Probe>, from: Res<Value<R>>, mut commands: Commands| {
            probe.dawdle(salt);
            let parent = commands.spawn((Value::<R>(from.0), Value::<W>(salt)));
            probe.dawdle(!salt);
            commands.spawn_child(parent, (Value::<W>(bits(parent)),));
        })
        .into_systems(),
        3 => (move |probe: Res<Probe>, all: Query<(Entity, &Value<R>)>, mut commands: Commands| {
            probe.dawdle(salt);
            for (entity, &Value(value)) in &all {
                match mix(value, salt) >> 61 {
                    0 => commands.despawn(entity),
                    1 => commands.run(move |world| _ = world.insert(entity, (Value::<W>(value),))),
                    2 => commands.run(move |world| _ = world.remove::<Value<W>>(entity)),
                    _ => {}
                }
            }
        })
        .into_systems(),
        4 => (move |probe: Res<Probe>, from: Res<Value<R>>, mut events: EventWriter<Value<W>>| {
            probe.dawdle(salt);
            events.extend([Value(salt), Value(from.0)]);
        })
        .into_systems(),
        5 => (move |probe: Res<Probe>, mut events: EventReader<Value<R>>, mut sum: ResMut<Value<W>>| {
            probe.dawdle(salt);
            sum.0 = events.read().fold(sum.0, |sum, event| mix(sum, event.0));
        })
        .into_systems(),
        6 => (move |probe: Res<Probe>, touched: Touched<Value<R>>, mut sum: ResMut<Value<W>>| {
            probe.dawdle(salt);
            sum.0 = touched.iter().map(bits).fold(sum.0, mix);
        })
        .into_systems(),
        7 => non_send(
            move |probe: Res<Probe>, changed: Query<&Value<R>, Changed<Value<R>>>, mut commands: Commands| {
                probe.dawdle(salt);
                commands.spawn((Value::<W>(changed.iter().map(|value| value.0).fold(salt, mix)),));
            },
        ),
        _ => (move |world: &mut World| _ = world.spawn((Value::<W>(world.resource::<Value<R>>().0),)))
            .into_systems(),
    }
}

#[derive(Clone, Debug)]
struct Recipe {
    behaviour: u8,
    kinds: usize,
    is_fixed: bool,
    has_condition: bool,
    /// Runs after the system that is so many places later in the declaration.
    after: Option<usize>,
}

fn recipes() -> impl Strategy<Value = Vec<Recipe>> {
    use prop::{bool, collection, option};
    let parts = (
        0..BEHAVIOURS,
        0..6usize,
        bool::weighted(0.2),
        bool::weighted(0.2),
        option::weighted(0.2, 1..5usize),
    );
    let recipe = |(behaviour, kinds, is_fixed, has_condition, after)| Recipe {
        behaviour,
        kinds,
        is_fixed,
        has_condition,
        after,
    };
    collection::vec(parts.prop_map(recipe), 4..40)
}

/// The world after a few frames, in full, and how often systems overlapped.
fn play(recipes: &[Recipe], threads: usize) -> (String, usize) {
    let mut app = Blueprint::new();
    app.insert_resource(Probe { seed: threads as u64, ..Probe::default() });
    app.init_resource::<Value<0>>().init_resource::<Value<1>>().init_resource::<Value<2>>();
    (0..20).for_each(|i| _ = app.world_mut().spawn((Value::<0>(i), Value::<1>(i), Value::<2>(i))));
    let makers =
        [system::<0, 1>, system::<0, 2>, system::<1, 0>, system::<1, 2>, system::<2, 0>, system::<2, 1>];
    for (index, recipe) in recipes.iter().enumerate() {
        let mut system =
            makers[recipe.kinds](recipe.behaviour, index as u64).named(&format!("random {index}"));
        if let Some(later) = recipe.after.map(|places| index + places)
            && recipes.get(later).is_some_and(|later| later.is_fixed == recipe.is_fixed)
        {
            system = system.after(&*format!("random {later}"));
        }
        if recipe.has_condition {
            system = system.run_if(|value: Res<Value<2>>| value.0 >> 63 == 0);
        }
        _ = if recipe.is_fixed { app.add_fixed_system(system) } else { app.add_system(system) };
    }
    let mut game = Game::on(Threads::new(threads).eager(), &mut app);
    let mut picture = String::new();
    for seconds in [0.02, 0.001, 0.04, 0.02] {
        let world = &game.step(seconds).world;
        let entities =
            world
                .iter::<(Entity, Option<&Parent>, Option<&Value<0>>, Option<&Value<1>>, Option<&Value<2>>)>();
        let resources =
            (world.resource::<Value<0>>(), world.resource::<Value<1>>(), world.resource::<Value<2>>());
        let events = (world.events::<Value<0>>(), world.events::<Value<1>>(), world.events::<Value<2>>());
        writeln!(picture, "{:?} {resources:?} {events:?}", entities.collect::<Vec<_>>()).unwrap();
    }
    (picture, game.world.resource::<Probe>().overlaps.load(SeqCst))
}

#[test]
fn random_schedules_give_one_world_on_1_2_and_8_threads() {
    let overlaps = [2, 8].map(|threads| (threads, AtomicUsize::new(0)));
    let outcome = TestRunner::new(seeded(32)).run(&recipes(), |recipes| {
        let (expected, alone) = play(&recipes, 1);
        prop_assert_eq!(alone, 0);
        for (threads, total) in &overlaps {
            let (world, overlapped) = play(&recipes, *threads);
            prop_assert!(world == expected, "the world differs on {threads} threads");
            total.fetch_add(overlapped, SeqCst);
        }
        Ok(())
    });
    outcome.unwrap();
    for (threads, total) in overlaps {
        assert!(total.into_inner() >= 32, "systems hardly overlapped on {threads} threads");
    }
}
