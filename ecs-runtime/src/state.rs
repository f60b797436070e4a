//! Game states: which screen or mode is on, and what happens as that changes.

use std::any::Any;
use std::fmt::Debug;
use std::ops::Deref;

use hecs::Entity;

use crate::system::Res;
use crate::world::{Type, World};

/// A type whose values are states, usually an enum.
pub trait StateValue: Clone + PartialEq + Debug + Send + Sync + 'static {}

impl<S: Clone + PartialEq + Debug + Send + Sync + 'static> StateValue for S {}

/// The resource that holds the current state. [`NextState`] changes it.
#[derive(Debug)]
pub struct State<S>(pub(crate) S);

impl<S> State<S> {
    /// The current state.
    pub fn get(&self) -> &S {
        &self.0
    }
}

impl<S> Deref for State<S> {
    type Target = S;

    fn deref(&self) -> &S {
        &self.0
    }
}

/// The resource that asks for a change of state, which happens at the end of the phase or fixed step.
#[derive(Debug)]
pub struct NextState<S> {
    state: Option<S>,
    reenter: bool,
}

impl<S> NextState<S> {
    pub(crate) const NONE: Self = Self { state: None, reenter: false };

    /// Asks for this state. The last request wins, and one for the current state changes nothing.
    pub fn set(&mut self, state: S) {
        *self = Self { state: Some(state), reenter: false };
    }

    /// Asks to leave the current state and enter it afresh, as for a retry.
    pub fn reenter(&mut self) {
        *self = Self { state: None, reenter: true };
    }
}

/// A component: despawns its entity, with its descendants, after the exit systems of this state.
#[derive(Clone, Debug, PartialEq)]
pub struct DespawnOnExit<S>(pub S);

/// A condition for `run_if`: the game is in this state.
pub fn in_state<S: StateValue>(state: S) -> impl Fn(Res<State<S>>) -> bool + Clone + Send + 'static {
    move |current: Res<State<S>>| current.0 == state
}

/// Which side of a state a group of systems is on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Edge {
    Enter,
    Exit,
}

/// Changes one type of state.
pub(crate) trait Machine: Any {
    fn state_type(&self) -> Type;
    fn was_added(&self, world: &World) -> bool;
    /// Makes the change that was asked for, if any, running the numbered groups of systems through `run`.
    fn step(&mut self, world: &mut World, run: &mut dyn FnMut(&mut World, usize)) -> bool;
}

/// The groups of systems that wait for values of `S`.
pub(crate) struct Transitions<S> {
    pub groups: Vec<(S, Edge, usize)>,
    pub has_begun: bool,
}

impl<S: StateValue> Transitions<S> {
    pub fn group(&self, state: &S, edge: Edge) -> Option<usize> {
        self.groups.iter().find(|group| group.0 == *state && group.1 == edge).map(|group| group.2)
    }

    /// Leaves the current state if another was asked for, and makes that current.
    fn leave(&self, world: &mut World, run: &mut dyn FnMut(&mut World, usize)) -> Option<()> {
        let request = std::mem::replace(world.resources.get_mut(None)?, NextState::<S>::NONE);
        if request.state.is_none() && !request.reenter {
            return None;
        }
        let old = world.resource::<State<S>>().0.clone();
        let new = if request.reenter { old.clone() } else { request.state.filter(|new| *new != old)? };
        self.group(&old, Edge::Exit).inspect(|&group| run(world, group));
        let tagged = world.iter::<(Entity, &DespawnOnExit<S>)>();
        for entity in tagged.filter(|(_, tag)| tag.0 == old).map(|(entity, _)| entity).collect::<Vec<_>>() {
            // It may have gone with its parent.
            drop(world.despawn(entity));
        }
        world.resource_mut::<State<S>>().0 = new;
        Some(())
    }
}

impl<S: StateValue> Machine for Transitions<S> {
    fn state_type(&self) -> Type {
        Type::of::<S>()
    }

    fn was_added(&self, world: &World) -> bool {
        world.try_resource::<State<S>>().is_some()
    }

    fn step(&mut self, world: &mut World, run: &mut dyn FnMut(&mut World, usize)) -> bool {
        let enters = !std::mem::replace(&mut self.has_begun, true) || self.leave(world, run).is_some();
        if enters && let Some(group) = self.group(world.resource::<State<S>>(), Edge::Enter) {
            run(world, group);
        }
        enters
    }
}
