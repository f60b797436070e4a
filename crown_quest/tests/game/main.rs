//! Crown Quest as a player and a shell meet it.

mod play;
mod player;
mod rest;
mod tools;
