//! Queries made straight on the world, outside a system's parameters.

use std::any::TypeId;
use std::marker::PhantomData;

use super::{Matches, Query, QueryData, QueryFilter, QueryIter, QueryIterMut, QueryState, Source, shape_of};
use crate::system::Access;
use crate::threads::Sharing;
use crate::world::World;

/// A [`Query`] that has borrowed the whole world. Its touches are logged when it is dropped.
pub struct WorldQuery<'w, Q: QueryData, F = ()>(Query<'w, Q, F>);

impl World {
    /// The entities that have the components `Q`, for writing. To read them, see [`Self::iter`].
    ///
    /// # Panics
    /// If `Q` borrows a component twice, or writes one that the world keeps.
    pub fn query<Q: QueryData + 'static>(&mut self) -> WorldQuery<'_, Q> {
        self.query_filtered()
    }

    /// As [`Self::query`], with a filter. `Added` and `Changed` look back to the last call with these types.
    pub fn query_filtered<Q: QueryData + 'static, F: QueryFilter + 'static>(
        &mut self,
    ) -> WorldQuery<'_, Q, F> {
        let store = &mut self.store;
        let state = self.queries.entry(TypeId::of::<PhantomData<(Q, F)>>()).or_insert_with(|| {
            let shape = shape_of::<Q, F>();
            if let Err(mistake) = Access::check_query(store.log.name(store.author), &shape) {
                panic!("{mistake}");
            }
            Box::new(QueryState::<Q>::new(Matches::new(shape, &mut |component| store.watch(component.id))))
        });
        let state = state.downcast_mut::<QueryState<Q>>().expect("the key names its type");
        // SAFETY: the world is borrowed mutably for as long as the query lives.
        unsafe {
            // Rows are left over only if the last query was leaked, and then they may have moved.
            state.matches.lent.clear();
            WorldQuery(state.open(store, Sharing::ALONE))
        }
    }

    /// Reads the entities that have the components `Q`, while the rest of the world stays readable.
    pub fn iter<Q: QueryData>(&self) -> impl Iterator<Item = Q::Shared<'_>> {
        let entities_by_id = self.store.entities_by_id();
        self.store.archetypes().flat_map(move |archetype| {
            Q::columns(Source { archetype, entities_by_id }).into_iter().flat_map(|columns| {
                // SAFETY: the rows exist, and components are written only while the world is borrowed mutably.
                (0..archetype.len() as usize).map(move |row| unsafe { Q::shared(&columns, row) })
            })
        })
    }
}

impl<Q: QueryData, F> Drop for WorldQuery<'_, Q, F> {
    fn drop(&mut self) {
        let Query { state, store, .. } = &mut self.0;
        // SAFETY: the world is still borrowed mutably, and nothing that the query lent is alive.
        unsafe {
            state.matches.commit(store, store.author);
            state.matches.clear_filters();
        }
    }
}

impl<'w, Q: QueryData, F> std::ops::Deref for WorldQuery<'w, Q, F> {
    type Target = Query<'w, Q, F>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<Q: QueryData, F> std::ops::DerefMut for WorldQuery<'_, Q, F> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<'q, Q: QueryData, F> IntoIterator for &'q WorldQuery<'_, Q, F> {
    type Item = Q::Shared<'q>;
    type IntoIter = QueryIter<'q, Q>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl<'q, Q: QueryData, F> IntoIterator for &'q mut WorldQuery<'_, Q, F> {
    type Item = Q::Item<'q>;
    type IntoIter = QueryIterMut<'q, Q>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter_mut()
    }
}
