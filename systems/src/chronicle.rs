//! Things that happened, in an order that does not depend on where frames fell.

use becalm_ecs::Entity;

/// Collects what happened to entities over a stretch of game time.
pub(crate) struct Chronicle<T> {
    /// When, to whom, and the place in `items`. Being apart from `T`, it needs one sort for every kind.
    order: Vec<(f64, Entity, usize)>,
    items: Vec<Option<T>>,
}

impl<T> Default for Chronicle<T> {
    fn default() -> Self {
        Self { order: Vec::new(), items: Vec::new() }
    }
}

impl<T> Chronicle<T> {
    pub fn note(&mut self, time: f64, entity: Entity, item: T) {
        self.order.push((time, entity, self.items.len()));
        self.items.push(Some(item));
    }

    /// Hands everything over: by time, then by entity, and then as it was noted.
    pub fn drain(&mut self, mut tell: impl FnMut(T)) {
        sort(&mut self.order);
        self.order.drain(..).filter_map(|(.., place)| self.items[place].take()).for_each(&mut tell);
        self.items.clear();
    }
}

fn sort(order: &mut [(f64, Entity, usize)]) {
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then((a.1, a.2).cmp(&(b.1, b.2))));
}
