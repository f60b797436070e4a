//! The rows that a query takes, kept between runs, and the rows that it lent mutably.

use std::ops::Range;
use std::sync::Arc;

use hecs::{Archetype, Entity};

use super::Shape;
use crate::error::Error;
use crate::system::Init;
use crate::world::{Author, Store, Touch, Type, Watcher};

const NO_TABLE: u32 = u32::MAX;

/// Neighbouring rows of one table. A table is an archetype that the query admits and that is not empty.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    pub table: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    #[inline]
    pub fn rows(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline]
    pub fn len(&self) -> usize {
        (self.end - self.start) as usize
    }
}

/// Appends a row, to the last span if it follows it.
#[inline]
pub(super) fn push_row(spans: &mut Vec<Span>, table: u32, row: u32) {
    match spans.last_mut() {
        Some(last) if last.table == table && last.end == row => last.end += 1,
        _ => spans.push(Span { table, start: row, end: row + 1 }),
    }
}

struct TouchFilter {
    watcher: Arc<Watcher>,
    component: Type,
    only_added: bool,
}

impl TouchFilter {
    fn passes(&self, entity: Entity) -> bool {
        // SAFETY: filters are read only while their query is live, which declared the component as read.
        let touch: Option<&Touch> = unsafe { self.watcher.set() }.get(entity);
        touch.is_some_and(|touch| touch.added || !self.only_added)
    }
}

/// The part of a query's state that does not depend on its types. What every run reads comes first.
#[repr(C)]
pub(super) struct Matches {
    /// The store's layout when the tables were listed.
    pub layout: u64,
    /// Someone watches a component that the query writes.
    pub is_watched: bool,
    pub has_touch_filters: bool,
    /// The rows in `spans`.
    pub len: usize,
    /// What iteration visits.
    pub spans: Vec<Span>,
    /// The rows lent mutably in this run. It stays empty unless `is_watched`.
    pub lent: Vec<Span>,
    filters: Vec<TouchFilter>,
    /// For each span, the rows before it.
    offsets: Vec<usize>,
    /// The archetypes that the shape admits, empty or not.
    admitted: Vec<usize>,
    /// For each archetype seen so far, its table.
    table_of: Vec<u32>,
    /// For each table, its archetype.
    tables: Vec<usize>,
    pub shape: Shape,
}

fn archetype(store: &Store, index: usize) -> &Archetype {
    store.archetypes().nth(index).expect("archetypes are never removed")
}

impl Matches {
    pub fn new(shape: Shape, watch: &mut dyn FnMut(Type) -> Arc<Watcher>) -> Self {
        let filter =
            |&(component, only_added)| TouchFilter { watcher: watch(component), component, only_added };
        Self {
            spans: Vec::new(),
            len: 0,
            lent: Vec::new(),
            is_watched: false,
            has_touch_filters: !shape.watched.is_empty(),
            layout: u64::MAX,
            filters: shape.watched.iter().map(filter).collect(),
            offsets: Vec::new(),
            admitted: Vec::new(),
            table_of: Vec::new(),
            tables: Vec::new(),
            shape,
        }
    }

    /// For a system's parameter.
    #[inline(never)]
    pub fn declared(shape: Shape, init: &mut Init) -> Self {
        init.query(&shape);
        Self::new(shape, &mut |component| init.watch(component))
    }

    /// Lists the tables afresh, and shows each one's archetype to `on_table`.
    pub fn relist(&mut self, store: &Store, on_table: &mut dyn FnMut(&Archetype)) {
        for (index, archetype) in store.archetypes().enumerate().skip(self.table_of.len()) {
            self.table_of.push(NO_TABLE);
            if self.shape.admits(archetype) {
                self.admitted.push(index);
            }
        }
        self.tables.clear();
        self.spans.clear();
        for &index in &self.admitted {
            let (archetype, table) = (archetype(store, index), self.tables.len() as u32);
            self.table_of[index] = if archetype.is_empty() { NO_TABLE } else { table };
            if !archetype.is_empty() {
                self.tables.push(index);
                self.spans.push(Span { table, start: 0, end: archetype.len() });
                on_table(archetype);
            }
        }
        self.count();
        self.is_watched = self.shape.writes.iter().any(|written| store.log.is_heeded(written.id));
        self.layout = store.layout;
    }

    pub fn has_tables(&self) -> bool {
        !self.tables.is_empty()
    }

    /// Narrows the spans to the touched entities, in time proportional to the touches.
    pub fn select_touched(&mut self, store: &Store) {
        self.spans.clear();
        // SAFETY: the query is being made live, and declared the component as read.
        for touch in unsafe { self.filters[0].watcher.set() }.touches() {
            if let Some((table, row)) = self.locate(store, touch.entity) {
                push_row(&mut self.spans, table, row);
            }
        }
        self.count();
    }

    fn count(&mut self) {
        self.offsets.clear();
        self.len = 0;
        for span in &self.spans {
            self.offsets.push(self.len);
            self.len += span.len();
        }
    }

    /// The rows in a span and those after it.
    pub fn rows_from(&self, span: usize) -> usize {
        self.offsets.get(span).map_or(0, |before| self.len - before)
    }

    /// Out of line, so that every system's loop stays small.
    #[inline(never)]
    pub fn lend(&mut self, span: Span) {
        self.lent.extend((span.len() > 0).then_some(span));
    }

    /// The table and row of an entity that the query takes.
    #[inline]
    pub fn locate(&self, store: &Store, entity: Entity) -> Option<(u32, u32)> {
        let (archetype, row) = store.locate(entity)?;
        let table = self.table_of[store.index_of(archetype)];
        (table != NO_TABLE && self.filters.iter().all(|filter| filter.passes(entity))).then_some((table, row))
    }

    /// The pieces of spans that make up some of the `len` rows.
    pub fn slice(&self, rows: Range<usize>) -> impl Iterator<Item = Span> {
        let first = self.offsets.partition_point(|&offset| offset <= rows.start).saturating_sub(1);
        let spans = self.spans[first..].iter().zip(&self.offsets[first..]);
        spans.take_while(move |(_, offset)| **offset < rows.end).map(move |(span, &offset)| Span {
            table: span.table,
            start: span.start + rows.start.saturating_sub(offset) as u32,
            end: span.start + span.len().min(rows.end - offset) as u32,
        })
    }

    /// Moves the lent rows into the touch log.
    ///
    /// # Safety
    /// The caller has write access to the written components, and none of its own parameters is live.
    pub unsafe fn commit(&mut self, store: &Store, author: Author) {
        if self.lent.is_empty() {
            return;
        }
        store.log.stirs.stir();
        let entities = store.entities_by_id();
        for written in &self.shape.writes {
            let is_optional = !self.shape.with.contains(written);
            for watcher in store.log.watchers(written.id) {
                for span in &self.lent {
                    let archetype = archetype(store, self.tables[span.table as usize]);
                    if is_optional && !archetype.has_dynamic(written.id) {
                        continue;
                    }
                    let ids = &archetype.ids()[span.rows()];
                    // SAFETY: the caller's promise.
                    unsafe { watcher.edit(|set| set.record_written(ids, entities, author)) };
                }
            }
        }
        self.lent.clear();
    }

    /// Forgets the touches that the filters have seen.
    ///
    /// # Safety
    /// The query is not live.
    pub unsafe fn clear_filters(&mut self) {
        // SAFETY: this is their owner, and the caller's promise.
        self.filters.iter().for_each(|filter| unsafe { filter.watcher.clear() });
    }

    /// Why the query does not take an entity.
    #[cold]
    pub fn refusal(&self, store: &Store, entity: Entity) -> Error {
        if let Some(&lacking) = self.shape.with.iter().find(|c| !store.has(entity, c.id)) {
            return store.missing(entity, lacking);
        }
        let excluded = self.shape.without.iter().find(|c| store.has(entity, c.id));
        let untouched = self.filters.iter().find(|filter| !filter.passes(entity));
        let filter = match (excluded, untouched) {
            (Some(component), _) => format!("Without<{}>", component.name()),
            (_, Some(filter)) if filter.only_added => format!("Added<{}>", filter.component.name()),
            (_, Some(filter)) => format!("Changed<{}>", filter.component.name()),
            (None, None) => return Error::NoEntity(entity),
        };
        Error::FilteredOut { entity: store.describe(entity), filter }
    }
}
