//! The `becalm` command, run as its users run it.

mod combine;
mod command;
mod inspect;
mod mistakes;
mod profiling;
mod view;
