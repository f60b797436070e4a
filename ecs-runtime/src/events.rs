//! Messages from system to system, which each reader sees once.

use std::any::Any;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::system::{Init, MissingResource, Param, Run};
use crate::world::{Component, Type, World};

/// The events of one type that someone may still read. Positions count every event ever sent.
struct Events<E> {
    kept: Vec<E>,
    /// The position of `kept[0]`.
    first: u64,
    /// Where the frame before this one began. Only the fixed-step group looks further back.
    last_frame: u64,
    this_frame: u64,
    /// Where the latest fixed step began, if that group reads these.
    last_step: Option<u64>,
    /// The earliest end that a reader saw in this frame.
    least_read: AtomicU64,
    has_lazy_reader: bool,
}

impl<E> Events<E> {
    fn end(&self) -> u64 {
        self.first + self.kept.len() as u64
    }

    /// The end, for a reader. Any event sent after this in the frame is late for it.
    #[inline]
    fn look(&self) -> u64 {
        let end = self.end();
        if self.least_read.load(Relaxed) > end {
            self.least_read.fetch_min(end, Relaxed);
        }
        end
    }

    fn from(&self, position: u64) -> &[E] {
        &self.kept[position.saturating_sub(self.first) as usize..]
    }
}

/// What the schedule does to every type of event.
trait Upkeep: Any {
    fn begin_step(&mut self);
    /// Drops what all have had the chance to read. True if a reader ran, or slept, before an event that it awaits.
    fn end_frame(&mut self, has_slept: bool) -> bool;
}

impl<E: 'static> Upkeep for Events<E> {
    fn begin_step(&mut self) {
        self.last_step = self.last_step.map(|_| self.end());
    }

    fn end_frame(&mut self, has_slept: bool) -> bool {
        let least_read = std::mem::replace(self.least_read.get_mut(), u64::MAX);
        if self.kept.is_empty() {
            return false;
        }
        (self.last_frame, self.this_frame) = (self.this_frame, self.end());
        let first = self.last_frame.min(self.last_step.unwrap_or(u64::MAX));
        self.kept.drain(..(first - self.first) as usize);
        self.first = first;
        least_read < self.end() || has_slept && self.has_lazy_reader && self.last_frame < self.end()
    }
}

/// The resource slot of each type of event, and how to see its value as `Upkeep`.
#[derive(Default)]
pub(crate) struct EventTypes(Vec<(usize, fn(*mut ()) -> *mut dyn Upkeep)>);

impl World {
    fn events_mut<E: Component>(&mut self) -> &mut Events<E> {
        if self.try_resource::<Events<E>>().is_none() {
            self.insert_resource(Events::<E> {
                kept: Vec::new(),
                first: 0,
                last_frame: 0,
                this_frame: 0,
                last_step: None,
                least_read: AtomicU64::new(u64::MAX),
                has_lazy_reader: false,
            });
            let place = self.resources.place(Type::of::<Events<E>>());
            self.event_types.0.push((place, |events| events.cast::<Events<E>>()));
        }
        self.resource_mut()
    }

    /// Sends an event.
    pub fn send<E: Component>(&mut self, event: E) {
        self.events_mut().kept.push(event);
    }

    /// The events sent in the latest whole frame and since, for a host or a test.
    pub fn events<E: Component>(&self) -> &[E] {
        self.try_resource::<Events<E>>().map_or(&[], |events| events.from(events.last_frame))
    }

    fn for_each_event_type(&mut self, mut visit: impl FnMut(&mut dyn Upkeep)) {
        for &(place, upkeep) in &self.event_types.0 {
            let events =
                self.resources.slots[place].pointer().expect("nothing outside can name and remove it");
            // SAFETY: the function was made for this slot's type, and the world is borrowed mutably.
            visit(unsafe { &mut *upkeep(events) });
        }
    }

    pub(crate) fn begin_event_step(&mut self) {
        self.for_each_event_type(|events| events.begin_step());
    }

    /// True if an event came too late for one of its readers, who needs another frame.
    pub(crate) fn end_event_frame(&mut self, has_slept: bool) -> bool {
        let mut unread = false;
        self.for_each_event_type(|events| unread |= events.end_frame(has_slept));
        unread
    }
}

/// A system parameter that sends events of any type `E`.
pub struct EventWriter<'w, E>(&'w mut Vec<E>);

impl<E> EventWriter<'_, E> {
    /// Later systems see it in this frame, and earlier ones in the next.
    pub fn send(&mut self, event: E) {
        self.0.push(event);
    }
}

impl<E> Extend<E> for EventWriter<'_, E> {
    fn extend<I: IntoIterator<Item = E>>(&mut self, events: I) {
        self.0.extend(events);
    }
}

/// A system parameter that reads events, each once and in the order sent.
///
/// An event waits until the end of the next frame, and for the fixed-step group until its next step.
pub struct EventReader<'w, E> {
    events: &'w Events<E>,
    position: &'w mut u64,
}

impl<'w, E> EventReader<'w, E> {
    /// The events that this system has not read. They all count as read, even if the iterator is dropped.
    #[inline]
    pub fn read(&mut self) -> std::slice::Iter<'w, E> {
        let unread = self.events.from(*self.position);
        *self.position = self.events.look();
        unread.iter()
    }

    /// Whether there is nothing to read.
    pub fn is_empty(&self) -> bool {
        *self.position >= self.events.look()
    }
}

/// What an event reader keeps between runs.
pub struct ReaderState {
    place: usize,
    position: u64,
    is_fixed: bool,
}

/// What an event writer keeps between runs.
pub struct WriterState {
    place: usize,
    /// How many events were kept as this run began.
    kept: usize,
}

fn events_in<E>(run: &Run, place: usize) -> *mut Events<E> {
    run.world.resources.slots[place].pointer().expect("init inserted it")
}

// SAFETY: it declares the events as written.
unsafe impl<E: Component> Param for EventWriter<'_, E> {
    type State = WriterState;
    type Item<'w> = EventWriter<'w, E>;

    fn init(init: &mut Init) -> WriterState {
        init.world.events_mut::<E>();
        WriterState { place: init.resource(Type::of::<Events<E>>(), true, true), kept: 0 }
    }

    #[inline]
    unsafe fn fetch<'w>(state: &'w mut WriterState, run: &'w Run) -> Result<Self::Item<'w>, MissingResource> {
        // SAFETY: the slot is that of these events, and the caller has the declared access.
        let kept = unsafe { &mut (*events_in(run, state.place)).kept };
        state.kept = kept.len();
        Ok(EventWriter(kept))
    }

    #[inline]
    unsafe fn finish(state: &mut WriterState, run: &Run) {
        // SAFETY: as for `fetch`.
        if unsafe { &*events_in::<E>(run, state.place) }.kept.len() > state.kept {
            run.world.resources.slots[state.place].stir(&run.world.store.log.stirs);
        }
    }
}

// SAFETY: it declares the events as read.
unsafe impl<E: Component> Param for EventReader<'_, E> {
    type State = ReaderState;
    type Item<'w> = EventReader<'w, E>;

    fn init(init: &mut Init) -> ReaderState {
        let events = init.world.events_mut::<E>();
        events.has_lazy_reader |= init.access.is_lazy;
        if init.is_fixed {
            events.last_step = Some(events.first);
        }
        let place = init.resource(Type::of::<Events<E>>(), false, true);
        ReaderState { place, position: 0, is_fixed: init.is_fixed }
    }

    #[inline]
    unsafe fn fetch<'w>(state: &'w mut ReaderState, run: &'w Run) -> Result<Self::Item<'w>, MissingResource> {
        // SAFETY: the slot is that of these events, and the caller has the declared access.
        let events = unsafe { &*events_in::<E>(run, state.place) };
        state.position = state.position.max(if state.is_fixed { events.first } else { events.last_frame });
        Ok(EventReader { events, position: &mut state.position })
    }
}
