//! Rigs, animators, pieces and picking, from the world to the transform table.

mod accuracy;
mod allocation;
mod blending;
mod bounds;
mod clock;
mod events;
mod game;
mod joints;
mod picking;
mod pieces;
mod random;
mod reference;
mod root_motion;
mod skipping;
mod table;
