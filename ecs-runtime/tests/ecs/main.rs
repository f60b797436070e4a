//! The ECS through its public API.

mod allocation;
mod determinism;
mod events;
mod explaining;
mod game;
mod hierarchy;
mod jobs;
mod lazy;
mod missed_calls;
mod mistakes;
mod ordering;
mod queries;
mod states;
mod threads;
mod time;
mod touches;
