//! Collects a game's systems and resources.

use std::any::Any;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::config::Declared;
use super::{IntoSystems, Phase, Schedule, Systems, When};
use crate::error::BuildError;
use crate::state::{Edge, Machine, NextState, State, StateValue, Transitions};
use crate::world::{Component, Type, World};

/// A world and its systems, before they are checked and ordered. [`Setup`] has its methods.
pub struct Blueprint {
    pub(super) world: World,
    pub(super) systems: Vec<(When, Declared)>,
    pub(super) machines: Vec<Box<dyn Machine>>,
    /// For each group of enter or exit systems, its title and its machine.
    pub(super) transitions: Vec<(String, usize)>,
}

impl Default for Blueprint {
    fn default() -> Self {
        Self::new()
    }
}

impl Blueprint {
    /// A new world, and no systems.
    pub fn new() -> Self {
        let mut world = World::new();
        world.registry.add_active();
        Self { world, systems: Vec::new(), machines: Vec::new(), transitions: Vec::new() }
    }

    /// Checks and orders the systems, and leaves the blueprint empty. The error is a [`BuildError`].
    pub fn build(&mut self) -> anyhow::Result<(World, Schedule)> {
        let built: Result<_, BuildError> = super::build::build(std::mem::take(self));
        Ok(built?)
    }

    fn add(&mut self, when: When, systems: Systems) {
        self.systems.extend(systems.into_list().into_iter().map(|system| (when, system)));
    }

    fn machine<S: StateValue>(&mut self) -> usize {
        self.machines.iter().position(|machine| machine.state_type() == Type::of::<S>()).unwrap_or_else(
            || {
                self.machines.push(Box::new(Transitions::<S> { groups: Vec::new(), has_begun: false }));
                self.machines.len() - 1
            },
        )
    }

    fn add_transition<S: StateValue>(&mut self, state: S, edge: Edge, systems: Systems) {
        let index = self.machine::<S>();
        let machine: &mut dyn Any = &mut *self.machines[index];
        let machine = machine.downcast_mut::<Transitions<S>>().expect("it was found by its type");
        let group = machine.group(&state, edge).unwrap_or_else(|| {
            let side = if edge == Edge::Enter { "entering" } else { "leaving" };
            self.transitions.push((format!("{side} {state:?}"), index));
            machine.groups.push((state, edge, self.transitions.len() - 1));
            self.transitions.len() - 1
        });
        self.add(When::Transition(group), systems);
    }
}

/// How a game is put together. A plug-in is a `fn(&mut impl Setup)`.
pub trait Setup: Sized {
    /// What the other methods add to.
    fn blueprint(&mut self) -> &mut Blueprint;

    /// The world as it will start.
    fn world_mut(&mut self) -> &mut World {
        &mut self.blueprint().world
    }

    /// Adds a system, or a tuple of them, to every frame.
    fn add_system<M>(&mut self, systems: impl IntoSystems<M>) -> &mut Self {
        self.blueprint().add(When::Frame(Phase::Gameplay), systems.into_systems());
        self
    }

    /// Adds systems that run once, as the first frame begins.
    fn add_startup_system<M>(&mut self, systems: impl IntoSystems<M>) -> &mut Self {
        self.blueprint().add(When::Startup, systems.into_systems());
        self
    }

    /// Adds systems that run once for each fixed step of game time, between input and gameplay.
    fn add_fixed_system<M>(&mut self, systems: impl IntoSystems<M>) -> &mut Self {
        self.blueprint().add(When::Fixed, systems.into_systems());
        self
    }

    /// Calls a function that adds several things.
    fn add_plugin(&mut self, plugin: impl FnOnce(&mut Self)) -> &mut Self {
        plugin(self);
        self
    }

    /// Adds or replaces a resource.
    fn insert_resource<T: 'static>(&mut self, value: T) -> &mut Self {
        self.world_mut().insert_resource(value);
        self
    }

    /// Adds a resource made by `Default`, unless there is one.
    fn init_resource<T: Default + 'static>(&mut self) -> &mut Self {
        self.world_mut().init_resource::<T>();
        self
    }

    /// Promises that a resource will be inserted, as by a start-up system, before a system that needs it runs.
    fn expect_resource<T: 'static>(&mut self) -> &mut Self {
        let resources = &mut self.world_mut().resources;
        let place = resources.place(Type::of::<T>());
        resources.slots[place].expected = true;
        self
    }

    /// Adds the resources `State<S>` and `NextState<S>`. `initial` is entered after the start-up systems.
    fn add_state<S: StateValue>(&mut self, initial: S) -> &mut Self {
        self.blueprint().machine::<S>();
        self.insert_resource(State(initial)).insert_resource(NextState::<S>::NONE)
    }

    /// Adds systems that run whenever a state begins.
    fn on_enter<S: StateValue, M>(&mut self, state: S, systems: impl IntoSystems<M>) -> &mut Self {
        self.blueprint().add_transition(state, Edge::Enter, systems.into_systems());
        self
    }

    /// Adds systems that run whenever a state ends.
    fn on_exit<S: StateValue, M>(&mut self, state: S, systems: impl IntoSystems<M>) -> &mut Self {
        self.blueprint().add_transition(state, Edge::Exit, systems.into_systems());
        self
    }

    /// Opens all of a component's fields to `set_field` and `get_field`.
    ///
    /// Setting one rebuilds the component through serde, which resets the fields that serde skips. For such a
    /// component use [`register_fields!`](crate::register_fields).
    fn register<T: Component + Serialize + DeserializeOwned>(&mut self) -> &mut Self {
        self.world_mut().registry.add_whole::<T>();
        self
    }

    /// Opens one field, which may be computed, to `set_field` and `get_field`.
    fn register_field<T: Component, V: Serialize + DeserializeOwned + 'static>(
        &mut self,
        name: &'static str,
        get: fn(&T) -> V,
        set: fn(&mut T, V),
    ) -> &mut Self {
        self.world_mut().registry.add_field(name, get, set);
        self
    }
}

impl Setup for Blueprint {
    fn blueprint(&mut self) -> &mut Blueprint {
        self
    }
}
