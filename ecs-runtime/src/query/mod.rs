//! Entities by the components that they have.

mod data;
mod direct;
mod filter;
mod iter;
mod matches;
mod split;

use std::any::type_name;
use std::marker::PhantomData;

pub use data::QueryData;
use data::Source;
pub use direct::WorldQuery;
pub(crate) use filter::Shape;
pub use filter::{Added, Changed, MaybeSplit, QueryFilter, With, Without};
use hecs::Entity;
pub use iter::{QueryIter, QueryIterMut};
use matches::{Matches, Span, push_row};

use crate::error::{Error, short_name};
use crate::system::{Init, MissingResource, Param, Run};
use crate::threads::{Pace, Sharing};
use crate::world::Store;

/// Pointers to the columns of one table.
struct Columns<Q: QueryData>(Q::Columns);

// SAFETY: they point at components, which are `Send + Sync`, and are followed only as the schedule allows.
unsafe impl<Q: QueryData> Send for Columns<Q> {}
// SAFETY: as above.
unsafe impl<Q: QueryData> Sync for Columns<Q> {}

/// What a query keeps between runs.
#[repr(C)]
pub struct QueryState<Q: QueryData> {
    /// A copy of the first span and its columns, which spares a small query two cache misses.
    first: (Span, Option<Columns<Q>>),
    matches: Matches,
    tables: Vec<Columns<Q>>,
    pace: Pace,
}

fn shape_of<Q: QueryData, F: QueryFilter>() -> Shape {
    let mut shape = Shape::default();
    Q::describe(&mut shape);
    F::describe(&mut shape);
    shape
}

impl<Q: QueryData> QueryState<Q> {
    fn new(matches: Matches) -> Self {
        Self { first: (Span::default(), None), matches, tables: Vec::new(), pace: Pace::default() }
    }

    /// # Safety
    /// The caller has the access that the shape declares during `'w`, and always passes the same store.
    #[inline]
    unsafe fn open<'w, F>(&'w mut self, store: &'w Store, sharing: Sharing<'w>) -> Query<'w, Q, F> {
        if self.matches.layout != store.layout || self.matches.has_touch_filters {
            self.refresh(store);
        }
        Query { state: self, store, sharing, filter: PhantomData }
    }

    #[inline(never)]
    fn refresh(&mut self, store: &Store) {
        if self.matches.layout != store.layout {
            self.relist(store);
        }
        if self.matches.has_touch_filters {
            self.matches.select_touched(store);
        }
        let first = self.matches.spans.first().copied();
        let columns = first.map(|span| Columns(self.tables[span.table as usize].0.clone()));
        self.first = (first.unwrap_or_default(), columns);
    }

    fn relist(&mut self, store: &Store) {
        self.tables.clear();
        self.matches.relist(store, &mut |archetype| {
            let columns = Q::columns(Source { archetype, entities_by_id: store.entities_by_id() });
            self.tables.push(Columns(columns.expect("the shape admitted it")));
        });
        if cfg!(debug_assertions) {
            warn_if_split(&mut self.matches, store, type_name::<Q>());
        }
    }
}

fn warn_if_split(matches: &mut Matches, store: &Store, query: &str) {
    if !matches.has_tables()
        && !matches.shape.maybe_split
        && let Some(split) = split::find_split(store, &matches.shape)
    {
        matches.shape.maybe_split = true;
        let system = crate::current_system().unwrap_or("the host");
        tracing::warn!("in `{system}`: the query `{}` matches nothing, because {split}", short_name(query));
    }
}

/// A system parameter: the entities that have the components `Q` and pass the filter `F`.
///
/// Mutable access logs a touch for each entity that it hands out. Shared access logs nothing, so look with
/// [`iter`](Self::iter) and write with [`get_mut`](Self::get_mut) where few entities change.
pub struct Query<'w, Q: QueryData, F = ()> {
    state: &'w mut QueryState<Q>,
    store: &'w Store,
    sharing: Sharing<'w>,
    filter: PhantomData<fn() -> F>,
}

impl<Q: QueryData, F> Query<'_, Q, F> {
    /// Reads every entity, in an order that does not depend on threads.
    #[inline]
    pub fn iter(&self) -> QueryIter<'_, Q> {
        // SAFETY: `open` listed these rows, and writing through this query needs `&mut self`.
        unsafe { QueryIter::new(self.state) }
    }

    /// Writes every entity.
    #[inline]
    pub fn iter_mut(&mut self) -> QueryIterMut<'_, Q> {
        // SAFETY: `open` listed each of these rows once, and `self` is borrowed mutably.
        unsafe { QueryIterMut::new(self.state) }
    }

    /// Writes every entity, in chunks on several threads when there is enough work to pay for them.
    pub fn par_for_each<'q>(&'q mut self, work: impl Fn(Q::Item<'q>) + Sync) {
        let QueryState { tables, matches, pace, .. } = &mut *self.state;
        if matches.is_watched {
            matches.lent.extend_from_slice(&matches.spans);
        }
        self.sharing.split(matches.len, 1, pace, &|rows| {
            for span in matches.slice(rows) {
                let columns = tables[span.table as usize].0.clone();
                for row in span.rows() {
                    // SAFETY: the chunks are disjoint, so each row is lent once.
                    work(unsafe { Q::item(&columns, row) });
                }
            }
        });
    }

    /// How many entities match. Costs nothing.
    pub fn len(&self) -> usize {
        self.state.matches.len
    }

    /// Whether none matches.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the entity matches.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.state.matches.locate(self.store, entity).is_some()
    }

    /// Reads one entity, where it may well not match: a miss costs nothing.
    #[inline]
    pub fn find(&self, entity: Entity) -> Option<Q::Shared<'_>> {
        let (table, row) = self.state.matches.locate(self.store, entity)?;
        // SAFETY: the row was just located, and writing through this query needs `&mut self`.
        Some(unsafe { Q::shared(&self.state.tables[table as usize].0, row as usize) })
    }

    /// Writes one entity, where it may well not match: a miss costs nothing.
    #[inline]
    pub fn find_mut(&mut self, entity: Entity) -> Option<Q::Item<'_>> {
        self.state.matches.locate(self.store, entity).map(|place| self.lend(place))
    }

    /// Reads one entity. The error says what it lacks and which descendants have that, at the cost of
    /// walking them.
    #[inline]
    pub fn get(&self, entity: Entity) -> Result<Q::Shared<'_>, Error> {
        self.find(entity).ok_or_else(|| self.state.matches.refusal(self.store, entity))
    }

    /// Writes one entity. Fails as [`Self::get`] does.
    #[inline]
    pub fn get_mut(&mut self, entity: Entity) -> Result<Q::Item<'_>, Error> {
        match self.state.matches.locate(self.store, entity) {
            Some(place) => Ok(self.lend(place)),
            None => Err(self.state.matches.refusal(self.store, entity)),
        }
    }

    #[inline]
    fn lend(&mut self, (table, row): (u32, u32)) -> Q::Item<'_> {
        if self.state.matches.is_watched {
            push_row(&mut self.state.matches.lent, table, row);
        }
        // SAFETY: both callers have just located the row, and `self` is borrowed mutably.
        unsafe { Q::item(&self.state.tables[table as usize].0, row as usize) }
    }

    /// Reads the one entity that matches. Fails if there is none, or several.
    pub fn single(&self) -> Result<Q::Shared<'_>, Error> {
        self.check_single().map(|()| self.iter().next().expect("there is one"))
    }

    /// Writes the one entity that matches. Fails if there is none, or several.
    pub fn single_mut(&mut self) -> Result<Q::Item<'_>, Error> {
        self.check_single().map(|()| self.iter_mut().next().expect("there is one"))
    }

    fn check_single(&self) -> Result<(), Error> {
        match self.len() {
            1 => Ok(()),
            found => Err(Error::NotSingle { query: short_name(type_name::<Self>()), found }),
        }
    }
}

impl<'q, Q: QueryData, F> IntoIterator for &'q Query<'_, Q, F> {
    type Item = Q::Shared<'q>;
    type IntoIter = QueryIter<'q, Q>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'q, Q: QueryData, F> IntoIterator for &'q mut Query<'_, Q, F> {
    type Item = Q::Item<'q>;
    type IntoIter = QueryIterMut<'q, Q>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

// SAFETY: the shape declares every component that the query reads, writes or watches.
unsafe impl<Q: QueryData + 'static, F: QueryFilter> Param for Query<'_, Q, F> {
    type State = QueryState<Q>;
    type Item<'w> = Query<'w, Q, F>;

    fn init(init: &mut Init) -> Self::State {
        QueryState::new(Matches::declared(shape_of::<Q, F>(), init))
    }

    #[inline]
    unsafe fn fetch<'w>(state: &'w mut Self::State, run: &'w Run) -> Result<Self::Item<'w>, MissingResource> {
        // SAFETY: the caller's promise.
        Ok(unsafe { state.open(&run.world.store, run.sharing) })
    }

    #[inline]
    unsafe fn finish(state: &mut Self::State, run: &Run) {
        if state.matches.is_watched && !state.matches.lent.is_empty() {
            // SAFETY: the caller's promise.
            unsafe { state.matches.commit(&run.world.store, run.author) }
        }
    }
}
