//! What a system reads and writes, as its parameters declare it.

use std::sync::Arc;

use crate::error::BuildError;
use crate::query::Shape;

use crate::world::{Type, Watcher, World, protection};

/// Something that systems can conflict over. One type can be both.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Space {
    Component,
    Resource,
}

/// One system's use of one component or resource.
#[derive(Clone, Copy)]
pub(crate) struct Borrow {
    pub space: Space,
    pub ty: Type,
    pub writes: bool,
}

/// All that the schedule needs to know of a system and its conditions.
#[derive(Default)]
pub(crate) struct Access {
    pub borrows: Vec<Borrow>,
    /// It holds something that is not `Send`.
    pub on_frame_thread: bool,
    pub has_commands: bool,
    /// It sleeps while nothing stirs.
    pub is_lazy: bool,
}

impl Access {
    fn add(&mut self, space: Space, ty: Type, writes: bool) {
        match self.borrows.iter_mut().find(|known| known.space == space && known.ty == ty) {
            Some(known) => known.writes |= writes,
            None => self.borrows.push(Borrow { space, ty, writes }),
        }
    }

    /// Whether it uses a resource that `writer` writes.
    pub fn depends_on(&self, writer: &Self) -> bool {
        let mut written =
            writer.borrows.iter().filter(|borrow| borrow.writes && borrow.space == Space::Resource);
        written
            .any(|written| self.borrows.iter().any(|own| own.space == written.space && own.ty == written.ty))
    }

    /// Makes a touch of anything that it uses wake the lazy systems.
    pub fn heed(&self, world: &mut World) {
        for &Borrow { space, ty, .. } in &self.borrows {
            match space {
                Space::Component => world.store.log.heed(ty.id),
                Space::Resource => {
                    let place = world.resources.place(ty);
                    world.resources.slots[place].stirs = true;
                }
            }
        }
    }

    /// Finds the mistakes that a query can make on its own.
    pub fn check_query(system: &'static str, shape: &Shape) -> Result<(), BuildError> {
        if let Some((ty, fix)) = shape.writes.iter().find_map(|ty| Some((ty, protection(ty.id)?))) {
            return Err(BuildError::Protected { system, component: ty.name(), fix });
        }
        shape
            .borrowed_twice()
            .map_or(Ok(()), |ty| Err(BuildError::ComponentTwice { system, component: ty.name() }))
    }
}

/// Collects the declarations of one function's parameters.
pub struct Init<'a> {
    pub(crate) world: &'a mut World,
    pub(crate) access: &'a mut Access,
    /// The function runs in the fixed-step group.
    pub(crate) is_fixed: bool,
    system: &'static str,
    queries: Vec<Shape>,
    resources: Vec<(Type, bool)>,
    watchers: Vec<Arc<Watcher>>,
    mistake: Option<BuildError>,
}

impl<'a> Init<'a> {
    pub(crate) fn new(
        world: &'a mut World,
        access: &'a mut Access,
        system: &'static str,
        is_fixed: bool,
    ) -> Self {
        let (queries, resources, watchers) = Default::default();
        Self { world, access, is_fixed, system, queries, resources, watchers, mistake: None }
    }

    /// The watchers to clear after each run, or the first mistake.
    pub(crate) fn end(self) -> Result<Vec<Arc<Watcher>>, BuildError> {
        self.mistake.map_or(Ok(self.watchers), Err)
    }

    fn refuse(&mut self, mistake: BuildError) {
        self.mistake.get_or_insert(mistake);
    }

    pub(crate) fn query(&mut self, shape: &Shape) {
        if let Err(mistake) = Access::check_query(self.system, shape) {
            self.refuse(mistake);
        }
        if let Some(ty) = self.queries.iter().find_map(|other| other.clash(shape)) {
            self.refuse(BuildError::ComponentTwice { system: self.system, component: ty.name() });
        }
        shape.reads.iter().for_each(|&ty| self.access.add(Space::Component, ty, false));
        shape.writes.iter().for_each(|&ty| self.access.add(Space::Component, ty, true));
        self.queries.push(shape.clone());
    }

    /// Watching clashes with none of the system's own queries, whose touches are logged only as it ends.
    pub(crate) fn watch(&mut self, component: Type) -> Arc<Watcher> {
        self.access.add(Space::Component, component, false);
        let watcher = self.world.store.watch(component.id);
        self.watchers.push(watcher.clone());
        watcher
    }

    /// Declares a resource, and returns the index of its slot.
    pub(crate) fn resource(&mut self, ty: Type, writes: bool, required: bool) -> usize {
        let (system, place) = (self.system, self.world.resources.place(ty));
        if self.resources.iter().any(|&(other, other_writes)| other == ty && (writes || other_writes)) {
            self.refuse(BuildError::ResourceTwice { system, resource: ty.name() });
        }
        let slot = &self.world.resources.slots[place];
        if required && !slot.is_filled() && !slot.expected {
            self.refuse(BuildError::MissingResource { system, resource: ty.name() });
        }
        self.resources.push((ty, writes));
        self.access.add(Space::Resource, ty, writes);
        place
    }
}
