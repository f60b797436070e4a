//! Crown Quest, a logic puzzle on Becalm.
