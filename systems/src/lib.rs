//! Becalm's assets, scene components and picture systems, which turn a world into a Frame.
