//! What the systems before `dirty_aggregation` found to be different.

use becalm_ecs::Entity;

use super::sets::ViewSet;

/// What about an instance changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reason {
    Renderer,
    Activity,
    /// Its model loaded, or loaded again.
    Model,
    Transform,
    Pose,
    /// Nothing did: a view or a material is to blame.
    View,
}

/// One frame's findings.
#[derive(Debug, Default)]
pub(super) struct Changes {
    /// The views in which an instance differs.
    pub views: ViewSet,
    /// The views whose draw lists may be out of date.
    pub relist: ViewSet,
    /// Whether a material changed a batch's role, which may alter any view.
    pub reclassified: bool,
    /// The first few entities for each reason.
    pub culprits: Vec<(Entity, Reason)>,
    named: [u8; Reason::View as usize + 1],
}

impl Changes {
    /// Enough to tell what is going on, and few enough to cost a crowd nothing.
    const NAMED_PER_REASON: u8 = 4;

    /// Notes that `views` must be drawn again, if there are any, because of an entity.
    #[inline]
    pub fn redraw(&mut self, views: ViewSet, reason: Reason, entity: impl FnOnce() -> Entity) {
        self.views |= views;
        if self.named[reason as usize] < Self::NAMED_PER_REASON && !views.is_empty() {
            self.name(entity(), reason);
        }
    }

    #[cold]
    fn name(&mut self, entity: Entity, reason: Reason) {
        if !self.culprits.contains(&(entity, reason)) {
            self.named[reason as usize] += 1;
            self.culprits.push((entity, reason));
        }
    }

    pub fn clear(&mut self) {
        self.culprits.clear();
        self.culprits.reserve(self.named.len() * usize::from(Self::NAMED_PER_REASON));
        (self.views, self.relist, self.reclassified, self.named) = Default::default();
    }
}
