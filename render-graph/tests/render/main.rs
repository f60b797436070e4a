//! The graph with no device, and the passes on a real one.

mod graph;
mod lights;
mod materials;
mod models;
mod nodes;
mod residency;
mod shaders;
mod skips;
mod studio;
