//! Walking a query's rows.

use std::ops::Range;

use super::matches::Span;
use super::{QueryData, QueryState};

/// A place in a query's spans.
struct Cursor<Q: QueryData> {
    /// Those of the current span, by value so that the loop keeps them in registers.
    columns: Option<Q::Columns>,
    rows: Range<usize>,
    next_span: usize,
}

impl<Q: QueryData> Cursor<Q> {
    #[inline(always)]
    fn new(state: &QueryState<Q>) -> Self {
        let (span, columns) = &state.first;
        Self { columns: columns.as_ref().map(|columns| columns.0.clone()), rows: span.rows(), next_span: 1 }
    }

    /// Moves on to the next span, if there is one.
    #[inline(always)]
    fn enter(&mut self, state: &QueryState<Q>) -> Option<Span> {
        let span = *state.matches.spans.get(self.next_span)?;
        std::hint::cold_path();
        self.columns = Some(state.tables[span.table as usize].0.clone());
        self.rows = span.rows();
        self.next_span += 1;
        Some(span)
    }

    /// The next row of the current span.
    #[inline(always)]
    fn row(&mut self) -> Option<(&Q::Columns, usize)> {
        // SAFETY: there are rows only where there is a span, and then there are columns.
        self.rows.next().map(|row| (unsafe { self.columns.as_ref().unwrap_unchecked() }, row))
    }

    fn size_hint(&self, state: &QueryState<Q>) -> (usize, Option<usize>) {
        let len = self.rows.len() + state.matches.rows_from(self.next_span);
        (len, Some(len))
    }
}

/// Reads a query's entities.
pub struct QueryIter<'q, Q: QueryData> {
    cursor: Cursor<Q>,
    state: &'q QueryState<Q>,
}

impl<'q, Q: QueryData> QueryIter<'q, Q> {
    /// # Safety
    /// The state is that of a live query.
    #[inline(always)]
    pub(super) unsafe fn new(state: &'q QueryState<Q>) -> Self {
        Self { cursor: Cursor::new(state), state }
    }
}

impl<'q, Q: QueryData> Iterator for QueryIter<'q, Q> {
    type Item = Q::Shared<'q>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some((columns, row)) = self.cursor.row() {
                // SAFETY: a live query's spans are rows that it may read.
                return Some(unsafe { Q::shared(columns, row) });
            }
            self.cursor.enter(self.state)?;
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.cursor.size_hint(self.state)
    }
}

impl<Q: QueryData> ExactSizeIterator for QueryIter<'_, Q> {}

/// Writes a query's entities. Each one that it yields counts as touched.
// It logs a span whole on entering it, and takes back the rows never reached when it is dropped.
pub struct QueryIterMut<'q, Q: QueryData> {
    cursor: Cursor<Q>,
    state: &'q mut QueryState<Q>,
}

impl<'q, Q: QueryData> QueryIterMut<'q, Q> {
    /// # Safety
    /// The state is that of a live query.
    #[inline(always)]
    pub(super) unsafe fn new(state: &'q mut QueryState<Q>) -> Self {
        if state.matches.is_watched {
            state.matches.lend(state.first.0);
        }
        Self { cursor: Cursor::new(state), state }
    }
}

impl<'q, Q: QueryData> Iterator for QueryIterMut<'q, Q> {
    type Item = Q::Item<'q>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some((columns, row)) = self.cursor.row() {
                // SAFETY: a live query's spans are distinct rows that it may write, and each is yielded once.
                return Some(unsafe { Q::item(columns, row) });
            }
            let span = self.cursor.enter(self.state)?;
            if self.state.matches.is_watched {
                self.state.matches.lend(span);
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.cursor.size_hint(self.state)
    }
}

impl<Q: QueryData> ExactSizeIterator for QueryIterMut<'_, Q> {}

impl<Q: QueryData> Drop for QueryIterMut<'_, Q> {
    #[inline(always)]
    fn drop(&mut self) {
        if !self.cursor.rows.is_empty()
            && let Some(last) = self.state.matches.lent.last_mut()
        {
            last.end = self.cursor.rows.start as u32;
        }
    }
}
