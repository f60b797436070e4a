//! Crown Quest as a player and a shell meet it.

mod tools;
