//! Walking a query's rows.

use std::marker::PhantomData;
use std::ops::Range;
use std::slice;

use super::matches::Span;
use super::{Columns, QueryData, QueryState};

/// A place in a list of spans.
struct Cursor<'q, Q: QueryData> {
    /// Read only when there is a second span.
    tables: &'q Vec<Columns<Q>>,
    spans: slice::Iter<'q, Span>,
    /// Those of the current span, by value so that the loop keeps them in registers.
    columns: Option<Q::Columns>,
    rows: Range<usize>,
    /// The rows of the spans not yet entered.
    later: usize,
}

impl<'q, Q: QueryData> Cursor<'q, Q> {
    #[inline]
    fn new(
        first: &Option<(Span, Columns<Q>)>,
        tables: &'q Vec<Columns<Q>>,
        spans: &'q [Span],
        len: usize,
    ) -> Self {
        let mut spans = spans.iter();
        spans.next();
        match first {
            Some((span, columns)) => Self {
                tables,
                spans,
                columns: Some(columns.0.clone()),
                rows: span.rows(),
                later: len - span.len(),
            },
            None => Self { tables, spans, columns: None, rows: 0..0, later: 0 },
        }
    }

    #[inline(always)]
    fn next(&mut self, mut on_enter: impl FnMut(Span)) -> Option<(&Q::Columns, usize)> {
        loop {
            if let Some(row) = self.rows.next() {
                // SAFETY: `rows` is empty until a span is entered, which sets the columns.
                return Some((unsafe { self.columns.as_ref().unwrap_unchecked() }, row));
            }
            let span = *self.spans.next()?;
            self.columns = Some(self.tables[span.table as usize].0.clone());
            self.rows = span.rows();
            self.later -= span.len();
            on_enter(span);
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.rows.len() + self.later;
        (len, Some(len))
    }
}

/// Reads a query's entities.
pub struct QueryIter<'q, Q: QueryData>(Cursor<'q, Q>);

impl<'q, Q: QueryData> QueryIter<'q, Q> {
    /// # Safety
    /// The state is that of a live query.
    #[inline]
    pub(super) unsafe fn new(QueryState { first, matches, tables, .. }: &'q QueryState<Q>) -> Self {
        Self(Cursor::new(first, tables, &matches.spans, matches.len))
    }
}

impl<'q, Q: QueryData> Iterator for QueryIter<'q, Q> {
    type Item = Q::Shared<'q>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        // SAFETY: promised to `new`.
        self.0.next(drop).map(|(columns, row)| unsafe { Q::shared(columns, row) })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<Q: QueryData> ExactSizeIterator for QueryIter<'_, Q> {}

/// Writes a query's entities. Each one that it yields counts as touched.
pub struct QueryIterMut<'q, Q: QueryData> {
    cursor: Cursor<'q, Q>,
    lent: Option<Lent<'q>>,
    items: PhantomData<Q::Item<'q>>,
}

/// Logs a span whole as it is entered, and takes back the rows never reached when the iterator is dropped.
struct Lent<'q> {
    spans: &'q mut Vec<Span>,
    unreached: u32,
}

impl Drop for Lent<'_> {
    #[inline]
    fn drop(&mut self) {
        if let Some(last) = self.spans.last_mut() {
            last.end -= self.unreached;
        }
    }
}

impl<'q, Q: QueryData> QueryIterMut<'q, Q> {
    /// # Safety
    /// The state is that of a live query.
    #[inline]
    pub(super) unsafe fn new(QueryState { first, matches, tables, .. }: &'q mut QueryState<Q>) -> Self {
        let cursor = Cursor::new(first, tables, &matches.spans, matches.len);
        let lent = matches.is_watched.then(|| {
            matches.lent.extend(first.as_ref().map(|first| first.0));
            Lent { spans: &mut matches.lent, unreached: cursor.rows.len() as u32 }
        });
        Self { cursor, lent, items: PhantomData }
    }
}

impl<'q, Q: QueryData> Iterator for QueryIterMut<'q, Q> {
    type Item = Q::Item<'q>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let log = |span| self.lent.iter_mut().for_each(|lent| lent.spans.push(span));
        // SAFETY: promised to `new`, and each row is yielded once.
        let item = self.cursor.next(log).map(|(columns, row)| unsafe { Q::item(columns, row) });
        if let Some(lent) = &mut self.lent {
            lent.unreached = self.cursor.rows.len() as u32;
        }
        item
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.cursor.size_hint()
    }
}

impl<Q: QueryData> ExactSizeIterator for QueryIterMut<'_, Q> {}
